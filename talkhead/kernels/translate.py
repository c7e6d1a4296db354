"""Numba's part of compiling: the whole engine as one module of LLVM code that suits any CPU.

`compiler.py` runs this in a process of its own, with the path of the file to write.
"""

import re
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from llvmlite import binding as llvm
from numba import cfunc
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen
from numba.core.itanium_mangler import mangle_identifier

from talkhead.kernels.dialect import ENTRIES, STAGES
from talkhead.kernels.fields import numba_type
from talkhead.kernels.records import c_type


def _for_c(function: Any) -> Any:
    """A C function that calls an entry point."""
    annotations = function.py_func.__annotations__
    *arguments, result = (numba_type(c_type(kind)) for kind in annotations.values())
    # Numba takes no *arguments here, so they are spelled out.
    names = ", ".join(list(annotations)[:-1])
    caller = eval(f"lambda {names}: _called({names})", {"_called": function, "__name__": __name__})
    return cfunc(result(*arguments), error_model="numpy", _nrt=False)(caller)


def _gather_into(engine: Any) -> None:
    """Have Numba add each function to one module, and make no machine code.

    Left alone, it copies into each function all that it calls, which takes 750 MB.
    """

    def finalize(library: Any) -> None:
        engine.link_in(library._final_module)
        library._finalized = True

    def no_address(library: Any, _name: str) -> int:
        library._ensure_finalized()
        return 0

    JITCodeLibrary.finalize, JITCodeLibrary.get_pointer_to_function = finalize, no_address
    JITCPUCodegen.set_env = lambda *_: None


def _with_inlining(definition: re.Match[str]) -> str:
    line, symbol = definition.groups()
    # A function's symbol starts with its name, and goes on with its types.
    stages = ("_Z" + mangle_identifier(name).removesuffix("E") + "B" for name in STAGES)
    stays_apart = symbol.startswith(tuple(stages))
    return f"{line} {'noinline' if stays_apart else 'alwaysinline'} {{"


def translate() -> bytes:
    """The bitcode of every entry point, and of all that they call."""
    import_module("talkhead.kernels.engine")
    import_module("talkhead.kernels.helpers")
    _gather_into(engine := llvm.parse_assembly(""))
    for function in ENTRIES:
        engine.get_function(_for_c(function).native_name).name = f"th_{function.__name__}"
    # In the text, since older versions of llvmlite put a function's attribute on its result.
    code = re.sub(r'(?m)^(define [^@]*@"?(_Z[^(]*).*) {$', _with_inlining, str(engine))
    return bytes(llvm.parse_assembly(code).as_bitcode())


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(translate())
