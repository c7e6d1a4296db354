"""Compiling for the ESP32-S3, with LLVM's own programs, since llvmlite has no Xtensa.

That back end is experimental. Each rewrite here steps round one of its faults in LLVM 22.
"""

import re
import shutil
import subprocess

from talkhead.errors import TalkheadError

_ANY_LANE = re.compile(r"(?m)^(.* = )bitcast <(\d+) x i1> (\S+) to i\d+")
_FLOAT_CHOICE = re.compile(r"(?m)^(.* = select i1 [^,]+, float )([-\d]\S+)(?=, float [-\d])")
_CONSTANT_SUM = re.compile(r"(?m)^(.* = add [a-z ]*(i32|i64) %[^,]+, )(-?\d+)$")
_SCALAR = "globaldce,always-inline,function(sroa,expand-reductions,scalarizer<load-store>)"


def compile_module(code: str, features: str) -> bytes:
    """From LLVM code that is not yet optimised to an object file."""
    target = f"-mattr={features}"
    # With the FPU on, it crashes on any vector of booleans.
    scalar = _ANY_LANE.sub(_as_reduction, code)
    passes = f"-passes={_SCALAR},default<O3>", "-vectorize-slp=false", "-vectorize-loops=false"
    code = _run("opt", scalar, "-S", target, *passes).decode()
    code = _CONSTANT_SUM.sub(_hide_addend, _FLOAT_CHOICE.sub(_hide_float, code))
    apart = "-function-sections", "-data-sections"
    return assemble(_run("llc", code, "-O2", target, *apart).decode(), features)


def assemble(code: str, features: str) -> bytes:
    """From LLVM's assembly to an object file, with each function's literals just before it."""
    # It would leave them unaligned, at the end of the function before.
    code = re.sub(
        r"(?s)\t\.literal_position\n((?:\t\.literal .*?\n)*)(.*?\.p2align.*?\n)", r"\2\1", code
    )
    code = re.sub(r"\t\.literal (\S+),", r"\1: .long", code)
    # It would encode some loads of a literal four bytes off, and say nothing.
    code = re.sub(r"\tl32r\ta(\d+), (\S+)", r".byte 16 * \1 + 1; .short -((. - \2 + 2) / 4)", code)
    return _run("llvm-mc", code, "-triple=xtensa", "-filetype=obj", f"-mattr={features}")


def _as_reduction(found: re.Match[str]) -> str:
    start, count, lanes = found.groups()
    wide, name = f"<{count} x i{count}>", f"%wide.{found.start()}"
    widening = f"{name} = zext <{count} x i1> {lanes} to {wide}"
    return f"{widening}\n{start}call i{count} @llvm.vector.reduce.or({wide} {name})"


def _hide_float(found: re.Match[str]) -> str:
    """It crashes on a choice between two constant floats."""
    name = f"%float.{found.start()}"
    return f"{name} = call float @llvm.arithmetic.fence(float {found[2]})\n{found[1]}{name}"


def _hide_addend(found: re.Match[str]) -> str:
    """It crashes on an index plus a constant, if in bytes that is a multiple of 256."""
    (start, kind, addend), name = found.groups(), f"%addend.{found.start()}"
    if int(addend) % 32 or not 256 <= abs(int(addend)) <= 1 << 15:
        return found[0]
    return f"{name} = bitcast {kind} {addend} to {kind}\n{start}{name}"


def _run(program: str, code: str, *options: str) -> bytes:
    if not (path := shutil.which(f"{program}-22")):
        raise TalkheadError(
            f"The ESP32-S3 needs {program}-22, from LLVM 22. On Debian, run: apt install llvm-22"
        )
    done = subprocess.run([path, *options], input=code.encode(), capture_output=True, check=False)
    if done.returncode:
        reason = done.stderr.decode(errors="replace").partition("\n")[0]
        raise TalkheadError(f"{path} cannot compile for the ESP32-S3: {reason}")
    return done.stdout
