import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from talkhead.kernels import catalogue, compiler, loader

DIGEST = Path(__file__).parents[1] / "digest.py"


def digest(*variants):
    return subprocess.check_output([sys.executable, DIGEST, *variants], text=True).split()


def test_every_library_and_the_jit_draw_the_same_pixels(need, tmp_path, monkeypatch, capfd):
    need("cc")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    kernel, checksum, heavy = digest()
    assert kernel != "jit", "run: python -m talkhead.kernels.compiler"
    assert heavy == "False"
    # With no variant, the painter takes the form that microcontrollers run.
    assert digest("none")[:2] == ["jit", checksum]
    assert capfd.readouterr().err.count("TalkheadWarning: Compiling the kernels") == 1
    assert digest("none")[:2] == ["jit", checksum]
    assert capfd.readouterr().err == ""
    for variant in set(loader.runnable_variants()) - {kernel}:
        if (loader.COMPILED / loader.library_name(variant)).exists():
            assert digest(variant) == [variant, checksum, "False"]


def in_a_copy(folder, code):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, text=True, capture_output=True)


@pytest.fixture
def copy(tmp_path, need):
    need("cc")
    shutil.copytree(catalogue.SOURCES.parent, tmp_path / "talkhead")
    (tmp_path / "viseme_db").symlink_to(catalogue.VOICES.parent)
    return tmp_path


def test_a_library_of_other_source_is_never_loaded(copy):
    code = "from talkhead.kernels.loader import *; print(kernel_in_use())"
    assert in_a_copy(copy, code).stdout not in ("", "jit\n")
    with (copy / "talkhead/kernels/draw/skin.py").open("a") as source:
        source.write("# changed\n")
    assert in_a_copy(copy, code).stdout == "jit\n"


def test_with_no_library_and_no_numba_the_message_says_what_to_do(copy):
    shutil.rmtree(copy / "talkhead/kernels/compiled")
    code = "import sys, talkhead as th; sys.modules['llvmlite'] = None; th.Face.load()"
    assert "wheel built for this board" in in_a_copy(copy, code).stderr


def test_with_nowhere_to_keep_it_the_engine_is_still_compiled(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    with pytest.warns(UserWarning, match="Compiling the kernels"):
        assert compiler.in_memory(None).get_function_address("th_advance")


def test_the_engine_has_no_double_precision():
    code = str(compiler.llvm.parse_bitcode(compiler.engine_bitcode()))
    assert " float " in code
    assert [line for line in code.splitlines() if " double " in line and "@table" not in line] == []
