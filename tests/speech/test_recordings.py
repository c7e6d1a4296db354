"""Sound files as programs really leave them: piped, joined, cut off, or in a video."""

import _thread
import subprocess
import sys
import tempfile
import threading
import tracemalloc
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from talkhead.errors import MissingExtraError, SpeechError, TalkheadWarning
from talkhead.speech.audio import Audio
from talkhead.speech.speech import Speech

HELLO = Path(__file__).parents[2] / "examples/hello.wav"
SECONDS = soundfile.info(HELLO).duration
PICTURES = "-f lavfi -i color=s=16x16:d=1"


@pytest.fixture(scope="module")
def encode(need, tmp_path_factory):
    """Give the example's bytes in the form that a name's ending asks for, or else piped."""
    folder, made = tmp_path_factory.mktemp("sounds"), {}

    def run(options, times=1):
        if (options, times) not in made:
            command = [need("ffmpeg"), "-y", "-stream_loop", str(times - 1), "-i", HELLO]
            *flags, name = options.split()
            done = subprocess.run([*command, *flags, name], cwd=folder, capture_output=True)
            made[options, times] = done.stdout if name == "-" else (folder / name).read_bytes()
        return made[options, times]

    return run


@pytest.fixture(autouse=True)
def _decoders_print_nothing(capfd):
    yield
    assert capfd.readouterr().err == ""


def assert_heard_to_the_end(audio, times=1, slack=0.1):
    assert audio.duration == pytest.approx(times * SECONDS, abs=slack)
    heard, truth = audio.samples(8000), Audio.read(HELLO).samples(8000)
    assert heard[-len(truth) :].std() == pytest.approx(truth.std(), rel=0.35)


@pytest.mark.parametrize(
    "options",
    [
        "-q:a 2 -ar 44100 -f mp3 -",
        "-f flac -",
        "-f wav -",
        "-rf64 always a.wav",
        "-f aiff -",
        "-f au -",
        "-f webm -",
        "a.m4a",
        "-write_id3v2 1 a.aac",
        f"{PICTURES} a.mp4",
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_file_is_decoded_to_its_end(encode, options):
    assert_heard_to_the_end(Audio.read(encode(options)))


@pytest.mark.parametrize("ending", ["mp3", "ogg", "flac", "wav", "aac", "aiff", "au", "caf", "w64"])
@pytest.mark.filterwarnings("error")
def test_joined_files_are_all_heard(encode, ending):
    first, second = encode(f"a.{ending}"), encode(f"-ar 32000 -ac 2 b.{ending}")
    slack = 0.3 if ending == "aac" else 0.001
    assert_heard_to_the_end(Audio.read(first + first + second), 3, slack)


@pytest.mark.parametrize(
    "options", ["-q:a 5 -ar 48000 a.mp3", "-q:a 9 a.mp3", "-b:a 8k -ac 2 -ar 24000 a.mp3"]
)
def test_a_long_mp3_has_no_seams(encode, options, tmp_path):
    (tmp_path / "a.mp3").write_bytes(encode(options, 4))
    whole = soundfile.read(tmp_path / "a.mp3", always_2d=True)[0].clip(-1, 1).mean(axis=1)
    assert np.abs(Audio.read(tmp_path / "a.mp3").samples() - whole).max() < 1e-4
    from_the_middle = Audio.read(encode(options, 4)[3000:]).samples()
    assert from_the_middle.std() == pytest.approx(whole.std(), rel=0.1)


@pytest.mark.parametrize(
    "options", ["a.mp3", "a.ogg", "a.wav", "a.aiff", "a.au", "a.w64", "-movflags +faststart a.m4a"]
)
def test_a_cut_off_file_gives_what_it_holds_and_a_warning(encode, options):
    content = encode(options)
    with pytest.warns(TalkheadWarning, match="cut off"):
        audio = Audio.read(content[: len(content) * 2 // 3])
    assert 0.4 < audio.duration / SECONDS < 0.7
    assert audio.samples()[-audio.sample_rate :].std() > 0.01


@pytest.mark.parametrize("options", ["a.mp3", "a.ogg"])
def test_damage_in_the_middle_is_reported(encode, options):
    content = bytearray(encode(options))
    content[len(content) // 2 : len(content) // 2 + 900] = np.random.default_rng(0).bytes(900)
    with pytest.warns(TalkheadWarning, match="damaged"):
        assert Audio.read(bytes(content)).samples().std() > 0.01


def test_what_follows_a_wav_s_stated_end_is_sound_unless_it_is_padding():
    content, length = HELLO.read_bytes(), Audio.read(HELLO).length
    assert Audio.read(content + bytes(5000)).length == length
    with pytest.warns(TalkheadWarning, match="more than its header"):
        assert Audio.read(content + bytes(3000) + b"\1\2" * 1000).length == length + 2500


def test_a_long_streamed_wav_plays_in_flat_memory(tmp_path):
    samples = np.random.default_rng(0).integers(-9999, 9999, (700_000, 3), np.int16)
    samples[:, 1:] = samples[:, :1]
    soundfile.write(tmp_path / "a.wav", samples, 16000)
    with (tmp_path / "a.wav").open("r+b") as file:
        for place in (4, file.read(100).index(b"data") + 4):
            file.seek(place)
            file.write(bytes(4))
    assert np.allclose(Audio.read(tmp_path / "a.wav").samples() * 32768, samples[:, 0], atol=0.01)
    tracemalloc.start()
    total = sum(map(len, Audio.read(tmp_path / "a.wav").blocks()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert total == 700_000
    assert peak < 500_000


def test_refusals_name_their_cause(encode, monkeypatch, tmp_path):
    with pytest.raises(SpeechError, match="no sound track"):
        Audio.read(encode(f"{PICTURES} -an a.mp4"))
    with pytest.raises(SpeechError, match="holds no sound"):
        Audio.read(encode("-rf64 always -f wav -"))
    with pytest.raises(SpeechError, match="cut off"):
        Audio.read(encode("a.m4a")[:9000])
    with pytest.raises(SpeechError, match="damaged"):
        Audio.read(b"\xff\xfb\x90\0" + bytes(range(200)) * 50)
    (tmp_path / "list.m4a").write_text(f"ffconcat version 1.0\nfile '{HELLO}'\n")
    with pytest.raises(SpeechError, match="not audio"):
        Audio.read(tmp_path / "list.m4a")
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(MissingExtraError, match="extra 'video'"):
        Audio.read(encode("a.m4a"))


@pytest.mark.filterwarnings("ignore::talkhead.errors.TalkheadWarning")
@given(st.sampled_from(["a.wav", "a.ogg", "a.flac", "a.m4a", "-f webm -"]), st.data())
def test_a_broken_header_is_read_or_refused(encode, options, data):
    content = bytearray(encode(options)[: data.draw(st.sampled_from([50, 5000, 30_000]))])
    for place, value in data.draw(st.dictionaries(st.integers(4, 49), st.integers(0, 255))).items():
        content[place] = value
    try:
        audio = Audio.read(bytes(content))
        assert len(next(audio.blocks())) > 0
    except SpeechError as error:
        assert str(error).startswith("The audio: ")


@pytest.mark.parametrize("options", ["a.mp3", "a.ogg", "a.m4a"])
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_ctrl_c_is_never_taken_for_the_end_of_the_sound(encode, options):
    audio = Audio.read(encode(options))
    whole = audio.samples()
    for milliseconds in range(1, 9):
        timer = threading.Timer(milliseconds / 1000, _thread.interrupt_main)
        with suppress(KeyboardInterrupt):
            timer.start()
            while timer.is_alive():
                assert (audio.samples() == whole).all()
        timer.join()


@pytest.mark.parametrize("ending", ["mkv", "mp4", "ts"])
def test_a_gap_in_the_timestamps_is_silence(encode, ending):
    whole = Audio.read(encode(f"-c:a aac a.{ending}"))
    gapped = Audio.read(encode(f"-af aselect=not(between(t\\,1\\,2)) -c:a aac b.{ending}"))
    assert gapped.duration == pytest.approx(whole.duration, abs=0.01)
    assert gapped.samples(8000)[10_000:15_000].std() < 1e-4
    after = [
        sound.samples(8000)[18_000:26_000].reshape(-1, 400).std(1) for sound in (whole, gapped)
    ]
    assert np.corrcoef(after)[0, 1] > 0.95


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere a scratch file is on the disk")
def test_large_joined_files_write_nothing_to_the_disk(tmp_path, monkeypatch):
    noise = np.random.default_rng(0).integers(-30000, 30000, 1_200_000, np.int16)
    soundfile.write(tmp_path / "a.flac", noise, 16000)
    (tmp_path / "b.flac").write_bytes((tmp_path / "a.flac").read_bytes() * 2)
    monkeypatch.setattr(tempfile, "mkdtemp", None)
    assert (Audio.read(tmp_path / "b.flac").samples() * 32768 == np.tile(noise, 2)).all()


@pytest.mark.parametrize("ending", ["w64", "caf", "au", "avi", "ts", "mp3", "wav"])
def test_a_recording_is_known_whatever_its_name(encode, ending):
    with pytest.raises(SpeechError, match="is a recording"):
        Speech.parse(encode(f"a.{ending}"))
