"""Videos of a talker, each with the timed phones that it shows."""

from pathlib import Path
from typing import NamedTuple

from talkhead.errors import FaceError, SpeechError
from talkhead.speech.audio import Audio
from talkhead.speech.load import Source, load
from talkhead.speech.readers.files import read_transcript
from talkhead.speech.readers.rows import Hints
from talkhead.speech.speech import Speech
from talkhead.vision.video import VIDEO_SUFFIXES, has_sound

TRANSCRIPT_SUFFIXES = (
    *(".textgrid", ".lab", ".phn", ".eaf", ".ctm", ".mlf", ".json"),
    *(".srt", ".vtt", ".txt"),
)
"""In order of preference."""


class LabelledVideo(NamedTuple):
    """One video and what is said in it."""

    video: Path
    speech: Speech


def find_videos(
    source: Path, text: str | None = None, language: str | None = None
) -> list[LabelledVideo]:
    """Read a video, or a folder of them. Each needs `text`, or a transcript beside it."""
    if not source.exists():
        raise FaceError(f"{source}: there is no such file or folder.")
    files = files_by_name(source if source.is_dir() else source.parent)
    videos = [source]
    if source.is_dir():
        videos = [path for path in files.values() if path.suffix.lower() in VIDEO_SUFFIXES]
    if not videos:
        raise FaceError(f"{source}: holds no video ({' '.join(VIDEO_SUFFIXES)}).")
    found = []
    for video in videos:
        transcript = transcript_of(video, files)
        if text is None and transcript is None:
            raise FaceError(
                f"{video}: nothing tells what is said in it. Put a transcript or a .txt file of "
                "the same name beside it, or give --text or --script."
            )
        found.append(LabelledVideo(video, speech_in(video, text, transcript, language)))
    return found


def files_by_name(folder: Path) -> dict[str, Path]:
    """A folder's files by their names in lower case, but for hidden ones."""
    return {path.name.lower(): path for path in sorted(folder.iterdir()) if path.name[0] != "."}


def transcript_of(recording: Path, files: dict[str, Path]) -> Path | None:
    """The transcript among `files` that is named after a recording."""
    names = (recording.stem.lower() + suffix for suffix in TRANSCRIPT_SUFFIXES)
    return next((files[name] for name in names if files.get(name, recording) != recording), None)


def speech_in(
    video: Path, text: str | None, transcript: Path | None, language: str | None
) -> Speech:
    """The phones of a video: from `text`, or else a transcript, or else the sound alone."""
    source = Source(text=text, hints=Hints(language=language))
    if text is None and transcript is not None:
        source = source._replace(transcript=read_transcript(transcript), name=str(transcript))
    if has_sound(video):
        source = source._replace(audio=Audio.read(video))
    mute = f"{video}: has no sound to align. Put a timed transcript beside it."
    if source.audio is None and source.transcript is None:
        raise FaceError(mute)
    try:
        return next(load(source)).replace(audio=None)
    except SpeechError as error:
        raise SpeechError(f"{video}: {error}" if source.audio else f"{error} {mute}") from error
