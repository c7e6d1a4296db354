"""The records of listening."""

from talkhead.kernels.common import TICKS, Ticks
from talkhead.kernels.records import (
    Array,
    Byte,
    Int,
    Long,
    Part,
    Real,
    Record,
    Ring,
    Short,
    SignedByte,
    sized,
)

MIN_SAMPLE_RATE, MAX_SAMPLE_RATE = 1_000, 768_000
FRAMES_A_SECOND = 100
FRAME_TICKS = TICKS // FRAMES_A_SECOND
BANDS = 40
LONGEST_WINDOW = 1024
"""In samples. Above 40 kHz, neighbouring samples are averaged so as to fit."""
MOST_BINS = 384

DEVIATION = 32
SURE = 100

# The network is given each band's level in dB below the recent peak, and then that peak, so that
# the gain hardly matters. The peak sinks by PEAK_FALL a frame.
LEVEL_RANGE = 70.0
PEAK_FALL = 0.05
LEAST_PEAK = -60.0
PEAK_ZERO = -80.0
LEVEL_SCALE = 1 / 20

# The network takes a step for every two frames. Each of its layers has WIDTH units, and reads
# TAPS steps of the layer below, a dilation apart. All but the first and last add to their input.
FRAMES_A_STEP = 2
WIDTH = 128
TAPS = 3
DILATIONS = (1, 1, 3, 6, 12, 1)
LAYERS = len(DILATIONS)
STEPS_KEPT = tuple((TAPS - 1) * dilation + 1 for dilation in DILATIONS)
FRAMES_AHEAD = 10
"""An answer is about the sound this many frames before the last that was given."""
EARLY_FRAMES_AHEAD = 4
"""The last layer's other units guess that answer sooner, for sound that comes late."""
MEMORY_SECONDS = 15
"""Nothing that was heard longer ago changes an answer."""
CLASS_COUNT, LOOK_COUNT = 30, 21
"""As viseme_db/voices/classes.yaml lists them."""
OUTPUTS = CLASS_COUNT + 2
"""For each frame: a score for each class, and then the lips' opening and width."""
REST, SHUT = 0, 1
"""The looks of silence, and of p, b and m. Silence is also the first class."""

LAG = 5
"""Frames of hindsight with which a look is decided. More would hardly help."""
SHORTEST_LOOK = 3
"""In frames. Any shorter, and the mouth would flutter."""
LEAST_CHANCE = 0.002
FAVOUR_FOR_SHUT = 2.15
"""A missed closure is noticed more than a needless one."""
ANSWERS_AT_ONCE = FRAMES_AHEAD + 3 * FRAMES_A_STEP
"""The most that one call adds, which is when a sound ends."""

ARCS = 4
IMPOSSIBLE = -1e9


class HeardFrame(Record):
    """The lips as they are heard."""

    opening: SignedByte
    """From its mean in speech, with DEVIATION to a standard deviation."""
    width: SignedByte
    speech: SignedByte
    """The chance that anyone speaks, up to SURE."""


HEARD_SIZE = len(bytes(HeardFrame()))


class Answer(Record):
    """What one frame was taken for."""

    lips: HeardFrame
    look: Byte
    """Once it is decided."""
    fit: Real
    """The log score of the likeliest look."""
    chances: Array[Real] = sized(CLASS_COUNT)


class Filters(Record):
    """How a frame is measured, at one sample rate."""

    group: Int
    """How many samples are averaged into one."""
    length: Int
    """Of a frame, in such samples."""
    size: Int
    """With zeros after it: a power of two."""
    bins: Int
    window: Array[Real] = sized(LONGEST_WINDOW)
    bands: Array[Byte] = sized(MOST_BINS)
    """For each bin, the band that falls over it, counted from 1. The next one rises."""
    rising: Array[Real] = sized(MOST_BINS)
    falling: Array[Real] = sized(MOST_BINS)


class Spectrum(Record):
    """The sound of the frame that is being gathered."""

    total: Int
    summed: Int
    frame: Int
    held: Int
    samples: Array[Short] = sized(LONGEST_WINDOW)
    real: Array[Real] = sized(LONGEST_WINDOW // 2)
    imaginary: Array[Real] = sized(LONGEST_WINDOW // 2)
    power: Array[Real] = sized(BANDS + 3)
    """Of the last frame, from the second place on."""


class Network(Record):
    """Its memory, and room to work."""

    peak: Real
    """Above its least."""
    frames: Long
    newest: Array[Int] = sized(LAYERS)
    """Where each layer's last input lies among its STEPS_KEPT."""
    inputs: Array[Array[Real]] = sized(sum(STEPS_KEPT), WIDTH)
    sums: Array[Real] = sized(WIDTH)
    active: Array[Real] = sized(TAPS * WIDTH + 4)
    rows: Array[Short] = sized(TAPS * WIDTH + 4)


class Path(Record):
    """The likeliest way to one state of the search for looks."""

    total: Real
    looks: Int
    """Its last few, five bits each, with the newest lowest."""


class Ear(Record):
    """All that is kept in order to listen to one sound."""

    sample_rate: Int
    """0 while there is none."""
    start: Ticks
    seconds: Long
    samples: Int
    """Those heard beyond the whole seconds."""
    filters: Filters
    spectrum: Spectrum
    network: Network
    answers: Ring[Answer] = sized(32)
    """Numbered by their frames."""
    guessed: Long
    """The frames from `answers.end` up to this hold the early guesses."""
    delay: Ticks
    """How far the lips lag, because the sound came too late even for those."""
    lips_taken: Long
    decided: Long
    """The first frame whose look is not."""
    paths: Array[Array[Path]] = sized(LOOK_COUNT, SHORTEST_LOOK)
    best: Path
    look: Int
    held: Int
    """The frames for which the look has been shown, and for which none has been heard."""
    quiet: Int


class State(Record):
    """One step of what a text may say."""

    column: Int
    """Of the scores."""
    opens: Int
    """The first and last frames in which it is expected."""
    closes: Int
    sources: Array[Int] = sized(ARCS)
    """The ways into it: from how many states back, and at what cost."""
    costs: Array[Real] = sized(ARCS)


class Search(Record):
    """The search through a text. It has the states from `low` up to `high`."""

    low: Int
    high: Int
    columns: Int
    lag: Int
    now: Int
    best: Int
    """The likeliest state at frame `now`."""
    room: Int
    """A power of two. Each state lies at its number modulo this."""
    depth: Int
    """A power of two, and more than `lag`: the frames that are remembered."""
    states: Part[State]
    totals: Part[Real]
    """Two rows, of which the first is the past."""
    choices: Part[Byte]
