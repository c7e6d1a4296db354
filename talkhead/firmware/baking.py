"""Baking the parts of a kit."""

import re

from talkhead.errors import TalkheadError
from talkhead.face.face import Face
from talkhead.kernels import layout
from talkhead.kernels.blocks import Bytes, seal
from talkhead.kernels.catalogue import BOARDS
from talkhead.kernels.loader import runnable_variants
from talkhead.kernels.motion import layout as motion
from talkhead.motion.gestures import gesture_record, gestures
from talkhead.motion.packing import pack, set_style
from talkhead.motion.style import Style
from talkhead.speech.listen import listen
from talkhead.speech.listen.classes import looks
from talkhead.speech.speech import Speech

TARGETS = ("host", *BOARDS)


def bake_engine(target: str, header: str) -> tuple[bytes, int]:
    """The object that has a header's functions, and the bytes of flash that it takes."""
    try:
        from talkhead.kernels import compiler
    except ImportError as error:
        raise TalkheadError(
            f"Baking needs Numba ({error}). Install it, or bake on another computer with --target."
        ) from error
    cpu = BOARDS.get(target) or compiler.this_cpu(runnable_variants()[0])
    code = compiler.for_firmware(cpu, re.findall(r"(?m)^\w.*\b(th_\w+)\(", header))
    return code, compiler.loaded_size(code)


def bake_face(face: Face, manner: motion.Manner, style: Style, expression: str) -> Bytes:
    """A face with all that Python would otherwise tell each of its heads."""
    memory, simple = face.baked(), style.visemes == "simple"
    baked = layout.Face.from_buffer(memory.data)
    baked.manner, baked.mood = manner, motion.MOODS.index(expression)
    set_style(baked.style, style)
    for number, (phone, *_) in enumerate(looks()[1:], 1):
        (gesture,) = gestures(phone, "und", simple)
        baked.looks[number] = motion.Gesture.from_buffer_copy(gesture_record(gesture, simple))
    seal(memory, layout.FACE, len(memory))
    return memory


def bake_speech(speech: Speech, style: Style) -> Bytes:
    """A whole utterance, with the lips that are heard in its sound, so that C need not listen."""
    if speech.audio and not speech.lips:
        speech = speech.replace(lips=listen(speech.audio.fitted(speech.duration)).lips)
    return pack(speech, style, more=False, wakes=True).memory
