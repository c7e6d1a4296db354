"""Wheels, installed as users install them. These fetch packages, so they run with `-m install`."""

import os
import shlex
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.install import debian

pytestmark = pytest.mark.install
ROOT = Path(__file__).parents[2]
DIGEST = ROOT / "tests/digest.py"
SAY = ["-m", "talkhead", "say", "--example", "--size", "96x120", "--out", "-"]
DEBIAN_SLIM = ["python3", "python3-numpy", "python3-pil", "python3-yaml", "python3-lazy-loader"]


def run(*command, folder=ROOT, **variables):
    environment = {**os.environ, "PYTHONPATH": "", **variables}
    return subprocess.check_output(command, cwd=folder, env=environment)


def new_python(folder):
    venv.create(folder / "venv", with_pip=True)
    return folder / "venv/bin/python"


@pytest.fixture(scope="module")
def checksum():
    return run(sys.executable, DIGEST, PYTHONPATH=str(ROOT)).split()[1]


def pip_steps(source):
    """The installer's pip commands, from a dry run of the one in a clone or a wheel."""
    plan = run(sys.executable, source / "talkhead/install", "--dry-run", "--display=spi:st7789")
    return [shlex.split(line)[1:] for line in plan.decode().splitlines() if "/bin/pip " in line]


def test_the_installers_pip_steps_make_a_slim_install_of_a_clone(tmp_path, need, checksum):
    need("cc")
    python = new_python(tmp_path)
    for step in pip_steps(ROOT):
        run(*(python.with_name("pip") if word.endswith("/bin/pip") else word for word in step))
    assert not list(tmp_path.glob("venv/lib/*/site-packages/numba"))
    assert run(python, DIGEST, folder=tmp_path).split()[1:] == [checksum, b"False"]
    assert run(python, *SAY, folder=tmp_path) == run(sys.executable, *SAY)


def test_a_wheels_installer_asks_for_the_same_libraries(arm_wheel):
    def libraries(source):
        return {Requirement(word) for word in pip_steps(source)[0] if ">=" in word}

    assert libraries(arm_wheel("aarch64")) == libraries(ROOT) != set()


def test_an_install_from_git_with_no_linker_speaks_through_the_jit(tmp_path, need):
    need("git")
    python = new_python(tmp_path)
    run(python, "-m", "pip", "install", "-q", f"git+{ROOT.as_uri()}", CC="no-such-linker")
    assert not list(tmp_path.rglob("kernels-*.so"))
    assert run(python, *SAY, folder=tmp_path, XDG_CACHE_HOME=str(tmp_path)) == run(
        sys.executable, *SAY
    )


@pytest.mark.parametrize(
    ("architecture", "emulator", "trials"),
    [
        ("arm64", "qemu-aarch64-static", [("aarch64", "cortex-a53", b"neon")]),
        # Debian's Python needs ARMv7, so that is where the ARMv6 library runs too.
        (
            "armhf",
            "qemu-arm-static",
            [("armv7l", "cortex-a7", b"neon"), ("armv6l", "cortex-a7", b"baseline")],
        ),
    ],
    ids=["64-bit", "32-bit"],
)
def test_arm_wheels_draw_the_same_frames(
    tmp_path, need, checksum, arm_wheel, architecture, emulator, trials
):
    need("apt-get")
    archive, system = debian.Archive(tmp_path / "apt", architecture), tmp_path / "system"
    debian.extract(archive.fetch(*archive.needed_by(*DEBIAN_SLIM)).values(), system)
    # Extracting runs no scripts, so nothing has chosen a BLAS.
    libraries = [*system.glob("usr/lib/*/blas"), *system.glob("usr/lib/*/lapack")]
    for machine, cpu, kernel in trials:
        site = tmp_path / machine
        install = ["install", "-q", "--no-deps", f"--platform=linux_{machine}", "--target", site]
        run(sys.executable, "-m", "pip", *install, arm_wheel(machine))
        python = [need(emulator), "-cpu", cpu, "-L", system, system / "usr/bin/python3"]
        paths = {"PYTHONPATH": str(site), "LD_LIBRARY_PATH": ":".join(map(str, libraries))}
        assert run(*python, DIGEST, folder=tmp_path, **paths).split() == [
            kernel,
            checksum,
            b"False",
        ]
