import asyncio
import time
from collections import deque
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest

import talkhead as th
from talkhead.testing import FakeDisplay, FakeSpeaker
from tests.assistants.conftest import recipe

pytest.importorskip("pipecat")

from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.processors.filters.identity_filter import IdentityFilter
from pipecat.services.settings import TTSSettings
from pipecat.services.tts_service import TTSService
from pipecat.tests.utils import SleepFrame, run_test
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams

from talkhead.assistants.pipecat import FaceProcessor

RATE, SIZE = 24_000, (64, 80)


class Voice(TTSService):
    """A real TTSService, whose sound comes from espeak-ng."""

    def __init__(self):
        settings = TTSSettings(model=None, voice=None, language=None)
        super().__init__(push_start_frame=True, push_stop_frames=True, settings=settings)

    async def run_tts(self, text, context_id):
        for block in th.Speech.from_text(text).audio.blocks(RATE, 4800):
            pcm = (block * 32767).astype("<i2").tobytes()
            yield frames.TTSAudioRawFrame(pcm, RATE, 1, context_id=context_id)


class Output(BaseOutputTransport):
    """Like SmallWebRTC, it sends 10 ms of sound every 10 ms, and silence if none is waiting."""

    def __init__(self, rate=RATE, size=SIZE):
        video = {"video_out_enabled": True, "video_out_width": size[0], "video_out_height": size[1]}
        super().__init__(
            TransportParams(audio_out_enabled=True, audio_out_sample_rate=rate, **video)
        )
        self.sound, self.pictures = b"", set()
        self._size, self._waiting, self._taken = rate // 50, deque(), asyncio.Event()

    async def start(self, frame):
        await super().start(frame)
        await self.set_transport_ready(frame)
        self._sending = asyncio.create_task(self._send())

    async def _send(self):
        began = time.time()
        while True:
            await asyncio.sleep(began + len(self.sound) / self._size / 100 - time.time())
            self.sound += self._waiting.popleft() if self._waiting else bytes(self._size)
            self._taken.set()

    async def write_audio_frame(self, frame):
        starts = range(0, len(frame.audio), self._size)
        self._waiting += (frame.audio[at : at + self._size] for at in starts)
        while self._waiting:
            self._taken.clear()
            await self._taken.wait()
        return True

    async def write_video_frame(self, frame):
        self.pictures.add(frame.image)
        return True


@pytest.fixture
def face(need):
    need("espeak-ng")
    return th.Face.load(size=SIZE)


def run(processors, *sent, speaker=None):
    """Run a pipeline by a fake clock, which moves whenever the event loop has nothing to do."""
    card, loop = (speaker or FakeSpeaker(1000, record=False)).card, asyncio.SelectorEventLoop()
    select = loop._selector.select

    def wait(timeout):
        # A short real wait lets Pipecat's threads work.
        if not (ready := select(0 if timeout == 0 else 0.0002)):
            card.advance(0.005 if timeout is None else min(timeout, 0.005))
        return ready

    loop._selector.select = wait
    with patch("time.time", card.now), patch("time.monotonic", card.now):
        work = run_test(Pipeline(processors), frames_to_send=sent, start_timeout=6000)
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            return runner.run(work)


def of_kind(seen, *kinds):
    return [type(frame) for frame in seen if isinstance(frame, kinds)]


def test_sound_and_pictures_reach_the_transport(face):
    head, output = th.PairedHead(face, RATE, fps=25, idle=False), Output()
    down, _ = run([Voice(), FaceProcessor(head), output], frames.TTSSpeakFrame("Bob made pasta."))
    wanted = th.Speech.from_text("Bob made pasta.").audio.samples(RATE)
    energy = np.square(np.frombuffer(output.sound, "<i2") / 32768).sum()
    assert energy == pytest.approx(np.square(wanted).sum(), rel=0.02)
    assert len(output.pictures) > 5
    assert head.events()[-1].text == "Bob made pasta."
    order = [frames.BotStartedSpeakingFrame, frames.TTSTextFrame, frames.TTSStoppedFrame]
    assert of_kind(down, *order) == order


def test_a_local_face_takes_the_sound_and_says_when_it_speaks(face):
    head, display = th.Head(face, FakeSpeaker()), FakeDisplay()
    down, up = run(
        [Voice(), FaceProcessor(head, display)],
        *(frames.UserStartedSpeakingFrame(), frames.UserStoppedSpeakingFrame()),
        frames.TTSSpeakFrame("Bob made pasta."),
        speaker=head.speaker,
    )
    assert not of_kind(down, frames.OutputAudioRawFrame, frames.OutputImageRawFrame)
    speaking = [frames.BotStartedSpeakingFrame, frames.BotStoppedSpeakingFrame]
    assert of_kind(up, *speaking) == speaking
    assert max(face.measure(frame.pose).opening for frame in display.frames) > 0.05
    assert head.state == "idle"


def test_an_interruption_drops_the_sound_and_the_words_not_yet_said(face):
    head, second = th.PairedHead(face, RATE, fps=25), b"\0\x10\0\xf0" * (RATE // 2)
    down, _ = run(
        [FaceProcessor(head)],
        frames.TTSAudioRawFrame(second * 20, RATE, 1),
        frames.TTSTextFrame("Never said.", "sentence"),
        *(SleepFrame(1), frames.InterruptionFrame(), SleepFrame(0.2)),
        *(frames.TTSAudioRawFrame(second * 2, RATE, 2), frames.TTSStoppedFrame()),
    )
    cut, whole = (event for event in head.events() if event.kind in ("interrupted", "end"))
    assert (cut.kind, whole.kind) == ("interrupted", "end")
    assert whole.duration == pytest.approx(1, abs=0.01)
    assert not of_kind(down, frames.TTSTextFrame)


def test_a_voice_that_streams_its_silences_is_not_always_speaking(face):
    head, loud, quiet = th.PairedHead(face, RATE, fps=25), b"\0\x10\0\xf0" * 240, bytes(960)
    sounds = ([quiet] * 10 + [loud] * 10 + [quiet] * 40) * 2
    run([FaceProcessor(head)], *(frames.SpeechOutputAudioRawFrame(pcm, RATE, 1) for pcm in sounds))
    assert [event.kind for event in head.events()] == ["start", "end"] * 2


@pytest.mark.parametrize("rate", [16_000, 48_000])
def test_a_transport_at_another_rate_never_runs_dry(face, rate):
    hum = (8000 + 4000 * np.sin(np.arange(4 * RATE) * 0.1)).astype("<i2").tobytes()
    output, sound = Output(rate), frames.TTSAudioRawFrame(hum, RATE, 1)
    run([FaceProcessor(th.PairedHead(face, RATE)), output], sound, frames.TTSStoppedFrame())
    loud = np.flatnonzero(np.frombuffer(output.sound, "<i2") > 1000)
    assert len(loud) == loud[-1] - loud[0] + 1 == pytest.approx(4 * rate, rel=0.01)


def test_the_recipe_speaks_and_is_interrupted(need):
    need("espeak-ng")
    output = Output(size=(480, 600))
    transport = SimpleNamespace(input=IdentityFilter, output=lambda: output)
    names = {"stt": IdentityFilter(), "llm": IdentityFilter(), "tts": Voice()}
    names |= {"th": th, "Pipeline": Pipeline, "transport": transport}
    exec(recipe("FaceProcessor"), names)
    run(
        [names["pipeline"]],
        *(frames.TTSSpeakFrame("This goes on, and on, and on, and on."), SleepFrame(1)),
        *(frames.InterruptionFrame(), SleepFrame(0.2), frames.TTSSpeakFrame("Yes?")),
    )
    cut, whole = (e for e in names["head"].events() if e.kind in ("interrupted", "end"))
    assert (cut.kind, whole.text) == ("interrupted", "Yes?")
    assert cut.text.startswith("This goes") and len(output.pictures) > 5
