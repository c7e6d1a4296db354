"""Rendering a design's clips."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import cycle, islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from tqdm import tqdm

import talkhead as th
from bench.perception import media, sound
from bench.perception.design import Condition, Design
from bench.perception.key import Stimulus, random_name
from bench.perception.utterances import Recordings, Utterance, synthesised

# Practice is easier than any level of the test can be.
_PRACTICE_SNR_DB = 0.0
_BEEP_COUNTS = (2, 3, 4, 5)
_CHECK_SECONDS = 2.4


def scored_stimuli(design: Design) -> dict[str, Stimulus]:
    """Every word from every talker, in every condition and level of noise, each with a name."""
    talkers = range(1, len(design.talkers) + 1)
    return {
        random_name(): Stimulus(word, talker, condition.name, snr_db)
        for word, talker, condition, snr_db in product(
            design.words, talkers, design.conditions, design.levels
        )
    }


def practice_stimuli(design: Design) -> dict[str, Stimulus]:
    """Words drawn by the seed, with the talkers and the first part's conditions in turn."""
    words = np.random.default_rng(design.seed).permutation(list(design.words)).tolist()
    talkers = range(1, len(design.talkers) + 1)
    turns = zip(cycle(words), cycle(talkers), cycle(design.parts[0].conditions))
    return {
        random_name(): Stimulus(
            word, talker, condition.name, _PRACTICE_SNR_DB if design.snr_db else None
        )
        for word, talker, condition in islice(turns, design.practice_trials)
    }


class Studio:
    """Makes the clips of one design. Each talker is a folder of recordings, if any are given."""

    def __init__(self, design: Design, recordings: Sequence[Recordings]) -> None:
        self._design = design
        self._conditions = {condition.name: condition for condition in design.conditions}
        self._recordings = recordings
        # A picture is encoded once for all levels of noise, and a sound once for all conditions.
        self._picture = cache(self._encode_picture)
        self._sound = cache(self._encode_sound)
        self._converted = cache(self._encode_recording)
        self._utterance = cache(self._find_utterance)

        form = media.format_of(recordings[0].first) if recordings else media.Format()
        faces = {talker.face for talker in design.talkers}
        self._faces = {name: th.Face.load(name, size=form.size) for name in faces}
        # All clips last as long as the longest, so that a duration gives nothing away.
        said = list(product(design.words, range(1, len(design.talkers) + 1)))
        frames = max(
            self._frames_needed(word, talker, condition, float(form.fps))
            for word, talker in tqdm(said, "Speech", unit="word", mininterval=1)
            for condition in design.conditions
        )
        self.format = form._replace(frames=frames)

    def write(self, stimuli: dict[str, Stimulus], folder: Path) -> None:
        """Write a clip for each stimulus."""
        for name, each in tqdm(stimuli.items(), "Clips", unit="clip", mininterval=1):
            tracks = [self._picture(each.word, each.talker, self._conditions[each.condition])]
            if each.snr_db is not None:
                tracks.append(self._sound(each.word, each.talker, each.snr_db))
            media.write_clip(folder / f"{name}.mp4", tracks)

    def write_sound_check(self, folder: Path) -> dict[str, int]:
        """Write the noise alone, then beeps as quiet as the quietest speech. Give their counts."""
        form = self.format._replace(frames=round(_CHECK_SECONDS * self.format.fps))
        picture = media.encode_picture([media.blank_frame(form)], form)
        quietest, rng = min(self._design.snr_db), np.random.default_rng(self._design.seed)
        sounds = {count: sound.beeps(count, quietest, form.seconds) for count in _BEEP_COUNTS}
        counts = {random_name(): count for count in (0, *sounds)}
        sounds[0] = sound.noise(form.seconds, rng)
        for name, count in counts.items():
            media.write_clip(folder / f"{name}.mp4", [picture, media.encode_sound(sounds[count])])
        return counts

    def _find_utterance(self, word: str, talker: int, clearly: bool) -> Utterance:
        if self._recordings:
            return self._recordings[(talker - 1) % len(self._recordings)].utterance(word, clearly)
        return synthesised(self._design, self._design.talkers[talker - 1], word)

    def _said(self, word: str, talker: int, condition: Condition) -> tuple[Utterance, th.Face]:
        utterance = self._utterance(word, talker, condition.show == "clear recording")
        return utterance, self._faces[self._design.talkers[talker - 1].face]

    def _frames_needed(self, word: str, talker: int, condition: Condition, fps: float) -> int:
        utterance, face = self._said(word, talker, condition)
        return sum(1 for _ in th.poses(utterance.speech, face, fps, **condition.face_options))

    def _encode_picture(self, word: str, talker: int, condition: Condition) -> bytes:
        utterance, face = self._said(word, talker, condition)
        if condition.show == "nothing":
            return media.encode_picture([media.blank_frame(self.format)], self.format)
        if condition.show == "face":
            fps = float(self.format.fps)
            frames = th.animate(utterance.speech, face, fps, **condition.face_options)
            return media.encode_picture((Image.fromarray(f.pixels) for f in frames), self.format)
        return self._converted(utterance, condition)

    def _encode_recording(self, utterance: Utterance, condition: Condition) -> bytes:
        return media.encode_picture(self._real_frames(utterance, condition), self.format)

    def _real_frames(self, utterance: Utterance, condition: Condition) -> Iterator[Image.Image]:
        video = utterance.video
        assert video
        with TemporaryDirectory() as scratch:
            if condition.clear:
                source, video = video, Path(scratch, "clear.mp4")
                th.clear_video(source, video, transcript=utterance.whole, **condition.clear_options)
            yield from media.recorded_frames(video, utterance.start, self.format)

    def _encode_sound(self, word: str, talker: int, snr_db: float) -> bytes:
        seed = (self._design.seed, talker, round(-snr_db * 1000), *word.encode())
        speech = self._utterance(word, talker, False).speech
        mixed = sound.in_noise(speech, snr_db, self.format.seconds, np.random.default_rng(seed))
        return media.encode_sound(mixed)
