"""Each word in its carrier phrase, from a voice or from a talker's recording."""

import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

import talkhead as th
from bench.perception.design import Design, Talker
from bench.perception.schema import require
from bench.perception.sound import SAMPLE_RATE, spoken_span

# A clip shows this many seconds before the first phone, and at least as many after the last.
MARGIN = 0.5
_VIDEOS = (".mp4", ".mov", ".m4v", ".mkv", ".webm", ".avi", ".mpg", ".mts")
_TRANSCRIPTS = (".lab", ".textgrid")


@dataclass(frozen=True, eq=False)
class Utterance:
    """Clean speech, and the part of it that a clip shows."""

    whole: th.Speech
    video: Path | None = None

    @property
    def start(self) -> float:
        """Where the clip starts in the whole. It may be before 0."""
        return spoken_span(self.whole)[0] - MARGIN

    @property
    def speech(self) -> th.Speech:
        """The phones and sound of the clip."""
        assert self.whole.audio
        start, end = self.start, spoken_span(self.whole)[1] + MARGIN
        padded = np.pad(self.whole.audio.samples(SAMPLE_RATE), round(MARGIN * SAMPLE_RATE))
        first, last = (round((time + MARGIN) * SAMPLE_RATE) for time in (start, end))
        phones = [
            (each.start - start, each.end - start, "spn" if each.ipa == "?" else each.ipa)
            for each in self.whole.phones
            if each.ipa
        ]
        sound, language = padded[first:last], self.whole.language
        return th.Speech.from_phones(phones, "ipa", sound, SAMPLE_RATE, language=language)


def synthesised(design: Design, talker: Talker, word: str) -> Utterance:
    """Have a voice say a word with the design's phones, and check that it did."""
    text, pronounce = _script(design, word)
    speech = th.Speech.from_text(
        text, talker.voice, rate=talker.rate, pronounce=pronounce, seed=design.seed
    )
    said = " ".join(phone.ipa for phone in speech.phones if phone.ipa)
    wanted = " ".join(design.phones(word))
    require(
        f" {wanted} " in f" {said} ",
        f"{talker.voice} says {text!r} as [{said}], without [{wanted}]. "
        "Choose another voice, or other phones.",
    )
    return Utterance(speech)


class Recordings:
    """One talker's folder: a video for each word, and perhaps the same said clearly in clear/."""

    def __init__(self, folder: Path, design: Design) -> None:
        self._design = design
        self._folder = folder
        self.has_clear = (folder / "clear").is_dir()
        self.utterance = cache(self._read)
        for place in (folder, folder / "clear") if self.has_clear else (folder,):
            missing = [word for word in design.words if not _find(place, word, _VIDEOS)]
            require(
                not missing,
                f"{place}: has no video of {', '.join(missing)}. Name each as WORD.mp4.",
            )
        self.first = self._video(folder, next(iter(design.words)))

    def _video(self, folder: Path, word: str) -> Path:
        video = _find(folder, word, _VIDEOS)
        assert video
        return video

    def _read(self, word: str, clearly: bool) -> Utterance:
        folder = self._folder / "clear" if clearly else self._folder
        video, language = self._video(folder, word), self._design.language
        if transcript := _find(folder, word, _TRANSCRIPTS):
            speech = th.Speech.read(transcript, video, language=language)
        else:
            text, pronounce = _script(self._design, word)
            speech = th.Speech.from_audio(video, text, language, pronounce=pronounce)
        has_phones = any(phone.ipa for phone in speech.phones)
        has_sound = speech.audio and speech.audio.samples().any()
        require(has_phones and has_sound, f"{video}: no speech was found in it.")
        return Utterance(speech, video)


def _script(design: Design, word: str) -> tuple[str, dict[str, str]]:
    """The text to say, and how to pronounce its word."""
    phones = "".join(design.words[word].split())
    return design.carrier.replace("{word}", word), {word: f"/{phones}/"}


def _find(folder: Path, word: str, endings: tuple[str, ...]) -> Path | None:
    names = {_comparable(word + ending) for ending in endings}
    found = sorted(path.name for path in folder.iterdir() if _comparable(path.name) in names)
    require(len(found) < 2, f"{folder}: has both {' and '.join(found)}. Keep one.")
    return folder / found[0] if found else None


def _comparable(name: str) -> str:
    # macOS stores accents apart from their letters.
    return unicodedata.normalize("NFC", name).lower()
