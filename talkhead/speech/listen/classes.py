"""The classes of sound that listening tells apart."""

from functools import cache

from talkhead.data import load_table
from talkhead.speech.ipa import Consonant, Sound, Vowel


@cache
def looks() -> list[list[str]]:
    """The classes, in groups that look alike."""
    return [group.split(" ") for group in load_table("voices/classes.yaml")["looks"]]


@cache
def class_names() -> list[str]:
    """A typical phone of each class."""
    return [name for group in looks() for name in group]


@cache
def class_of(sound: Sound) -> int:
    """The number of the class that is nearest to a sound."""
    return class_names().index(_vowel(sound) if isinstance(sound, Vowel) else _consonant(sound))


def _vowel(sound: Vowel) -> str:
    if sound.rhotic:
        return "ɹ"
    if sound.rounded and sound.height < 6:
        return "u" if sound.height < 2 else "o"
    return "ə" if sound.symbol in "ʌɜɐ" else "iɪeəɛæa"[sound.height]


def _consonant(sound: Consonant) -> str:
    place, manner = sound.place, sound.manner
    hisses = manner in ("fricative", "affricate")
    if place in ("glottal", "pharyngeal") or sound.release:
        return "h"
    if place == "labiodental":
        return "fv"[sound.voiced]
    if manner == "approximant" or sound.symbol in "ʍɸ":
        return "w" if sound.rounded else "j" if place == "palatal" else "ɹ"
    if place == "bilabial":
        return "m" if manner == "nasal" else "pb"[sound.voiced]
    if manner in ("lateral", "tap", "trill"):
        return "l" if manner == "lateral" else "ɾ"
    if place in ("palatal", "velar", "uvular"):
        return "ŋ" if manner == "nasal" else "h" if hisses else "k"
    if hisses:
        return {"dental": "θ", "alveolar": "sz"[sound.voiced]}.get(place, "ʃ")
    return "n" if manner == "nasal" else "td"[sound.voiced]
