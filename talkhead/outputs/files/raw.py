"""Raw RGB24 frames, or RGBA ones, on standard output."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from talkhead.errors import TalkheadError
from talkhead.face.face import Face
from talkhead.outputs.files.clip import Clip
from talkhead.outputs.files.progress import Progress, counted
from talkhead.render.frame import Frame
from talkhead.speech.load import Source, load
from talkhead.speech.phones import SILENCE, Phone
from talkhead.speech.speech import Speech


def write(clip: Clip, _path: Path, progress: Progress | None) -> None:
    """Write each frame's rows from the top, with no header or padding."""
    _send(counted(clip.frames(), clip.length, progress))


def write_while_arriving(source: Source, face: Face, fps: float, options: dict[str, Any]) -> None:
    """Write each frame as soon as no later chunk can change it. Frame n shows the time n / fps."""
    from talkhead.motion.timeline import LOOK_AHEAD
    from talkhead.playback.head import Head
    from talkhead.speech.retime import REST_SECONDS

    now = 0.0

    def frames_until(left: float) -> Iterator[Frame]:
        nonlocal now
        while head.queued > left:
            yield head.frame(copy=False)
            now += 1 / fps

    head = Head(face, clock=lambda: now, fps=fps, **options)
    # A voice's speech starts and ends at rest, as in other files. Raw sound keeps its own times.
    rest = [] if source.pcm else [Speech((Phone(0, REST_SECONDS, "", SILENCE),))]
    with head.begin() as utterance:
        for chunk in chain(rest, load(source), rest):
            utterance.say(chunk, more=True)
            now = max(now, utterance.starts_at)
            _send(frames_until(LOOK_AHEAD + 1 / fps))
    _send(frames_until(1e-6))


def _send(frames: Iterable[Frame]) -> None:
    stream = sys.stdout.buffer
    try:
        for frame in frames:
            rest = frame.pixels.data.cast("B")
            # Under `python -u` the stream is unbuffered, and may take only a part.
            while rest:
                rest = rest[stream.write(rest) :]
        stream.flush()
    except BrokenPipeError:
        raise
    except OSError as cause:
        raise TalkheadError(f"Standard output cannot be written: {cause.strerror}.") from cause
