"""Take a Debian or Raspberry Pi OS board to a face that speaks at boot. It may be run again.

sudo python3 tools/run.py install           in a clone
sudo python3 WHEEL.whl/talkhead/install     with only a wheel
"""

# This runs before anything is installed, so it uses only the standard library.
import argparse
import hashlib
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
"""The clone or the wheel that this file is in."""
HOME = Path("/opt/talkhead")
CONFIG = Path("/etc/talkhead.yaml")
COMMAND = Path("/usr/local/bin/talkhead")
UNIT = Path("/etc/systemd/system/talkhead.service")
DESKTOP_FILES = {
    "desktop.service": Path("/etc/systemd/user/talkhead.service"),
    "talkhead.desktop": Path("/etc/xdg/autostart/talkhead.desktop"),
}
SINK_FILES = {
    "pipewire.conf": Path("/etc/pipewire/pipewire.conf.d/talkhead.conf"),
    "pulseaudio.pa": Path("/etc/pulse/default.pa.d/talkhead.pa"),
}
AS_ASSISTANT = Path("/etc/systemd/system/talkhead.service.d/assistant.conf")
USER_HOME = Path("/var/lib/talkhead")
# For undoing, one thing a line: the packages that were added, and what else was made.
ADDED, MADE = HOME / "added-packages.txt", HOME / "made.txt"
ENVIRONMENT = ("bin", "include", "lib", "lib64", "pyvenv.cfg", ".gitignore")

PACKAGES = ["python3-venv", "libportaudio2", "espeak-ng"]
# PyPI has no 32-bit builds of the first five. Where the system's are too old, pip takes piwheels',
# which need the libraries. apt passes over a pattern that matches nothing, so soxr's name is one.
PACKAGES_32_BIT = [
    *("python3-numpy", "python3-pil", "python3-yaml", "python3-cffi", "?exact-name(python3-soxr)"),
    *("libopenblas0", "libopenjp2-7", "libtiff6", "libxcb1", "libwebpmux3", "libwebpdemux2"),
    *("libfreetype6", "liblcms2-2", "libsndfile1"),
]
# Never pipewire-alsa, which removes the desktop from older images of Pi OS.
PACKAGES_SOUND_SERVER = ["libasound2-plugins", "pulseaudio-utils"]
PACKAGES_SPI = ["python3-spidev", "?exact-name(python3-rpi-lgpio)"]
# The first two only build kernels and faces. The others have no wheels, and come from apt.
NOT_FROM_PIP = ("numba", "scipy", "spidev", "rpi-lgpio")
ASSISTANT = {"sound-device": "pulse", "follow": "face", "assistant": "ws://localhost:6055"}
ON_DESKTOP = ("fullscreen", "window")
GROUPS = ("audio", "video", "spi", "gpio")


class Changes:
    """Prints each change to the system, and makes it unless this is a dry run."""

    def __init__(self, dry_run: bool) -> None:
        self.dry_run = dry_run

    def run(self, *command: str | Path) -> None:
        """Run a command that must succeed."""
        print("+", shlex.join(map(str, command)), flush=True)
        if not self.dry_run:
            subprocess.run(command, check=True)

    def write(self, path: Path, text: str) -> None:
        """Write a file, and any folder that it needs."""
        print("+ write", path, flush=True)
        if not self.dry_run:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", errors="surrogateescape")

    def note(self, record: Path, *lines: str) -> None:
        """Add lines to ADDED or MADE."""
        self.write(record, "\n".join(sorted({*lines, *_read(record).splitlines()})))

    def place(self, path: Path, text: str) -> None:
        """Write a file, unless somebody else wrote or edited the one that is there."""
        if _read(path) == text or not _stays(path):
            self.note(MADE, _checksum_line(path, text))
            self.write(path, text)

    def take_back(self, *paths: Path) -> None:
        """Remove the files that are still as `place` wrote them."""
        self.remove(*(path for path in paths if not _stays(path)))

    def remove(self, *paths: Path) -> None:
        """Remove those of the files and folders that exist."""
        if present := [path for path in paths if os.path.lexists(path)]:
            self.run("rm", "-r", *present)


def _checksum_line(path: Path, text: str) -> str:
    return f"{path} {hashlib.sha256(text.encode(errors='surrogateescape')).hexdigest()}"


def _was_made(thing: str) -> bool:
    return thing in _read(MADE).splitlines()


def _stays(path: Path) -> bool:
    """Whether a file is somebody else's work. If so, the user is told."""
    if stays := os.path.lexists(path) and not _was_made(_checksum_line(path, _read(path))):
        print(f"{path} stays, since it is not as this installer wrote it.")
    return stays


def _ask(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def _read(path: Path) -> str:
    return path.read_text("utf-8", "surrogateescape") if path.exists() else ""


def _shipped(name: str) -> str:
    top = SOURCE if SOURCE.is_dir() else zipfile.Path(SOURCE)
    return (top / "talkhead" / "install" / name).read_text(encoding="utf-8")


def requirements(extras: list[str]) -> list[str]:
    """The libraries of the slim install with those extras, each with its bounds."""
    if SOURCE.is_dir():
        project = tomllib.loads(_read(SOURCE / "pyproject.toml"))["project"]
        more = [line for extra in extras for line in project["optional-dependencies"][extra]]
        lines = project["dependencies"] + more
    else:
        wheel = zipfile.ZipFile(SOURCE)
        name = next(name for name in wheel.namelist() if name.endswith(".dist-info/METADATA"))
        pattern = r"^Requires-Dist: (.+?)(?:(?:;| and) extra == '(.+)')?$"
        found = re.findall(pattern, wheel.read(name).decode(), re.MULTILINE)
        lines = [line for line, extra in found if extra in ("", *extras)]
    return [line for line in lines if not line.startswith(NOT_FROM_PIP)]


def settings(display: str | None, assistant: str | None) -> tuple[str, str]:
    """The display, and the text of the settings. Those that are there keep all else they say."""
    text, chosen = _read(CONFIG), {}
    if not text:
        has_desktop = _ask("systemctl", "is-active", "display-manager") == "active\n"
        text, display = (
            _shipped("talkhead.yaml"),
            display or ("fullscreen" if has_desktop else "fb"),
        )
        # There the desktop chooses the card.
        chosen = {"sound-device": "pulse"} if display in ON_DESKTOP else {}
    chosen |= ({"display": display} if display else {}) | (ASSISTANT if assistant else {})
    for name, value in chosen.items():
        text, count = re.subn(f"^{name}:.*", f"{name}: {value}", text, flags=re.MULTILINE)
        text = text if count else f"{text.rstrip()}\n{name}: {value}\n"
    line = re.search(r"^display: *[\"']?([^\s\"']*)", text, re.MULTILINE)
    return line[1] if line else "", text


def install(changes: Changes, display: str | None, assistant: str | None) -> None:
    """Install or bring up to date the packages, talkhead, its settings and its service."""
    from_clone, is_32_bit = SOURCE.is_dir(), sys.maxsize < 2**32
    if from_clone and not (SOURCE / "pyproject.toml").exists():
        raise ValueError("Run the installer of a clone or a wheel. This copy can only --undo.")
    if from_clone and is_32_bit:
        raise ValueError(
            "A 32-bit system cannot compile the kernels. Use 64-bit Pi OS, or build a wheel on "
            "another computer: see docs/raspberry-pi.md."
        )
    has_environment = _was_made("environment") or (HOME / "pyvenv.cfg").exists()
    if not has_environment and any(os.path.lexists(HOME / name) for name in ENVIRONMENT):
        raise ValueError(f"{HOME} holds something else. Move it away first.")
    if assistant is not None and _ask("id", "-u", "--", assistant).strip() in ("", "0"):
        raise ValueError("--assistant takes the user who runs the assistant, who is not root.")
    display, config = settings(display, assistant)
    has_panel, on_desktop = display.startswith("spi"), display in ON_DESKTOP

    packages = PACKAGES + ["gcc"] * from_clone + PACKAGES_32_BIT * is_32_bit
    packages += PACKAGES_SPI * has_panel + PACKAGES_SOUND_SERVER * bool(on_desktop or assistant)
    chosen_before = set(_ask("apt-mark", "showmanual").split())
    changes.run("apt-get", "update", "-qq")
    apt = ["apt-get", "install", "-qq", "--no-install-recommends", "-oDPkg::Lock::Timeout=300"]
    changes.run(*apt, *packages)
    changes.note(ADDED, *set(_ask("apt-mark", "showmanual").split()) - chosen_before)

    if not has_environment:
        changes.note(MADE, "environment")
    if not (HOME / "bin/pip").exists() or "packages = true" not in _read(HOME / "pyvenv.cfg"):
        changes.run("/usr/bin/python3", "-m", "venv", "--system-site-packages", HOME)
    # /tmp is in memory, and too small on a Zero 2 W.
    pip = [f"{HOME}/bin/pip", "install", "--no-cache-dir", "--prefer-binary", "--no-warn-conflicts"]
    libraries = requirements(["server", *["spi"] * has_panel, *["window"] * on_desktop])
    changes.run("env", "TMPDIR=/var/tmp", *pip, *libraries)
    # With a machine named, the build leaves the clone as it is, and fails if the kernels do.
    build = [f"TALKHEAD_MACHINE={platform.machine()}", "PYTHONDONTWRITEBYTECODE=1"] * from_clone
    changes.run("env", "TMPDIR=/var/tmp", *build, *pip, "--no-deps", "--force-reinstall", SOURCE)
    if not os.path.lexists(COMMAND):
        changes.note(MADE, "command")
        changes.run("ln", "-s", HOME / "bin/talkhead", COMMAND)

    if not CONFIG.exists() or _was_made(_checksum_line(CONFIG, _read(CONFIG))):
        changes.place(CONFIG, config)
    elif _read(CONFIG) != config:
        changes.write(CONFIG, config)
    if has_panel and shutil.which("raspi-config"):
        changes.run("raspi-config", "nonint", "do_spi", "0")
    if assistant is not None:
        _join_assistant(changes, assistant)
    if on_desktop:
        _remove_service(changes)
        for name, path in DESKTOP_FILES.items():
            changes.place(path, _shipped(name))
    else:
        changes.take_back(*DESKTOP_FILES.values())
        _add_service(changes)
    if not changes.dry_run:
        start = "starts at the next login" if on_desktop else "is starting"
        start = "starts at the next boot" if assistant else start
        print(f"The face {start}. Its settings are in {CONFIG}. If it fails, run: talkhead doctor")


def _groups() -> list[str]:
    # Only Raspberry Pi OS has them all, and systemd refuses a unit that names a missing one.
    return [group for group in GROUPS if _ask("getent", "group", group)]


def _join_assistant(changes: Changes, user: str) -> None:
    for name, path in SINK_FILES.items():
        changes.place(path, _shipped(name))
    details = {"user": user, "uid": _ask("id", "-u", user).strip(), "groups": " ".join(_groups())}
    changes.place(AS_ASSISTANT, _shipped("assistant.conf").format(**details))
    changes.run("loginctl", "enable-linger", user)


def _add_service(changes: Changes) -> None:
    if not _ask("getent", "passwd", "talkhead"):
        changes.note(MADE, "user")
        home = ["--create-home", "--skel=/dev/null", f"--home-dir={USER_HOME}"]
        changes.run("useradd", "--system", *home, "--shell=/usr/sbin/nologin", "talkhead")
    changes.run("usermod", "--append", "--groups", ",".join(_groups()), "talkhead")
    changes.place(UNIT, _shipped("talkhead.service"))
    changes.run("systemctl", "enable", "talkhead")
    # This comes last, since it ends any login on the first console.
    changes.run("systemctl", "restart", "--no-block", "talkhead")


def _remove_service(changes: Changes) -> None:
    if UNIT.exists():
        changes.run("systemctl", "disable", "--now", "talkhead")
        changes.take_back(UNIT)
        changes.run("systemctl", "daemon-reload")
        changes.run("systemctl", "start", "--no-block", "getty@tty1")


def undo(changes: Changes) -> None:
    """Remove what `install` made, and nothing that was there before or has been edited since."""
    if not ADDED.exists():
        print("The installer has not been run here, so there is nothing to undo.")
        return
    _remove_service(changes)
    changes.take_back(*DESKTOP_FILES.values(), *SINK_FILES.values(), AS_ASSISTANT, CONFIG)
    if _was_made("user") and _ask("getent", "passwd", "talkhead"):
        changes.run("userdel", "talkhead")
    if added := _read(ADDED).split():
        # Other programs may have come to need them.
        changes.run("apt-mark", "auto", *added)
        print("To remove the system packages too, run: sudo apt autoremove")
    if _was_made("command") and COMMAND.is_symlink():
        changes.remove(COMMAND)
    if _was_made("environment"):
        changes.remove(*(HOME / name for name in ENVIRONMENT))
    changes.remove(ADDED, MADE)
    for folder in filter(Path.exists, (HOME, USER_HOME, AS_ASSISTANT.parent)):
        changes.run("rmdir", "--ignore-fail-on-non-empty", folder)
        if folder.exists() and not changes.dry_run:
            print(f"{folder} stays, since it holds files that this installer did not make.")


def main() -> int:
    """Do what the command line asks. The status is 0, or 2 with a message."""
    parser = argparse.ArgumentParser(
        "install", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--display", help="fb, fullscreen or spi:DRIVER... (default: what suits)")
    parser.add_argument("--assistant", metavar="USER", help="who runs linux-voice-assistant")
    parser.add_argument("--dry-run", action="store_true", help="only print what would be done")
    parser.add_argument("--undo", action="store_true", help="remove talkhead and its service")
    args = parser.parse_args()
    try:
        if not re.fullmatch(r"(fb|spi)(:[\w/=,.-]+)+|fb|fullscreen|window", args.display or "fb"):
            raise ValueError("--display is fb, fb:DEVICE, fullscreen, window or spi:DRIVER...")
        if not shutil.which("apt-get") or not (args.dry_run or shutil.which("systemctl")):
            raise ValueError("The installer needs apt and systemd, as on Raspberry Pi OS.")
        if not args.dry_run and os.geteuid() != 0:
            raise ValueError("Run this with sudo, or with --dry-run to see what it would do.")
        os.umask(0o022)  # The service's user must be able to read it all.
        os.environ["DEBIAN_FRONTEND"] = "noninteractive"
        if args.undo:
            undo(Changes(args.dry_run))
        else:
            install(Changes(args.dry_run), args.display, args.assistant)
    except subprocess.CalledProcessError:
        print("talkhead: that step failed. Mend its cause, and run this again.", file=sys.stderr)
        return 2
    except (ValueError, OSError) as error:
        print(f"talkhead: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
