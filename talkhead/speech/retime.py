"""Giving phones new durations, with their words and sound following."""

from collections.abc import Iterable
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from talkhead.errors import SpeechError
from talkhead.kernels.listen.layout import FRAMES_A_SECOND, HEARD_SIZE
from talkhead.speech.audio import Audio
from talkhead.speech.lips import HeardLips
from talkhead.speech.phones import MAX_SECONDS, Phone, Word
from talkhead.speech.speech import Speech
from talkhead.speech.stretch import stretch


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
        audio = Audio(partial(stretch, audio, old * rate, new * rate), length, rate)
    lips = tuple(_retimed(heard, old, new) for heard in speech.lips)
    directions = [d._replace(time=float(np.interp(d.time, old, new))) for d in speech.directions]
    return speech.replace(phones=phones, words=words, audio=audio, lips=lips, directions=directions)


def _retimed(lips: HeardLips, old: NDArray[np.float64], new: NDArray[np.float64]) -> HeardLips:
    frames = np.frombuffer(lips.frames, np.int8).reshape(-1, HEARD_SIZE)
    start, end = np.interp([lips.start, lips.start + len(frames) / FRAMES_A_SECOND], old, new)
    times = start + (np.arange(round((end - start) * FRAMES_A_SECOND)) + 0.5) / FRAMES_A_SECOND
    sources = ((np.interp(times, new, old) - lips.start) * FRAMES_A_SECOND).astype(int)
    return HeardLips(float(start), frames.take(sources, axis=0, mode="clip").tobytes())
