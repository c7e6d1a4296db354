"""Learning a clear-speech profile, by the clear-speech paper's Algorithms 1 and 2."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np
from numpy.polynomial.polynomial import polyfit, polyval
from numpy.typing import NDArray

from talkhead.authoring.clear.recordings import Pair, TrackedSpeech
from talkhead.errors import TalkheadError
from talkhead.kernels.common import TICKS
from talkhead.kernels.motion.layout import CUBIC_TERMS, SETTLE
from talkhead.motion.clear import duration_class
from talkhead.motion.gestures import CONSONANT, VOWEL_CLASSES, divide, gestures, to_ticks
from talkhead.motion.lip_track import COORDINATES
from talkhead.motion.profile import DURATION_CLASSES, Profile
from talkhead.motion.style import check_choice
from talkhead.speech.phones import SILENCE, Phone

Floats = NDArray[np.float64]

TARGETS = ("average", "same-talker")
# Matching two transcripts takes time that grows with the square of their length.
MAX_DIFFERING_PHONES = 10_000
# Two readings of one text share more of their phones than this, and two texts fewer.
_LEAST_MATCH = 0.6
# For each vowel: twice what a cubic needs.
_SAMPLES = 8


class LearnedProfile(NamedTuple):
    """A learned profile, and what it rests on."""

    profile: Profile
    vowel_counts: list[int]
    """For each of VOWEL_CLASSES, how many pairs of vowels were measured."""


def learn_profile(talkers: Sequence[Iterable[Pair]], target: str = "average") -> LearnedProfile:
    """Learn from each talker's pairs. A vowel class that none of them says is left plain.

    The "average" target weighs all talkers alike. The "same-talker" target takes one, and first
    maps the clear recordings onto the plain ones, to undo a change of camera.
    """
    check_choice("target", target, TARGETS)
    if target == "same-talker":
        if len(talkers) != 1:
            raise TalkheadError("The same-talker target takes one talker. Use 'average' for more.")
        talkers = [_aligned(list(talkers[0]))]
    curves: dict[int, list[Floats]] = defaultdict(list)
    growths: dict[int, list[float]] = defaultdict(list)
    counts = [0] * len(VOWEL_CLASSES)
    for pairs in talkers:
        samples, seconds = _compare(pairs)
        for vowel_class, found in samples.items():
            curves[vowel_class].append(_cubic(np.concatenate(found)))
            counts[vowel_class] += len(found)
        for index, (plain, clear) in enumerate(seconds):
            if plain:
                growths[index].append(clear / plain - 1)
    if not curves:
        raise TalkheadError(
            "No vowel has two tracked frames in both recordings. Check that the labels and the "
            "tracks cover the same seconds."
        )
    profile = Profile(
        np.zeros((len(VOWEL_CLASSES), len(COORDINATES), CUBIC_TERMS)),
        np.array([np.mean(growths[index] or 0) for index in range(len(DURATION_CLASSES))]),
        f"Learned from {sum(counts)} pairs of vowels. Talkers: {len(talkers)}. Target: {target}.",
    )
    for vowel_class, found in curves.items():
        profile.curves[vowel_class] = np.mean(found, axis=0)
    return LearnedProfile(profile, counts)


def _compare(pairs: Iterable[Pair]) -> tuple[dict[int, list[Floats]], Floats]:
    """One talker's displacements by vowel class, and plain and clear seconds by duration class."""
    samples = defaultdict(list)
    seconds = np.zeros((len(DURATION_CLASSES), 2))
    for pair in pairs:
        language = pair[0].speech.language
        for phones in _matching_phones(*pair):
            ipa = phones[0].ipa
            seconds[duration_class(ipa, language)] += [end - start for start, end, _, _ in phones]
            sounds = gestures(ipa, language, False)
            parts = (divide(to_ticks(phone.start), to_ticks(phone.end), sounds) for phone in phones)
            for plain, clear in zip(*parts, strict=True):
                vowel_class = plain[2].vowel_class
                if vowel_class != CONSONANT:
                    found = _displacement(
                        _frames(pair[0], *plain[:2]), _frames(pair[1], *clear[:2])
                    )
                    if found is not None:
                        samples[vowel_class].append(found)
    return samples, seconds


def _matching_phones(plain: TrackedSpeech, clear: TrackedSpeech) -> Iterator[tuple[Phone, Phone]]:
    """The phones that both recordings have. Clear speech restores some that plain speech drops."""
    first, second = ([p for p in one.speech.phones if p.ipa != SILENCE] for one in (plain, clear))
    said, repeated = ([phone.ipa for phone in phones] for phones in (first, second))
    if said == repeated:
        yield from zip(first, second, strict=True)
        return
    if max(len(said), len(repeated)) > MAX_DIFFERING_PHONES:
        raise TalkheadError(
            f"{plain.name} and {clear.name} differ in their phones, and have over "
            f"{MAX_DIFFERING_PHONES:,}. Split them into shorter recordings."
        )
    matcher = SequenceMatcher(None, said, repeated, autojunk=False)
    if matcher.ratio() < _LEAST_MATCH:
        raise TalkheadError(f"{plain.name} and {clear.name} must say the same words, and do not.")
    for here, there, length in matcher.get_matching_blocks():
        yield from zip(first[here : here + length], second[there : there + length], strict=True)


def _frames(recording: TrackedSpeech, start: float, end: float) -> Floats:
    """A row for each frame between two ticks: its place in that span, then its anchors."""
    first, stop = recording.times.searchsorted([(start - 0.5) / TICKS, (end - 0.5) / TICKS])
    places = (recording.times[first:stop] * TICKS - start) / max(end - start, 1)
    return np.column_stack([places, recording.anchors[first:stop]])


def _smoothed(rows: Floats, places: Floats) -> Floats:
    """The anchors at `places`, on a cubic through the rows. It is never extrapolated."""
    known = np.unique(rows[:, 0].round(2))
    cubics = polyfit(rows[:, 0], rows[:, 1:], min(CUBIC_TERMS, len(known)) - 1)
    return np.asarray(polyval(places.clip(rows[:, 0].min(), rows[:, 0].max()), cubics).T)


def _displacement(plain: Floats, clear: Floats) -> Floats | None:
    """Rows of clear minus plain, at equal places in two vowels of any durations."""
    if min(len(plain), len(clear)) < 2:
        return None
    low, high = max(plain[0, 0], clear[0, 0]), min(plain[-1, 0], clear[-1, 0])
    if low >= high:
        return None
    places = np.linspace(low, high, _SAMPLES)
    change = _smoothed(clear, places) - _smoothed(plain, places)
    # The middle of the upper lip moves sideways only when the head turns.
    change[:, 0::2] -= change[:, :1].copy()
    return np.column_stack([places, change])


def _cubic(samples: Floats) -> Floats:
    """COORDINATES x CUBIC_TERMS through a class's samples, level where there are none."""
    places = np.linspace(0, 1, 4 * _SAMPLES)
    return np.asarray(polyfit(places, _smoothed(samples, places), CUBIC_TERMS - 1).T)


def _aligned(pairs: list[Pair]) -> list[Pair]:
    """Apply the affine map that takes the resting mouth of the clear recordings to the plain's."""
    rests = [np.concatenate([_at_rest(pair[side]) for pair in pairs]) for side in (0, 1)]
    if not all(map(len, rests)):
        return pairs
    plain, clear = (np.median(rest, axis=0).reshape(-1, 2) for rest in rests)
    offsets = np.column_stack([clear, np.ones(len(clear))])
    change = np.linalg.lstsq(offsets, plain - clear)[0]

    def mapped(recording: TrackedSpeech) -> TrackedSpeech:
        points = recording.anchors.reshape(-1, 2)
        points = points + points @ change[:2] + change[2]
        return recording._replace(anchors=points.reshape(recording.anchors.shape))

    return [(first, mapped(second)) for first, second in pairs]


def _at_rest(recording: TrackedSpeech) -> Floats:
    pauses = [(p.start, p.end) for p in recording.speech.phones if p.ipa == SILENCE]
    spans = recording.times.searchsorted(np.reshape(pauses, (-1, 2)) + np.array([SETTLE, -SETTLE]))
    return recording.anchors[[frame for span in spans for frame in range(*span)]]
