"""What both engines need to turn their labels, which are espeak-ng's, into phones and words."""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np

from talkhead.data import load_table
from talkhead.speech.audio import Audio
from talkhead.speech.ipa import is_mark, normalize, sounds
from talkhead.speech.phones import SILENCE, UNKNOWN, Phone, Word
from talkhead.speech.reading import PHONES, Parts
from talkhead.speech.speech import Speech
from talkhead.speech.text import Sentence

_QUIET = 0.01


@lru_cache(maxsize=1024)
def to_ipa(label: str, language: str) -> str:
    """Give a label's standard IPA. A pause, or a mark with no letter, gives SILENCE."""
    table = load_table("voices/espeak.yaml")
    respelling = table["all"] | table["languages"].get(language.partition("-")[0], {})
    ipa = normalize(label.translate(str.maketrans(respelling)))
    if all(map(is_mark, ipa)):
        return SILENCE
    return ipa if sounds(ipa) else UNKNOWN


def ends_clause(parts: Parts) -> bool:
    """Whether a pause should follow. None does after a piece that was cut from a sentence."""
    return not PHONES.sub("a", "".join(parts))[-1].isalnum()


def phonemized(
    phonemize: Callable[[list[str]], list[list[str]] | None], texts: list[str]
) -> list[list[str]] | None:
    """Have an engine spell texts in symbols, and put among them the phones that were given."""
    pieces = [PHONES.split(text) for text in texts]
    if (found := phonemize([piece for text in pieces for piece in text[::2]])) is None:
        return None
    spelled = iter(found)
    return [
        [s for n, piece in enumerate(text) for s in (f" {piece} " if n % 2 else next(spelled))]
        for text in pieces
    ]


def loud_times(audio: Audio) -> list[float]:
    """The end of each millisecond or so that is not silent."""
    step = audio.sample_rate // 1000
    peaks = np.abs(audio.samples()[: audio.length // step * step]).reshape(-1, step).max(axis=1)
    return list(((np.flatnonzero(peaks > _QUIET) + 1) * step / audio.sample_rate).tolist())


def time_words(
    texts: Sequence[str], first_phones: dict[int, int], phones: Sequence[Phone]
) -> tuple[Word, ...]:
    """Time words, given the index of the first phone of some of them.

    A word with no such index shares the phones of the word before, by their numbers of letters.
    """
    known = [*sorted((first_phones | {0: 0}).items()), (len(texts), len(phones))]
    words: list[Word] = []
    for (word, first), (next_word, last) in pairwise(known):
        spoken = [phone for phone in phones[first:last] if phone.ipa != SILENCE]
        group = texts[word:next_word]
        letters = [0, *accumulate(len(text.strip()) for text in group)]
        for text, (before, after) in zip(group, pairwise(letters), strict=True):
            low, high = (
                round(count / (letters[-1] or 1) * len(spoken)) for count in (before, after)
            )
            if low < high:
                words.append(Word(spoken[low].start, spoken[high - 1].end, text))
            else:
                now = words[-1].end if words else 0.0
                words.append(Word(now, now, text))
    return tuple(words)


def captioned(speech: Speech, sentence: Sentence) -> Speech:
    """Give a sentence its words as they were written, however the voice has divided them."""
    timed = speech.words or time_words(sentence.parts, {}, speech.phones)
    spans = [word[:2] for word in timed]
    if len(timed) != len(sentence.words):
        owners = [word for word in timed for _ in word.text + " "]
        letters = "".join(word.text + " " for word in timed)
        firsts = word_starts([part.strip() + " " for part in sentence.parts], letters)
        starts = [owners[min(first, len(owners) - 1)].start for first in firsts]
        spans = list(pairwise([*starts, timed[-1].end]))
    words = [Word(*span, text) for span, text in zip(spans, sentence.words, strict=True)]
    return speech.replace(words=words)


def word_starts(words: Sequence[Sequence[str]], symbols: Sequence[str]) -> list[int]:
    """Find where each word, spelled in symbols on its own, starts among its sentence's symbols."""
    alone = [symbol for word in words for symbol in word]
    place = [
        low + (index - first) * (high - low) // (last - first)
        for _, first, last, low, high in SequenceMatcher(None, alone, symbols, False).get_opcodes()
        for index in range(first, last)
    ]
    place.append(len(symbols))
    return [0, *(place[start] for start in accumulate(map(len, words[:-1])))]
