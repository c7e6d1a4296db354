"""A whole ARM system, from a fresh Debian to a face that speaks at boot. Run with `-m install`.

Each disk is made once, and the boards run side by side. Add `-s` to watch their shells.
"""

import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
import yaml

import talkhead as th
from talkhead.install import __main__ as installer
from talkhead.speech.example import EXAMPLE
from tests.install import debian
from tests.install.emulator import SAMPLE_RATE, SCREEN, Board

pytestmark = pytest.mark.install
GREETING = yaml.safe_load(installer._shipped("talkhead.yaml"))["greeting"]
TOOLS = ("qemu-system-aarch64", "apt-ftparchive", "depmod", "cpio", "mke2fs", "espeak-ng")
INSTALL = "python3 $(ls /srv/talkhead-*.whl)/talkhead/install"
# The files of the places that the installer changes, less those that apt and useradd keep.
LISTING = "find /opt /usr/local/bin /etc/systemd /etc/xdg /etc/talkhead* /var/lib/talkhead | sort"
CONSOLE_IS_GRAPHIC = (
    """python3 -c 'import fcntl; print(fcntl.ioctl(open("/dev/tty1"), 0x4B3B, bytes(4))[0])'"""
)
# A user's services need these files, which Debian's own scripts would have written.
STAND_IN_PAM = (
    "for name in auth account password session session-noninteractive; "
    "do echo ${name%-*} required pam_permit.so >/etc/pam.d/common-$name; done"
)
SECONDS = 40
"""How long the face may take, by the board's own clock."""


SOUND_SERVER = ["pipewire-pulse", "wireplumber", "dbus-user-session"]
"""What linux-voice-assistant's guide has its users install."""


def make_disk(folder, kernel, wheel, architecture, packages, *downloads):
    """A fresh system with a 64-bit kernel, where apt and pip find only what is named here."""
    root = folder / "root"
    debian.make_system(debian.Archive(folder / "apt", architecture), root, packages)
    debian.output("cp", "-a", kernel / "root/lib/modules", root / "usr/lib")
    for name in ("vmlinuz", "initrd"):
        shutil.copy(kernel / name, folder)
    download = ["download", "-q", "--only-binary=:all:", "--python-version=3.13"]
    for wanted in downloads:
        debian.output(sys.executable, "-m", "pip", *download, "-d", root / "srv/wheels", *wanted)
    debian.write(root / "etc/pip.conf", "[global]\nno-index = true\nfind-links = /srv/wheels\n")
    shutil.copy(wheel, root / "srv")
    debian.output("mke2fs", "-q", "-t", "ext4", "-d", root, folder / "disk", "2G")
    shutil.rmtree(root)


@pytest.fixture(scope="module")
def trials(tmp_path_factory, arm_wheel, need):
    """Start every trial, and give their futures. Those on 64 bits copy one installed disk."""
    for tool in TOOLS:
        need(tool)
    top = tmp_path_factory.mktemp("boards")
    kernel = top / "kernel"
    debian.add_kernel(debian.Archive(kernel / "apt", "arm64"), kernel / "root", kernel)

    def on_a_copy(trial):
        installed.result()
        debian.output("cp", "-a", "--sparse=always", top / "arm64", top / trial.__name__)
        trial(top / trial.__name__)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        installed = pool.submit(install_on_64_bits, top / "arm64", kernel, arm_wheel("aarch64"))
        futures = {on_32_bits: pool.submit(on_32_bits, top / "armhf", kernel, arm_wheel("armv7l"))}
        yield futures | {trial: pool.submit(on_a_copy, trial) for trial in ON_64_BITS}
    shutil.rmtree(top)


@cache
def still_frame():
    return th.Head(th.Face.load(size=SCREEN), idle=False).frame().pixels.astype(float)


def shows_the_face(board):
    """Whether the screen is near a still frame drawn here. The head moves, so blocks are judged."""
    difference = np.asarray(board.screen()) - still_frame()
    blocks = np.abs(difference.reshape(SCREEN[1] // 40, 40, -1, 40, 3).mean((1, 3)))
    print(f"The screen differs by {blocks.mean():.1f} levels, and {blocks.max():.0f} at worst.")
    return blocks.mean() < 5 and np.percentile(blocks, 95) < 25


def loudness(samples, rate):
    step = rate // 50
    return np.sqrt(np.square(samples[: len(samples) // step * step]).reshape(-1, step).mean(1))


def has_played(board, audio):
    """Whether the card played something whose loudness rises and falls as that sound's does."""
    expected = loudness(audio.samples(), audio.sample_rate)
    heard = np.pad(loudness(board.sound(), SAMPLE_RATE), (len(expected), 0))
    spans = np.lib.stride_tricks.sliding_window_view(heard, len(expected))
    loud = spans[spans.mean(1) > expected.mean() / 10]
    likeness = max((np.corrcoef(span, expected)[0, 1] for span in loud), default=0)
    print(f"The sound's likeness is {likeness:.2f}, and its peak loudness {heard.max():.3f}.")
    return likeness > 0.85


def eventually(board, check, *arguments):
    for _ in range(SECONDS):
        if check(board, *arguments):
            return
        board.run("sleep 1")
    journal = board.run("journalctl -n 40 -u talkhead", check=False)
    pytest.fail(f"{check.__name__} never held. The service said:\n{journal}")


def greets(board):
    eventually(board, has_played, th.Speech.from_text(GREETING).audio)
    eventually(board, shows_the_face)
    board.forget_sound()


def speaks_the_example(board):
    board.run("talkhead say --example --server http://127.0.0.1:8765")
    eventually(board, has_played, th.Speech.read(EXAMPLE).audio)
    board.forget_sound()


def is_active(board, unit):
    return board.run(f"systemctl is-active {unit}", check=False) == "active"


def install_on_64_bits(folder, kernel, wheel):
    """The one command is tried, run, and run again."""
    platforms = [f"--platform=manylinux{level}_aarch64" for level in ("_2_28", "2014")]
    packages = installer.PACKAGES + installer.PACKAGES_SOUND_SERVER + SOUND_SERVER
    make_disk(
        folder, kernel, wheel, "arm64", packages, platforms + installer.requirements(["server"])
    )
    with Board(folder, "start=/first-boot") as board:
        assert is_active(board, "getty@tty1") and not shows_the_face(board)
        board.run(f"({LISTING}) >/srv/before 2>/dev/null")
        assert "+ apt-get install" in board.run(f"{INSTALL} --dry-run")
        board.run(f"({LISTING}) 2>/dev/null | diff /srv/before -")
        board.run(INSTALL)
        # Debian's own scripts have not run, so root must compile what the service will import.
        board.run("/opt/talkhead/bin/python -c 'import talkhead.server.service'")
        greets(board)

        board.run("echo '# Mine.' >>/etc/talkhead.yaml")
        board.run(INSTALL)
        board.run("grep Mine /etc/talkhead.yaml && sed -i /Mine/d /etc/talkhead.yaml")
        board.power_off()


def at_boot_over_the_console_and_after_a_kill(installed):
    with Board(installed) as board:
        greets(board)
        assert not is_active(board, "getty@tty1")

        # A cleared screen, a screenful of bright text, and a message from the kernel.
        board.run(r"printf '\e[2J\e[7m%9000s\e[0m' >/dev/tty1; echo '<0>Ahem' >/dev/kmsg")
        assert board.run(CONSOLE_IS_GRAPHIC) == "1"
        eventually(board, shows_the_face)
        board.run("head -c 1000000 /dev/urandom >/dev/fb0; sleep 0.2")
        eventually(board, shows_the_face)
        speaks_the_example(board)

        board.run("systemctl kill --signal=KILL talkhead; head -c 1000000 /dev/zero >/dev/fb0")
        greets(board)

        doctor = "setpriv --regid=nogroup --init-groups --reuid={} talkhead doctor"
        assert "FAILED" not in board.run(doctor.format("talkhead"))
        assert "usermod -aG audio,video" in board.run(doctor.format("nobody"), check=False)
        board.power_off()


def with_a_read_only_root_and_then_undone(installed):
    with Board(installed, "disk=ro") as board:
        assert board.run("findmnt -no OPTIONS /").startswith("ro,")
        greets(board)

        board.press("ctrl", "c")
        eventually(board, is_active, "getty@tty1")
        assert not is_active(board, "talkhead")

        board.run("mount -o remount,rw / && systemctl start talkhead")
        board.run(f"{INSTALL} --undo")
        eventually(board, is_active, "getty@tty1")
        board.run(f"({LISTING}) 2>/dev/null | diff /srv/before -")
        assert board.run("getent passwd talkhead; apt-mark showmanual espeak-ng") == ""
        assert not shows_the_face(board)


def with_an_assistant_s_pipewire(installed):
    """The recipe for Home Assistant, with paplay in the assistant's part."""
    with Board(installed) as board:
        board.run(f"useradd -m -G audio pi && apt-get install -qq {' '.join(SOUND_SERVER)}")
        board.run(STAND_IN_PAM)
        board.run(f"{INSTALL} --assistant pi")
        board.power_off()
    with Board(installed) as board:
        greets(board)
        sound = f"$(find /opt/talkhead -name {EXAMPLE.stem}.wav)"
        board.run(f"runuser -u pi -- env XDG_RUNTIME_DIR=/run/user/1000 paplay -d face {sound}")
        eventually(board, has_played, th.Speech.read(EXAMPLE).audio)


def on_32_bits(folder, kernel, wheel):
    """As Pi OS runs on a Pi 4: 32-bit programs on a 64-bit kernel."""
    platforms = [f"--platform=manylinux{level}_armv7l" for level in ("_2_31", "2014")]
    server = [*platforms, "aiohttp", "lazy-loader", "tqdm", "typing-extensions"]
    sound = [*platforms, "--no-deps", "sounddevice", "soundfile"]
    packages = installer.PACKAGES + installer.PACKAGES_32_BIT
    make_disk(folder, kernel, wheel, "armhf", packages, server, sound)
    with Board(folder, "start=/first-boot") as board:
        board.run(INSTALL)
        board.run("/opt/talkhead/bin/python -c 'import talkhead.server.service'")
        greets(board)
        speaks_the_example(board)
        assert "neon" in board.run("talkhead doctor", check=False)


ON_64_BITS = [
    with_an_assistant_s_pipewire,
    at_boot_over_the_console_and_after_a_kill,
    with_a_read_only_root_and_then_undone,
]


@pytest.mark.parametrize("trial", [*ON_64_BITS, on_32_bits], ids=lambda trial: trial.__name__)
def test_a_board_speaks(trials, trial):
    trials[trial].result()
