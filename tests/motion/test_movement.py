import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import talkhead as th
from talkhead.motion.movement import bare_face
from talkhead.motion.style import MOTIONS, Style
from talkhead.motion.timeline import SETTLE, Timeline
from talkhead.pose_layout import ONE, POSE_ANCHORS

OPENING, WIDTH = 0, 2
PHONES = st.lists(
    st.tuples(
        st.sampled_from(["p", "b", "m", "f", "a", "u", "i", "s", "aɪ", "pf", "_", "?"]),
        st.sampled_from([0, 0.005, 0.02, 0.047, 0.08, 0.2, 0.7]),
    ),
    max_size=12,
).map(lambda phones: " ".join(f"{ipa}:{seconds}" for ipa, seconds in phones))


def shape(face, name):
    return face.measure(th.Pose.of(face.articulation, {name: 1}))


@given(
    phones=PHONES,
    fps=st.sampled_from([15, 24, 25, 29.97, 30, 60, 240]),
    clear=st.floats(-1, 3),
    motion=st.sampled_from(MOTIONS),
)
@example(phones="p:0.005 a", fps=15, clear=3, motion="natural")
def test_every_closure_has_a_sealed_frame(say, lips, phones, fps, clear, motion):
    speech = say(f"{phones} b:0.01 a")
    sealed = np.flatnonzero(lips(speech, fps, clear=clear, motion=motion)[:, OPENING] < 1e-4) / fps
    for start, end, _, ipa in speech.phones:
        if ipa[:1] in ("p", "b", "m"):
            assert ((start - 0.04 <= sealed) & (sealed <= end + 0.04)).any()


@given(phones=PHONES, clear=st.floats(-1, 3), motion=st.sampled_from(MOTIONS))
def test_poses_are_sound(say, face, phones, clear, motion):
    for _, pose in th.poses(say(f"{phones} a"), face, 60, clear=clear, motion=motion):
        weights = pose.values[:POSE_ANCHORS]
        assert weights.min() >= 0
        assert weights.sum() == ONE
        assert pose.anchors[0, 1] >= pose.anchors[1, 1]
        blend = np.tensordot(weights / ONE, face.articulation.anchors, 1)
        assert np.abs(pose.anchors - blend).max() <= face.articulation.stretch_limit


@pytest.mark.parametrize("motion", MOTIONS)
def test_movement_has_no_jump(say, face, motion):
    speech = say("_:0.3 m:0.6 u s t ɹ i t _:0.05 aɪ f _:0.13 h oʊ p _:0.3 t i t ?:0.4 _:0.3")
    timeline = Timeline(face.block, 1 / 30)
    timeline.add(speech, 0, Style(motion, clear=2))
    values = np.array([timeline.pose(t).values for t in np.arange(0, speech.duration, 0.001)])
    assert np.abs(np.diff(values, axis=0)).max() / ONE < 0.06


def test_a_slit_between_a_tracked_faces_lips_is_sealed(say, face):
    anchors = face.articulation.anchors.copy()
    anchors[:, 1, 1] -= 0.03
    timeline = Timeline(bare_face(face.articulation._replace(anchors=anchors)), 1 / 30)
    timeline.add(say("a m:0.3 a"), 0, Style())
    upper, lower = timeline.pose(0.25).anchors[:2]
    assert (upper == lower).all()


@pytest.mark.parametrize("fps", [15, 30, 60])
def test_the_lip_touches_the_teeth(say, face, fps):
    poses = th.poses(say("a:0.13 v:0.03 a"), face, fps)
    assert {"f1": 1.0} in [pose.weights for _, pose in poses]


def test_the_lips_stay_shut_from_one_closure_to_the_next(say, lips):
    assert lips(say("a m:0.07 b:0.07 a"))[13:18, OPENING].max() < 1e-4


def test_only_closures_shut_the_lips(say, lips):
    assert lips(say("w u ɹ ʊ θ w ɝ u", length=0.05), clear=-1)[:, OPENING].min() > 0.005


@pytest.mark.parametrize("motion", MOTIONS)
def test_the_mouth_rests_in_a_pause_and_holds_through_a_brief_one(say, face, lips, motion):
    rest = th.Pose.of(face.articulation, {"sil": 1})
    poses = th.poses(say("a _:2 a"), face, 100, idle=0, motion=motion)
    resting = [pose for time, pose in poses if 0.1 + SETTLE <= time <= 2.1 - SETTLE]
    assert len(resting) > 160
    assert all(pose == rest for pose in resting)
    opening = lips(say("a:0.2 _:0.1 a:0.2"), motion=motion)[:, OPENING]
    assert opening.min() > 0.9 * opening.max()


@pytest.mark.parametrize("visemes", ["context", "simple"])
def test_a_keyframe_is_the_very_shape_at_its_centre(say, face, visemes):
    poses = dict(
        th.poses(say("p u p ʊ", "pt"), face, 20, idle=0, motion="keyframe", visemes=visemes)
    )
    closure = "p2" if visemes == "context" else "p1"
    for time, name in zip((0.05, 0.15, 0.25, 0.35), (closure, "u", closure, "uh"), strict=True):
        expected = th.Pose.of(face.articulation, {name: 1})
        assert poses[time].weights == expected.weights
        assert poses[time].anchors == pytest.approx(expected.anchors, abs=1e-3)


def test_the_keyframe_morph_eases_in_and_out(say, face):
    poses = dict(th.poses(say("a i", length=0.2), face, 20, motion="keyframe"))
    shares = [poses[time].weights["i1"] for time in (0.15, 0.2, 0.25)]
    assert shares == pytest.approx([5 / 32, 1 / 2, 27 / 32], abs=1e-4)


@pytest.mark.parametrize("language", ["en", "pt"])
def test_rounding_is_anticipated(say, lips, language):
    before = {vowel: lips(say(f"ə s t {vowel}:0.2", language))[:, WIDTH] for vowel in "iu"}
    assert before["u"][15] < before["i"][15] - 0.02
    assert before["u"][25] < before["i"][25] - 0.06


def test_the_teeth_close_for_s_between_open_vowels(say, face, lips):
    opening = lips(say("a s a"))[15, OPENING]
    assert opening < (shape(face, "a").opening + 2 * shape(face, "s1").opening) / 3


def test_a_sung_vowel_holds_its_shape_and_glides_late(say, face):
    poses = dict(th.poses(say("l aɪ:20"), face, 10, idle=0))
    assert poses[1.0] == poses[10.0] == poses[19.5] == th.Pose.of(face.articulation, {"a": 1})
    assert poses[20.0].viseme == "ih"


def test_fast_speech_still_opens_between_closures(say, lips):
    opening = lips(say("b a " * 10, length=0.06), 30)[:, OPENING]
    assert ((opening[1:] > 0.06) & (opening[:-1] <= 0.06)).sum() == 10


def test_unknown_speech_keeps_moving(say, lips):
    opening = lips(say("?:8"))[:, OPENING].reshape(-1, 50)
    assert np.ptp(opening, axis=1).min() > 0.01


def test_few_pictures_are_blended(say, face):
    poses = th.poses(say("ð ə k w ɪ k b ɹ aʊ n f ɑ k s dʒ ʌ m p s", length=0.07), face)
    counts = [len(pose.weights) for _, pose in poses]
    assert np.mean(counts) < 3.5
