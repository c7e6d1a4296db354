import re
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
import soundfile

import talkhead as th

EXAMPLES = Path(__file__).parents[2] / "examples"
RELEASED = Path(__file__).parents[1] / "released"
SCRIPT = "[happy] Hi [look left] [nod] there. " + "".join(f"[mark é{n}] Go. " for n in range(20))


def said_by_python(*arguments):
    command = [sys.executable, "-m", "talkhead", "say", *map(str, arguments), "--out", "-"]
    return np.frombuffer(subprocess.check_output(command), np.uint8).reshape(-1, 3)


def run(*command, sound=b""):
    return subprocess.run(command, input=sound, capture_output=True)


@pytest.mark.parametrize(
    "options",
    [
        "--face toon --size 101x67 --zoom face --expression happy --seed 5 --sway 2",
        "--size 90x120 --visemes simple --clear 2 --lengthen --background navy --fps 24",
        "--face man --size 160x90 --place left --motion keyframe --no-idle",
        f"--face {RELEASED}/format-3/drawing --size 80x80 --visemes simple",
    ],
    ids=["toon", "simple and clear", "keyframe", "drawn"],
)
def test_says_options_give_says_frames(options, bake, build, rgb565):
    kit = bake(EXAMPLES / "ola.lab", *options.split())
    frames = run(build(kit, kit / "example.c"), kit / "face.bin", kit / "ola.speech").stdout
    assert frames == rgb565(said_by_python(EXAMPLES / "ola.lab", *options.split())).tobytes()


@pytest.mark.parametrize("options", ["--visemes simple --clear 1.5", "--motion keyframe"])
def test_sound_at_24_khz_gives_says_frames(options, bake, example, rgb565):
    options = ["--size", "64x80", *options.split()]
    kit = bake(EXAMPLES / "ola.lab", "--sample-rate", "24000", *options)
    soundfile.write(kit / "sound.wav", np.fromfile(kit / "ola.raw", "<i2"), 24000)
    heard = run(example, kit / "face.bin", "-", "24000", sound=(kit / "ola.raw").read_bytes())
    assert heard.stdout == rgb565(said_by_python(kit / "sound.wav", *options)).tobytes()


def test_a_script_directs_the_face_and_gives_its_marks(need, bake, example, rgb565, cli, tmp_path):
    need("espeak-ng")
    # espeak-ng's sound depends a little on what it said before, so it speaks only once.
    cli("say", "--text", SCRIPT, "--out", tmp_path / "text.lab")
    options = tmp_path / "text.lab", "--size", "48x60"
    kit = bake(*options)
    played = run(example, kit / "face.bin", kit / "text.speech")
    assert played.stdout == rgb565(said_by_python(*options)).tobytes()
    assert played.stderr.decode().splitlines() == [f"mark é{n}" for n in range(20)]
    frames = len(played.stdout) / (2 * 48 * 60)
    assert frames - 1 < (kit / "text.raw").stat().st_size / 2 / 16000 * 30 <= frames


def test_a_kit_takes_transcripts_recordings_and_texts_together(need, bake, tmp_path):
    need("espeak-ng")
    shutil.copy(EXAMPLES / "ola.lab", tmp_path / "mute.lab")
    shutil.copy(EXAMPLES / "ola.wav", tmp_path / "heard.wav")
    (tmp_path / "words.txt").write_text("Good morning.")
    kit = bake(EXAMPLES / "hello.lab", *tmp_path.iterdir(), "--voice", "espeak", "--size", "32x32")
    speeches = {f"{name}.speech" for name in ("hello", "mute", "heard", "words")}
    code = {"talkhead.h", "talkhead.o", "example.c", "face.bin"}
    sounds = {"hello.raw", "heard.raw", "words.raw"}
    assert {path.name for path in kit.iterdir()} == code | speeches | sounds
    sound = th.Audio.read(EXAMPLES / "hello.wav").samples(16000)
    assert np.abs(np.fromfile(kit / "hello.raw", "<i2") / 32768 - sound).max() < 0.001


def test_simple_visemes_make_a_smaller_face(kit, bake):
    simple = bake("--size", "240x240", "--visemes", "simple")
    assert (simple / "face.bin").stat().st_size < 0.8 * (kit / "face.bin").stat().st_size


def test_it_prints_flash_and_ram(cli, tmp_path):
    status, out, _ = cli("bake", "--example", "--size", "240x240", "--out", tmp_path)
    flash, ram = (int(kb.replace(",", "")) * 1024 for kb in re.findall(r": ([\d,]+) KB", out))
    files = sum(path.stat().st_size for path in tmp_path.iterdir())
    head = int(re.search(r"#define TH_RAM (\d+)", (tmp_path / "talkhead.h").read_text())[1])
    assert status == 0
    assert 0.97 * files < flash < files
    assert head < ram < head + 16384


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.lab b/A.lab", "Two inputs would both be"),
        ("a.lab b.lab --text hi", "one FILE at most"),
        ("a.lab missing.lab", "missing.lab"),
        ("kit/a.raw --pcm 16000 --sample-rate 8000", "is an input and would be replaced"),
        ("a.lab --sample-rate 5", "--sample-rate"),
        ("a.lab --captions", "unrecognized"),
        ("a.lab --out -", "Give --out a folder"),
        ("a.lab --out a.lab", "cannot be written"),
    ],
)
def test_a_bad_command_writes_nothing(arguments, message, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLES / "ola.lab", "a.lab")
    Path("kit").mkdir()
    Path("kit/a.raw").write_bytes(bytes(8000))
    status, _, errors = cli("bake", *arguments.split(), "--size", "32x32")
    assert (status, message in errors) == (2, True)
    assert {path.name for path in tmp_path.rglob("*")} == {"a.lab", "kit", "a.raw"}
    assert Path("kit/a.raw").read_bytes() == bytes(8000)


def test_without_llvm_the_esp32_s3_says_what_to_install(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    status, _, errors = cli("bake", "--target", "esp32s3", "--size", "32x32", "--out", tmp_path)
    assert (status, "apt install llvm-22" in errors) == (2, True)


def of_another_version(content):
    rest = content[4:8] + bytes(byte ^ 1 for byte in content[8:12]) + content[12:]
    return zlib.crc32(rest).to_bytes(4, "little") + rest


@pytest.mark.parametrize("name", ["face.bin", "hello.speech"])
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: b"", "cut off"),
        (lambda content: content[:-1], "cut off"),
        (lambda content: content[:-1] + b"\1", "damaged"),
        (lambda content: b"RIFF" * 1000, "another kind of file"),
        (of_another_version, "another version"),
    ],
)
def test_a_spoiled_file_is_refused(name, spoil, message, kit, example, tmp_path):
    (tmp_path / name).write_bytes(spoil((kit / name).read_bytes()))
    files = [(tmp_path if file == name else kit) / file for file in ("face.bin", "hello.speech")]
    refused = run(example, *files)
    assert (refused.returncode, refused.stdout) == (2, b"")
    assert re.match(f".*{name} .*{message}", refused.stderr.decode())
