"""The records of motion. Lengths are in L, and spans of time in seconds unless they are Ticks."""

from talkhead.kernels.common import TICKS, Ticks
from talkhead.kernels.listen.layout import HeardFrame as HeardFrame
from talkhead.kernels.records import (
    Array,
    Byte,
    Flag,
    Int,
    Long,
    Real,
    Record,
    Ring,
    Short,
    SignedByte,
    sized,
)
from talkhead.pose_layout import COORDINATE_COUNT, HEAD_COUNT, LAYER_COUNT, SHAPE_COUNT

LOOK_AHEAD = 0.4
"""A pose depends on no phone that starts later than this after it."""
HORIZON = 3 * TICKS // 2
"""A head takes in speech and sound this far ahead, and no further."""
LATEST = 1 << 56
"""No time is further from 0 than this, which is over two thousand years."""
SETTLE = 0.17
"""The mouth leaves rest this long before speech, and is back this long after."""
REACH = 0.24
"""A key pulls on the lips for no longer than this before and after its sound."""
REACH_TICKS = round(REACH * TICKS)
HEARD_REACH = 0.03
"""Heard lips are smoothed over this long either way."""
EASE = 0.15
"""From an interruption until the mouth is at rest."""

# fmt: off
GROUPS = (
    "p", "f", "th", "t", "s", "l", "sh", "lh", "k", "r", "er", "w", "j", "h",
    "spread", "open", "rounded", "weak", "fronted", "glide", "rounded glide",
)
# fmt: on
"""Sounds that pull on the lips alike."""
BILABIAL, LABIODENTAL = 0, 1

CHANNELS = ("opening", "width", "jaw")
OPENING, WIDTH, JAW, CHANNEL_COUNT = range(4)

NEIGHBOURS = "#iau"
"""The kinds of neighbour that the context table knows: none, spread, open and rounded."""
NO_VOWEL = 0
TAKES_VOWEL = 255
"""In place of a shape: whichever the vowel has."""
CONSONANT, VOWEL_CLASS_COUNT = -1, 6
CUBIC_TERMS = 4
NO_SYLLABLE, UNSTRESSED, UNMARKED, STRESSED, SAME_PHONE = range(5)
"""What a sound begins. SAME_PHONE is the later part of such as a diphthong."""

MOODS = ("neutral", "happy", "concerned", "thinking", "surprised")
STATES = ("idle", "listening", "thinking", "asleep")
ORDERS = ("express", "state", "look", "look_back", "nod", "shake", "laugh", "hold")
EXPRESS, STATE, LOOK, LOOK_BACK, NOD, SHAKE, LAUGH, HOLD, WAKE, RELEASE, MARK = range(11)
"""The last three are a speech's: it wakes the face, its directions end, or it has a mark."""


class Manner(Record):
    """How lively a head is."""

    seed: Long
    idle: Real
    """Scales how often the eyes and brows move."""
    sway: Real
    """Scales how far the head moves."""
    closure: Real
    """The least time for which the lips stay shut, so that a frame shows it."""


class Pull(Record):
    """How a group of sounds pulls on one channel."""

    strength: Real
    onset: Real
    decay: Real
    lead: Real
    haste: Real
    """How far the briefest sound aims from its shape: more open, wider or lower in the jaw."""
    firmness: Real
    """The share of the way to its shape that it gets at its middle, whatever else pulls."""


class Hearing(Record):
    """How one channel follows the lips that are heard."""

    mean: Real
    yielding: Real
    """The share of its distance from the mean that it gives up."""
    gain: Real
    """How far it moves for a standard deviation of the heard lips."""


class Stance(Record):
    """How a state or a mood sets the head and eyes. Each part is added to the rest."""

    head: Array[Real] = sized(HEAD_COUNT)
    eyes: Array[Real] = sized(LAYER_COUNT)
    gaze_x: Real
    """In degrees off the viewer."""
    gaze_y: Real
    focus: Real
    """Keeps the eyes from wandering."""
    calm: Real
    """Keeps the head from moving."""


class Mood(Record):
    """A row of viseme_db/expressions.yaml, for one face."""

    stance: Stance
    shape: Int
    share: Real
    """How much of rest's weight the shape takes."""
    at_rest: Array[Real] = sized(COORDINATE_COUNT)
    """How far it displaces the anchors."""
    in_speech: Array[Real] = sized(COORDINATE_COUNT)


class State(Record):
    """The same for a state, which shows in silence."""

    stance: Stance
    mood: Int
    """What it brings, unless another has been asked for."""
    amount: Real


class Movement(Record):
    """How one face moves."""

    anchors: Array[Array[Real]] = sized(SHAPE_COUNT, COORDINATE_COUNT)
    pulls: Array[Array[Pull]] = sized(len(GROUPS), CHANNEL_COUNT)
    hearing: Array[Hearing] = sized(CHANNEL_COUNT)
    moods: Array[Mood] = sized(len(MOODS))
    states: Array[State] = sized(len(STATES))
    stretch_limit: Real
    gaze_reach: Array[Real] = sized(2)
    """The degrees across, and up or down, of a full glance."""


class Profile(Record):
    """How clear speech displaces the anchors through each class of vowel."""

    cubics: Array[Array[Array[Real]]] = sized(VOWEL_CLASS_COUNT, COORDINATE_COUNT, CUBIC_TERMS)


class Style(Record):
    """How speech is said."""

    keyframe: Flag
    clear: Real
    profile_id: Int
    """Equal profiles have equal numbers, and none has 0."""
    profile: Profile


class Gesture(Record):
    """What the lips set out to do for a sound, before its neighbours are known."""

    shapes: Array[Array[Byte]] = sized(len(NEIGHBOURS), len(NEIGHBOURS))
    """By its left and right NEIGHBOURS."""
    group: Byte
    neighbour: Byte
    """What it counts as for the consonants around it."""
    vowel_class: SignedByte
    narrows: Flag
    """Whether an i between two of its group is i2."""


class Sound(Record):
    """A phone, or a part of one."""

    start: Ticks
    end: Ticks
    gesture: Short
    begins: Byte
    murmurs: Flag
    """The phone is not known, so this gesture and the next take turns through it."""


class Direction(Record):
    """An order that a speech gives at a time. A mark's `x` is where its name starts."""

    time: Ticks
    order: Int
    x: Int
    y: Int


class Key(Record):
    """A shape, timed by its sound."""

    start: Ticks
    end: Ticks
    known_at: Ticks
    """When the sound that decides `shape` starts. Until that is in sight, `early_shape` shows."""
    clear: Real
    shape: Byte
    early_shape: Byte
    by_vowel: Array[Byte] = sized(len(NEIGHBOURS))
    """Its shape before each kind of neighbour."""
    group: Byte
    vowel_class: SignedByte
    keyframe: Flag
    profile: Byte


class TimedLips(Record):
    """A HeardFrame, at the middle of its time."""

    time: Ticks
    frame: HeardFrame


class Beat(Record):
    """Something that moves the head, such as a syllable or a nod."""

    time: Ticks
    kind: Byte
    has_nod: Flag
    length: Real
    known: Real
    """From `time`, when the head learnt of it. No movement of it begins earlier."""
    dropped: Real
    """From `time`, when it was interrupted. A movement that has begun plays out."""


class KeptProfile(Record):
    """A copy of a speech's, for its keys."""

    profile: Profile
    id: Int
    used_until: Ticks


class Script(Record):
    """What is being said, from a moment ago up to the HORIZON."""

    keys: Ring[Key] = sized(256)
    lips: Ring[TimedLips] = sized(256)
    profiles: Ring[KeptProfile] = sized(4)
    said_until: Ticks
    """Sound that is heard before this has phones already."""
    end: Ticks
    """Of the last sound."""
    left: Byte
    """The last vowel of this phrase, as a neighbour and as a shape."""
    left_shape: Byte
    waiting: Int
    """The consonants since then."""
    phrase_length: Int
    heard_look: Int
    """Of the last frame that was heard."""


class Prosody(Record):
    """The beats of the last few seconds, and those to come."""

    beats: Ring[Beat] = sized(256)
    in_phrase: Flag
    spoke: Ticks
    """When the last phone ended."""
    syllable: Byte
    """What the last phone began, until it is found to be stressed."""
    syllable_beat: Long
    stressed_at: Ticks
    busy_until: Array[Ticks] = sized(3)
    """With a nod, a shake and a laugh."""


class Step(Record):
    """From `time` on, a Track moves to these levels."""

    time: Ticks
    levels: Array[Real] = sized(len(MOODS))


class Track(Record):
    """Levels that change smoothly, however often they are asked to."""

    steps: Ring[Step] = sized(16)


class Wish(Record):
    """The mood and the look that were last asked for."""

    has_mood: Flag
    mood: Int
    amount: Real
    has_look: Flag
    x: Real
    y: Real


class Orders(Record):
    """What lasts of the orders that were given."""

    state: Int
    ordered: Wish
    directed: Wish
    """By the speech. This comes first, until its utterance ends."""
    states: Track
    moods: Track
    look: Track
    holding: Track


class MouthPose(Record):
    """The mouth's part of a pose, on the way to one."""

    weights: Array[Real] = sized(SHAPE_COUNT)
    anchors: Array[Real] = sized(COORDINATE_COUNT)


class Ease(Record):
    """How far the mouth would have jumped as the script changed. It fades away."""

    begin: Ticks
    length: Real
    jump: MouthPose


class Stir(Record):
    """The sum of the beats and of idle life at one instant."""

    unasked: Array[Real] = sized(HEAD_COUNT)
    """What the head does by itself, which `sway` scales."""
    glance_x: Real
    glance_y: Real
    blink: Real
    brow_lift: Real
    speaking: Real
    assent: Real
    """Pitch that shows only while listening."""
    nod: Real
    shake: Real
    laughter: Real
    chuckle: Real
    """Rises and falls with each ha of a laugh."""


class Motion(Record):
    """All that a head keeps in order to move."""

    script: Script
    prosody: Prosody
    orders: Orders
    has_changed: Flag
    """Whether the script has, since `plain` was worked out."""
    plain: MouthPose
    """The mouth that the script alone gave at the last instant."""
    eases: Ring[Ease] = sized(8)
    mouth: MouthPose
    """From here on is room to work."""
    blend: Array[Real] = sized(COORDINATE_COUNT)
    stir: Stir
    held: Array[Stir] = sized(2)
    stance: Stance
