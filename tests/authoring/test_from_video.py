from collections import Counter
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

import talkhead as th
from talkhead.animation import Animation
from talkhead.authoring.stored import load_source
from talkhead.authoring.video.footage import Footage, watch
from talkhead.authoring.video.frame_selection import FrameSelection
from talkhead.authoring.video.labelled_videos import LabelledVideo, find_videos
from talkhead.authoring.video.script import script
from talkhead.motion.visemes import phone_visemes
from talkhead.outputs.files.save import save
from talkhead.pose_layout import SHAPES, VISEMES
from talkhead.render.renderer import Renderer
from talkhead.vision.video import VideoFile, read_frames, track_video

PHONES = "M AA P IY B UW M EH S IY F AA P OW T IY M AA"
FPS = 25
CASES = Path(__file__).parent / "cases"


def film(path, frames, rotation=0):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", FPS, {"preset": "ultrafast", "crf": "18"})
        stream.codec_context.width, stream.codec_context.height = frames[0].size
        stream.set_display_rotation(rotation)
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_image(frame)))
        container.mux(stream.encode())


@pytest.fixture(scope="module")
def speech():
    timed = [(0.5 + 0.16 * n, 0.66 + 0.16 * n, phone) for n, phone in enumerate(PHONES.split())]
    return th.Speech.from_phones(timed, "arpabet")


@pytest.fixture(scope="module")
def clip(speech, tmp_path_factory):
    """The bundled face, blinking once, while the camera sways and the light drifts."""
    face = th.Face.load("default", (384, 480))
    frames = [frame.pixels for frame in th.animate(speech, face, FPS, idle=False)]
    frames[2] = (
        Renderer(face).draw(th.Pose.of(face.articulation, {"sil": 1}, eyes={"lids": 1}), 0).pixels
    )
    shaken = [
        Image.fromarray((pixels * (0.9 + 0.1 * np.cos(n / 15))).astype(np.uint8)).rotate(
            4 * np.sin(n / 11), Image.Resampling.BICUBIC, translate=(9 * np.sin(n / 7), n / 12)
        )
        for n, pixels in enumerate(frames)
    ]
    path = tmp_path_factory.mktemp("video") / "Take 1.MP4"
    film(path, shaken)
    speech.save(path.with_name("take 1.lab"))
    return path


@pytest.fixture(scope="module")
def tracked(clip):
    return track_video(clip)


def test_the_lip_track_follows_the_drawn_lips(speech, tracked):
    face = th.Face.load("default", (96, 120))
    poses = [pose for _, pose in th.poses(speech, face, FPS, idle=False)]
    drawn = [face.measure(pose).opening for pose in poses]
    assert np.corrcoef(drawn, tracked.lips()["opening"])[0, 1] > 0.9
    assert tracked.times[:3] == pytest.approx([0, 0.04, 0.08])


def test_a_video_gives_a_steady_face(clip, cli, tmp_path):
    status, out, error = cli("face", "from-video", clip.parent, "--out", tmp_path / "f")
    assert (status, error) == (0, "")
    assert "sh1 to s1" in out
    assert "Nothing is amiss" in out
    made, model = load_source(str(tmp_path / "f")), load_source("default")

    def size(face):
        return face.nose_base[1] - face.eye_midpoint[1]

    assert made.bite / size(made) == pytest.approx(model.bite / size(model), abs=0.04)
    rest = made.shapes["sil"]
    for shape in made.shapes.values():
        change = np.asarray(shape.picture, float) - np.asarray(rest.picture)
        assert np.abs(change[: round(made.nose_base[1]) - made.mouth_box.top - 4]).mean() < 2
        assert abs((shape.points - rest.points)[:2, 0].mean()) < 0.04 * size(made)
    opening = {name: np.ptp(shape.points[[6, 15], 1]) for name, shape in made.shapes.items()}
    assert opening["a"] > opening["i1"] > opening["p1"] == 0


def test_selection_finds_the_blink_and_corrects_late_pictures(clip, speech, tracked):
    watched = watch(clip)
    late = watched._replace(times=watched.times + 0.12)
    selection = FrameSelection(Footage([LabelledVideo(clip, speech)], [late]))
    closures = selection.weights[:, SHAPES.index("p1")] > 0.9
    assert np.median(tracked.lips()["opening"][closures]) < 0.02
    assert selection.blink(selection.rests()[0]) == 2


def test_phone_video_is_turned_upright(tmp_path):
    upright = Image.new("RGB", (32, 64))
    upright.paste("white", (0, 0, 32, 16))
    film(tmp_path / "phone.mp4", [upright.rotate(90, expand=True)], rotation=-90)
    ((_, pixels),) = read_frames(tmp_path / "phone.mp4")
    assert pixels.shape == (64, 32, 3)
    assert pixels[:12].min() > 200 > pixels[20:].max()


def test_hdr_video_has_the_colours_of_its_ordinary_twin():
    hdr, sdr = (next(read_frames(CASES / name))[1] for name in ("hdr.mov", "hdr-twin.mp4"))
    assert np.abs(hdr.astype(int) - sdr).mean() < 6


def test_our_own_quicktime_is_tagged_truly_and_read_even_if_it_is_not(speech, tmp_path):
    save(Animation(speech, th.Face.load(size=(32, 40)), 1), tmp_path / "own.mov")
    with av.open(tmp_path / "own.mov") as file:
        frame = next(file.decode(video=0))
    assert frame.color_trc == 1, "BT.709"
    # A frame's header ends with its primaries, transfer curve and matrix.
    content = bytearray((tmp_path / "own.mov").read_bytes())
    content[content.index(b"icpf") + 19] = 0
    (tmp_path / "old.mov").write_bytes(content)
    assert next(VideoFile(tmp_path / "old.mov").frames()).color_trc == 2, "unspecified"
    assert next(read_frames(tmp_path / "old.mov"))[1].shape == (40, 32, 3)


def test_a_label_in_an_old_code_page_does_no_harm(clip, tmp_path):
    (tmp_path / "old.mp4").write_bytes(
        clip.read_bytes().replace(b"VideoHandler", b"V\xeddeoHandler")
    )
    assert next(read_frames(tmp_path / "old.mp4"))[1].shape == (480, 384, 3)


def test_plain_words_are_aligned_to_the_sound(tmp_path):
    said = th.Speech.from_text("Mama moved the blue map", "espeak:en-us")
    animation = Animation(said, th.Face.load("default", (64, 80)), 5)
    save(animation, tmp_path / "clip.mp4")
    (tmp_path / "clip.txt").write_text("Mama moved the blue map\r\n", "utf-16")
    ((_, aligned),) = find_videos(tmp_path / "clip.mp4")
    starts = [[word.start for word in each.words] for each in (aligned, animation.speech)]
    assert starts[0] == pytest.approx(starts[1], abs=0.12)


def test_unfit_videos_are_refused(clip, speech, cli, tmp_path):
    def refusal(source):
        status, _, error = cli("face", "from-video", source, "--out", tmp_path / "f")
        assert (status, error.count("\n"), (tmp_path / "f").exists()) == (2, 1, False)
        return error

    video = tmp_path / "clip.mp4"
    assert "no such file" in refusal(video)
    assert "holds no video" in refusal(tmp_path)
    film(video, [Image.new("RGB", (64, 64))] * 3)
    assert "nothing tells what is said" in refusal(video)
    video.with_suffix(".txt").write_text("Hello there")
    assert "no sound to align" in refusal(video)
    speech.save(video.with_suffix(".lab"))
    assert "no face was found" in refusal(video)
    for content in (b"", clip.read_bytes()[:5000]):
        video.write_bytes(content)
        assert "cannot be read as a video" in refusal(video)


# Portuguese has ih only as the glide of a diphthong, which a count by phones leaves out.
@pytest.mark.parametrize(
    ("language", "unused"), [("en-us", "lh1 lh2 lh3 r1 r2"), ("pt-br", "th1 th2 er ae ih")]
)
def test_the_script_covers_every_viseme_twice(language, unused, cli):
    assert cli("face", "script", "--lang", language)[1].strip() == script(language)
    said = th.Speech.from_text(script(language), f"espeak:{language}")
    counts = Counter(phone_visemes(said))
    assert {name for name in VISEMES if counts[name] < 2} <= {"sil", *unused.split()}
