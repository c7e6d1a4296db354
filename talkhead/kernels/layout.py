"""The engine's blocks of memory: a face, a head and a speech.

A face and a speech are read-only, and hold no pointers. A head is all the state that there is.
"""

from talkhead.kernels.common import Box, Pose, Ticks
from talkhead.kernels.draw.eyes_layout import Eyes
from talkhead.kernels.draw.mouth_layout import Drawings, Mouth, MouthWork
from talkhead.kernels.listen.layout import LOOK_COUNT, Ear
from talkhead.kernels.motion.layout import (
    Direction,
    Gesture,
    HeardFrame,
    Manner,
    Motion,
    Movement,
    Sound,
    Style,
)
from talkhead.kernels.paint.layout import Scene, View
from talkhead.kernels.records import (
    Address,
    Array,
    Byte,
    Constant,
    Flag,
    Int,
    Long,
    Part,
    Record,
    Ring,
    Unsigned,
    sized,
)

OK, WAIT = 0, 1
"""WAIT: there is no room yet. Advance, and ask again."""
BAD_ARGUMENT, NOT_OPEN, TOO_LITTLE_RAM, CUT_OFF, DAMAGED, OTHER_VERSION = range(-1, -7, -1)
DRAWN = 0
"""`draw` gives this, or else the first shape or eye layer that a lazily loaded face lacks."""
NEEDS_LAYER, NEEDS_SHAPE = 16, 64

FACE, SPEECH, HEAD = (int.from_bytes(name, "little") for name in (b"thFa", b"thSp", b"thHd"))
ALIGNMENT = 8
MOST_PAINTERS = 16


class Seal(Record):
    """What a face or a speech starts with."""

    checksum: Unsigned
    """The CRC-32 of the rest of the first `checked` bytes."""
    kind: Unsigned
    engine: Unsigned
    """The fingerprint of the engine that it was made for."""
    size: Unsigned
    checked: Unsigned


class Easel(Record):
    """Room to draw the mouth and the eyes. The first painter uses the same memory."""

    box: Box
    work: Part[MouthWork]
    blended: Part[Byte]
    surface: Part[Byte]


class Face(Constant):
    """All that is known of a face before it speaks."""

    seal: Seal
    manner: Manner
    mood: Int
    """The one of MOODS that a head starts in."""
    movement: Movement
    style: Style
    """Of speech that is heard."""
    looks: Array[Gesture] = sized(LOOK_COUNT)
    """What the lips do for each look that the ear tells apart."""
    scene: Scene
    mouth: Mouth
    matte_mouth: Mouth
    """Where a jaw moves over the background, the matte is morphed too. Otherwise it is zeros."""
    eye_box: Box
    eyes: Part[Eyes]
    eye_pictures: Part[Byte]
    is_drawn: Flag
    drawings: Drawings
    picture: View
    """These two are a head's, as it is opened."""
    easel: Easel
    head_size: Int
    """In bytes, with no painter's scratch space."""


class Speech(Record):
    """Timed sounds and all that goes with them. Its times count from its start."""

    seal: Seal
    more: Flag
    """Whether the next speech goes on with the same utterance."""
    duration: Ticks
    sounds_end: Ticks
    """Until when it is known which sounds there are."""
    style: Style
    gestures: Part[Gesture]
    sounds: Part[Sound]
    sound_count: Int
    lips_start: Ticks
    lips: Part[HeardFrame]
    lip_count: Int
    directions: Part[Direction]
    direction_count: Int
    names: Part[Byte]
    """Of the marks, in UTF-8, each with a zero after it."""


class Cue(Record):
    """A direction that has been read."""

    direction: Direction
    name: Address[Array[Byte]]


class Reading(Record):
    """How far the engine has got in taking in a speech."""

    is_busy: Flag
    speech: Address[Speech]
    start: Ticks
    said_at: Ticks
    sounds: Int
    repeats: Int
    lips: Int
    directions: Int


class Head(Record):
    """One talking head. The parts that `picture` and `easel` name follow it."""

    opened: Long
    """HEAD plus its own address, so that neither stray memory nor a copy passes for a head."""
    pose: Pose
    width: Int
    """Of the picture, in pixels."""
    height: Int
    face: Address[Face]
    now: Ticks
    heard_until: Ticks
    manner: Manner
    motion: Motion
    reading: Reading
    cues: Ring[Cue] = sized(32)
    marks: Ring[Cue] = sized(16)
    """Those that have fallen due."""
    ear: Ear
    painters: Int
    picture: View
    easel: Easel
