"""What the lips set out to do for one phone, before its neighbours are known."""

from collections.abc import Iterator
from functools import cache, lru_cache
from math import floor
from typing import NamedTuple

from talkhead.data import DATABASE, load_table
from talkhead.kernels.blocks import fill
from talkhead.kernels.common import TICKS
from talkhead.kernels.motion import layout as at
from talkhead.kernels.motion.layout import CONSONANT as CONSONANT
from talkhead.kernels.motion.layout import GROUPS, NEIGHBOURS, NO_VOWEL
from talkhead.pose_layout import SHAPES
from talkhead.speech.ipa import Consonant, Vowel, sounds

LIP_CLASSES = ("spread", "open", "rounded")
VOWEL_CLASSES = tuple(f"{tension} {lips}" for tension in ("tense", "lax") for lips in LIP_CLASSES)

_LONGEST_GLIDE = TICKS // 5
_NUCLEUS_SHARE = 1.5

ShapeTable = tuple[tuple[int, ...], ...]


class Gesture(NamedTuple):
    """One sound of a phone. A diphthong has two."""

    group: int
    """Its place in GROUPS."""
    shapes: ShapeTable | None
    """Its place in SHAPES, by its left and right NEIGHBOURS. None takes the vowel's shape."""
    neighbour: int
    """What it counts as for the consonants around it."""
    vowel_class: int
    """Its place in VOWEL_CLASSES, or CONSONANT."""
    nucleus: bool
    """Whether it takes the largest part of the phone's time."""


@lru_cache(maxsize=4096)
def gestures(ipa: str, language: str, simple: bool) -> tuple[Gesture, ...]:
    """The gestures of a phone, in order. There are none in silence or in an unknown sound."""
    letters, lax, groups = _language(language)
    written = sounds(ipa)
    meant = sounds(ipa.translate(letters))
    vowels = [sound for sound in written if isinstance(sound, Vowel)]
    is_lax = len(vowels) == 1 and vowels[0].symbol in lax and not vowels[0].long
    syllabic = (n for n, sound in enumerate(meant) if isinstance(sound, Vowel) and sound.syllabic)
    nucleus = next(syllabic, 0)
    return tuple(
        _vowel(sound, is_lax, index == nucleus, groups)
        if isinstance(sound, Vowel)
        else _consonant(sound, simple, index == nucleus)
        for index, sound in enumerate(meant)
    )


def divide(start: int, end: int, sounds: tuple[Gesture, ...]) -> Iterator[tuple[int, int, Gesture]]:
    """Share a phone's ticks among its sounds: 60/40 for a diphthong, but a sung one glides late."""
    others = len(sounds) - 1
    glide = min(int((end - start) // (others + _NUCLEUS_SHARE)), _LONGEST_GLIDE)
    nucleus = end - start - others * glide
    for gesture in sounds:
        stop = start + (nucleus if gesture.nucleus else glide)
        yield start, stop, gesture
        start = stop


def to_ticks(seconds: float) -> int:
    """Round to whole ticks, so that a time is the same whichever chunk it was counted from."""
    # Not 0.5: transcripts are full of exact halves, which the last bit would tip either way.
    return floor(seconds * TICKS + 0.537)


@lru_cache(maxsize=1024)
def gesture_record(gesture: Gesture, simple: bool) -> bytes:
    """A gesture as the engine takes it."""
    group, shapes, neighbour, vowel_class, _ = gesture
    narrows = not simple and GROUPS[group] in load_table("visemes.yaml")["i2_between"].split()
    record = at.Gesture(group=group, neighbour=neighbour, vowel_class=vowel_class, narrows=narrows)
    fill(record.shapes, shapes or at.TAKES_VOWEL)
    return bytes(record)


@lru_cache(maxsize=64)
def _language(tag: str) -> tuple[dict[int, str], list[str], dict[str, str]]:
    name = tag.replace("_", "-").partition("-")[0].lower()[:8]
    if not (name.isalpha() and (DATABASE / f"languages/{name}.yaml").is_file()):
        name = "und"
    table = load_table(f"languages/{name}.yaml")
    groups = load_table("visemes.yaml")["vowel_groups"] | table.get("vowel_groups", {})
    return str.maketrans(table.get("letters", {})), table["lax"].split(), groups


def _vowel(sound: Vowel, is_lax: bool, nucleus: bool, groups: dict[str, str]) -> Gesture:
    table = load_table("visemes.yaml")
    viseme = table["vowels"][sound.height].split()[int(sound.backness) + 3 * sound.rounded]
    if sound.nasal:
        viseme = table["nasal_vowels"].get(viseme, viseme)
    if sound.rhotic:
        viseme = table["rhotic_vowel"]
    neighbour = _neighbour(viseme)
    lips = neighbour - 1
    group = groups.get(viseme, LIP_CLASSES[lips])
    if not nucleus:
        group = groups.get(f"glide to {viseme}", group)
    # The lips are near each other in an r-coloured vowel, and must not be pulled wide.
    vowel_class = (LIP_CLASSES.index("rounded") if sound.rhotic else lips) + len(
        LIP_CLASSES
    ) * is_lax
    return Gesture(GROUPS.index(group), _always(viseme), neighbour, vowel_class, nucleus)


def _consonant(sound: Consonant, simple: bool, nucleus: bool) -> Gesture:
    table = load_table("visemes.yaml")
    groups = table["groups"]
    group = groups.get(f"{sound.place} {sound.manner}", groups[sound.place])
    group = "h" if sound.release else table["letter_groups"].get(sound.symbol, group)
    shapes, neighbour = None, NO_VOWEL
    if group in table["fixed"]:
        shapes = _always(table["fixed"][group])
        neighbour = NO_VOWEL if group == "er" else _neighbour(table["fixed"][group])
    elif group != "h":
        shapes = _always(table["simple"][group]) if simple else _by_context(group, sound.rounded)
    return Gesture(GROUPS.index(group), shapes, neighbour, CONSONANT, nucleus)


def _neighbour(viseme: str) -> int:
    kinds = load_table("visemes.yaml")["neighbours"]
    return next(NEIGHBOURS.index(kind) for kind in kinds if viseme in kinds[kind].split())


def _always(viseme: str) -> ShapeTable:
    return ((SHAPES.index(viseme),) * len(NEIGHBOURS),) * len(NEIGHBOURS)


@cache
def _by_context(group: str, rounded: bool) -> ShapeTable:
    table = load_table("visemes.yaml")
    columns = table["columns"].replace("_", "").split()
    cells = dict(zip(columns, table["consonants"][group].replace("*", "").split(), strict=True))
    if rounded:
        return _always(cells["uu"])
    # With no vowel on the right, the left one stands on both sides.
    cells |= {f"{kind}#": cells[kind * 2] for kind in "iau"} | {"##": cells["#i"]}
    return tuple(
        tuple(SHAPES.index(cells[left + right]) for right in NEIGHBOURS) for left in NEIGHBOURS
    )
