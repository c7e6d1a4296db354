"""The installer's choices, in a scratch root. Only the commands that change files are run."""

import argparse
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from talkhead.cli import serve
from talkhead.install import __main__ as installer
from tests.install.debian import write


@pytest.fixture
def system(tmp_path, monkeypatch, capsys):
    state = SimpleNamespace(answers={"getent group audio": "audio", "getent group spi": "spi"})

    def inside(path):
        return tmp_path / path.relative_to("/")

    def carry_out(command, real_run=subprocess.run, **options):
        if command[0] in ("rm", "rmdir", "ln"):
            assert all(word.is_relative_to(tmp_path) for word in command[2:])
            real_run(command, **options)
        elif "venv" in command:
            write(installer.HOME / "pyvenv.cfg", "include-system-site-packages = true")
            write(installer.HOME / "bin/pip", "")
            installer.COMMAND.parent.mkdir(parents=True, exist_ok=True)
        elif command[0] == "useradd":
            installer.USER_HOME.mkdir(parents=True, exist_ok=True)
            state.answers["getent passwd talkhead"] = f"talkhead:x:9:9::{installer.USER_HOME}:"

    for name in ("HOME", "CONFIG", "COMMAND", "UNIT", "ADDED", "MADE", "USER_HOME", "AS_ASSISTANT"):
        monkeypatch.setattr(installer, name, inside(getattr(installer, name)))
    for files in (installer.DESKTOP_FILES, installer.SINK_FILES):
        for name, path in files.items():
            monkeypatch.setitem(files, name, inside(path))
    monkeypatch.setattr(installer, "_ask", lambda *words: state.answers.get(" ".join(words), ""))
    monkeypatch.setattr(subprocess, "run", carry_out)
    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr("os.geteuid", lambda: 0)
    monkeypatch.setattr("os.umask", lambda _: 0)
    monkeypatch.setenv("DEBIAN_FRONTEND", "")

    def run(*options, status=0):
        monkeypatch.setattr(sys, "argv", ["install", *options])
        assert installer.main() == status
        return "".join(capsys.readouterr())

    state.run = run
    return state


def test_a_dry_run_prints_what_a_real_one_does_and_writes_nothing(system, tmp_path):
    plan = system.run("--dry-run")
    assert not list(tmp_path.iterdir())
    assert system.run().startswith(plan)
    assert "--groups audio,spi talkhead" in plan
    assert "numba" not in plan and "scipy" not in plan


def test_the_settings_are_options_of_serve(system):
    system.run()
    parser = argparse.ArgumentParser()
    serve.add_arguments(parser)
    text = installer.CONFIG.read_text().split("\n", 1)[1].replace("# ", "")
    options = [f"--{name}={value}" for name, value in yaml.safe_load(text).items()]
    assert parser.parse_args(options).display == "fb"


def test_a_panel_brings_its_libraries_and_stays_chosen(system):
    for plan in (system.run("--display", "spi:st7789:240x240:dc=9,reset=none"), system.run()):
        assert all(word in plan for word in ("luma.lcd>=", "python3-spidev", "do_spi"))
        assert "'spidev" not in plan
    settings = yaml.safe_load(installer.CONFIG.read_text())
    assert settings["display"] == "spi:st7789:240x240:dc=9,reset=none"


def test_a_desktop_gets_a_unit_of_the_users_own(system):
    system.answers["systemctl is-active display-manager"] = "active\n"
    plan = system.run()
    assert "pygame-ce" in plan and "libasound2-plugins" in plan
    assert all(path.exists() for path in installer.DESKTOP_FILES.values())
    assert not installer.UNIT.exists()
    settings = yaml.safe_load(installer.CONFIG.read_text())
    assert (settings["display"], settings["sound-device"]) == ("fullscreen", "pulse")


def test_for_an_assistant_the_service_runs_as_its_user(system, tmp_path):
    assert "who runs the assistant" in system.run("--assistant", "nobody here", status=2)
    system.answers |= {"id -u -- pi": "1000\n", "id -u pi": "1000\n"}
    assert "enable-linger pi" in system.run("--assistant", "pi")
    system.run()
    assert "User=pi" in installer.AS_ASSISTANT.read_text()
    assert yaml.safe_load(installer.CONFIG.read_text())["follow"] == "face"
    system.run("--undo")
    assert not files_in(tmp_path)


def test_edited_settings_outlast_a_second_run_and_undoing(system):
    system.run()
    installer.CONFIG.write_bytes(b"face: toon  # caf\xe9")
    system.run("--display", "fb:/dev/fb1")
    assert installer.CONFIG.read_bytes() == b"face: toon  # caf\xe9\ndisplay: fb:/dev/fb1\n"
    system.run("--undo")
    assert installer.CONFIG.exists()


def files_in(folder):
    return {
        path: path.is_file() and path.read_text() for path in folder.rglob("*") if not path.is_dir()
    }


def test_undoing_removes_all_that_was_made(system, tmp_path):
    system.run()
    system.run("--display", "fb:/dev/fb1")
    assert "userdel" in system.run("--undo")
    assert not files_in(tmp_path)
    assert not installer.HOME.exists() and not installer.USER_HOME.exists()


@pytest.mark.parametrize("is_older", [False, True])
@pytest.mark.parametrize("display", ["fb", "fullscreen"])
def test_users_files_outlast_installing_and_undoing(system, tmp_path, is_older, display):
    if not is_older:
        system.run()
        installer.COMMAND.unlink()
    faces = [installer.HOME / "me/face.yaml", installer.USER_HOME / "me/face.yaml"]
    theirs = [*faces, installer.UNIT, installer.COMMAND, *installer.DESKTOP_FILES.values()]
    for path in theirs:
        write(path, "Mine.")
    assert f"{installer.UNIT} stays" in system.run("--display", display)
    assert f"{installer.HOME} stays" in system.run("--undo")
    assert files_in(tmp_path) == dict.fromkeys(theirs, "Mine.")


def test_an_environment_and_a_user_that_were_there_before_stay(system):
    write(installer.HOME / "pyvenv.cfg", "")
    system.answers["getent passwd talkhead"] = f"talkhead:x:9:9::{installer.USER_HOME}:"
    system.run()
    assert "userdel" not in system.run("--undo")
    assert (installer.HOME / "pyvenv.cfg").exists()


def test_what_is_not_the_installers_is_left_alone(system):
    write(installer.HOME / "bin/other", "")
    write(installer.UNIT, "Mine.")
    assert "Move it away" in system.run(status=2)
    assert "+" not in system.run("--undo")


def test_refusals_come_before_any_change(system, monkeypatch):
    assert system.run("--display", "fb\nhost: 0.0.0.0", status=2).startswith("talkhead: --display")
    monkeypatch.setattr(sys, "maxsize", 2**31 - 1)
    assert system.run(status=2).startswith("talkhead: A 32-bit system")
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    assert system.run(status=2).startswith("talkhead: Run this with sudo")


def test_it_runs_from_a_clone_with_nothing_installed():
    command = [sys.executable, "-S", Path(__file__).parents[2] / "tools/run.py", "install", "-h"]
    assert "--undo" in subprocess.check_output(command, text=True)
