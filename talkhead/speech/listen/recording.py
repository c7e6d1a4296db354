"""Timing the phones and words of a whole recording, in one pass."""

import unicodedata
import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

from talkhead.errors import SpeechError, TalkheadWarning
from talkhead.kernels.listen.layout import FRAMES_A_SECOND
from talkhead.speech.audio import Audio
from talkhead.speech.lips import HeardLips
from talkhead.speech.listen.expected import ExpectedText, ExpectedWord
from talkhead.speech.listen.guided import Frames, Guided
from talkhead.speech.listen.transcriber import Transcriber, Verdict
from talkhead.speech.markdown import plain
from talkhead.speech.phones import MAX_SECONDS, SILENCE, Phone, Word
from talkhead.speech.speech import Speech
from talkhead.speech.text import check_text, is_spoken

# Frames of hindsight: enough to see past a few wrong words.
_LAG = 500
# A word or two may be missing or extra. Seconds of speech in a row, or a share of all, may not.
_MOST_STRAY_SECONDS = 3.0
_MOST_STRAY_SHARE = 0.4
# Fewer words in a row than this may fit any speech.
_CONVINCING_WORDS = 8
# Recognisers and voices misplace the edge of a word by about this many seconds.
_SLACK = 0.08


def transcribe(
    audio: Audio, expected: ExpectedText, cues: "Cues | None", cancelled: Callable[[], bool]
) -> Speech:
    """Follow the text where it fits the sound, and the sound alone elsewhere."""
    guided = Guided(expected, _LAG, cues.timing if cues else None)
    transcriber, found = Transcriber(audio.sample_rate, guided), _Findings()
    for block in audio.blocks(size=audio.sample_rate // 2):
        if cancelled():
            return Speech(())
        guided.read_on()
        found.add(transcriber.hear(block), guided)
    found.add(transcriber.flush(), guided)
    entries = found.entries + guided.words_from(len(found.entries))
    texts = [entry.text for entry in entries[:-1]]
    if texts and not expected.is_spelled and (time := found.mismatch(len(texts))) is not None:
        warnings.warn(
            f"The text does not match the recording after {time:.0f} s. Where they differ, the "
            "mouth follows the sound alone. Check the text and its language.",
            TalkheadWarning,
            stacklevel=2,
        )
    words = list(found.words(texts, audio.duration))
    words = cues.confine(words) if cues else words
    times = [*(word.start for word in words), words[-1].end if words else 0.0]
    directions = [d for e, time in zip(entries, times, strict=True) for d in e.directions_at(time)]
    if texts and not expected.is_spelled and found.is_chance(len(texts)):
        alone = transcribe(audio, ExpectedText(expected.language), None, cancelled)
        return alone.replace(words=words, directions=directions)
    starts = (start for start, _ in found.phones)
    phones = tuple(
        Phone(start, end, ipa, ipa)
        for (_, ipa), (start, end) in zip(
            found.phones, pairwise([*starts, audio.duration]), strict=True
        )
    )
    lips = (HeardLips(0.0, bytes(transcriber.lips)),)
    speech = Speech(phones, tuple(words), audio, expected.language, lips=lips)
    return speech.replace(directions=directions)


class _Findings:
    """Gathers frames into phones and words. Times are in seconds."""

    def __init__(self) -> None:
        self.phones: list[tuple[float, str]] = []
        self.entries: list[ExpectedWord] = []
        self._frames = 0
        self._phone: tuple[int, str] | None = None
        self._spans: dict[int, list[float]] = {}
        """For each word that was found, its start and end."""
        self._strays: dict[int, list[float]] = {}
        """By the count of found words before it: stray speech's start, end and length."""

    def add(self, verdicts: list[Verdict], guided: Guided) -> None:
        for frame, (place, guess) in enumerate(verdicts, self._frames):
            start, end = frame / FRAMES_A_SECOND, (frame + 1) / FRAMES_A_SECOND
            ipa = guess if place.phone is None else place.phone
            if self._phone != (phone := (-1 if place.phone is None else place.number, ipa)):
                self._phone = phone
                self.phones.append((start, ipa))
            while len(self.entries) < place.words:
                self.entries.append(guided.entries[len(self.entries)])
            if place.number < 0:
                if ipa != SILENCE:
                    stray = self._strays.setdefault(len(self._spans), [start, end, 0.0])
                    stray[1:] = end, stray[2] + end - start
            elif place.words == len(self.entries):
                self._spans.setdefault(place.words - 1, [start, end])[1] = end
        self._frames += len(verdicts)
        guided.forget(len(self.entries))

    def _stray_share(self) -> float:
        """How much of the speech the text does not explain."""
        stray = sum(length for *_, length in self._strays.values())
        return stray and stray / (stray + sum(end - start for start, end in self._spans.values()))

    def is_chance(self, word_count: int) -> bool:
        """Whether the little that fits is no sign of the right text."""
        runs = (last - first for first, last in pairwise([0, *self._strays, len(self._spans)]))
        is_short = max(runs) < min(_CONVINCING_WORDS, word_count)
        return is_short and self._stray_share() > _MOST_STRAY_SHARE

    def mismatch(self, word_count: int) -> float | None:
        """When the text and the sound part, if they do so by much."""
        strays, spans = self._strays.values(), self._spans.values()
        if long := [start for start, _, length in strays if length > _MOST_STRAY_SECONDS]:
            return long[0]
        if self._stray_share() > _MOST_STRAY_SHARE:
            return max(strays, key=lambda each: each[2])[0]
        if word_count - len(spans) > max(_MOST_STRAY_SHARE * word_count, 2):
            return max((end for _, end in spans), default=0.0)
        return None

    def words(self, texts: list[str], duration: float) -> Iterator[Word]:
        """Every word. Those that were not found share the stray speech where they belong."""
        number, now = 0, 0.0
        for count, (found, span) in enumerate([*self._spans.items(), (len(texts), [])]):
            missed = texts[number:found]
            start, end, _ = self._strays.get(count, (now, now, 0.0))
            letters = [0, *accumulate(map(len, missed))]
            edges = (min(start + (end - start) * n / (letters[-1] or 1), duration) for n in letters)
            yield from (
                Word(*each, text) for each, text in zip(pairwise(edges), missed, strict=True)
            )
            if span:
                number, now = found + 1, min(span[1], duration)
                yield Word(span[0], now, texts[found])


class Cues:
    """Finds the cue of each word of their joined text, by counting letters."""

    def __init__(self, cues: Sequence[Word]) -> None:
        if not all(
            isinstance(cue, Word) and 0 <= cue.start <= cue.end <= MAX_SECONDS for cue in cues
        ):
            raise SpeechError("Give the text as a string, or as Words whose times go forwards.")
        check_text(" ".join(cue.text for cue in cues))
        texts = [list(plain(cue.text)) for cue in cues]
        self.text = [item for text in texts for item in (*text, " ")]
        written = ("".join(x if isinstance(x, str) else x.written for x in text) for text in texts)
        self._cues, self._ends = cues, list(accumulate(map(_letters, written)))
        self._read = 0

    def timing(self, word: str) -> tuple[Frames, Frames]:
        """Given each word in turn, say in which frames it and the gap after it are expected."""
        first = self._read
        self._read += _letters(word)
        start, end = self._span(first, self._read)
        edges = start - _SLACK, end + _SLACK, self._span(self._read, self._read + 1)[1] + _SLACK
        opens, closes, next_closes = (round(edge * FRAMES_A_SECOND) for edge in edges)
        return (opens, closes), (opens, next_closes)

    def confine(self, words: Sequence[Word]) -> list[Word]:
        """Keep all the text's words within their cues. A cue of one word keeps its very times."""
        confined, read = [], 0
        for word in words:
            first, read = read, read + _letters(word.text)
            start, end = self._span(first, read)
            neighbours = self._number(first - 1), self._number(read)
            if self._number(first) in neighbours:
                start, end = (min(max(time, start), end) for time in word[:2])
            confined.append(Word(start, end, word.text))
        return confined

    def _number(self, letter: int) -> int:
        return bisect_right(self._ends, letter) if letter >= 0 else -1

    def _span(self, first: int, last: int) -> tuple[float, float]:
        """The time of some letters. Past the text's end, it is all the rest of time."""
        opening, closing = self._number(first), self._number(max(last - 1, first))
        if closing >= len(self._cues):
            return self._cues[min(opening, closing - 1)].start, MAX_SECONDS
        return self._cues[opening].start, max(self._cues[closing].end, self._cues[opening].start)


def _letters(text: str) -> int:
    return sum(
        character.isalnum() or is_spoken(character)
        for character in unicodedata.normalize("NFC", text)
    )
