import re
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from talkhead.kernels import compiler

HERE = Path(__file__).parent
EXAMPLES, RELEASED = HERE.parents[1] / "examples", HERE.parent / "released"
FACES = [
    "--size 16x16",
    "--size 131x67 --face toon --background transparent --place right",
    "--size 17x19 --zoom mouth --background {picture}",
    "--size 240x240 --face man --zoom face --visemes simple --sway 2",
    "--size 700x650 --face {released}/format-3/drawing",
    "--size 16x400 --face {released}/format-1/photo",
]


@pytest.fixture(scope="module")
def speeches(need, bake):
    need("espeak-ng")
    script = "[surprised] Oh! [laugh] [look up] " + "[mark a] [nod] " * 40 + "My."
    kits = (
        bake(EXAMPLES / "ola.lab", "--clear", "3", "--size", "16x16"),
        bake("--text", script, "--motion", "keyframe", "--size", "16x16"),
        bake("--example", "--size", "16x16"),
    )
    return [speech for kit in kits for speech in kit.glob("*.speech")]


@pytest.fixture(scope="module", params=["vectors", "scalar"])
def random_calls(request, bake, build):
    kit = bake("--size", "16x16")
    if request.param == "scalar":
        # This is the form of the painter that microcontrollers run.
        entries = re.findall(r"th_\w+", (kit / "talkhead.h").read_text())
        (kit / "talkhead.o").write_bytes(compiler.for_firmware(compiler.this_cpu(None), entries))
    return build(kit, HERE / "random_calls.c")


@pytest.mark.parametrize("seed", range(len(FACES)))
def test_no_call_touches_other_memory(seed, random_calls, speeches, bake, tmp_path):
    Image.effect_mandelbrot((40, 30), (-2, -1, 1, 1), 50).save(picture := tmp_path / "behind.png")
    face = bake(*FACES[seed].format(picture=picture, released=RELEASED).split()) / "face.bin"
    accepted = subprocess.check_output([random_calls, str(seed), "3000", face, *speeches])
    assert min(map(int, accepted.split())) > 0
