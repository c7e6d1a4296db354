import os
import re
import subprocess
import time
from pathlib import Path

import numpy as np

import talkhead as th

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "examples/firmware"


def test_the_headers_own_example_runs_as_c_and_as_cpp(kit, build):
    lines = re.findall(r"(?m)^ \*     (.*)", (kit / "talkhead.h").read_text().partition("*/")[0])
    program = "\n".join(
        [
            '#include "talkhead.h"\nstatic int64_t now(void) { return 0; }',
            *lines[:5],
            "int main(void) {",
            *lines[5:-1],
            "return !(pixels[120][120] && head.pose.weights[TH_SHAPE_SIL] && head.width); }}",
        ]
    )
    for compiler, name, standard in ("cc", "first.c", "c99"), ("c++", "first.cpp", "c++11"):
        (kit / name).write_text(program + "\n")
        made = build(kit, kit / name, f"-std={standard}", "-pedantic", compiler=compiler)
        subprocess.run([made], check=True)


def test_the_toy_greets_stops_and_follows_a_voice(bake, build):
    kit = bake("--example", "--size", "120x120", "--no-idle", "--sample-rate", "24000")
    toy = build(kit, EXAMPLES / "toy.c", HERE / "fake_board.c", f"-I{EXAMPLES}")
    sent = subprocess.check_output([toy], input=(kit / "hello.raw").read_bytes())
    frames = np.frombuffer(sent, ">u2").reshape(-1, 120, 120)
    moves = (frames[1:] != frames[:-1]).any(axis=(1, 2))

    def share(start, end):
        return moves[round(25 * start) : round(25 * end)].mean()

    assert (share(0.5, 2) > 0.7, share(3.5, 4.9), share(5.5, 9) > 0.7) == (True, 0, True)
    assert share(10.5, 11) == 0
    red, _, blue = th.Face.load(size=(120, 120), lazy=True).background
    assert (frames[0, 0, 0] >> 11, frames[0, 0, 0] & 31) == (red >> 3, blue >> 3)


def test_the_kiosk_paints_a_framebuffer_and_starts_the_sound(kit, build, tmp_path):
    program = build(kit, EXAMPLES / "kiosk.c", HERE / "fake_framebuffer.c")
    device, aplay, played = tmp_path / "fb0", tmp_path / "aplay", tmp_path / "played"
    device.write_bytes(bytes(1024 * 240))
    aplay.write_text(f'#!/bin/sh\necho "$@" > {played}\n')
    aplay.chmod(0o755)
    environment = os.environ | {"PATH": str(tmp_path)}
    with subprocess.Popen([program, device, kit / "hello"], env=environment) as kiosk:
        while kiosk.poll() is None and not (played.exists() and played.read_text()):
            time.sleep(0.05)
        kiosk.terminate()
    assert played.read_text().split()[-3:] == ["16000", "--", str(kit / "hello.raw")]
    shown = np.fromfile(device, np.uint8).reshape(240, 256, 4)
    face = th.Face.load(size=(240, 240), lazy=True)
    drawn = next(th.animate(th.Speech(()), face, idle=0)).pixels
    assert np.abs(shown[:, :240, 2::-1].astype(int) - drawn).mean() < 8
    assert not shown[:, 240:].any()
