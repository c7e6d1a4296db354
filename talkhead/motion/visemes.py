"""Which shape each phone shows, and what stands in for a shape that a face lacks."""

from functools import cache

from talkhead.data import load_table
from talkhead.motion.gestures import gestures
from talkhead.motion.movement import bare_face
from talkhead.motion.style import Style
from talkhead.motion.timeline import Timeline
from talkhead.pose_layout import SHAPES
from talkhead.speech.phones import SILENCE
from talkhead.speech.speech import Speech

_EVEN_LENGTH = 0.1


def phone_visemes(speech: Speech, visemes: str = "context") -> list[str]:
    """One viseme for each phone: the first, if it has several. `visemes` may be "simple"."""
    # Only pauses matter to context. At an even pace, the engine holds each key as it is asked for.
    phones, time, spoke = [], 0.0, 0.0
    for phone in speech.phones:
        if phone.ipa != SILENCE:
            time += min(max(phone.start - spoke, 0.0), _EVEN_LENGTH)
            phones.append(phone._replace(start=time, end=time + _EVEN_LENGTH))
            time, spoke = time + _EVEN_LENGTH, phone.end
    timeline, number, shapes = Timeline(bare_face(), 0.0), 0, []
    timeline.add(Speech(tuple(phones), language=speech.language), 0.0, Style(visemes=visemes))
    keys = timeline.head.motion.script.keys.items
    for phone in phones:
        timeline.pose(phone.start)
        shapes.append(SHAPES[keys[number % len(keys)].shape])
        number += len(gestures(phone.ipa, speech.language, False)) or 1
    found = iter(shapes)
    return ["sil" if phone.ipa == SILENCE else next(found) for phone in speech.phones]


def shapes_of(visemes: str) -> set[str]:
    """The shapes that a face may be asked for, with one of the two sets of visemes."""
    table = load_table("visemes.yaml")
    by_context = " ".join(["i2", *table["consonants"].values()]).replace("*", "").split()
    unused = by_context if Style(visemes=visemes).visemes == "simple" else []
    return {*SHAPES} - {*unused} | {*table["simple"].values()}


@cache
def fallback_chain(shape: str) -> tuple[str, ...]:
    """The shapes that may stand in for `shape`, nearest first. The last is always "sil"."""
    fallbacks = load_table("visemes.yaml")["fallbacks"]
    chain = [shape]
    for link in chain:
        chain.extend(name for name in fallbacks.get(link, "").split() if name not in chain)
    return (*chain[1:], "sil")
