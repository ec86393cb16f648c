"""The two ways in which we compile: cached entry points, and helpers inlined into them."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing compiled allocates, so reference counts and checks for division by zero can go.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_SOURCES = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
).hexdigest()


class _Cache(FunctionCache):
    """Numba's cache, but never stale after a helper changes, and never a reason to fail."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        # Numba itself watches only the file that holds the entry point.
        return (*super()._index_key(signature, codegen), _SOURCES)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a file cut short by a power failure can raise almost anything
            with suppress(OSError):
                self.flush()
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
