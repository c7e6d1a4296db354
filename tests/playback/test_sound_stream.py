import weakref
from pathlib import Path

import numpy as np
import pytest

import talkhead as th
from talkhead.assistants.follower import Follower
from talkhead.testing import FakeSpeaker

RATE = 8000
BLOCK = 0.02
HELLO = Path(__file__).parents[2] / "examples/hello.wav"


def hum(seconds):
    """Never silent, so that any gap in it shows."""
    wave = 8000 + 4000 * np.sin(np.arange(round(seconds * RATE)) * 0.3)
    return wave.astype("<i2").tobytes()


def silence(seconds):
    return bytes(2 * round(seconds * RATE))


def runs(speaker):
    """When each unbroken sound began, and how long it lasted."""
    edges = np.flatnonzero(np.diff(np.r_[False, speaker.played > 0.01, False])) / RATE
    return [(start, end - start) for start, end in edges.reshape(-1, 2)]


@pytest.fixture
def head(face):
    return th.Head(face, FakeSpeaker(RATE))


def run(head, seconds):
    for _ in range(round(seconds / BLOCK)):
        head.speaker.advance(BLOCK)
        head.pose()


def in_real_time(head, feed, pcm, block=BLOCK):
    size = 2 * round(block * RATE)
    for start in range(0, len(pcm), size):
        feed(pcm[start : start + size])
        run(head, block)


def kinds(head):
    return [(event.kind, event.utterance) for event in head.events()]


@pytest.mark.parametrize("block", [0.02, 0.1, 0.2])
def test_sound_in_real_time_starts_soon_and_plays_unbroken(head, block):
    with th.SoundStream(head.begin(), RATE) as stream:
        in_real_time(head, stream.feed, hum(2), block)
    run(head, 1)
    ((start, length),) = runs(head.speaker)
    assert start < 0.45
    assert length == pytest.approx(2, abs=0.005)
    assert kinds(head) == [("start", 1), ("end", 1)]


def test_a_sender_that_runs_ahead_is_heard_at_once_and_may_cut_a_sample(head):
    pcm = hum(1)
    th.SoundStream(head.begin(), RATE).say(pcm[at : at + 333] for at in range(0, len(pcm), 333))
    run(head, 1.5)
    ((start, length),) = runs(head.speaker)
    assert start < 0.2
    assert length == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize("seconds", [0.06, 1])
def test_no_sound_is_kept_back_when_the_sender_pauses(head, seconds):
    stream = th.SoundStream(head.begin(), RATE)
    for _ in range(2):
        in_real_time(head, stream.feed, hum(seconds))
        run(head, 1)
    assert [length for _, length in runs(head.speaker)] == pytest.approx([seconds] * 2, abs=0.005)
    assert kinds(head) == [("start", 1)]


def test_a_stalled_stream_gives_way_and_then_goes_on(head, tone):
    stream = th.SoundStream(head.begin(), RATE)
    stream.utterance.give_way()
    stream.feed(hum(0.5))
    head.say(tone(0.2).replace(audio=None))
    run(head, 3.5)
    assert kinds(head) == [("start", 1), ("end", 1), ("start", 2), ("end", 2)]
    stream.feed(hum(0.5))
    run(head, 11)
    assert kinds(head) == [("start", 3), ("end", 3)]
    assert len(runs(head.speaker)) == 2


def test_an_interruption_stops_an_endless_stream(head):
    def blocks():
        while True:
            yield hum(0.5)
            head.interrupt()

    th.SoundStream(head.begin(), RATE).say(blocks())
    assert not head.speaking


def test_stopping_one_utterance_spares_the_others(head, tone):
    alone = head.say(tone(5))
    run(head, 0.5)
    alone.stop()
    first, waiting, last = head.begin(), head.say(tone(5)), head.say(tone(0.2))
    first.say(tone(0.2), more=True)
    waiting.stop()
    first.finish()
    run(head, 1)
    heard = {e.utterance: round(e.duration, 1) for e in head.events() if e.kind != "start"}
    assert heard == {alone.id: 0.5, first.id: 0.2, waiting.id: 0, last.id: 0.2}


def test_followed_silence_is_not_speaking(head):
    follower = Follower(head, RATE)
    in_real_time(head, follower.feed, silence(1))
    assert kinds(head) == []
    in_real_time(head, follower.feed, hum(0.5) + silence(0.3) + hum(0.5) + silence(1.2))
    assert kinds(head) == [("start", 1), ("end", 1)]
    assert [start for start, _ in runs(head.speaker)] == pytest.approx([1.4, 2.2], abs=0.05)


@pytest.mark.parametrize("pauses", [[2], [0.5] * 4])
def test_the_lag_of_a_stall_is_won_back_in_silence(head, pauses):
    follower = Follower(head, RATE)
    in_real_time(head, follower.feed, hum(0.5))
    run(head, 1.5)
    for _ in range(75):
        follower.feed(hum(BLOCK))
    for pause in pauses:
        in_real_time(head, follower.feed, hum(0.2) + silence(pause))
    sent = head.time
    in_real_time(head, follower.feed, hum(0.2) + silence(1))
    assert runs(head.speaker)[-1][0] - sent < 0.48
    total = sum(length for _, length in runs(head.speaker))
    assert total == pytest.approx(2.2 + 0.2 * len(pauses), abs=0.03)


@pytest.mark.parametrize("speed", [0.996, 1.004])
def test_two_clocks_do_not_drift_apart_in_unbroken_sound(head, speed):
    head.speaker.card.speed = speed
    in_real_time(head, Follower(head, RATE).feed, hum(50))
    ((start, _),) = runs(head.speaker)
    assert start < 0.45
    assert head.queued < 0.42


def test_a_replys_words_last_through_its_pauses_and_no_longer(head, need):
    need("espeak-ng")
    follower, sentences = Follower(head, RATE), ["Good morning.", "Bob made pasta."]
    sounds = [th.Speech.from_text(text).audio.samples(RATE) for text in sentences]
    sounds = [(sound * 32767).astype("<i2").tobytes() + silence(1.5) for sound in sounds]
    follower.expect(" ".join(sentences))
    in_real_time(head, follower.feed, sounds[0] + sounds[1][: -RATE * 2])
    follower.forget()
    in_real_time(head, follower.feed, silence(1) + sounds[0])
    assert [event.text for event in head.events() if event.kind == "end"] == [*sentences, ""]


def test_pairs_hold_the_whole_sound_in_step_with_the_lips(face):
    speech, head = th.Speech.read(HELLO.with_suffix(".lab")), th.PairedHead(face, 22_050, fps=24)
    head.say(speech)
    frames, sounds = zip(*(head.pair() for _ in range(24 * 5)), strict=True)
    assert [frame.time for frame in frames] == pytest.approx(np.arange(120) / 24, abs=1e-4)
    sound, wanted = np.frombuffer(b"".join(sounds), "<i2") / 32768, speech.audio.samples(22_050)
    start = head.events()[0].time
    assert len(sound) == 5 * 22_050
    assert np.corrcoef(sound[round(start * 22_050) :][: len(wanted)], wanted)[0, 1] > 0.99
    times, poses = zip(*th.poses(speech, face, 240), strict=True)
    meant = np.interp(np.arange(120) / 24 - start, times, [face.measure(p).opening for p in poses])
    assert np.corrcoef(meant, [face.measure(frame.pose).opening for frame in frames])[0, 1] > 0.95


def test_a_finished_stream_is_freed_without_waiting_for_the_collector(head):
    stream = th.SoundStream(head.begin(), RATE)
    stream.say([hum(0.5)])
    freed = weakref.ref(stream)
    del stream
    assert freed() is None


def test_followed_sound_waits_behind_long_speech(head, tone):
    head.say(tone(45, RATE).replace(audio=None))
    in_real_time(head, Follower(head, RATE).feed, hum(1) + silence(1))
    run(head, 45)
    assert runs(head.speaker) == [pytest.approx((45.2, 1), abs=0.1)]


def test_followed_sound_that_finds_the_queue_full_gives_one_error(face, tone):
    head = th.Head(face, FakeSpeaker(RATE), max_queued=10)
    head.say(tone(45, RATE).replace(audio=None))
    in_real_time(head, Follower(head, RATE).feed, hum(1) + silence(1))
    assert [kind for kind, _ in kinds(head)] == ["error", "start"]


def test_a_chime_is_heard_and_leaves_the_face_as_it_is(face):
    head = th.Head(face, FakeSpeaker(RATE), idle=False)
    follower, speech = Follower(head, RATE), th.Audio.read(HELLO).samples(RATE)[: 2 * RATE]
    head.set_state("asleep")
    follower.expect_chimes(1)
    for state in ("asleep", "idle"):
        in_real_time(head, follower.feed, (speech * 32767).astype("<i2").tobytes() + silence(2))
        assert head.state == state
    assert runs(head.speaker)[0][0] < 1


@pytest.mark.parametrize("cut", [2, 4, 5])
def test_a_word_that_is_heard_before_all_of_it_is_written_loses_nothing(head, need, cut):
    need("espeak-ng")
    text, samples = "Hello! Watch my lips", th.Audio.read(HELLO).samples(RATE)
    stream = th.SoundStream(head.begin(), RATE, text=text[:cut])
    stream.feed(samples[: RATE * 3 // 4])
    stream.expect(text[cut:])
    stream.feed(samples[RATE * 3 // 4 :])
    stream.finish()
    captions = set()
    while head.speaking:
        run(head, BLOCK)
        captions.add(head.caption and head.caption.text)
    assert "Hello!" in captions
    assert head.events()[-1].text == text
