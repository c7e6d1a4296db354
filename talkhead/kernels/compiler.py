"""Compiling the engine for a CPU: into a library, into memory, or into an object for firmware.

After changing a kernel, run `python -m talkhead.kernels.compiler`.
"""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import warnings
import zlib
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
from llvmlite import binding as llvm

from talkhead.errors import TalkheadError, TalkheadWarning
from talkhead.files import whole_file
from talkhead.kernels import xtensa
from talkhead.kernels.catalogue import COMPILED as COMPILED
from talkhead.kernels.catalogue import SOURCES, VARIANTS, Cpu, fingerprint, library_name
from talkhead.kernels.instructions import particulars


def _bitcode_name() -> str:
    return f"engine-{fingerprint():08x}-{llvmlite.__version__}.bc"


def _translate() -> bytes:
    # These keep Numba's own pass free of this CPU's features, and leave optimising to `emit`.
    neutral = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_OPT": "0"}
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "engine.bc")
        subprocess.run(
            [sys.executable, "-m", "talkhead.kernels.translate", path],
            env={**os.environ, **neutral, "NUMBA_DISABLE_JIT": "0"},
            cwd=SOURCES.parents[1],
            check=True,
        )
        return path.read_bytes()


def _cache() -> Path:
    return Path(os.getenv("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "talkhead")  # noqa: PTH111


def _found(name: str) -> bytes | None:
    """A file that the build or an earlier run has left."""
    for folder in (COMPILED, _cache()):
        with suppress(OSError):
            return (folder / name).read_bytes()
    return None


def _kept(name: str, make: Callable[[], bytes]) -> bytes:
    """The same, or else what `make` gives, which is kept if there is a disk to keep it on."""
    if (content := _found(name)) is None:
        content = make()
        with suppress(OSError, TalkheadError):
            _cache().mkdir(parents=True, exist_ok=True)
            with whole_file(_cache() / name) as scratch:
                scratch.write_bytes(content)
    return content


def _machine(cpu: Cpu, placing: str) -> Any:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    return llvm.Target.from_triple(cpu.triple).create_target_machine(
        cpu.model, cpu.features, opt=3, reloc=placing, codemodel="small", abiname=cpu.abi
    )


def _linked(bitcode: bytes, cpu: Cpu, data_layout: str, wanted: Callable[[str], bool]) -> Any:
    module = llvm.parse_bitcode(bitcode)
    module.link_in(llvm.parse_assembly(particulars(cpu)))
    module.triple, module.data_layout = cpu.triple, data_layout
    for symbol in (*module.functions, *module.global_variables):
        if not (symbol.is_declaration or (symbol.name.startswith("th_") and wanted(symbol.name))):
            symbol.linkage = "internal"
    return module


def optimised(bitcode: bytes, cpu: Cpu, machine: Any, wanted: Callable[[str], bool]) -> Any:
    """The engine as LLVM code for one CPU, with only the entry points that are `wanted`."""
    module = _linked(bitcode, cpu, str(machine.target_data), wanted)
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    return module


def emit(bitcode: bytes, cpu: Cpu, wanted: Callable[[str], bool] = bool) -> bytes:
    """The same as an object file."""
    if cpu.triple.startswith("xtensa"):
        return xtensa.compile_module(str(_linked(bitcode, cpu, "", wanted)), cpu.features)
    machine = _machine(cpu, "static" if cpu.is_bare else "pic")
    module = optimised(bitcode, cpu, machine, wanted)
    if not cpu.is_bare:
        return bytes(machine.emit_object(module))
    return _for_either_float_abi(machine.emit_object(_in_sections(module)))


def _in_sections(module: Any) -> Any:
    """Give each function and table its own, so that a linker can drop what is never called."""
    # Jump tables would share one section, which keeps all their functions.
    apart = r'\1 "no-jump-tables"="true" section ".text.\2" {'
    code = re.sub(r"(?m)^(define [^@]*@(\w+).*) {$", apart, str(module))
    code = re.sub(r"(?m)^(@(table\S+) .*), align", r'\1, section ".rodata.\2", align', code)
    return llvm.parse_assembly(code)


def _for_either_float_abi(code: bytes) -> bytes:
    """No entry point takes a float, so ARM's Tag_ABI_VFP_args can say "hard or softfp"."""
    for section in llvm.ObjectFileRef.from_data(code).sections():
        if section.name() == b".ARM.attributes":
            return code.replace(section.data(), section.data().replace(b"\x1c\x01", b"\x1c\x03"))
    return code


def engine_bitcode() -> bytes:
    """The engine as LLVM code that suits any CPU."""
    return _kept(_bitcode_name(), _translate)


def for_firmware(cpu: Cpu, entries: Collection[str]) -> bytes:
    """An object file with just these entry points."""
    name = f"kit-{fingerprint():08x}-{zlib.crc32(repr((cpu, entries)).encode()):08x}.o"
    return _kept(name, lambda: emit(engine_bitcode(), cpu, entries.__contains__))


def loaded_size(code: bytes) -> int:
    """The bytes of an object file's instructions and constants."""
    sections = llvm.ObjectFileRef.from_data(code).sections()
    loaded = re.compile(rb"[._]+(text|rodata|const)")
    return sum(section.size() for section in sections if loaded.match(section.name() or b""))


def this_cpu(variant: str | None) -> Cpu:
    """This machine, with the instructions of one of its VARIANTS, or with no vectors."""
    cpu = VARIANTS.get(platform.machine(), {}).get(variant or "", Cpu("", "generic"))
    return cpu._replace(triple=llvm.get_process_triple())


def in_memory(variant: str | None) -> Any:
    """Load the engine with no linker. Its `get_function_address` finds an entry point."""
    cpu = this_cpu(variant)

    def make() -> bytes:
        message = "Compiling the kernels. This takes a while; 'talkhead doctor' says why."
        warnings.warn(message, TalkheadWarning, stacklevel=2)
        return emit(engine_bitcode(), cpu)

    content = _kept(f"engine-{fingerprint():08x}-{platform.machine()}-{variant}.o", make)
    loaded = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine(cpu, "pic"))
    loaded.add_object_file(llvm.ObjectFileRef.from_data(content))
    loaded.finalize_object()
    return loaded


def _link_options(triple: str) -> list[str]:
    if "apple" in triple:
        return ["-shared"]
    # memset comes from the process. 32-bit ARM divides by a call, which must be the board's own:
    # a cross compiler's static copy is built for ARMv7.
    helpers = ["-l:libgcc_s.so.1"] if triple.startswith("armv") else []
    return ["-shared", "-nostdlib", *helpers]


def build(folder: Path = COMPILED, machine: str | None = None) -> None:
    """Build the libraries for this machine, or for another of VARIANTS. CC names the linker."""
    linker = shlex.split(os.environ.get("CC") or "cc")
    if not shutil.which(linker[0]):
        raise FileNotFoundError(f"there is no linker '{linker[0]}'")
    variants = VARIANTS.get(platform.machine(), ["baseline"])
    cpus = VARIANTS[machine] if machine else {name: this_cpu(name) for name in variants}
    bitcode = _found(_bitcode_name()) or _translate()
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        built, code = Path(scratch, "built"), Path(scratch, "engine.o")
        built.mkdir()
        # With this beside them, `talkhead bake` need not run Numba again.
        (built / _bitcode_name()).write_bytes(bitcode)
        for name, cpu in cpus.items():
            code.write_bytes(emit(bitcode, cpu))
            command = [*linker, "-o", str(built / library_name(name)), str(code)]
            subprocess.run([*command, *_link_options(cpu.triple)], check=True)
        for stale in folder.iterdir():
            stale.unlink()
        for path in built.iterdir():
            path.replace(folder / path.name)


if __name__ == "__main__":
    build()
