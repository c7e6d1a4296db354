"""A simulated week of speech, streams, states and interruptions, on a card that gains 9 s a day.

All is real but the card and the passing of time. At the end of each period, a pip is found among
the samples that the card was given and compared with the head's clock, and the lag of followed
sound is timed.
"""

import argparse
import gc
import random
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

import talkhead as th
from bench.live.sync import PIP, syllable
from talkhead.assistants.follower import Follower
from talkhead.benchmark.trial import peak_megabytes
from talkhead.motion.timeline import STATES
from talkhead.speech.example import EXAMPLE
from talkhead.testing import FakeSpeaker

_SPEED = 1.0001
_CARD_RATE, _STREAM_RATE = 4000, 8000
_STEP = 0.1
_BLOCK = 2 * round(_STEP * _STREAM_RATE)


class Check(NamedTuple):
    """The state of things at the end of a period."""

    utterances: int
    error: float
    """Seconds by which the head's clock trailed the pip."""
    lag: float
    """Seconds from feeding followed sound to hearing it."""
    blocks: int
    """How many pieces of memory Python holds."""


class Kiosk:
    """A head, and the visitors who talk to it."""

    def __init__(self) -> None:
        self._speaker, self._chance = FakeSpeaker(_CARD_RATE), random.Random(0)
        self._speaker.card.speed = _SPEED
        self.head = th.Head(th.Face.load(size=(96, 120)), self._speaker, fps=1 / _STEP)
        self._follower = Follower(self.head, _STREAM_RATE)
        self._speech, self._given = th.Speech.read(EXAMPLE), 0
        assert self._speech.audio is not None
        self._pcm = (self._speech.audio.samples(_STREAM_RATE) * 32767).astype("<i2").tobytes()

    def visit(self) -> None:
        """Listen, think, and reply in one of three ways, perhaps to be cut short."""
        head, chance = self.head, self._chance
        head.look(chance.uniform(-1, 1), chance.uniform(-1, 1))
        head.express(chance.choice(["neutral", "happy", "thinking"]))
        for state in ("listening", "thinking"):
            head.set_state(state)
            self._run(0.5)
        chance.choice([head.nod, head.shake])()
        pcm = self._pcm[: chance.randrange(_BLOCK, len(self._pcm), 2)]
        match chance.randrange(3):
            case 0:
                head.say([self._speech] * chance.randint(1, 3), clear=chance.choice([0, 1]))
            case 1:
                stream = th.SoundStream(head.begin(), _STREAM_RATE)
                stream.utterance.give_way()
                self._feed(stream.feed, pcm)
                # One sender in four vanishes.
                if chance.random() > 0.25:
                    stream.finish()
            case _:
                self._feed(self._follower.feed, pcm + bytes(7 * _BLOCK))
        self._run(chance.uniform(0.1, 1))
        if chance.random() < 0.5:
            head.interrupt()
        head.look(None)
        head.set_state(chance.choice(list(STATES)))

    def rest(self, seconds: float) -> None:
        """Let time pass, with few frames and long buffers."""
        card = self._speaker.card
        usual, card.buffer_seconds = card.buffer_seconds, 1.0
        self._run(seconds, step=5)
        card.buffer_seconds = usual
        self._run(1, step=1)

    def check(self) -> Check:
        """Measure, after a rest."""
        head, speaker = self.head, self._speaker
        utterance = head.say(syllable())
        speaker.advance(1.5)
        start = head.events()[0].time
        pip = (self._given + np.argmax(np.abs(speaker.played) > 0.1)) / _CARD_RATE / _SPEED
        clock_at_pip = head.time - (speaker.card.now() - pip) * _SPEED
        fed = head.time
        heard = [
            event.time
            for event in self._feed(self._follower.feed, b"\0\x10" * _BLOCK + bytes(12 * _BLOCK))
            if event.kind == "start"
        ]
        gc.collect()
        error = float(start + PIP - clock_at_pip)
        return Check(utterance.id, error, heard[0] - fed, sys.getallocatedblocks())

    def _feed(self, feed: Callable[[bytes], None], pcm: bytes) -> list[th.Event]:
        events = []
        for start in range(0, len(pcm), _BLOCK):
            feed(pcm[start : start + _BLOCK])
            events += self._run(_STEP)
        return events

    def _run(self, seconds: float, step: float = _STEP) -> list[th.Event]:
        events = []
        for _ in range(round(seconds / step)):
            self._speaker.advance(step)
            self.head.frame(copy=False)
            events += self.head.events()
            self._given += sum(map(len, self._speaker.card.played))
            self._speaker.card.played.clear()
        return events


def live(periods: int, seconds: float, between: float) -> Iterator[Check]:
    """Go through `periods` of so many `seconds`, with a visit about every `between` seconds."""
    kiosk = Kiosk()
    for period in range(1, periods + 1):
        while kiosk.head.time < period * seconds:
            kiosk.visit()
            kiosk.rest(between)
        yield kiosk.check()


def main() -> None:
    """Print a line a day."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=7)
    print("day  utterances  clock error, ms  lag, ms  Python's blocks  peak MB")
    for day, check in enumerate(live(parser.parse_args().days, 24 * 3600, 300), 1):
        print(
            f"{day:3} {check.utterances:11} {1000 * check.error:16.2f} {1000 * check.lag:8.0f} "
            f"{check.blocks:16} {peak_megabytes():8.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
