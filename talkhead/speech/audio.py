"""Sound, read a block at a time so that any length plays in flat memory."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any, Self

import numpy as np

from talkhead.errors import SpeechError, check_range
from talkhead.kernels.listen.layout import MAX_SAMPLE_RATE as MAX_SAMPLE_RATE
from talkhead.kernels.listen.layout import MIN_SAMPLE_RATE as MIN_SAMPLE_RATE
from talkhead.speech.phones import MAX_SECONDS

Samples = np.ndarray[Any, np.dtype[np.float32]]
"""Mono sound, from -1 to 1."""

MAX_CHANNELS = 64
BLOCK_SIZE = 4096

_SAMPLE_RATES = range(MIN_SAMPLE_RATE, MAX_SAMPLE_RATE + 1)
# Channels cancel if their sum has under this share of their power: for two, at r < -0.75.
_CANCELLED = 0.25
# Floats may overshoot 1 a little. Far beyond that, they are integers in disguise.
_MAX_FLOAT_PEAK = 16.0
# These samples take 4 MB, and last 44 s at 24 kHz.
_MOST_HELD = 1 << 20


class Audio:
    """Mono sound of a known length. It never changes, and may be played any number of times."""

    def __init__(
        self, source: Callable[[], Iterable[Samples]], length: int, sample_rate: int
    ) -> None:
        """`source` starts the samples afresh. They are cut, or padded with silence, to `length`."""
        self._source = source
        self.length = length
        """In samples."""
        self.sample_rate = sample_rate

    @classmethod
    def read(cls, file: str | os.PathLike[str] | bytes) -> Self:
        """Open a sound file, or its bytes. M4A, WebM and videos need the extra `video`.

        Its length is found now. A file over 2 MB is read as it plays, and must stay as it is.
        """
        from talkhead.speech.recordings import decode

        sounds = [
            cls(partial(_played, blocks), length, rate)
            for blocks, length, rate in decode(file, MAX_SECONDS, _SAMPLE_RATES)
        ]
        return cls.join(sounds) if len(sounds) > 1 else sounds[0]

    @classmethod
    def from_array(cls, pcm: Any, sample_rate: int) -> Self:
        """Copy samples: floats from -1 to 1, integers, or the bytes of 16-bit mono PCM.

        In two dimensions, the shorter one is the channels, which are mixed.
        """
        samples, rate = to_samples(pcm), check_sample_rate(sample_rate)
        if isinstance(pcm, bytes):
            # They cannot change, and take half the room of floats.
            return cls(lambda: [to_samples(pcm)], len(samples), rate)
        return cls(lambda: [samples], len(samples), rate)

    @classmethod
    def silence(cls, seconds: float, sample_rate: int) -> Self:
        """No sound, for a time."""
        return cls(tuple, round(seconds * sample_rate), sample_rate)

    @classmethod
    def join(cls, parts: Iterable["Audio"]) -> Self:
        """Play one or more sounds in turn, at the highest of their rates."""
        sounds = list(parts)
        rate = max(sound.sample_rate for sound in sounds)
        return cls(
            lambda: chain.from_iterable(sound.blocks(rate) for sound in sounds),
            sum(sound.length_at(rate) for sound in sounds),
            rate,
        )

    @property
    def duration(self) -> float:
        """In seconds."""
        return self.length / self.sample_rate

    def length_at(self, sample_rate: int) -> int:
        """How many samples `blocks(sample_rate)` gives in all."""
        return round(self.length * sample_rate / self.sample_rate)

    def fitted(self, seconds: float) -> "Audio":
        """The same sound, cut or padded with silence to last `seconds`."""
        return Audio(self.blocks, round(seconds * self.sample_rate), self.sample_rate)

    def blocks(self, sample_rate: int | None = None, size: int = BLOCK_SIZE) -> Iterator[Samples]:
        """Give the sound as new float32 arrays of `size` samples; the last may be shorter."""
        size = int(check_range("size", size, 1, sys.maxsize))
        if sample_rate is None or sample_rate == self.sample_rate:
            return _regroup(self._source(), size, self.length)
        rate = check_sample_rate(sample_rate)
        return _regroup(self._resampled(rate), size, self.length_at(rate))

    def samples(self, sample_rate: int | None = None) -> Samples:
        """Give the whole sound as one float32 array."""
        return next(self.blocks(sample_rate, sys.maxsize), np.empty(0, np.float32))

    def held(self) -> "Audio":
        """The same sound, decoded once and for all if it is short enough to keep in memory."""
        if self.length > _MOST_HELD:
            return self
        samples = self.samples()
        return Audio(lambda: [samples], self.length, self.sample_rate)

    def _resampled(self, sample_rate: int) -> Iterator[Samples]:
        import soxr

        stream = soxr.ResampleStream(self.sample_rate, sample_rate, 1)
        yield from map(stream.resample_chunk, self.blocks())
        yield stream.resample_chunk(np.empty(0, np.float32), last=True)

    def __repr__(self) -> str:
        return f"<Audio {self.duration:.2f} s at {self.sample_rate} Hz>"


def check_sample_rate(sample_rate: object) -> int:
    """Return a usable rate in Hz."""
    return round(check_range("sample_rate", sample_rate, MIN_SAMPLE_RATE, MAX_SAMPLE_RATE))


def to_pcm(samples: Samples) -> bytes:
    """As 16-bit little-endian numbers."""
    return np.rint(samples * 32768).clip(-32768, 32767).astype("<i2").tobytes()


def to_samples(pcm: Any) -> Samples:
    """Make a new mono array from anything that `Audio.from_array` takes."""
    try:
        is_raw = isinstance(pcm, bytes | bytearray)
        array = np.frombuffer(pcm, "<i2") if is_raw else np.asarray(pcm)
    except ValueError as cause:
        raise SpeechError(f"The audio is not an array of samples: {cause}.") from cause
    if array.ndim == 2 and 0 < array.shape[0] < array.shape[1]:
        array = array.T
    if array.ndim == 1:
        array = array[:, None]
    if array.dtype.kind not in "iuf" or array.ndim != 2 or not 0 < array.shape[1] <= MAX_CHANNELS:
        raise SpeechError(
            "The audio must be numbers, shaped (samples,) or (samples, channels), "
            f"not {array.dtype} shaped {array.shape}."
        )
    zero, full_scale = _integer_scale(array.dtype) if array.dtype.kind != "f" else (0, 1)
    with np.errstate(over="ignore", invalid="ignore"):
        channels = array.astype(np.float32)
        channels -= zero
        channels /= full_scale
        (samples,) = _mixed([channels])
    if not -_MAX_FLOAT_PEAK <= samples.min(initial=0) <= samples.max(initial=0) <= _MAX_FLOAT_PEAK:
        raise SpeechError(
            "The audio holds NaN or values far out of range. "
            "Give floats from -1 to 1, or an int16 array."
        )
    return samples.clip(-1, 1, out=samples)


def _integer_scale(dtype: np.dtype[Any]) -> tuple[int, int]:
    # No sound has 64 bits: these came from a list of Python ints, which hold 16-bit samples.
    full_scale = 1 << (15 if dtype.itemsize == 8 else 8 * dtype.itemsize - 1)
    return (full_scale if dtype.kind == "u" else 0), full_scale


def _regroup(pieces: Iterable[Samples], size: int, length: int) -> Iterator[Samples]:
    source = (piece for piece in pieces if len(piece))
    piece: Samples | None = np.empty(0, np.float32)
    for start in range(0, length, size):
        block = np.zeros(min(size, length - start), np.float32)
        filled = 0
        while piece is not None and filled < len(block):
            count = min(len(piece), len(block) - filled)
            block[filled : filled + count] = piece[:count]
            filled += count
            piece = piece[count:] if filled == len(block) else next(source, None)
        yield block


def _played(blocks: Callable[[], Iterable[Samples]]) -> Iterator[Samples]:
    finite = (
        np.nan_to_num(block) if np.isnan(block.max()) else block for block in blocks() if len(block)
    )
    return _mixed(block.clip(-1, 1) for block in finite)


def _mixed(blocks: Iterable[Samples]) -> Iterator[Samples]:
    """Average the channels. While they cancel, as miswired ones do, take one of them instead."""
    apart = together = 0.0
    for block in blocks:
        if block.shape[1] == 1:
            yield block[:, 0]
            continue
        powers, total = np.einsum("ij,ij->j", block, block), np.einsum("ij->i", block)
        # The blocks before count too, so that the choice holds through a pause.
        apart, together = apart / 2 + powers.sum(), together / 2 + total @ total
        if together < _CANCELLED * apart:
            yield block[:, np.argmax(powers >= powers.max() / 2)].copy()
        else:
            yield total / np.float32(block.shape[1])
