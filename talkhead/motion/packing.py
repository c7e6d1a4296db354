"""Packing a speech into the block that the engine says."""

import zlib
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import inf
from operator import attrgetter
from typing import Any

import numpy as np

from talkhead.kernels import layout
from talkhead.kernels.blocks import Block, fill, seal
from talkhead.kernels.listen.layout import FRAMES_A_SECOND, HEARD_SIZE
from talkhead.kernels.motion import layout as at
from talkhead.motion.gestures import CONSONANT, Gesture, divide, gesture_record, gestures, to_ticks
from talkhead.motion.profile import bundled_profile
from talkhead.motion.style import Style
from talkhead.pose_layout import ONE
from talkhead.speech.directions import Direction
from talkhead.speech.lips import HeardLips
from talkhead.speech.phones import MAX_SECONDS, SILENCE, Phone
from talkhead.speech.speech import Speech

Span = tuple[float, float]

_MOST_PHONES = 400
_SOUND, _DIRECTION = np.dtype(at.Sound), np.dtype(at.Direction)
_LOOKS = {"left": (-0.8, 0), "right": (0.8, 0), "up": (0, 0.8), "down": (0, -0.8)}


def set_style(record: at.Style, style: Style) -> None:
    """Fill in the record."""
    record.keyframe, record.clear = style.motion == "keyframe", style.clear
    if style.clear:
        fill(record.profile.cubics, (style.profile or bundled_profile()).curves)
        record.profile_id = zlib.crc32(record.profile) >> 1 | 1


def spans(speech: Speech) -> list[Span]:
    """Cut a long speech's time into parts, so that each packs quickly and in little memory."""
    cuts = sorted({phone.start for phone in speech.phones[_MOST_PHONES::_MOST_PHONES]})
    return list(pairwise([0.0, *cuts, inf]))


def pack(
    speech: Speech,
    style: Style,
    more: bool,
    start: float = 0.0,
    span: Span = (0.0, inf),
    wakes: bool = False,
) -> Block[layout.Speech]:
    """What starts within a span of a speech, but its words and sound, to say at `to_ticks(start)`.

    With `wakes`, it ends thought and sleep as it starts.
    """

    def ticks(seconds: float) -> int:
        return to_ticks(start + seconds) - zero

    block, zero = Block(layout.Speech), to_ticks(start)
    header = block.header
    header.more, header.duration = more or span[1] < inf, ticks(speech.duration)
    header.sounds_end = ticks(min(speech.phones[-1].end, span[1])) if speech.phones else 0
    set_style(header.style, style)
    phones = speech.phones[_within(speech.phones, "start", span)]
    _add_sounds(block, phones, speech.language, style.visemes == "simple", ticks)
    if speech.lips and not header.style.keyframe:
        first, frames = _lips_within(speech.lips, span)
        header.lips_start, header.lip_count = ticks(first), len(frames) // HEARD_SIZE
        block.add(header, "lips", np.frombuffer(frames, np.uint8))
    directions, names = [(0, at.WAKE, 0, 0)] * wakes, bytearray()
    for direction in speech.directions[_within(speech.directions, "time", span)]:
        if direction.kind != "pause":
            directions.append((ticks(direction.time), *_order(direction, names)))
    if not header.more:
        directions.append((header.duration, at.RELEASE, 0, 0))
    header.direction_count = len(directions)
    block.add(header, "directions", np.array(directions, _DIRECTION))
    block.add(header, "names", np.array(names, np.uint8))
    block.allocate()
    seal(block.memory, layout.SPEECH, block.size)
    return block


def _within(timed: Sequence[Any], field: str, span: Span) -> slice:
    return slice(*(bisect_left(timed, time, key=attrgetter(field)) for time in span))


def _order(direction: Direction, names: bytearray) -> tuple[int, int, int]:
    """A direction as an order and its two numbers. A mark's name is added to `names`."""
    _, kind, value = direction
    if kind == "mark":
        place = len(names)
        names += value.encode(errors="replace") + b"\0"
        return at.MARK, place, 0
    if kind == "expression":
        return at.EXPRESS, at.MOODS.index(value), ONE
    if value in _LOOKS:
        x, y = _LOOKS[value]
        return at.LOOK, round(ONE * x), round(ONE * y)
    return at.LOOK_BACK if kind == "look" else at.ORDERS.index(value), 0, 0


@lru_cache(maxsize=4096)
def _parts(label: str, ipa: str, language: str, simple: bool) -> tuple[tuple[Gesture, ...], int]:
    """A phone's gestures, and what it begins. A sound that is not known counts as a syllable."""
    parts = gestures(ipa, language, simple)
    if parts and all(part.vowel_class == CONSONANT for part in parts):
        return parts, at.NO_SYLLABLE
    if "1" in label or "ˈ" in label:
        return parts, at.STRESSED
    return parts, at.UNSTRESSED if "0" in label else at.UNMARKED


def _add_sounds(
    block: Block[layout.Speech],
    phones: Sequence[Phone],
    language: str,
    simple: bool,
    ticks: Callable[[float], int],
) -> None:
    # An unknown sound murmurs with the first two.
    numbers = {gesture: n for n, gesture in enumerate(gestures("əd", "und", simple))}
    sounds = []
    for start, end, label, ipa in phones:
        if ipa == SILENCE:
            continue
        parts, begins = _parts(label, ipa, language, simple)
        if not parts:
            sounds.append((ticks(start), ticks(end), 0, begins, True))
            continue
        for first, last, gesture in divide(ticks(start), ticks(end), parts):
            sounds.append((first, last, numbers.setdefault(gesture, len(numbers)), begins, False))
            begins = at.SAME_PHONE
    records = b"".join(gesture_record(gesture, simple) for gesture in numbers)
    block.header.sound_count = len(sounds)
    block.add(block.header, "sounds", np.array(sounds, _SOUND))
    block.add(block.header, "gestures", np.frombuffer(records, np.uint8))


def _lips_within(stretches: Sequence[HeardLips], span: Span) -> tuple[float, bytearray]:
    """Lay heard lips on the frames of their first stretch. Gives a time, and those from then on."""

    def frame_at(time: float) -> int:
        return round((min(time, MAX_SECONDS) - stretches[0].start) * FRAMES_A_SECOND)

    (first, end), frames = (max(frame_at(time), 0) for time in span), bytearray()
    for start, content in stretches:
        place = (frame_at(start) - first) * HEARD_SIZE
        if taken := content[max(-place, 0) : max((end - first) * HEARD_SIZE - place, 0)]:
            frames[max(place, 0) :] = bytes(max(place - len(frames), 0)) + taken
    return stretches[0].start + first / FRAMES_A_SECOND, frames
