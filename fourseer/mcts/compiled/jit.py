"""The two ways in which we compile: cached entry points, and helpers inlined into them."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba import extending

from fourseer.mcts.compiled.cache import attach_cache

Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing compiled allocates, so reference counts and checks for division by zero can go.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Called from Python; runs without the GIL."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    attach_cache(dispatcher, function)
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """Compiled into the kernels that call it. From Python it stays a plain function."""
    return extending.register_jitable(forceinline=True, **_OPTIONS)(function)


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """Callers leave out the first parameter, which Numba's own annotations do not say."""
    return extending.intrinsic(definition)
