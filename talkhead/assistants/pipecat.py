"""A face for a Pipecat pipeline. It needs the extra `pipecat`."""

import asyncio
from collections import deque
from typing import Any

import numpy as np

from talkhead.assistants.follower import Follower
from talkhead.errors import check_type
from talkhead.extras import require
from talkhead.outputs.displays.display import Display
from talkhead.playback.head import Head
from talkhead.playback.paired_head import PairedHead
from talkhead.playback.sound_stream import SoundStream
from talkhead.speech.audio import to_pcm

require("pipecat", "pipecat", "A face for Pipecat")

from pipecat.frames import frames  # noqa: E402
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor  # noqa: E402

_AHEAD = 30.0
"""Seconds of sound beyond which the voice is held back."""
# A transport needs to be sent some silence to tell that the speech has stopped.
_SILENCE_SENT = 1.0
# It fills any wait with silence, and its resampler and chunks hold back up to 0.15 s.
_SENT_AHEAD = 0.2
_STATES = {
    frames.UserStartedSpeakingFrame: "listening",
    frames.UserStoppedSpeakingFrame: "thinking",
}


class FaceProcessor(FrameProcessor):  # type: ignore[misc]
    """Goes after the voice, and has `head` say its sound.

    A PairedHead's sound and pictures are sent on, for the output transport. Any other head plays
    through its own Speaker. Either also shows on `display`, if there is one. The frames that
    follow a sound are sent on as it is heard, so the context holds only what was really said.
    """

    def __init__(
        self, head: Head, display: Display | None = None, *, fps: float = 30, **options: Any
    ) -> None:
        check_type(head, Head, "A FaceProcessor needs a Head or a PairedHead")
        super().__init__(**options)
        self._head, self._display = head, display
        self._interval = 1 / (head.fps if isinstance(head, PairedHead) else fps)
        self._stream: SoundStream | None = None
        self._follower: Follower | None = None
        self._words = ""
        self._announces = self._is_speaking = False
        self._sent, self._sends_until = 0, 0.0
        self._waiting: deque[tuple[float, frames.Frame]] = deque()
        self._task: asyncio.Task[None] | None = None

    async def process_frame(self, frame: frames.Frame, direction: FrameDirection) -> None:
        """See FrameProcessor."""
        await super().process_frame(frame, direction)
        if type(frame) in _STATES:
            self._head.set_state(_STATES[type(frame)])
        if isinstance(frame, frames.InterruptionFrame):
            self._interrupt()
        if direction is FrameDirection.UPSTREAM or isinstance(frame, frames.SystemFrame):
            await self.push_frame(frame, direction)
            if isinstance(frame, frames.StartFrame):
                self._task = self.create_task(self._run())
        elif isinstance(frame, frames.TTSAudioRawFrame | frames.SpeechOutputAudioRawFrame):
            self._hear(frame)
            while self._head.queued > _AHEAD:
                await asyncio.sleep(self._interval)
        else:
            await self._take(frame)

    async def cleanup(self) -> None:
        """See FrameProcessor."""
        await super().cleanup()
        self._head.interrupt()
        await self._stop()

    async def _take(self, frame: frames.Frame) -> None:
        if isinstance(frame, frames.AggregatedTextFrame):
            self._expect(frame)
        elif isinstance(frame, frames.TTSStoppedFrame | frames.EndFrame) and self._stream:
            self._stream.finish()
            self._stream = None
        if isinstance(frame, frames.EndFrame):
            if self._follower is not None:
                self._follower.close()
            while self._task and not self._task.done() and (self._is_busy() or self._waiting):
                await asyncio.sleep(self._interval)
            await self._stop()
        elif not _is_timed_word(frame) and (self._head.speaking or self._waiting):
            ahead = max(self._head.queued, self._stream.spare if self._stream else 0.0)
            self._waiting.append((self._head.time + ahead, frame))
            return
        await self.push_frame(frame)

    def _is_busy(self) -> bool:
        return self._head.speaking or self._is_speaking

    def _expect(self, frame: frames.AggregatedTextFrame) -> None:
        # Most voices announce a sentence before its sound, and repeat its words as they go.
        if isinstance(frame, frames.TTSTextFrame):
            is_new = not self._announces
        else:
            is_new = frame.will_be_spoken
            self._announces |= is_new
        if is_new:
            words = frame.text if frame.includes_inter_frame_spaces else f"{frame.text} "
            if self._stream is not None:
                self._stream.expect(words)
            else:
                self._words += words

    def _hear(self, frame: frames.OutputAudioRawFrame) -> None:
        pcm, rate = frame.audio, frame.sample_rate
        if frame.num_channels > 1:
            pcm = np.frombuffer(pcm, "<i2").reshape(-1, frame.num_channels)
        if isinstance(frame, frames.SpeechOutputAudioRawFrame):
            # Such a voice sends its silences too, and never says that it has stopped.
            self._follower, self._words = self._follower or Follower(self._head, rate), ""
            self._follower.feed(pcm)
            return
        if self._stream is not None and self._stream.sample_rate != rate:
            self._stream.finish()
            self._stream = None
        if self._stream is None:
            self._stream = SoundStream(self._head.begin(), rate, self._words)
            self._stream.utterance.give_way()
            self._words = ""
        self._stream.feed(pcm)

    def _interrupt(self) -> None:
        self._head.interrupt()
        self._stream, self._words = None, ""
        # The transport drops what it was sent ahead.
        self._sent, self._sends_until = 0, 0.0
        self._waiting = deque((0.0, kept) for _, kept in self._waiting if not kept.interruptible)

    async def _stop(self) -> None:
        task, self._task = self._task, None
        if task is not None:
            await self.cancel_task(task)

    async def _run(self) -> None:
        clock = asyncio.get_running_loop().time
        due = clock()
        while True:
            await self._show()
            while self._waiting and self._waiting[0][0] <= self._head.time:
                await self.push_frame(self._waiting.popleft()[1])
            # Frames that are a little late are made up for, since they carry the sound.
            due = max(due + self._interval, clock() - 0.2)
            await asyncio.sleep(due - clock())

    def _sound_ahead(self, head: PairedHead) -> bytes:
        """What has not been sent of the next moments. The start of a speech goes in one burst."""
        assert head.speaker is not None
        head.pose()
        now, rate = head.time, head.sample_rate
        start, end = max(self._sent, round(now * rate)), round((now + _SENT_AHEAD) * rate)
        samples = head.speaker.peek(start, max(end - start, 0))
        if samples.any() or (self._is_speaking and now < self._sends_until):
            self._sends_until = now + _SILENCE_SENT
        is_sending = now < self._sends_until
        self._sent, head.speaker.notice = (end, _SENT_AHEAD) if is_sending else (0, 0.0)
        return to_pcm(samples) if is_sending else b""

    async def _show(self) -> None:
        head = self._head
        has_changed, self._is_speaking = head.speaking != self._is_speaking, head.speaking
        if isinstance(head, PairedHead):
            if pcm := self._sound_ahead(head):
                await self.push_frame(frames.SpeechOutputAudioRawFrame(pcm, head.sample_rate, 1))
            frame, _ = head.pair(copy=False)
            pixels = frame.pixels
            mode = "RGB" if pixels.shape[2] == 3 else "RGBA"
            await self.push_frame(
                frames.OutputImageRawFrame(pixels.tobytes(), head.face.size, mode)
            )
        else:
            frame = head.frame(copy=False, holding=bool(self._display and self._display.holding))
            # The transport would say this, but it is given no sound.
            if has_changed:
                started, stopped = frames.BotStartedSpeakingFrame, frames.BotStoppedSpeakingFrame
                await self.broadcast_frame(started if self._is_speaking else stopped)
        if self._display is not None:
            self._display.show(frame)


def _is_timed_word(frame: frames.Frame) -> bool:
    """The transport holds these back itself."""
    return isinstance(frame, frames.TextFrame) and frame.pts is not None
