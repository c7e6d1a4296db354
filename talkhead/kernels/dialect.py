"""The subset of Numba that kernels are written in.

A kernel allocates nothing, raises nothing and calls no library, so that it links on its own. Its
floats are single, and are only added, multiplied and divided, so every CPU gives the same bits.
Importing this changes Numba for the whole process, so only `translate.py` does so.
"""

import zlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import from_dtype, njit, types
from numba.core.callconv import CPUCallConv
from numba.core.imputils import lower_constant
from numba.extending import typeof_impl

Function = TypeVar("Function", bound=Callable[..., Any])

Pointer = Any
"""A raw pointer inside a kernel: `pointer[index]` reads or writes, with no check."""

STAGES: set[str] = set()
ENTRIES: list[Any] = []

# Microcontrollers emulate double precision, so 0.5 stands for a single here.
typeof_impl.register(float)(lambda *_: types.float32)
# Numba would check each index of a tuple, and call Python if it were wrong.
CPUCallConv.return_user_exc = lambda _, builder, *__, **___: builder.unreachable()


def _widened(kind: Any) -> Any:
    return types.int64 if isinstance(kind, types.Integer) else types.unliteral(kind)


def kernel(function: Function) -> Function:
    """Mark a function that is compiled into each of its callers."""
    options = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    compiled = njit(_nrt=False, **options)(function)
    # Otherwise it is compiled again for each constant and each width of integer that it is given.
    find = compiled.get_call_template
    compiled.get_call_template = lambda given, named: find(tuple(map(_widened, given)), named)
    return cast(Function, compiled)


def stage(function: Function) -> Function:
    """Mark a large function that is compiled once, and shows in a profile."""
    STAGES.add(f"{function.__module__}.{function.__name__}")
    return kernel(function)


def entry(function: Function) -> Function:
    """Mark a function that Python and C call, as th_NAME. Its annotations are its C types."""
    ENTRIES.append(stage(function))
    return cast(Function, ENTRIES[-1])


@kernel
def real(number: int) -> float:
    """A whole number, of 32 bits at most, as a float."""
    return np.float32(np.int32(number))  # type: ignore[return-value]


@kernel
def whole(number: float) -> int:
    """A float's whole part, which must fit in 32 bits."""
    return int(np.int32(number))


class _Table:
    def __init__(self, values: Any) -> None:
        self.values = np.ascontiguousarray(values)


def table(values: Any) -> Pointer:
    """An array's numbers as a constant of the engine, which a microcontroller keeps in flash."""
    return _Table(values)


typeof_impl.register(_Table)(lambda table, _: types.CPointer(from_dtype(table.values.dtype)))


@lower_constant(types.CPointer)  # type: ignore[untyped-decorator]
def _lower_table(context: Any, builder: Any, kind: Any, table: _Table) -> Any:
    content = bytearray(table.values)
    name = f"table.{zlib.crc32(content):x}.{len(content)}"
    if name not in builder.module.globals:
        constant = ir.Constant(ir.ArrayType(ir.IntType(8), len(content)), content)
        variable = ir.GlobalVariable(builder.module, constant.type, name)
        variable.initializer, variable.global_constant = constant, True
        variable.linkage, variable.align = "linkonce_odr", 64
    return builder.bitcast(builder.module.globals[name], context.get_value_type(kind))
