"""Moving the mouth to live sound, in any language."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from talkhead.kernels.listen.layout import FRAMES_A_SECOND, HEARD_SIZE, LAG
from talkhead.speech.alphabets.language import UNDETERMINED, language_tag
from talkhead.speech.audio import Audio, Samples, check_sample_rate, to_samples
from talkhead.speech.lips import HeardLips
from talkhead.speech.listen.expected import ExpectedText, ExpectedWord
from talkhead.speech.listen.guided import Guided, Place
from talkhead.speech.listen.transcriber import Transcriber, Verdict
from talkhead.speech.phones import Phone, RestOfWord, Word
from talkhead.speech.reading import Pronounce, Pronunciations
from talkhead.speech.speech import Speech

MOST_DELAY = 0.27
"""Seconds. `feed` keeps back less sound than this."""

# A word is given out as it begins, so its end is an estimate.
_SECONDS_A_PHONE = 0.075
# In frames. A chunk ends between two phones, unless the last has already lasted longer.
_LONGEST_WAIT = 5


class Listener:
    """Turns blocks of sound into chunks of Speech, for `Head.say(chunk, more=True)`.

    `text` is what is said, if that is known, `language` its language, and `pronounce` as for
    `speak`. The chunks carry the sound; for a microphone in the same room, pass `keep_audio=False`.
    One Listener serves one stream, on one thread.
    """

    def __init__(
        self,
        sample_rate: int,
        *,
        text: str | None = None,
        language: str | None = None,
        keep_audio: bool = True,
        pronounce: Pronounce = None,
    ) -> None:
        self._rate = check_sample_rate(sample_rate)
        self._keep_audio = keep_audio
        self._language = language_tag(language) if language else UNDETERMINED
        self._pronounce = Pronunciations(pronounce)
        self._start()
        if text is not None:
            self.expect(text)

    def _start(self) -> None:
        self._guided = Guided(ExpectedText(self._language, self._pronounce), LAG)
        self._transcriber = Transcriber(self._rate, self._guided)
        self._odd_byte = b""
        self._unheard: list[Samples] = []
        self._unsent: Samples = np.empty(0, np.float32)
        self._held = 0
        """The samples in both of those."""
        self._verdicts: list[Verdict] = []
        self._frames_sent = self._words_sent = 0
        self._last_sent = ExpectedWord("")

    def expect(self, text: str) -> None:
        """Add to the words that the stream says. The pieces may be cut anywhere, and be late."""
        self._guided.text.add(text)
        self._guided.read_on()

    def feed(self, pcm: Any) -> Speech | None:
        """Take samples, as `Audio.from_array` does. Give a chunk when there is enough for one."""
        if isinstance(pcm, bytes | bytearray):
            # A network may cut a sample in two.
            pcm = self._odd_byte + bytes(pcm)
            whole = len(pcm) // 2 * 2
            pcm, self._odd_byte = pcm[:whole], pcm[whole:]
        self._unheard.append(to_samples(pcm))
        self._held += len(self._unheard[-1])
        if self._held < MOST_DELAY * self._rate:
            return None
        self._guided.read_on()
        self._hear()
        sounds = [_sound(verdict) for verdict in self._verdicts[-_LONGEST_WAIT - 1 :]]
        waiting = next((n for n, sound in enumerate(reversed(sounds)) if sound != sounds[-1]), 0)
        frames = len(self._verdicts) - waiting
        first, last = self._frames_sent, self._frames_sent + frames
        rate = self._rate
        return self._chunk(frames, last * rate // FRAMES_A_SECOND - first * rate // FRAMES_A_SECOND)

    def flush(self) -> Speech:
        """Give all that is held, as when a sender stalls. The stream and its text go on."""
        self._hear()
        self._verdicts += self._transcriber.flush()
        chunk = self._chunk(len(self._verdicts), self._held)
        self._frames_sent = 0
        return chunk

    def finish(self) -> Speech:
        """Give all that is left, for `Head.say(chunk)`. The Listener may then be used afresh."""
        self._guided.text.close()
        self._guided.read_on()
        last = self.flush()
        unsaid = self._guided.words_from(self._words_sent)
        self._start()
        end = last.duration
        return last.replace(
            words=[*last.words, *(Word(end, end, word.text) for word in unsaid if word.text)],
            directions=[*last.directions, *(d for word in unsaid for d in word.directions_at(end))],
        )

    def stream(self, blocks: Iterable[Any]) -> Iterator[Speech]:
        """Feed every block and finish, giving the chunks as they come."""
        yield from (chunk for chunk in map(self.feed, blocks) if chunk is not None)
        yield self.finish()

    def _hear(self) -> None:
        heard = len(self._unsent)
        self._unsent, self._unheard = np.concatenate([self._unsent, *self._unheard]), []
        self._verdicts += self._transcriber.hear(self._unsent[heard:])

    def _chunk(self, frames: int, length: int) -> Speech:
        verdicts, self._verdicts = self._verdicts[:frames], self._verdicts[frames:]
        samples, self._unsent = self._unsent[:length].copy(), self._unsent[length:]
        lips = HeardLips(0.0, bytes(self._transcriber.lips[: frames * HEARD_SIZE]))
        del self._transcriber.lips[: frames * HEARD_SIZE]
        self._held -= length
        self._frames_sent += frames
        begun = self._rest_of_last_word()
        for frame, (place, _) in enumerate(verdicts):
            if place.words > self._words_sent:
                begun += self._begun_words(place, frame / FRAMES_A_SECOND)
        words = tuple(word for word, _ in begun)
        directions = [one for word, entry in begun for one in entry.directions_at(word.start)]
        phones = _phones([_sound(verdict) for verdict in verdicts], length / self._rate)
        audio = Audio(lambda: [samples], length, self._rate) if self._keep_audio else None
        speech = Speech(phones, words, audio, self._language, lips=(lips,))
        return speech.replace(directions=directions) if directions else speech

    def _rest_of_last_word(self) -> list[tuple[Word, ExpectedWord]]:
        """What the text has added to that word since it was given out, if anything."""
        sent = self._last_sent
        entry = self._guided.entries.get(self._words_sent - 1, sent)
        if entry.text == sent.text or not entry.text.startswith(sent.text):
            return []
        self._last_sent = entry
        rest = Word(0.0, 0.0, RestOfWord(entry.text.removeprefix(sent.text)))
        return [(rest, entry._replace(directions=entry.directions[len(sent.directions) :]))]

    def _begun_words(self, place: Place, time: float) -> list[tuple[Word, ExpectedWord]]:
        """The word that begins, after any that were missed or whose text came late."""
        guided, is_between = self._guided, place.number < 0
        last = min(place.words, guided.count - (is_between and guided.text.may_grow))
        words = []
        for number in range(self._words_sent, last):
            entry = self._last_sent = guided.entries[number]
            is_past = is_between or number < last - 1
            end = time if is_past else time + _SECONDS_A_PHONE * len(entry.phones)
            words.append((Word(time, end, entry.text), entry))
        self._words_sent += len(words)
        guided.forget(self._words_sent)
        return words


def _sound(verdict: Verdict) -> str:
    # A chunk may end within a diphthong, so its sounds are phones of their own.
    return verdict.guess if verdict.place.sound is None else verdict.place.sound


def _phones(sounds: list[str], duration: float) -> tuple[Phone, ...]:
    firsts = [
        frame for frame, sound in enumerate(sounds) if not frame or sound != sounds[frame - 1]
    ]
    times = pairwise([*(first / FRAMES_A_SECOND for first in firsts), duration])
    return tuple(
        Phone(start, end, sounds[first], sounds[first])
        for first, (start, end) in zip(firsts, times, strict=True)
    )
