import subprocess
from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

import talkhead as th
from talkhead.authoring.clear.conversion import displacements
from talkhead.motion.style import Style
from talkhead.vision import mouth_track, tracker
from talkhead.vision.mouth_track import MouthTrack
from talkhead.vision.mouth_warp import MouthWarp
from talkhead.vision.video import has_sound, read_frames, track_video

FPS, RATE = 25, 16000
PHONES = "M AA P IY B UW M AA"
TONE_AT = 1.0


def film(path, pictures, times=None, rotation=0, mirror=False, sound="aac", pixels="yuv420p"):
    """A phone's video, whose stereo sound is silent until TONE_AT."""
    times = np.arange(len(pictures)) / FPS if times is None else times
    with av.open(str(path), "w") as file:
        options = {"preset": "ultrafast", "crf": "14", "colorspace": "bt470bg"}
        video = file.add_stream("libx264", FPS, options, pix_fmt=pixels)
        video.codec_context.height, video.codec_context.width = pictures[0].shape[:2]
        video.codec_context.time_base = Fraction(1, 600)
        video.set_display_rotation(rotation, hflip=mirror)
        if sound:
            audio = file.add_stream(sound, RATE, layout="stereo")
            # At its default rate, PyAV 19's AAC encoder never finishes a pure tone.
            audio.codec_context.bit_rate = 48_000
            clock = np.arange(round((times[-1] + 1 / FPS) * RATE)) / RATE
            tone = np.sin(2 * np.pi * 440 * clock) * (clock >= TONE_AT) * [[0.5], [0.3]]
            block = av.AudioFrame.from_ndarray(tone.astype(np.float32), "fltp", "stereo")
            block.sample_rate, block.pts = RATE, 0
            file.mux(audio.encode(block) + audio.encode())
        for time, picture in zip(times, pictures, strict=True):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture))
            frame.pts, frame.time_base = round(time * 600), Fraction(1, 600)
            file.mux(video.encode(frame))
        file.mux(video.encode())
    return path


def frames_of(path):
    times, pictures = zip(*read_frames(path), strict=True)
    return np.array(times), np.array(pictures, int)


def sound_of(path):
    with av.open(path) as file:
        return [(bytes(p), p.pts * p.time_base) for p in file.demux(audio=0) if p.size]


def tone_onset(path):
    with av.open(path) as file:
        floats = av.AudioResampler("flt", "mono")
        blocks = [part for block in file.decode(audio=0) for part in floats.resample(block)]
    block = next(block for block in blocks if block.to_ndarray().max() > 0.2)
    return block.time + (block.to_ndarray() > 0.2).argmax() / block.sample_rate


@pytest.fixture(scope="module")
def speech():
    timed = [(0.1 + 0.16 * n, 0.26 + 0.16 * n, phone) for n, phone in enumerate(PHONES.split())]
    return th.Speech.from_phones(timed, "arpabet")


@pytest.fixture(scope="module")
def pictures(speech):
    """The bundled face, rolling and drifting."""
    face = th.Face.load("default", (288, 360))
    return [
        np.asarray(
            Image.fromarray(frame.pixels).rotate(
                12 * np.sin(n / 9), Image.Resampling.BICUBIC, translate=(14 * np.sin(n / 5), 0)
            )
        )
        for n, frame in enumerate(th.animate(speech, face, FPS, idle=False))
    ]


@pytest.fixture(scope="module")
def clip(speech, pictures, tmp_path_factory):
    path = film(tmp_path_factory.mktemp("clear") / "Take 1.MOV", pictures)
    speech.save(path.with_name("take 1.lab"))
    return path


@pytest.fixture(scope="module")
def cleared(clip):
    th.clear_video(clip, clip.with_name("clear.mp4"), 2)
    return clip.with_name("clear.mp4")


def test_vowels_change_as_the_animation_does_and_closures_stay_shut(speech, clip, cleared):
    before, after = (track_video(path).lips() for path in (clip, cleared))
    at = displacements(speech, Style(clear=2), FPS)
    upper, lower, left, right, _ = np.array([at(time) for time in before["time_s"]]).swapaxes(0, 1)
    for name, meant in (("v_stretch", (upper - lower)[:, 1]), ("h_stretch", (right - left)[:, 0])):
        assert 0.6 < (after[name] - before[name]) @ meant / (meant @ meant) < 1.3
    closures = [round((p.start + p.end) / 2 * FPS) for p in speech.phones if p.ipa in "pbm"]
    assert np.abs(after["opening"] - before["opening"])[closures].max() < 0.015


def test_the_rest_of_the_picture_and_the_sound_are_untouched(clip, cleared):
    (times, before), (new_times, after) = frames_of(clip), frames_of(cleared)
    assert new_times == pytest.approx(times)
    nose = int(track_video(clip).landmarks[:, 4, 1].min()) - 12
    assert np.abs(after - before)[:, :nose].mean() < 2
    assert sound_of(cleared) == sound_of(clip)
    with av.open(cleared) as file:
        assert next(file.decode(video=0)).colorspace == 5, "BT.470BG, as in the source"


@pytest.mark.parametrize(("rotation", "mirror"), [(-90, False), (180, False), (90, True)])
def test_a_turned_video_with_uneven_frames(speech, pictures, cleared, tmp_path, rotation, mirror):
    kept = [n for n in range(12) if n % 3 != 1]
    stored = [np.rot90(pictures[n][:, :: -1 if mirror else 1], -rotation // 90) for n in kept]
    source = film(tmp_path / "in.mp4", stored, np.divide(kept, FPS), rotation, mirror, None)
    with pytest.warns(th.TalkheadWarning, match="phones go on"):
        long = th.Speech([*speech.phones, speech.phones[2]._replace(start=5, end=6)])
        th.clear_video(source, tmp_path / "out.mov", 2, transcript=long)
    times, after = frames_of(tmp_path / "out.mov")
    assert times == pytest.approx(np.divide(kept, FPS))
    vowel, clear = kept.index(8), frames_of(cleared)[1][8]
    changed = np.abs(clear - pictures[8]).max(2) > 40
    assert np.abs(after[vowel] - clear)[changed].mean() < 20


def test_lengthening_keeps_picture_and_sound_in_step(speech, clip, cli, tmp_path):
    out = tmp_path / "slow.mp4"
    assert cli("clear", "video", clip, "--clear", 3, "--lengthen", "--out", out) == (0, "", "")
    longer = th.Animation(speech, th.Face.load(size=(64, 64)), clear=3, lengthen=True).speech
    old, new = ([phone.end for phone in each.phones] for each in (speech, longer))
    lips = track_video(out).lips()
    assert np.diff(lips["time_s"]) == pytest.approx(1 / FPS)
    assert len(lips["time_s"]) == pytest.approx(longer.duration * FPS, abs=1.5)
    assert tone_onset(out) == pytest.approx(np.interp(TONE_AT, old, new), abs=0.025)
    for start, end, _, ipa in longer.phones[1:]:
        assert (lips["opening"][round((start + end) / 2 * FPS)] < 0.03) == (ipa in "pbm")


def test_a_lost_face_is_reported_and_a_small_one_is_found(speech, pictures, cli, tmp_path):
    wide = np.full((20, 540, 960, 3), 90, np.uint8)
    for n in range(20):
        wide[n, 300:480, 700:844] = pictures[n][::2, ::2] if n < 14 else 90
    speech.save(tmp_path / "words.lab")
    source, out = film(tmp_path / "in.mp4", wide), tmp_path / "out.webm"
    arguments = "--transcript", tmp_path / "words.lab", "--clear", 3, "--out", out
    status, _, error = cli("clear", "video", source, *arguments)
    assert (status, "lost or turned away for 0.3 of 0.8 s" in error) == (0, True)
    change = np.abs(frames_of(out)[1] - frames_of(source)[1]).max(3)
    assert (change[8] > 40).sum() > 10 * max((change[0] > 40).sum(), 5)


def test_only_whoever_speaks_is_changed(speech, pictures, tmp_path):
    """They take turns, and the one on the left is the larger."""
    rest, small = [pictures[0]] * 35, [np.asarray(Image.fromarray(p).reduce(2)) for p in pictures]
    both = np.zeros((70, 360, 432, 3), np.uint8)
    both[:, :, :288], both[:, 90:270, 288:] = rest + pictures, small + small[:1] * 35
    source, out = film(tmp_path / "in.mp4", both), tmp_path / "out.mp4"
    th.clear_video(source, out, 3, transcript=th.Speech.join([speech, speech]))
    changed = np.abs(frames_of(out)[1] - frames_of(source)[1]).max(3) > 40
    (left, right), (then_left, then_right) = (
        (turn[..., :288].sum(), turn[..., 288:].sum()) for turn in (changed[:25], changed[40:])
    )
    assert right > 10 * left and then_left > 10 * then_right


@pytest.mark.parametrize("lengthen", [False, True])
def test_a_gap_in_the_sound_keeps_step(speech, clip, tmp_path, lengthen):
    source, out = tmp_path / "in.mkv", tmp_path / "out.mp4"
    dropout = ("-c:v", "copy", "-af", "aselect='not(between(t,0.2,0.7))'", "-c:a", "pcm_s16le")
    subprocess.run(["ffmpeg", "-v", "error", "-i", clip, *dropout, source], check=True)
    th.clear_video(source, out, 3, lengthen=lengthen, transcript=speech)
    longer = th.Animation(speech, th.Face.load(size=(64, 64)), clear=3, lengthen=lengthen).speech
    old, new = ([phone.end for phone in each.phones] for each in (speech, longer))
    assert tone_onset(out) == pytest.approx(np.interp(TONE_AT, old, new), abs=0.04)


def test_interlaced_footage_comes_out_without_combs(speech, clip, tmp_path):
    woven = ("-vf", "tinterlace=interleave_top,setfield=tff", "-flags", "+ildct+ilme", "-crf", "10")
    subprocess.run(["ffmpeg", "-v", "error", "-i", clip, *woven, tmp_path / "in.mp4"], check=True)
    th.clear_video(tmp_path / "in.mp4", tmp_path / "out.mp4", transcript=speech)

    def combing(name):
        with av.open(tmp_path / name) as file:
            frames = [(f.time, f.to_ndarray(format="gray")) for f in file.decode(video=0)]
        times, pixels = zip(*frames, strict=True)
        return times, np.abs(np.diff(np.array(pixels, int), 2, axis=1)).mean()

    (times, before), (new_times, after) = combing("in.mp4"), combing("out.mp4")
    assert after < 0.4 * before and new_times == pytest.approx(times)


def test_sound_is_encoded_again_only_where_it_must_be_and_can_be_left_out(clip, tmp_path):
    th.clear_video(clip, tmp_path / "out.webm")
    with av.open(tmp_path / "out.webm") as file:
        assert (file.streams.audio[0].name, file.streams.audio[0].codec_context.channels) == (
            "opus",
            2,
        )
    assert tone_onset(tmp_path / "out.webm") == pytest.approx(TONE_AT, abs=0.02)
    reports = []
    made = th.clear_video(
        clip, tmp_path / "out.mp4", mute=True, progress=lambda *n: reports.append(n)
    )
    assert not has_sound(tmp_path / "out.mp4")
    assert (reports == sorted(reports), reports[-1]) == (True, (35, 35))
    assert made == pytest.approx((1.4, 0))


def test_phones_come_from_text_or_from_the_sound_alone(tmp_path):
    said = th.Speech.from_text("Mama saw the spa", "espeak:en-us")
    source = tmp_path / "in.mp4"
    th.save(th.Animation(said, th.Face.load(size=(192, 240)), FPS, idle=False), source)
    before = track_video(source).lips()["v_stretch"]
    for text in ("Mama saw the spa", None):
        th.clear_video(source, tmp_path / "out.mp4", 3, text=text)
        assert (track_video(tmp_path / "out.mp4").lips()["v_stretch"] - before).max() > 0.04


def test_refusals_write_nothing(clip, speech, cli, tmp_path):
    def refusal(source, *options, out=tmp_path / "out.mp4"):
        before = sorted(tmp_path.iterdir())
        status, _, error = cli("clear", "video", source, "--out", out, *options)
        assert (status, error.count("\n"), sorted(tmp_path.iterdir())) == (2, 1, before)
        return error

    assert "is an input" in refusal(clip, out=clip)
    assert ".mp4 .mov .webm" in refusal(clip, out=tmp_path / "out.gif")
    assert "from -1 to 3" in refusal(clip, "--clear", 4)
    assert "no such file" in refusal(tmp_path / "none.mp4")
    assert "cannot be read" in refusal(clip, "--transcript", tmp_path / "none.lab")
    empty = film(tmp_path / "empty.mp4", np.zeros((3, 64, 64, 3), np.uint8), sound=None)
    assert "has no sound" in refusal(empty)
    th.Speech(speech.phones[:2]).save(tmp_path / "empty.lab")
    assert "no face was found" in refusal(empty)


def test_an_interruption_keeps_the_old_file(clip, tmp_path):
    def interrupt(done, total):
        if done > 0.8 * total:
            raise KeyboardInterrupt

    (tmp_path / "out.mp4").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        th.clear_video(clip, tmp_path / "out.mp4", progress=interrupt)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_change_eases_off_as_the_head_turns_away(pictures, monkeypatch):
    (landmarks,) = tracker.track([(0, pictures[0])]).landmarks
    middle = landmarks.mean(0)

    def turning(_):
        """Two degrees a frame, since our faces cannot turn so far."""
        for n in range(30):
            cos, sin = np.cos(np.radians(2 * n)), np.sin(np.radians(2 * n))
            turned = (landmarks - middle) @ [[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]]
            yield n / FPS, pictures[0], {0: turned + middle}

    monkeypatch.setattr(mouth_track, "follow", turning)
    track = MouthTrack([])
    shares = [mouth.visibility if (mouth := track.at(n / FPS)) else 0 for n in range(30)]
    assert (shares[10], shares[23]) == (1, 0)
    assert -0.35 < np.diff(shares).min() <= np.diff(shares).max() <= 0
    assert track.hidden_seconds() == pytest.approx(14 / FPS, abs=0.1)
    widths = [np.ptp(track.at(n / FPS).guides[:2, 0]) for n in (0, 10)]
    assert widths[1] == pytest.approx(widths[0], rel=0.03)


@pytest.fixture(scope="module")
def vowel(pictures):
    """A warp, and an open mouth for it."""
    track = MouthTrack([(0.0, pictures[8])])
    return MouthWarp(track.shapes(1)), track.at(0.0)


def test_teeth_keep_their_size_and_the_upper_ones_their_place(vowel):
    warp, mouth = vowel
    # Level, and at 100 pixels to one L.
    mouth = mouth._replace(placement=np.array([[100.0, 0, 200], [0, 100, 20], [0, 0, 1]]))
    top, bottom = np.rint(mouth.guides[[6, 15], 1] * 100 + 20).astype(int)
    luma = np.full((300, 400), 120, np.uint8)
    luma[top:bottom, 150:250] = 60
    # The lip's shadow is darker than the gap between the teeth.
    luma[top : top + 4, 150:250] = 20
    luma[top + 4 : top + 9, 185:215] = luma[bottom - 5 : bottom - 1, 185:215] = 230
    before = luma > 180
    wider = np.array([(0, 0.03), (0, -0.18), (-0.07, 0), (0.07, 0), (0, -0.14)])
    warp.apply([luma], mouth, wider)
    after, middle = luma > 180, (top + bottom) // 2
    assert (after != before)[:middle].sum() < 0.1 * before[:middle].sum()
    assert after[middle:].sum() == pytest.approx(before[middle:].sum(), rel=0.2)
    assert after[:, 200].nonzero()[0][-1] == pytest.approx(bottom - 2 + 18, abs=1)


@given(arrays(float, (5, 2), elements=st.floats(-1, 1)))
def test_no_displacement_folds_the_picture(vowel, displacement):
    warp, mouth = vowel
    mouth = mouth._replace(placement=np.array([[60.0, 0, 120], [0, 60, 20], [0, 0, 1]]))
    # Brighter on each row than on the one above, but for new shade between the lips.
    luma = np.repeat(np.arange(20, 220, dtype=np.uint8)[:, None], 240, 1)
    warp.apply([luma], mouth, displacement * (0, 1))
    lower_lip = 20 + 20 + 60 * mouth.guides[15, 1]
    skin = np.maximum(luma[:, 120].astype(int), lower_lip + 2)
    assert np.diff(skin).min() >= -1
    warp.apply([luma], mouth, displacement)
    assert (luma[:10, 0].tolist(), luma[-1, -1]) == (list(range(20, 30)), 219)
