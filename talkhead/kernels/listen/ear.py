"""From samples to an answer for each frame: its lips, its look and each class's chance."""

from talkhead.kernels.common import TICKS
from talkhead.kernels.dialect import Pointer, kernel, real, stage, whole
from talkhead.kernels.fields import clear
from talkhead.kernels.lanes import divide, offset, remainder
from talkhead.kernels.listen import layout as at
from talkhead.kernels.listen.layout import CLASS_COUNT, Answer, Ear
from talkhead.kernels.listen.looks import decide_looks, search_looks, start_looks
from talkhead.kernels.listen.network import take_frame, take_step
from talkhead.kernels.listen.numbers import exp
from talkhead.kernels.listen.spectrum import choose_filters, gather, measure, start_spectrum


@stage
def start_ear(ear: Ear, sample_rate: int) -> None:
    """Make ready for a new sound."""
    clear(ear)
    ear.sample_rate = sample_rate
    choose_filters(ear.filters, sample_rate)
    start_spectrum(ear.spectrum, ear.filters, sample_rate)
    start_looks(ear)


@kernel
def heard_ticks(ear: Ear) -> int:
    """How long the sound has been, to the nearest tick."""
    rate, thousandths = ear.sample_rate, 1000 * ear.samples
    rest: int = divide(1000 * remainder(thousandths, rate) + (rate >> 1), rate)
    milliseconds: int = divide(thousandths, rate)
    return ear.seconds * TICKS + 1000 * milliseconds + rest


@kernel
def _in_a_byte(value: float) -> int:
    return whole(min(max(value, -127.0), 127.0))


@kernel
def _read_outputs(answer: Answer, outputs: Pointer) -> None:
    highest, total = outputs[0], 0.0
    for number in range(CLASS_COUNT):
        highest = max(highest, outputs[number])
    for number in range(CLASS_COUNT):
        answer.chances[number] = exp(outputs[number] - highest)
        total += answer.chances[number]
    for number in range(CLASS_COUNT):
        answer.chances[number] *= 1.0 / total
    answer.lips.opening = _in_a_byte(outputs[CLASS_COUNT] * real(at.DEVIATION))
    answer.lips.width = _in_a_byte(outputs[CLASS_COUNT + 1] * real(at.DEVIATION))
    answer.lips.speech = _in_a_byte((1.0 - answer.chances[at.REST]) * real(at.SURE))


@stage
def _note_answers(ear: Ear, outputs: Pointer, ahead: int, most_frames: int) -> int:
    """Fill in those of a step's frames that are not yet accepted, and give their end."""
    first = ear.network.frames - at.FRAMES_A_STEP - ahead
    end = min(first + at.FRAMES_A_STEP, most_frames)
    for frame in range(max(first, ear.answers.end), end):
        _read_outputs(ear.answers[frame], offset(outputs, (frame - first) * at.OUTPUTS))
    return end


@kernel
def accept_answers(ear: Ear, end: int) -> None:
    """Take the frames before `end` as they now stand."""
    for frame in range(ear.answers.end, end):
        ear.answers.end = frame + 1
        search_looks(ear, ear.answers[frame])
        decide_looks(ear, ear.answers.end - at.LAG)


@stage
def _take_window(ear: Ear, most_frames: int) -> None:
    """Measure a full window, and answer for what frames the network then can, up to so many."""
    network = ear.network
    measure(ear.spectrum, ear.filters, ear.sample_rate)
    take_frame(network, offset(ear.spectrum.power, 1))
    if network.frames % at.FRAMES_A_STEP:
        return
    take_step(network)
    early = offset(network.sums, at.FRAMES_A_STEP * at.OUTPUTS)
    ear.guessed = _note_answers(ear, early, at.EARLY_FRAMES_AHEAD, most_frames)
    accept_answers(ear, _note_answers(ear, network.sums, at.FRAMES_AHEAD, most_frames))


@kernel
def take_samples(ear: Ear, samples: Pointer, count: int) -> int:
    """Listen to some samples, up to the end of a frame, and give how many."""
    taken = gather(ear.spectrum, ear.filters, samples, count)
    ear.samples += taken
    if ear.samples >= ear.sample_rate:
        ear.seconds, ear.samples = ear.seconds + 1, ear.samples - ear.sample_rate
    if ear.spectrum.held == ear.filters.length:
        _take_window(ear, ear.network.frames)
    return taken


@stage
def end_sound(ear: Ear) -> None:
    """Answer for and decide every frame, as if silence followed."""
    begun = divide(ear.samples * at.FRAMES_A_SECOND + ear.sample_rate - 1, ear.sample_rate)
    frames, spectrum = ear.seconds * at.FRAMES_A_SECOND + begun, ear.spectrum
    while ear.network.frames < frames + at.FRAMES_AHEAD + (frames & 1):
        for sample in range(spectrum.held, ear.filters.length):
            spectrum.samples[sample] = 0
        _take_window(ear, frames)
    decide_looks(ear, ear.answers.end)
