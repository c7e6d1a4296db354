"""A face from the best frames of a talker's videos."""

from talkhead.authoring.patches import face_from_stills
from talkhead.authoring.video.footage import Footage
from talkhead.authoring.video.frame_selection import FrameSelection
from talkhead.errors import FaceError
from talkhead.face.source import FaceSource
from talkhead.vision import landmarks as marks
from talkhead.vision.portrait import MAX_SHUT_OPENING, Portrait, check_view

# With fewer mouths than this, a face only flaps.
MIN_VISEMES = 6


def face_from_footage(footage: Footage) -> FaceSource:
    """Give each viseme that is spoken its most typical sharp frame, set into one still head."""
    name = footage.clips[0].video
    selection = FrameSelection(footage)
    frames = selection.rests()
    rests = footage.stills(frames, ())
    chosen = min(frames, key=lambda n: rests[n].softness() * (1 + 0.05 * frames.index(n)))
    check_view(rests[chosen], name)
    if marks.lip_measures(rests[chosen].landmarks)["opening"] > MAX_SHUT_OPENING:
        raise FaceError(f"{name}: the lips never close. Begin with a second of rest, lips closed.")
    portrait = Portrait.of(*rests[chosen])

    shortlists, blink = selection.visemes(chosen), selection.blink(chosen)
    if len(shortlists) < MIN_VISEMES:
        raise FaceError(
            f"{name}: only {len(shortlists)} visemes are spoken while the face is in view. "
            "Film the text that 'talkhead face script' prints."
        )
    wanted = [frame for frames in shortlists.values() for frame in frames]
    stills = footage.stills((), wanted if blink is None else [*wanted, blink])
    candidates = {
        viseme: [(stills[frame], cost) for frame, cost in frames.items()]
        for viseme, frames in shortlists.items()
    }
    return face_from_stills(portrait, candidates, None if blink is None else stills[blink])
