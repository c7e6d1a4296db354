"""The few operations of lanes.py that are filled in when the CPU is known.

LLVM finds these instructions by itself only by luck. Each takes two vectors of 32 bytes, and works
within their halves.
"""

from typing import Any, NamedTuple

from llvmlite import ir

from talkhead.kernels.catalogue import NEON, X86, Cpu

VECTORS = "talkhead.vectors"
_INT, _BYTES = ir.IntType(32), ir.VectorType(ir.IntType(8), 32)


class Instruction(NamedTuple):
    """One of LLVM's. Its operands have `width` bytes, in lanes of `given` bits."""

    name: str
    width: int
    given: int = 8
    result: int = 8


def _x86(cpu: Cpu) -> dict[str, Instruction]:
    def either(name: str, given: int, result: int, older: str = "ssse3") -> Instruction:
        if "avx2" in cpu.features:
            return Instruction(f"llvm.x86.avx2.{name}", 32, given, result)
        return Instruction(f"llvm.x86.{older}.{name}.128", 16, given, result)

    return {
        "look_up": either("pshuf.b", 8, 8),
        "weigh_pairs": either("pmadd.ub.sw", 8, 16),
        "scale": either("pmul.hr.sw", 16, 16),
        "saturate": either("packuswb", 16, 8, "sse2"),
    }


def _instructions(cpu: Cpu) -> dict[str, Instruction]:
    if cpu.vectors == NEON and cpu.triple.startswith("armv"):
        return {"look_up": Instruction("llvm.arm.neon.vtbl2", 8)}
    if cpu.vectors == NEON:
        return {"look_up": Instruction("llvm.aarch64.neon.tbl1.v16i8", 16)}
    return _x86(cpu) if cpu.vectors == X86 else {}


SIGNATURES = {
    VECTORS: ir.FunctionType(_INT, []),
    **{f"talkhead.{name}": ir.FunctionType(_BYTES, [_BYTES] * 2) for name in _x86(Cpu("", ""))},
}


def shuffle(builder: Any, first: Any, second: Any, order: Any) -> Any:
    """Pick lanes from two vectors, laid end to end."""
    mask = ir.Constant(ir.VectorType(_INT, len(order)), list(order))
    return builder.shuffle_vector(first, second, mask)


def _define(module: Any, name: str, instruction: Instruction) -> None:
    function, width = ir.Function(module, SIGNATURES[name], name), instruction.width
    builder, (first, second) = ir.IRBuilder(function.append_basic_block()), function.args
    given, result, plain = (
        ir.VectorType(ir.IntType(bits), 8 * width // bits) for bits in (*instruction[2:], 8)
    )
    signature = ir.FunctionType(result, [given] * (3 if width == 8 else 2))
    called = ir.Function(module, signature, instruction.name)

    def cut(vector: Any, start: int) -> Any:
        return builder.bitcast(shuffle(builder, vector, vector, range(start, start + width)), given)

    pieces = []
    for start in range(0, 32, width):
        half = [cut(first, part) for part in range(start & 16, (start & 16) + 16, width)]
        pieces.append(builder.bitcast(builder.call(called, [*half, cut(second, start)]), plain))
    while len(pieces) > 1:
        low, high, *others = pieces
        pieces = [*others, shuffle(builder, low, high, range(2 * low.type.count))]
    builder.ret(pieces[0])


def particulars(cpu: Cpu) -> str:
    """Their definitions, as LLVM code."""
    module = ir.Module()
    function = ir.Function(module, SIGNATURES[VECTORS], VECTORS)
    ir.IRBuilder(function.append_basic_block()).ret(_INT(cpu.vectors))
    for name, instruction in _instructions(cpu).items():
        _define(module, f"talkhead.{name}", instruction)
    return str(module)
