import subprocess
from pathlib import Path

import numpy as np
import pytest

import talkhead as th
from talkhead.cli.main import main

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="package", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="package")
def bake(tmp_path_factory):
    """Make a kit in a new folder, and give that."""

    def make(*arguments):
        folder = tmp_path_factory.mktemp("kit")
        assert main(["bake", *map(str, arguments), "--out", str(folder)]) == 0
        return folder

    return make


@pytest.fixture(scope="package")
def build(need):
    """Compile a program for Linux with a kit, allowing no warning."""

    def compile_with(kit, *sources, compiler="cc", engine="talkhead.o"):
        program = kit / Path(sources[0]).stem
        command = [need(compiler), "-O2", "-Wall", "-Wextra", "-Werror", "-I", kit, *sources]
        subprocess.run([*command, "-x", "none", kit / engine, "-o", program], check=True)
        return program

    return compile_with


@pytest.fixture(scope="package")
def kit(bake):
    """The default face at 240 x 240, with the example sentence."""
    return bake("--example", "--size", "240x240")


@pytest.fixture(scope="package")
def example(kit, build):
    return build(kit, kit / "example.c", "-std=c99", "-pedantic", "-Wconversion")


@pytest.fixture(scope="package")
def rgb565():
    def pack(pixels):
        red, green, blue = np.moveaxis(np.asarray(pixels, np.uint16), -1, 0)
        return red >> 3 << 11 | green >> 2 << 5 | blue >> 3

    return pack


@pytest.fixture(scope="package")
def python_frames(kit, rgb565):
    """What Python draws for each of the kit's two inputs."""
    face = th.Face.load("default", (240, 240))
    sound = th.Audio.from_array((kit / "hello.raw").read_bytes(), 16000)
    speeches = {
        "hello.speech": th.Speech.read(EXAMPLES / "hello.lab"),
        "hello.raw": th.Speech.from_audio(sound),
    }
    return {
        name: rgb565([frame.pixels for frame in th.animate(speech, face)])
        for name, speech in speeches.items()
    }
