"""Set up .venv if need be, then run the demonstration or the tests. Or set up a board.

It needs only Python.

python3 tools/run.py demo
python3 tools/run.py test [PYTEST OPTIONS]
sudo python3 tools/run.py install [--help]
"""

import os
import subprocess
import sys
import venv
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str) -> None:
    """Install talkhead in place with one extra, unless that is done and nothing has changed."""
    inputs = [ROOT / "pyproject.toml", ROOT / "talkhead/pose_layout.py"]
    inputs += sorted(ROOT.glob("talkhead/kernels/**/*.py"))
    inputs += sorted(ROOT.glob("viseme_db/voices/*.*"))
    state = str(zlib.crc32(b"".join(path.read_bytes() for path in inputs)))
    stamp = HOME / f"installed-{extra}"
    if stamp.exists() and stamp.read_text() == state:
        return
    print(f"Installing talkhead[{extra}] into {HOME}. This takes a minute or more.", flush=True)
    if not PYTHON.with_stem("pip").exists():
        venv.create(HOME, with_pip=True)
    # The newest Numba may have no wheel for this computer, as on Intel Macs.
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--prefer-binary"]
    subprocess.run([*pip, "--editable", f".[{extra}]"], cwd=ROOT, check=True)
    stamp.write_text(state)


def python(*arguments: str) -> int:
    """Run the environment's Python, and give its exit status."""
    return subprocess.run([PYTHON, *arguments], cwd=ROOT, check=False).returncode


def demo() -> int:
    """Speak the English example into hello.gif, and then live if there is a screen."""
    install("window")
    say = ("-m", "talkhead", "say", "examples/hello.lab")
    if status := python(*say, "--size", "384x480", "--out", "hello.gif"):
        return status
    if sys.stdout.isatty() or os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY"):
        python(*say)
    print(f"Wrote {ROOT / 'hello.gif'}. The command is {PYTHON.with_stem('talkhead')}.")
    return 0


def main() -> int:
    """Run the job that the command line names."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before pip can say so)
        sys.exit("talkhead needs Python 3.11 or later.")
    try:
        if sys.argv[1:] == ["demo"]:
            return demo()
        if sys.argv[1:2] == ["test"]:
            install("dev")
            return python("-m", "pytest", *sys.argv[2:])
        if sys.argv[1:2] == ["install"]:
            # -B, so that root leaves no files in the clone.
            installer = [sys.executable, "-B", str(ROOT / "talkhead/install"), *sys.argv[2:]]
            return subprocess.call(installer)
    except subprocess.CalledProcessError:
        sys.exit("The install failed. The messages above say why.")
    except KeyboardInterrupt:
        return 130
    sys.exit(__doc__)


if __name__ == "__main__":
    sys.exit(main())
