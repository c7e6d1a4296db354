"""Numba's part of compiling: the whole engine as one module of LLVM code that suits any CPU.

`compiler.py` runs this in a process of its own, with the path of the file to write.
"""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from llvmlite import binding as llvm
from numba import cfunc
from numba.core.itanium_mangler import mangle_identifier

from talkhead.kernels.dialect import ENTRIES, STAGES
from talkhead.kernels.fields import numba_type
from talkhead.kernels.instructions import SIGNATURES
from talkhead.kernels.records import c_type


def _for_c(function: Any) -> Any:
    """A C function that calls an entry point."""
    annotations = function.py_func.__annotations__
    *arguments, result = (numba_type(c_type(kind)) for kind in annotations.values())
    # Numba takes no *arguments here, so they are spelled out.
    names = ", ".join(list(annotations)[:-1])
    caller = eval(f"lambda {names}: _called({names})", {"_called": function, "__name__": __name__})
    return cfunc(result(*arguments), error_model="numpy", _nrt=False)(caller)


def translate() -> bytes:
    """The bitcode of every entry point, and of all that they call."""
    import_module("talkhead.kernels.engine")
    import_module("talkhead.kernels.helpers")
    for name in SIGNATURES:
        # Numba loads what it compiles, and wants an address for each name. Nothing is run.
        llvm.add_symbol(name, 1)
    engine = llvm.parse_assembly("")
    for function in ENTRIES:
        compiled = _for_c(function)
        module = llvm.parse_assembly(compiled.inspect_llvm())
        module.get_function(compiled.native_name).name = f"th_{function.__name__}"
        engine.link_in(module)
    # A function's symbol starts with its name, and goes on with its types.
    stages = tuple("_Z" + mangle_identifier(name).removesuffix("E") + "B" for name in STAGES)
    for function in engine.functions:
        if not (function.is_declaration or function.name.startswith("th_")):
            is_stage = function.name.startswith(stages)
            function.add_function_attribute("noinline" if is_stage else "alwaysinline")
    return bytes(engine.as_bitcode())


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(translate())
