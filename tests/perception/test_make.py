import json
import re
import shutil
import subprocess
from collections import defaultdict
from zipfile import ZipFile

import av
import numpy as np
import pytest
from scipy.signal import correlate

import talkhead as th
from bench.perception.make import make
from bench.perception.sound import NOISE_RMS, SAMPLE_RATE, spoken_span
from bench.perception.utterances import MARGIN, synthesised
from tests.perception.conftest import NOISY, SILENT, design_of


def clips(folder, key, **wanted):
    return [
        folder / f"site/clips/{name}.mp4"
        for name, each in key.clips.items()
        if wanted.items() <= vars(each).items()
    ]


def track(path, kind):
    with av.open(str(path)) as file:
        return b"".join(bytes(packet) for packet in file.demux(**{kind: 0}))


def frames(path):
    with av.open(str(path)) as file:
        return np.array([frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)], "i2")


def distance(some, others):
    """The largest mean difference of any frame, in levels."""
    count = min(len(some), len(others))
    return np.abs(some[:count] - others[:count]).mean(axis=(1, 2, 3)).max()


def mouths(pictures):
    return pictures[:, 290:400, 180:300]


def test_every_condition_of_a_word_has_the_same_sound_and_every_level_the_same_picture(noisy):
    folder, key = noisy
    for word in key.design.words:
        for snr_db in key.design.snr_db:
            first, second = clips(folder, key, word=word, snr_db=snr_db)
            assert track(first, "audio") == track(second, "audio")
            assert track(first, "video") != track(second, "video")
        first, second = clips(folder, key, word=word, condition="drawn face")
        assert track(first, "video") == track(second, "video")
        assert track(first, "audio") != track(second, "audio")


def test_the_face_is_that_of_the_clean_speech(noisy):
    folder, key = noisy
    speech = synthesised(key.design, key.design.talkers[0], "papa").speech
    face = th.Face.load(size=(480, 600))
    clean = mouths(np.array([frame.pixels for frame in th.animate(speech, face, idle=0)], "i2"))
    shown = mouths(frames(clips(folder, key, word="papa", condition="drawn face")[0]))
    assert distance(shown, clean) < 3
    assert distance(shown[1:], clean) > 6
    assert distance(shown[:1], shown[-1:]) < 3


@pytest.mark.parametrize("snr_db", [-12, -24])
def test_a_clip_holds_the_speech_on_time_and_at_its_level(noisy, snr_db):
    folder, key = noisy
    speech = synthesised(key.design, key.design.talkers[0], "fafa").speech
    clean = speech.audio.samples()
    (path,) = clips(folder, key, word="fafa", condition="drawn face", snr_db=snr_db)
    heard = th.Audio.read(path).samples()[: len(clean)]
    assert abs(np.argmax(correlate(heard, clean)) - (len(clean) - 1)) <= 1
    signal = clean * (heard @ clean) / (clean @ clean)
    start, end = (round(time * SAMPLE_RATE) for time in spoken_span(speech))
    assert (heard - signal).std() == pytest.approx(NOISE_RMS, rel=0.02)
    assert 20 * np.log10(signal[start:end].std() / NOISE_RMS) == pytest.approx(snr_db, abs=1.5)


@pytest.mark.parametrize("study", ["noisy", "silent"])
def test_nothing_that_a_viewer_gets_tells_what_a_clip_is(request, study):
    folder, key = request.getfixturevalue(study)
    files = [path for path in (folder / "site").rglob("*") if path.is_file()]
    with ZipFile(folder / "jatos.jzip") as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    contents |= {str(path.relative_to(folder)): path.read_bytes() for path in files}
    conditions = [condition.name for condition in key.design.conditions]
    for name, content in contents.items():
        # The plan lists each word once, as an answer to choose.
        times = name.endswith("plan.js")
        for word in key.design.words:
            assert word not in name
            assert content.count(word.encode()) == times, name
        assert not any(each.encode() in content or each in name for each in conditions), name
    assert len({path.stat().st_mtime_ns for path in files}) == 1

    kinds = set()
    for path in clips(folder, key):
        with av.open(str(path)) as file:
            streams = [(each.type, each.frames, each.metadata) for each in file.streams]
            kinds.add(repr((file.metadata, file.duration, streams)))
    assert len(kinds) == 1
    assert ("audio" in kinds.pop()) == (study == "noisy")


def test_the_order_of_a_block_in_the_plan_is_not_that_of_the_words(noisy):
    folder, key = noisy
    plan = json.loads(re.search("{.*}", (folder / "site/plan.js").read_text())[0])
    (pools,) = plan["parts"]
    assert len({tuple(key.clips[clip].word for clip in pool) for pool in pools}) > 1
    assert not set(plan["practice"]) & set(key.clips)


def record(design, folder, silence=1.0):
    """Stand in for a talker: one of talkhead's faces, filmed with a wait before each word."""
    folder.mkdir()
    face = th.Face.load("man", size=(240, 300))
    for word in design.words:
        said = synthesised(design, design.talkers[0], word).speech
        speech = th.Speech.join([th.Speech.from_phones([(0, silence, "sil")], "ipa"), said])
        th.save(th.Animation(speech, face, 25, idle=0), folder / f"{word.upper()}.mp4")
    return folder


def test_recordings_give_all_conditions_their_sound_and_stay_in_step(jspsych, tmp_path, need):
    design = design_of(NOISY, snr_db=[0], talkers=[{"face": "man", "voice": "espeak:pt-br"}])
    talker = record(design, tmp_path / "talker")
    # As a phone saves it: on its side, with a note of the rotation, and with a title.
    ffmpeg = [need("ffmpeg"), "-v", "error", "-i"]
    sideways = tmp_path / "sideways.mp4"
    subprocess.run([*ffmpeg, talker / "PAPA.mp4", "-vf", "transpose=1", sideways], check=True)
    (talker / "PAPA.mp4").unlink()
    with av.open(str(sideways)) as source, av.open(str(talker / "papa.mov"), "w") as file:
        file.metadata["title"] = "papa"
        streams = [file.add_stream_from_template(stream) for stream in source.streams]
        streams[0].set_display_rotation(90)
        for packet in source.demux():
            if packet.size:
                packet.stream = streams[packet.stream.index]
                file.mux(packet)

    key = make(design, tmp_path / "study", [talker], jspsych)
    paths = clips(tmp_path / "study", key, word="papa")
    assert len(paths) == 3
    assert len({track(path, "audio") for path in paths}) == 1
    assert not any(b"papa" in path.read_bytes() for path in paths)
    _, drawn, filmed = (mouths(frames(path)) for path in paths)
    errors = {lag: np.abs(np.roll(filmed, lag, 0) - drawn).mean() for lag in range(-3, 4)}
    assert abs(min(errors, key=errors.get)) <= 1
    assert min(errors.values()) < 6
    assert distance(filmed[:1], filmed[round(25 * MARGIN) + 2 :]) > 6


def test_recordings_are_also_made_clearer(jspsych, tmp_path):
    pytest.importorskip("mediapipe")
    design = design_of(SILENT)
    key = make(design, tmp_path / "study", [record(design, tmp_path / "talker", 0.1)], jspsych)
    moving = defaultdict(int)
    for condition in ("filmed", "filmed DF 3"):
        (path,) = clips(tmp_path / "study", key, word="keyed", condition=condition)
        shown = mouths(frames(path))
        moving[condition] = (np.abs(shown - shown[0]).mean(axis=(1, 2, 3)) > 3).sum()
    assert moving["filmed DF 3"] > moving["filmed"] > 5


def test_what_cannot_be_made_is_refused_and_leaves_nothing(perception, noisy, jspsych, tmp_path):
    def refusal(*options, out=tmp_path / "new"):
        status, _, error = perception("make", "clear.yaml", "--out", out, *options)
        assert status == 2
        assert not list(tmp_path.glob("*new*"))
        return error

    assert "exists already" in refusal(out=noisy[0])
    talker = tmp_path / "talker"
    talker.mkdir()
    for word in ("keyed", "kid", "cod", "cud"):
        (talker / f"{word}.mp4").write_text("not a video")
    assert "has no video of cooed, could" in refusal("--recordings", talker)
    for word in ("cooed", "could"):
        (talker / f"{word}.mp4").touch()
    assert "keyed.mp4: cannot be read" in refusal("--recordings", talker, "--jspsych", jspsych)
    other = shutil.copytree(jspsych, tmp_path / "other")
    (other / "jspsych.css").write_text("another version")
    assert "has no jspsych.css of the right version" in refusal("--jspsych", other)
