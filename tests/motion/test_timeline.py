import gc
import tracemalloc
from itertools import pairwise
from math import inf, nan

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import talkhead as th
from talkhead.kernels.motion.layout import EASE
from talkhead.motion.profile import Profile, bundled_profile
from talkhead.motion.style import MOTIONS, Style
from talkhead.motion.timeline import LOOK_AHEAD, Timeline
from talkhead.pose_layout import EYE_PART, ONE, POSE_EYES, WEIGHT_PART
from talkhead.speech.directions import Direction

SENTENCE = "h ə l oʊ m aɪ f ɹ ɛ n d z _:0.3 w ɑ tʃ m i s p i k"
WEEKS = 5e6
PHONES = st.lists(
    st.tuples(
        st.sampled_from(["p", "f", "t", "s", "h", "l", "w", "i", "a", "u", "aʊ", "_", "?"]),
        st.sampled_from([0, 0.0150005, 0.03, 0.07, 0.12, 0.2, 0.45, 2.5]),
    ),
    min_size=2,
    max_size=24,
).map(lambda phones: " ".join(f"{ipa}:{seconds}" for ipa, seconds in phones) + " a")


@pytest.fixture(scope="session")
def new(face):
    return lambda **options: Timeline(face.block, 1 / 30, **options)


def chunk(speech, first, stop):
    start = speech.phones[first].start
    phones = [
        p._replace(start=p.start - start, end=p.end - start) for p in speech.phones[first:stop]
    ]
    return start, speech.replace(phones=tuple(phones))


def track(timeline, start, stop, step=0.002):
    return np.array([timeline.pose(time).values for time in np.arange(start, stop, step)]) / ONE


def largest_step(values):
    return np.abs(np.diff(values[:, :POSE_EYES], axis=0)).max()


@settings(max_examples=150)
@given(phones=PHONES, cuts=st.sets(st.integers(1, 24)), motion=st.sampled_from(MOTIONS))
def test_chunks_that_come_just_in_time_equal_the_whole(say, new, phones, cuts, motion):
    speech, style = say(phones), Style(motion, clear=1.5)
    whole, live = new(), new()
    whole.add(speech, 1.0, style)
    edges = sorted({0, len(speech.phones), *(cut for cut in cuts if cut < len(speech.phones))})
    waiting = [chunk(speech, *span) for span in pairwise(edges)]
    for time in np.arange(0, speech.duration + 2, 1 / 30):
        while waiting and 1 + waiting[0][0] < time + LOOK_AHEAD:
            start, part = waiting.pop(0)
            live.add(part, 1 + start, style, more=bool(waiting), now=1 + start - LOOK_AHEAD - 1e-9)
        assert live.pose(time) == whole.pose(time)


@given(
    phones=PHONES, shares=st.lists(st.floats(0, 1), min_size=1, max_size=20), holding=st.booleans()
)
def test_a_pose_does_not_depend_on_what_was_asked_before(say, new, phones, shares, holding):
    speech, used = say(f"{phones} {phones}"), new()
    acts = [(0.1, "expression", "happy"), (0.3, "gesture", "nod"), (0.5, "look", "up")]
    speech = speech.replace(directions=[Direction(at * speech.duration, *act) for at, *act in acts])
    used.add(speech, 0, Style())
    for share in sorted(shares):
        fresh, time = new(), share * (speech.duration + 3)
        fresh.add(speech, 0, Style())
        assert used.pose(time, holding) == fresh.pose(time, holding)


def test_a_held_head_rests_between_short_moves(say, new):
    timeline = new()
    timeline.add(say(f"{SENTENCE} " * 10), 0, Style())
    angles = np.array([timeline.pose(frame / 30, True).head for frame in range(780)])
    assert 0.1 < np.diff(angles, axis=0).any(axis=1).mean() < 0.17
    assert (angles.std(axis=0) > 0.8).all()


def test_speech_too_dense_for_the_rings_waits_and_loses_nothing(say, new):
    timeline, keys = new(), 900
    for second in range(3):
        timeline.add(say("m a t " * 100, length=1 / 300), second, Style(clear=1), more=True)
    assert timeline.pose(2.9).viseme != "sil" == timeline.pose(4).viseme
    assert timeline.head.motion.script.keys.end == keys


def test_any_number_of_profiles_may_be_queued(say, new):
    mixed, gains = new(idle=0), np.linspace(0.2, 2, 9)
    styles = [
        Style(profile=Profile(gain * bundled_profile().curves, np.zeros(7))) for gain in gains
    ]
    for number, style in enumerate(styles):
        mixed.add(say("a:0.3"), 0.6 * number, style)
    for number, style in enumerate(styles):
        alone = new(idle=0)
        alone.add(say("a:0.3"), 0.6 * number, style)
        assert mixed.pose(0.6 * number + 0.15) == alone.pose(0.6 * number + 0.15)


def test_the_mouth_moves_the_same_weeks_later(say, new):
    early, late = new(idle=0), new(idle=0)
    early.add(say(SENTENCE), 0, Style())
    late.add(say(SENTENCE), WEEKS, Style())
    assert all(early.pose(n / 25) == late.pose(WEEKS + n / 25) for n in range(75))


@pytest.mark.parametrize("moment", np.arange(0.05, 2.4, 0.13))
def test_a_cut_eases_to_rest(say, new, moment):
    timeline = new(idle=0)
    timeline.add(say(SENTENCE), 0, Style(clear=2))
    rest, shown = timeline.pose(-1), timeline.pose(moment)
    timeline.cut(moment)
    assert np.abs(timeline.pose(moment).values - shown.values).max() <= 1
    assert largest_step(track(timeline, moment, moment + EASE)) < 0.021
    assert timeline.pose(moment + EASE) == timeline.pose(moment + 0.5) == rest


@pytest.mark.parametrize("delay", [0, 0.02, 0.1])
@pytest.mark.parametrize("live", [False, True])
def test_speech_may_follow_a_cut_at_once(say, new, delay, live):
    timeline = new()
    timeline.add(say("a:1"), 0, Style())
    before = track(timeline, 0.4, 0.5)
    timeline.cut(0.5)
    timeline.add(say("m u"), 0.5 + delay, Style(), now=0.5 if live else None)
    assert largest_step(np.vstack([before, track(timeline, 0.5, 1.2)])) < 0.1


def test_a_closure_seals_while_a_cut_is_still_easing(say, new, face):
    timeline = new()
    timeline.add(say("a:1"), 0, Style())
    timeline.cut(0.5)
    timeline.add(say("m u"), 0.55, Style(), now=0.5)
    assert min(face.measure(timeline.pose(0.55 + n / 30)).opening for n in range(3)) < 0.005


@pytest.mark.parametrize("lateness", [-0.35, -0.2, -0.05, 0, 0.05, 0.15, 1])
@pytest.mark.parametrize("motion", MOTIONS)
def test_a_late_chunk_makes_no_jump(say, new, lateness, motion):
    timeline, now = new(), 0.6 + lateness
    timeline.add(say("a s:0.2 t:0.3"), 0, Style(motion), more=True)
    shown = timeline.pose(now)
    timeline.add(say("u m a"), max(now, 0.6), Style(motion), now=now)
    assert np.abs(timeline.pose(now).values - shown.values).max() <= 1
    assert largest_step(track(timeline, now, now + 1)) < 0.1


def test_each_utterance_has_its_own_style(say, new):
    mixed, alone = new(idle=0), new(idle=0)
    mixed.add(say("a:1"), 0, Style(clear=2))
    mixed.add(say("i:1"), 1, Style("keyframe"))
    alone.add(say("i:1"), 1, Style("keyframe"))
    assert largest_step(track(mixed, 0.5, 1.5)) < 0.1
    assert mixed.pose(1.5) == alone.pose(1.5)


def test_an_expression_blends_in_and_its_shape_yields_to_speech(say, new):
    timeline, plain = new(idle=0), new(idle=0)
    for one in (timeline, plain):
        one.add(say("m a:0.5"), 2, Style())
    timeline.express("happy", 0)
    assert timeline.pose(0).weights == {"sil": 1}
    assert timeline.pose(1).weights == {"happy": 1}
    assert (track(timeline, 2, 2.6) == track(plain, 2, 2.6))[:, WEIGHT_PART].all()
    assert timeline.pose(2.6).eyes["happy"] == 1
    moments = [track(timeline, 2.7, 3)]
    timeline.express("thinking", 3, 0.5)
    moments.append(track(timeline, 3, 3.2))
    timeline.express("neutral", 3.2)
    assert largest_step(np.vstack([*moments, track(timeline, 3.2, 4)])) < 0.02
    assert timeline.pose(4) == plain.pose(4)


def test_a_cut_returns_to_the_expression(say, new):
    timeline = new(idle=0)
    timeline.express("concerned", -1)
    timeline.add(say("a:1"), 0, Style())
    rest = timeline.pose(-0.5)
    timeline.cut(0.5)
    assert timeline.pose(0.5 + EASE) == rest


def blinks_a_minute(values):
    shut = values[:, EYE_PART][:, -1] > 0.9
    return (shut[1:] & ~shut[:-1]).sum() / (len(values) / 30 / 60)


def test_the_face_blinks_as_often_as_people_do(say, new):
    talking = new()
    talking.add(say(f"{SENTENCE} _:0.6 " * 200), 0, Style())
    assert 14 < blinks_a_minute(track(new(), 0, 600, 1 / 30)) < 20
    assert 22 < blinks_a_minute(track(talking, 0, 600, 1 / 30)) < 31
    assert blinks_a_minute(track(new(idle=2), 0, 600, 1 / 30)) > 30


def test_idle_life_is_seeded_and_leaves_the_mouth_alone(new):
    idling = track(new(), 0, 300, 0.04)
    assert (idling == track(new(), 0, 300, 0.04)).all()
    assert (idling != track(new(seed=1), 0, 300, 0.04)).any()
    assert largest_step(idling) == 0
    assert (idling[:, EYE_PART][:, 3:].max(axis=0) > 0).all()
    assert not track(new(idle=False), 0, 300, 0.04)[:, POSE_EYES:].any()


def test_a_day_of_talk_takes_no_more_memory_than_an_hour(say, new):
    timeline, speech, used = new(), say(SENTENCE), []
    tracemalloc.start()
    for time in range(0, 86_400, 120):
        timeline.add(speech, time, Style(), now=time)
        timeline.express("happy", time + 1, time % 7 / 7)
        if time % 7 == 0:
            timeline.cut(time + 1)
        timeline.pose(time + 2)
        if time in (3600, 86_280):
            gc.collect()
            used.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert used[1] - used[0] < 20_000


def test_long_speech_is_planned_a_little_at_a_time(say, new):
    timeline, speech = new(), say(f"{SENTENCE} " * 1500 + "?:8e4")
    tracemalloc.start()
    timeline.add(speech, 0, Style())
    shapes = {timeline.pose(time).viseme for time in (0.05, 1800.35, 80_000)}
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "sil" not in shapes
    assert peak < 200_000


@pytest.mark.parametrize("bad", [nan, inf, -inf, 1e300])
def test_absurd_times_are_refused(say, new, bad):
    timeline = new()
    for act in (
        timeline.pose,
        timeline.cut,
        lambda time: timeline.add(say("a"), time, Style()),
        lambda time: timeline.express("happy", time),
    ):
        with pytest.raises(th.TalkheadError, match="A time must be"):
            act(bad)


def test_other_bad_input_is_refused(say, new):
    timeline = new()
    timeline.add(say("a"), 5, Style())
    for message, act in {
        "order of time": lambda: timeline.add(say("a"), 1, Style()),
        "unit of its times": lambda: timeline.add(say("a " * 3000, length=1e-5), 9, Style()),
        "neutral, happy": lambda: timeline.express("furious", 0),
        "from 0 to 1": lambda: timeline.express("happy", 0, 2),
        "idle must": lambda: new(idle=nan),
        "seed must": lambda: new(seed="x"),
        "natural, keyframe": lambda: Style(motion=["natural"]),
        "clear must": lambda: Style(clear=3.1),
        "True or False": lambda: Style(lengthen="no"),
        "file's path": lambda: Style(profile=7),
    }.items():
        with pytest.raises(th.TalkheadError, match=message):
            act()
