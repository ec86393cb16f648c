"""The two ways in which we compile: cached entry points, and helpers inlined into them."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing compiled allocates, so reference counts and checks for division by zero can go.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_may_compile = ContextVar("may_compile", default=True)


class NotCachedError(Exception):
    """A kernel was needed inside `cached_only` that has yet to be compiled."""


@contextmanager
def cached_only() -> Iterator[None]:
    token = _may_compile.set(False)
    try:
        yield
    finally:
        _may_compile.reset(token)


@cache
def _digest(folder: Path) -> str:
    sources = b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))
    return hashlib.sha256(sources).hexdigest()


class _Cache(FunctionCache):
    """Numba's cache, but never stale after a helper changes, and never a reason to fail."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        # Numba itself watches only the file that holds the entry point.
        self._sources = [_digest(Path(f).parent) for f in (__file__, function.__code__.co_filename)]

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return (*super()._index_key(signature, codegen), *self._sources)

    def load_overload(self, signature: Any, context: Any) -> Any:
        result = None
        try:
            result = super().load_overload(signature, context)
        except Exception:  # a file cut short by a power failure can raise almost anything
            with suppress(OSError):
                self.flush()
        # Two processes that compile at once can file one signature's code under another.
        if result and result.signature.args == tuple(signature):
            return result
        if not _may_compile.get():
            raise NotCachedError
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, result)


def kernel(function: Function) -> Function:
    """Called from Python; runs without the GIL.

    It is cached beside the source or, for a read-only install, in the user's cache folder.
    """
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # nowhere to write at all: compile on every start
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """Compiled into the kernels that call it. From Python it stays a plain function."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))
