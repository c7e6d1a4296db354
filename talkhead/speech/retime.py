"""Giving phones new durations, with their words and sound following."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count, pairwise

import numpy as np
from numpy.typing import NDArray

from talkhead.errors import SpeechError
from talkhead.kernels.listen.layout import FRAMES_A_SECOND, HEARD_SIZE
from talkhead.speech.audio import Audio, Samples
from talkhead.speech.lips import HeardLips
from talkhead.speech.phones import MAX_SECONDS, SILENCE, Phone, Word
from talkhead.speech.speech import Speech

REST_SECONDS = 0.17
"""How long before a sound the mouth leaves its rest, and how long after it returns."""

_HOP_SECONDS = 0.0125
# Either way, so the search spans one period of a voice as low as 55 Hz.
_REACH_SECONDS = 0.009
# The search needs no more detail than this. It keeps the cost level at high sample rates.
_SEARCH_RATE = 16_000


def retime(speech: Speech, durations: Iterable[float]) -> Speech:
    """Make each of `speech.phones`, pauses included, last its new duration in seconds.

    The sound keeps its pitch, and is stretched only as it plays.
    """
    wanted = np.fromiter(durations, float)
    if len(wanted) != len(speech.phones) or not (wanted >= 0).all():
        raise SpeechError(f"Give {len(speech.phones)} durations, one for each phone, none below 0.")
    old = np.array([0.0, *(phone.end for phone in speech.phones)])
    new = np.concatenate([[0.0], wanted.cumsum()])
    if np.abs(new - old).max() < 1e-6:
        return speech
    phones = tuple(
        Phone(start, end, phone.label, phone.ipa)
        for phone, (start, end) in zip(speech.phones, pairwise(new.tolist()), strict=True)
    )
    # Whatever follows the last phone keeps its pace.
    old, new = np.append(old, old[-1] + MAX_SECONDS), np.append(new, new[-1] + MAX_SECONDS)
    spans = np.interp([word[:2] for word in speech.words], old, new).tolist()
    words = tuple(
        Word(start, end, word.text) for word, (start, end) in zip(speech.words, spans, strict=True)
    )
    audio = speech.audio
    if audio is not None:
        rate = audio.sample_rate
        length = round(np.interp(audio.duration, old, new) * rate)
        audio = Audio(partial(_stretched, audio, old * rate, new * rate), length, rate)
    lips = tuple(_retimed(heard, old, new) for heard in speech.lips)
    directions = [d._replace(time=float(np.interp(d.time, old, new))) for d in speech.directions]
    return speech.replace(phones=phones, words=words, audio=audio, lips=lips, directions=directions)


def at_rest(speech: Speech, frame: float = 0.0) -> Speech:
    """Give speech from text the silence that the mouth needs to start and end at rest.

    The last frame is drawn up to `frame` seconds before the end.
    """
    spoken = [phone for phone in speech.phones if phone.ipa != SILENCE]
    if not (speech.is_from_text and spoken):
        return speech

    def silence(seconds: float) -> list[Speech]:
        phones = [Phone(0.0, max(seconds, 0.0), "", SILENCE)]
        quiet = speech.replace(phones=phones, words=(), audio=None, lips=(), directions=())
        return [quiet] if seconds > 0.001 else []

    tail = spoken[-1].end + REST_SECONDS + frame - speech.duration
    return Speech.join([*silence(REST_SECONDS - spoken[0].start), speech, *silence(tail)])


def _retimed(lips: HeardLips, old: NDArray[np.float64], new: NDArray[np.float64]) -> HeardLips:
    frames = np.frombuffer(lips.frames, np.int8).reshape(-1, HEARD_SIZE)
    start, end = np.interp([lips.start, lips.start + len(frames) / FRAMES_A_SECOND], old, new)
    times = start + (np.arange(round((end - start) * FRAMES_A_SECOND)) + 0.5) / FRAMES_A_SECOND
    sources = ((np.interp(times, new, old) - lips.start) * FRAMES_A_SECOND).astype(int)
    return HeardLips(float(start), frames.take(sources, axis=0, mode="clip").tobytes())


def _stretched(
    audio: Audio, old: NDArray[np.float64], new: NDArray[np.float64]
) -> Iterator[Samples]:
    """Give endless sound in which sample `new[i]` is `audio`'s sample `old[i]`, linear between.

    This is waveform-similarity overlap-add (WSOLA), which keeps the pitch: each grain is taken from
    near where the times point, at the place that best continues the wave.
    """
    hop, reach = (round(seconds * audio.sample_rate) for seconds in (_HOP_SECONDS, _REACH_SECONDS))
    stride = max(1, audio.sample_rate // _SEARCH_RATE)
    fade_in = (np.sin(np.pi / 2 * (np.arange(hop) + 0.5) / hop) ** 2).astype(np.float32)
    source = _SlidingSamples(audio)
    position = 0  # Where the sound that was last played goes on.
    for done in count(0, hop):
        target = round(np.interp(done + hop, new, old)) - hop
        going_on = source.read(position, 2 * hop)
        if abs(target - position) <= reach:
            # Sound whose pace is unchanged is copied, not blended.
            yield going_on[:hop]
            position += hop
        else:
            first = max(0, target - reach)
            nearby = source.read(first, 2 * reach + 2 * hop)
            best = stride * _most_alike(nearby[::stride], going_on[::stride])
            yield going_on[:hop] + fade_in * (nearby[best : best + hop] - going_on[:hop])
            position = first + best + hop
        source.forget_before(min(position, target - reach))


def _most_alike(nearby: Samples, wanted: Samples) -> int:
    energy = np.concatenate([[0.0], np.square(nearby, dtype=float).cumsum()])
    norms = np.sqrt(energy[len(wanted) :] - energy[: -len(wanted)] + 1e-9)
    return int((np.correlate(nearby, wanted) / norms).argmax())


class _SlidingSamples:
    """A moving stretch of a sound, with silence past its end."""

    def __init__(self, audio: Audio) -> None:
        self._blocks = audio.blocks()
        self._held: Samples = np.empty(0, np.float32)
        self._start = 0

    def read(self, start: int, length: int) -> Samples:
        end = start - self._start + length
        parts = [self._held]
        missing = end - len(self._held)
        while missing > 0:
            block = next(self._blocks, None)
            parts.append(np.zeros(missing, np.float32) if block is None else block)
            missing -= len(parts[-1])
        if len(parts) > 1:
            self._held = np.concatenate(parts)
        return self._held[end - length : end]

    def forget_before(self, start: int) -> None:
        if start > self._start:
            self._held, self._start = self._held[start - self._start :], start
