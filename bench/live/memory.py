"""The peak memory of `say` and `serve` after one sentence, on a screen of 32 bits. Linux only.

    python -m bench.live.memory

The screen is ordinary memory, which is counted. The sound goes to ALSA's null device.
"""

import os
import re
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path
from urllib.request import urlopen

EXAMPLE = Path(__file__).parents[2] / "examples/hello.lab"
# The command itself, and nothing of this script, is what gets measured.
_COMMAND = """
import sys
from talkhead.cli import main, screen

def in_memory(args):
    from talkhead.benchmark.memory_screen import MemoryFramebuffer
    return MemoryFramebuffer(args.size, 32, threads=None)

screen.open_display = in_memory
try:
    main.main()
finally:
    print(open("/proc/self/status").read())
"""


def peak_megabytes(*arguments: str) -> float:
    """Run one command. A server is given a sentence, and then stopped."""
    command = [sys.executable, "-c", _COMMAND, *arguments]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        if arguments[0] == "serve":
            assert run.stderr
            url = run.stderr.readline().split()[-1]
            urlopen(f"{url}say?wait=true", b"text=Hello,+watch+my+lips+move.").close()
            run.terminate()
        return int(re.findall(r"VmHWM:\s*(\d+)", run.communicate()[0])[0]) / 1024


def main() -> None:
    """Print a line for each command and size."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    commands = {
        "say, from phones": ["say", str(EXAMPLE)],
        "say, from text": ["say", "--text", "Hello, watch my lips move."],
        "serve": ["serve", "--port", "0", "--display", "fb"],
        "serve, with no screen": ["serve", "--port", "0"],
    }
    with tempfile.NamedTemporaryFile("w") as alsa:
        print("pcm.default { type null }", file=alsa, flush=True)
        os.environ["ALSA_CONFIG_PATH"] = alsa.name
        for (name, command), size in product(commands.items(), ("480x600", "1920x1080")):
            muted, aloud = (peak_megabytes(*command, "--size", size, *x) for x in (["--mute"], []))
            print(f"{name}, {size}: {muted:.1f} MB muted, {aloud:.1f} MB aloud")


if __name__ == "__main__":
    main()
