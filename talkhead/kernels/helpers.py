"""Entry points that only Python calls: for baking a face, and for aligning sound with its text."""

from talkhead.kernels.dialect import entry
from talkhead.kernels.draw.mouth_layout import Mouth, MouthWork
from talkhead.kernels.draw.texture import resample_texture
from talkhead.kernels.fields import room
from talkhead.kernels.lanes import offset
from talkhead.kernels.listen.ear import end_sound, start_ear, take_samples
from talkhead.kernels.listen.layout import ANSWERS_AT_ONCE, Ear, Search
from talkhead.kernels.listen.search import search_frames, trace
from talkhead.kernels.records import Array, Byte, Int, Real, Short


@entry
def make_texture(mouth: Mouth, number: Int, picture: Array[Byte], work: MouthWork) -> Int:
    """Resample a shape's picture onto the canonical mesh."""
    resample_texture(mouth, number, picture, work)
    return 0


@entry
def listen(ear: Ear, samples: Array[Short], count: Int, sample_rate: Int) -> Int:
    """The first half of `hear`: leave the ear's answers in it. Gives the samples taken."""
    if not ear.sample_rate:
        start_ear(ear, sample_rate)
    if not count:
        end_sound(ear)
    taken = 0
    while taken < count and room(ear.answers) >= ANSWERS_AT_ONCE:
        taken += take_samples(ear, offset(samples, taken), count - taken)
    return taken


@entry
def search(search: Search, scores: Array[Real], frames: Int, decided: Array[Int]) -> Int:
    """Take frames of log scores, and write a decided state for each.

    Given no frames, it writes the best path's undecided states, the newest first.
    """
    search_frames(search, scores, frames, decided)
    for back in range(0 if frames else search.lag):
        decided[back] = trace(search, back)
    return 0
