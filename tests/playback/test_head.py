import threading
from itertools import accumulate, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import talkhead as th
from talkhead.motion.timeline import LOOK_AHEAD
from talkhead.playback.schedule import MAX_CHUNKS, QueueFullError
from talkhead.playback.utterance import OPEN_TIMEOUT
from talkhead.speech.directions import Direction
from talkhead.testing import FakeClock, FakeDisplay, FakeSpeaker

FRAME = 1 / 30
LABELS = ["P", "M", "F", "T", "S", "K", "L", "R", "W", "AA", "IY", "UW", "AY", "EH", "sil"]


def speech_of(parts, words=()):
    times = pairwise([0, *accumulate(length for _, length in parts)])
    phones = [(*span, label) for span, (label, _) in zip(times, parts, strict=True)]
    return th.Speech.from_phones(phones, "arpabet", words=words)


def papa():
    parts = [("sil", 0.2), ("P", 0.1), ("AA", 0.3), ("P", 0.1), ("AA", 0.3)]
    return speech_of(parts, [(0.2, 0.6, "pa"), (0.6, 1.0, "paa")])


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def head(face, clock):
    return th.Head(face, clock=clock, idle=False)


def watch(head, clock, seconds, step=FRAME):
    """The lips' opening at each step."""
    openings = []
    for _ in range(round(seconds / step)):
        clock.advance(step)
        openings.append(head.face.measure(head.pose()).opening)
    return np.array(openings)


def kinds(head):
    return [(event.kind, event.utterance) for event in head.events()]


@given(
    st.lists(
        st.tuples(st.sampled_from(LABELS), st.integers(2, 30), st.booleans()),
        min_size=2,
        max_size=14,
    ),
    st.sampled_from([{}, {"clear": 2}, {"motion": "keyframe"}]),
    st.booleans(),
)
def test_chunks_that_come_in_time_give_the_frames_of_the_whole(face, phones, style, with_sound):
    parts, groups = [(label, length / 100) for label, length, _ in phones], [[]]
    for part, (*_, starts_chunk) in zip(parts, phones, strict=True):
        if starts_chunk and groups[-1]:
            groups.append([])
        groups[-1].append(part)

    def frames(chunks):
        ticker = FakeSpeaker(8000) if with_sound else FakeClock()
        timing = {"speaker": ticker} if with_sound else {"clock": ticker}
        head, shown = th.Head(face, idle=False, **timing, **style), []
        while chunks or len(shown) < 30 * sum(length for _, length in parts) + 20:
            while chunks and head.queued < LOOK_AHEAD + 2 * FRAME:
                chunk = chunks.pop(0)
                head.say(chunk, more=bool(chunks))
            shown.append(head.frame().pixels)
            ticker.advance(FRAME)
        return shown

    assert np.array_equal(frames([speech_of(g) for g in groups]), frames([speech_of(parts)]))


def test_live_frames_are_those_of_animate(head, clock):
    head.say(papa())
    for offline in th.animate(papa(), head.face, idle=False):
        clock.advance(max(offline.time - clock(), 0))
        assert np.array_equal(head.frame().pixels, offline.pixels)


@pytest.mark.parametrize("lateness", [-0.3, -0.05, 0.0, 0.05, 0.15, 1.0])
def test_a_late_chunk_causes_no_jump_and_its_words_keep_their_place(head, clock, lateness):
    head.say(speech_of([("sil", 0.2), ("S", 0.2), ("AA", 0.3)]), more=True)
    before = watch(head, clock, 0.7 + lateness, 0.005)
    shown = head.pose()
    head.say(speech_of([("AA", 0.3), ("IY", 0.3)], [(0.3, 0.6, "e")]))
    assert np.abs(head.pose().values - shown.values).max() <= 1
    openings = np.concatenate([before, watch(head, clock, 1.2, 0.005)])
    assert np.abs(np.diff(openings)).max() < 0.12 * openings.max()
    _, word, end = head.events()
    assert end.time - word.time == pytest.approx(0.3)
    assert end.duration == pytest.approx(1.3)


@pytest.mark.parametrize("moment", [0.05, 0.25, 0.33, 0.45, 0.65, 0.95])
def test_interrupt_eases_to_rest_within_200_ms(head, clock, moment):
    rest = head.pose()
    head.say(papa())
    clock.advance(moment)
    shown = head.pose()
    head.interrupt()
    assert np.abs(head.pose().values - shown.values).max() <= 1
    openings = [head.face.measure(shown).opening, *watch(head, clock, 0.2, 0.005)]
    assert np.abs(np.diff(openings)).max() <= 0.1 * max(np.ptp(openings), 0.01)
    assert head.pose() == rest
    assert not head.speaking


def test_events_come_as_they_are_heard(head, clock):
    first, second = head.say(papa()), head.say(papa())
    clock.advance(0.19)
    assert kinds(head) == [("start", first.id)]
    clock.advance(0.02)
    assert head.events() == [("word", 0.2, first.id, "pa", pytest.approx(0.4))]
    clock.advance(0.8)
    _, end, start = head.events()
    assert end == ("end", 1.0, first.id, "pa paa", 1.0)
    assert start == ("start", 1.0, second.id, "", 0.0)
    assert head.speaking
    assert head.queued == pytest.approx(0.99)


def test_interrupt_tells_what_was_heard_and_drops_the_queue(head, clock):
    assert head.interrupt() is None
    head.say(papa())
    head.say(papa())
    clock.advance(0.5)
    heard = head.interrupt()
    assert (heard.text, heard.duration) == ("pa", 0.5)
    clock.advance(5)
    assert kinds(head) == [("start", 1), ("word", 1), ("interrupted", 1), ("interrupted", 2)]


def test_late_chunks_of_an_interrupted_reply_never_play(head, clock):
    pulled = []

    def voice():
        for count in range(5):
            pulled.append(count)
            if count == 1:
                head.interrupt()
            yield papa()

    reply = head.say(voice())
    assert pulled == [0, 1]
    assert reply.cancelled
    reply.say(papa())
    assert not watch(head, clock, 2).std()
    head.events()
    following = head.say(papa())
    assert watch(head, clock, 2).max() > 0.1
    assert {utterance for _, utterance in kinds(head)} == {following.id}


def test_a_slow_reply_keeps_its_place(head, clock):
    slow = head.begin()
    head.say(papa())
    clock.advance(60)
    assert head.events() == []
    slow.say(papa())
    clock.advance(1.1)
    assert kinds(head) == [("start", 1), ("word", 1), ("word", 1), ("end", 1), ("start", 2)]
    with pytest.raises(th.TalkheadError, match="finished"):
        slow.say(papa())


def test_a_phrase_left_open_ends_with_time_or_an_interruption(head, clock):
    assert head.say(papa(), more=True).id == head.say(papa(), more=True).id
    clock.advance(2 + OPEN_TIMEOUT + 0.1)
    assert not head.speaking
    assert head.say(papa(), more=True).id == 2
    head.interrupt()
    assert head.say(papa()).id == 3
    assert head.speaking


def test_each_utterance_has_its_own_style(head, clock):
    head.say(papa())
    head.say(papa(), clear=2)
    plain, clear = watch(head, clock, 1), watch(head, clock, 1)
    assert clear.max() > 1.15 * plain.max()
    head.say(papa(), clear=2, lengthen=True)
    assert head.queued > 1.1


def test_the_queue_is_bounded(face, clock):
    head = th.Head(face, clock=clock, max_queued=2)
    head.say([papa(), papa()])
    with pytest.raises(QueueFullError, match="limit is 2 s"):
        head.say(papa())
    clock.advance(1)
    head.say(papa())


def test_tiny_chunks_are_bounded_too(head):
    head.begin()
    with pytest.raises(QueueFullError, match="chunks"):
        head.say([speech_of([("AA", 0.01)])] * (MAX_CHUNKS + 1))


def test_kept_frames_stay_right_and_a_still_face_is_not_dirty(head, clock):
    first = head.frame()
    kept = first.pixels.copy()
    assert head.frame().dirty == ()
    head.say(papa())
    clock.advance(0.45)
    display = FakeDisplay()
    display.show(head.frame(copy=False))
    clock.advance(2)
    assert np.array_equal(head.frame(copy=False).pixels, kept)
    assert np.array_equal(first.pixels, kept)
    assert not np.array_equal(display.frames[0].pixels, kept)


def test_an_expression_blends_in(head, clock):
    head.express("happy")
    assert not head.pose().eyes
    clock.advance(1)
    assert head.pose().eyes == {"happy": 1}
    with pytest.raises(th.TalkheadError, match="expression"):
        head.express("cross")
    assert head.expression == "happy"


@pytest.mark.parametrize("wrong", ["Hello", None, 3, ["Hello"]])
def test_only_speech_is_said(head, wrong):
    with pytest.raises(th.SpeechError, match="A Head says Speech"):
        head.say(wrong)
    assert not head.speaking


def test_a_voice_that_fails_does_not_block_the_queue(head, clock):
    def voice():
        yield papa()
        raise th.SpeechError("hoarse")

    with pytest.raises(th.SpeechError, match="hoarse"):
        head.say(voice())
    head.say(papa())
    clock.advance(2.01)
    assert not head.speaking


def test_threads_may_say_and_interrupt_at_once(face, tone):
    speaker = FakeSpeaker(8000, record=False)
    head, speech, said, events = th.Head(face, speaker), tone(0.1, 8000), [], []

    def chatter():
        for count in range(60):
            said.append(head.say(iter([speech, speech])).id)
            if count % 5 == 0:
                head.interrupt()

    threads = [threading.Thread(target=chatter) for _ in range(3)]
    for thread in threads:
        thread.start()
    while any(thread.is_alive() for thread in threads) or head.speaking:
        speaker.advance(0.02)
        head.frame()
        events += head.events()
    endings = [e.utterance for e in events + head.events() if e.kind in ("end", "interrupted")]
    assert sorted(endings) == sorted(said) == list(range(1, 181))


def test_an_utterance_names_its_state(head, clock):
    first, second, third = head.say(papa()), head.say(papa()), head.say(papa())
    third.stop()
    clock.advance(0.5)
    assert [each.state for each in (first, second, third)] == ["playing", "waiting", "cancelled"]
    clock.advance(1)
    head.interrupt()
    assert (first.state, second.state) == ("ended", "cancelled")


def test_properties_only_read(face, tone):
    speaker, pulled = FakeSpeaker(8000), []
    head = th.Head(face, speaker)
    sound = th.Audio(lambda: (pulled.append(1) or np.zeros(8000) for _ in range(60)), 480_000, 8000)
    reply = head.say(tone(1).replace(audio=sound))
    speaker.advance(5)
    speaker.card.plugged, before = False, len(pulled)
    assert (head.speaking, head.state, head.caption, reply.state) == (True, "idle", None, "playing")
    assert head.time + head.queued == head.time + reply.queued == pytest.approx(60, abs=0.3)
    assert (len(pulled), speaker.problem) == (before, None)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 14)), max_size=3))
def test_any_utterance_can_be_stopped_alone(face, tone, stops):
    speaker, asked = FakeSpeaker(8000), []
    head = th.Head(face, speaker, idle=False)
    rest = head.pose()
    said = [head.say([tone(0.3, 8000), tone(0.3, 8000, 0.3)]) for _ in range(4)]
    for number, steps in [*stops, (None, 60)]:
        for _ in range(steps):
            speaker.advance(0.05)
            asked.append((head.time, head.pose()))
        if number is not None:
            said[number].stop()
    events = head.events()
    ends = {event.utterance: event for event in events if event.kind in ("end", "interrupted")}
    for each in said:
        assert ends[each.id].kind == ("interrupted" if each.cancelled else "end")
        assert each.cancelled or ends[each.id].duration == pytest.approx(0.6)
    # A stop just before an utterance's start takes a few hundredths from the one before.
    heard = np.square(speaker.played).sum() / 8000 / 0.125
    assert heard == pytest.approx(sum(end.duration for end in ends.values()), abs=0.06)
    last = max((end.time for end in ends.values() if end.duration), default=0)
    assert all(pose == rest for time, pose in asked if time > last + 0.25)
    for end in (end for end in ends.values() if end.kind == "end"):
        assert all(pose != rest for time, pose in asked if end.time - 0.55 < time < end.time)


def test_an_utterance_may_wait_with_its_interruption_until_it_has_something_to_say(face, clock):
    head = th.Head(face, clock=clock, max_queued=1)
    playing, urgent = head.say(papa()), head.begin(interrupt=True)
    assert playing.state == "playing"
    urgent.say(papa())
    assert (playing.state, urgent.state) == ("cancelled", "playing")


def test_a_mark_is_an_event_at_its_instant(head, clock):
    marks = [Direction(0.6, "mark", "map"), Direction(0.7, "gesture", "nod")]
    head.say(
        [papa().replace(directions=marks), th.Speech((), directions=[Direction(0, "mark", "last")])]
    )
    clock.advance(2)
    seen = [(event.kind, event.text, event.time) for event in head.events()][2:]
    assert seen == [
        ("mark", "map", 0.6),
        ("word", "paa", 0.6),
        ("mark", "last", 1),
        ("end", "pa paa", 1),
    ]
