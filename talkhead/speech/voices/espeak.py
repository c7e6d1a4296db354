"""espeak-ng's voices: small, quick, and in over a hundred languages."""

import re
import unicodedata
import warnings
from bisect import bisect_left, bisect_right
from functools import cache, partial
from itertools import accumulate, groupby, pairwise

import numpy as np

from talkhead.data import load_table
from talkhead.errors import MissingExtraError, SpeechError, TalkheadWarning, printable
from talkhead.speech.alphabets.language import UNDETERMINED, language_tag
from talkhead.speech.audio import Audio
from talkhead.speech.ipa import Consonant, normalize, sounds
from talkhead.speech.phones import SILENCE, Phone
from talkhead.speech.reading import PHONES, Parts
from talkhead.speech.speech import Speech
from talkhead.speech.voices.engine import ENGINE
from talkhead.speech.voices.labels import (
    ends_clause,
    loud_times,
    phonemized,
    time_words,
    to_ipa,
    word_starts,
)

_WORDS_A_MINUTE = 175
# The silence before a burst lasts up to 50 ms at the usual rate. Any more is a pause.
_LONGEST_CLOSURE = 0.055
_LANGUAGE_SWITCH = re.compile(r"\(.*")
# Outside events, a phoneme's name ends with its tone, and the third is spelled as a vowel.
_TONE = re.compile(r"(\d+|(?<=[^ˈˌ])ɜ)$")
# Pinyin has its tones, as digits or accents.
_LATIN_WORD = re.compile(r"(?<![\w\x02])[0-9]*[A-Za-z]+(?![\w\x03])")
_REGIONAL_TAG = re.compile(r"([a-z]{2,3})(-han[st]|-latn|-cyrl)?(-[a-z]{2}|-\d{3})?")


class EspeakVoice:
    """A language tag, with a variant if wanted: "pt-br", "en-us+f3"."""

    def __init__(self, name: str) -> None:
        language, _, variant = name.partition("+")
        # The library takes a name as a path, so it is given only names from its own lists.
        identifier, tag = _find_voice(language)
        self._name = load_table("voices/espeak.yaml")["instead"].get(identifier, identifier)
        if self._name not in dict(installed()):
            self._name = identifier
        self._variant = "+" + _find_variant(variant) if variant else ""
        self._name += self._variant
        self.key: object = self._name
        self.language = language_tag(tag) if len(tag.partition("-")[0]) <= 3 else UNDETERMINED

    def say(self, parts: Parts, rate: float, seed: int | None = None) -> Speech | None:
        """Synthesise a sentence, with a word for each part. Gives None if espeak-ng fails."""
        said = [voice._say(some, rate) for voice, some in self._by_script(parts)]
        if not all(said):
            return None
        return Speech.join(filter(None, said)).replace(language=self.language)

    def pronounce(self, parts: Parts) -> list[tuple[str, ...]]:
        """Give the IPA of each part, as it is said among the others."""
        return [ipa for voice, some in self._by_script(parts) for ipa in voice._pronounce(some)]

    def _by_script(self, parts: Parts) -> list[tuple["EspeakVoice", Parts]]:
        """Give runs of words, each with its voice: another, for Latin letters in Chinese."""
        other = load_table("voices/espeak.yaml")["latin"].get(self.language)
        runs = groupby(parts, lambda part: bool(other and _LATIN_WORD.search(part)))
        return [
            (EspeakVoice(other + self._variant) if is_latin else self, tuple(run))
            for is_latin, run in runs
        ]

    def _say(self, given: Parts, rate: float) -> Speech | None:
        # Only the phones that we put there may stand in double brackets.
        parts = tuple(PHONES.sub(self._mnemonics, part.replace("[", "[ ")) for part in given)
        text, speed = "".join(parts), round(_WORDS_A_MINUTE * rate)
        made = ENGINE.call("synthesize", self._name, text, speed, ends_clause(given))
        if made is None:
            return None
        pcm, sample_rate, word_events, phoneme_events = made
        audio = Audio.from_array(pcm, sample_rate)
        loud = loud_times(audio)
        phones = _phones(phoneme_events, loud, audio.duration, self.language)
        starts = _start_at_closures(phones, loud, _LONGEST_CLOSURE / rate**2)
        first_phones = _first_phones(word_events, parts, phones)
        phones = [
            phone._replace(start=start, end=end)
            for phone, (start, end) in zip(phones, pairwise([*starts, audio.duration]), strict=True)
        ]
        timed = time_words(parts, first_phones, phones)
        self._warn_of_unsaid(given, phones)
        lasting = tuple(phone for phone in phones if phone.end > phone.start)
        return Speech(lasting, timed, audio, self.language)

    def _warn_of_unsaid(self, parts: Parts, phones: list[Phone]) -> None:
        said = "".join(phone.ipa for phone in phones).replace("ː", "")
        for wanted in PHONES.findall("".join(parts)):
            if normalize(wanted).replace("ː", "") not in said:
                message = f"espeak-ng's voice for {self.language} cannot say /{wanted}/ exactly."
                warnings.warn(message, TalkheadWarning, stacklevel=2)

    def _mnemonics(self, phones: re.Match[str]) -> str:
        table = load_table("voices/espeak.yaml")["phones"]
        names = f"{table['all']} {table.get(self.language.partition('-')[0], '')}"
        known = dict(re.findall(r"(\S+) (\S+)", unicodedata.normalize("NFD", names)))
        symbols = re.findall("|".join(sorted(known, key=len, reverse=True)), phones[1])
        return "[[" + "".join(known[symbol] for symbol in symbols) + "]]"

    def _pronounce(self, parts: Parts) -> list[tuple[str, ...]]:
        found = phonemized(partial(ENGINE.call, "phonemize", self._name), ["".join(parts), *parts])
        if found is None:
            half = len(parts) // 2
            return self._pronounce(parts[:half]) + self._pronounce(parts[half:]) if half else [()]
        whole, *alone = ([ipa for name in names if (ipa := self._ipa(name))] for names in found)
        return [tuple(whole[a:b]) for a, b in pairwise([*word_starts(alone, whole), len(whole)])]

    def _ipa(self, name: str) -> str:
        return to_ipa(_TONE.sub("", _LANGUAGE_SWITCH.sub("", name.strip())), self.language)


@cache
def installed(language: bytes | None = None) -> list[tuple[str, dict[str, int]]]:
    """Each voice's identifier, and its rank for each tag that it speaks. The first is its own."""
    voices: list[tuple[str, dict[str, int]]] | None = ENGINE.call("voices", language)
    if voices is None:
        raise MissingExtraError("espeak-ng fails as it starts. Install it again.")
    return voices


def _find_voice(language: str) -> tuple[str, str]:
    tag = language.lower().replace("_", "-")
    regional = _REGIONAL_TAG.fullmatch(tag)
    for wanted in (tag, regional[1]) if regional else (tag,):
        if speakers := [(name, ranks) for name, ranks in installed() if wanted in ranks]:
            identifier, ranks = min(speakers, key=lambda voice: voice[1][wanted])
            return identifier, next(iter(ranks))
    raise SpeechError(
        f"espeak-ng has no voice '{printable(language, 40)}'. Give a language such as en-us or "
        "pt-br; `espeak-ng --voices` lists them."
    )


def _find_variant(variant: str) -> str:
    for identifier, _ in installed(b"variant"):
        name = identifier.rpartition("/")[2]
        if name.lower() == variant.lower():
            return name
    raise SpeechError(
        f"espeak-ng has no variant '{printable(variant, 40)}'. Give one such as f3 or m2; "
        "`espeak-ng --voices=variant` lists them."
    )


def _phones(
    events: list[tuple[float, str]], loud: list[float], duration: float, language: str
) -> list[Phone]:
    named = [(time, name) for time, name in events if not _LANGUAGE_SWITCH.match(name)]
    times = np.maximum.accumulate([*(min(time, duration) for time, _ in named), duration])
    phones = [Phone(0.0, 0.0, "", SILENCE)]
    for (_, name), (start, end) in zip(named, pairwise(times.tolist()), strict=True):
        ipa = to_ipa(name, language)
        last = phones[-1]
        is_loud = bisect_right(loud, end) - bisect_right(loud, start) > 500 * (end - start)
        if ipa == SILENCE and (is_loud or name or last.ipa == SILENCE):
            # A glide with no name, or a mark with a time of its own, belongs to the sound before.
            phones[-1] = last._replace(end=end)
        elif last.start == last.end and SILENCE not in (last.ipa, ipa):
            # Two sounds made as one, like the "lj" of "filho", are both reported at its start.
            middle = (start + end) / 2
            phones[-1:] = [last._replace(end=middle), Phone(middle, end, name, ipa)]
        else:
            phones.append(Phone(start, end, name, ipa))
    return phones


def _start_at_closures(phones: list[Phone], loud: list[float], longest: float) -> list[float]:
    """espeak-ng reports a stop at its burst, when the lips open. They shut when the sound stops."""
    starts = [phone.start for phone in phones]
    for index, (before, phone) in enumerate(pairwise(phones), 1):
        first = next(iter(sounds(phone.ipa)), None)
        if isinstance(first, Consonant) and first.manner in ("stop", "affricate"):
            heard = bisect_right(loud, phone.start)
            fell_silent = loud[heard - 1] if heard else 0.0
            room = 0.0 if before.ipa == SILENCE else (phone.start - before.start) / 4
            starts[index] = max(fell_silent, phone.start - longest, before.start + room)
    return starts


def _first_phones(
    events: list[tuple[float, int]], parts: tuple[str, ...], phones: list[Phone]
) -> dict[int, int]:
    """For each word that the events name, its first phone. They skip the "the" of "of the"."""
    starts = [phone.start for phone in phones]
    places = list(accumulate(map(len, parts[:-1]), initial=0))
    first: dict[int, int] = {}
    for time, place in events:
        word = bisect_right(places, place) - 1
        if word > max(first, default=-1):
            first[word] = bisect_left(starts, time)
    return first
