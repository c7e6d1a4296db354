"""Finding the engine's machine code: the library built at install time, or else one made now."""

import ctypes
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from talkhead.errors import TalkheadError
from talkhead.kernels.catalogue import COMPILED, library_name

Entry = Callable[..., int]
"""It takes ints, `byref` of records, `pointer` of arrays, and `c_int64` for a time."""


def runnable_variants() -> list[str]:
    """The kinds of machine code that this CPU can run, best first."""
    cpu = import_module("numpy._core._multiarray_umath").__cpu_features__
    return [*(name for name in ("avx2", "ssse3", "neon") if cpu.get(name.upper())), "baseline"]


@cache
def _library() -> tuple[str, ctypes.CDLL | None]:
    for variant in runnable_variants():
        try:
            return variant, ctypes.CDLL(str(COMPILED / library_name(variant)))
        except OSError:
            continue
    return "jit", None


def kernel_in_use() -> str:
    """Which machine code runs: "avx2", "ssse3", "neon", "baseline" or "jit"."""
    return _library()[0]


@cache
def _compiled_now() -> Any:
    try:
        from talkhead.kernels.compiler import in_memory
    except ImportError as error:
        raise TalkheadError(
            f"This install has no compiled kernels for this CPU, and no Numba ({error}). "
            "Install a wheel built for this board (see docs/raspberry-pi.md), or Numba."
        ) from error
    return in_memory(runnable_variants()[0])


@cache
def entry(name: str) -> Entry:
    """One of the entry points of engine.py. A call releases the GIL."""
    if (library := _library()[1]) is not None:
        found: Entry = getattr(library, f"th_{name}")
        return found
    return ctypes.CFUNCTYPE(ctypes.c_int)(_compiled_now().get_function_address(f"th_{name}"))


def pointer(array: Any) -> ctypes.c_void_p:
    """Where a NumPy array starts. It keeps the array alive."""
    start: ctypes.c_void_p = array.ctypes.data_as(ctypes.c_void_p)
    return start
