"""Making the talker in a real video speak more clearly: the checks at the door."""

import warnings
from typing import NamedTuple

from talkhead.authoring.video.labelled_videos import files_by_name, speech_in, transcript_of
from talkhead.errors import TalkheadError, TalkheadWarning, check_type
from talkhead.files import to_path
from talkhead.motion.style import ProfileSource, Style
from talkhead.outputs.files.progress import Progress
from talkhead.outputs.files.save import Name, check_output
from talkhead.speech.phones import SILENCE
from talkhead.speech.speech import Speech
from talkhead.vision.tracker import require_tracker
from talkhead.vision.video import VideoFile

ENDINGS = (".mp4", ".mov", ".webm")
# In seconds. A transcript that outlasts its video by more is probably another's.
_OVERRUN = 1.0


class ClearedVideo(NamedTuple):
    """What `clear_video` wrote."""

    seconds: float
    hidden_seconds: float
    """For how much of the source the face was lost or turned away, and so left as it was."""


def clear_video(
    source: Name,
    out: Name,
    clear: float = 1.0,
    *,
    lengthen: bool = False,
    profile: ProfileSource = None,
    text: str | None = None,
    transcript: Name | Speech | None = None,
    language: str | None = None,
    mute: bool = False,
    progress: Progress | None = None,
) -> ClearedVideo:
    """Add `clear` times a profile's displacement to each vowel of a video, and write it to `out`.

    The phones come from `transcript`, from `text`, from a transcript beside the video, or else
    from its sound. `lengthen` stretches picture and sound too. `progress` is called after each
    frame with how many frames' worth of work is done, and the number in all.
    """
    style = Style(clear=clear, profile=profile, lengthen=lengthen)
    path, target = to_path(source), to_path(out)
    if target.suffix.lower() not in ENDINGS:
        raise TalkheadError(f"{target}: a video's name must end in one of {' '.join(ENDINGS)}.")
    if text is not None:
        check_type(text, str, "text takes the words that are spoken")
        if transcript is not None:
            raise TalkheadError("Give the text or a transcript, not both.")
    if progress is not None and not callable(progress):
        raise TalkheadError("progress is a function, which takes the frames done and in all.")
    require_tracker()
    check_output(target, [path])
    video = VideoFile(path)
    if isinstance(transcript, Speech):
        speech = transcript
    else:
        if transcript is None:
            transcript = transcript_of(path, files_by_name(path.parent))
        speech = speech_in(
            path, text, None if transcript is None else to_path(transcript), language
        )
    spoken = max((phone.end for phone in speech.phones if phone.ipa != SILENCE), default=0.0)
    if not spoken:
        _warn(f"{path}: no speech was found, so nothing changes.")
    elif spoken > video.duration + _OVERRUN:
        _warn(f"{path}: lasts {video.duration:.1f} s, but its phones go on to {spoken:.1f} s.")

    from talkhead.authoring.clear.conversion import Conversion

    conversion = Conversion(video, speech, progress)
    seconds = conversion.write(target, speech, style, mute)
    if hidden := conversion.track.hidden_seconds():
        _warn(
            f"{path}: the face is lost or turned away for {hidden:.1f} of {video.duration:.1f} s, "
            "and is left as it was there."
        )
    return ClearedVideo(seconds, hidden)


def _warn(message: str) -> None:
    warnings.warn(message, TalkheadWarning, stacklevel=3)
