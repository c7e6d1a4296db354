"""The sound card as a clock."""

import threading
from typing import Self

from talkhead.errors import DeviceError, check_range
from talkhead.playback.audio_device import AudioDevice, PortAudioDevice
from talkhead.playback.sample_buffer import FADE, SampleBuffer
from talkhead.playback.sample_writer import OVERLAP_SECONDS, SampleWriter
from talkhead.speech.audio import Audio, Samples

STALL_TIMEOUT = 3.0
"""Seconds for which a card may stall before the face goes on without it."""
MIN_RETRY, MAX_RETRY = 2.0, 30.0
"""Seconds between attempts to open a card that has gone."""

_COMMON_RATE = 48_000
# New sound starts this far beyond what the card has, so that the next buffer cannot pass it.
_MARGIN = 0.03
# A callback is only ever late, so the earliest ones give the truest time, and the estimate only
# creeps later. It jumps if the buffer must have run dry, or if several in a row are far behind.
_CREEP = 0.0005
_FAR_BEHIND, _SEVERAL = 0.03, 4


class Speaker:
    """Plays sound, and tells the time by what is being heard. It serves one Head at a time.

    `device` is a number or part of a name. `volume` runs from 0 to 1. `offset` delays the picture
    by that many seconds, for Bluetooth; below 0 it draws early, for a slow panel. `latency` is the
    buffer to ask of the card, in seconds. With no card it raises DeviceError, unless `required` is
    False: then it keeps time in silence until one appears.
    """

    def __init__(
        self,
        device: int | str | None = None,
        *,
        volume: float = 1.0,
        offset: float = 0.0,
        latency: float = 0.08,
        required: bool = True,
        card: AudioDevice | None = None,
    ) -> None:
        self._card = card or PortAudioDevice(device, check_range("latency", latency, 0.005, 1))
        self._lock = threading.RLock()
        self._buffer = SampleBuffer(_COMMON_RATE)
        self._writer = SampleWriter(self._buffer)
        self.volume, self.offset = volume, offset
        self.notice = 0.0
        """Seconds by which new sound is held back, so that `peek` sees it in time."""
        self.problem: str | None = None
        """Why nothing can be heard, or None when all is well."""
        self._closed = False
        self._heard = 0.0
        self._silent_for = 0.0
        self._called_back = False
        self._behind = 0
        # The moment, on the card's clock, at which the buffer's first sample was heard.
        self._origin = self._polled = self._tried = self._card.now()
        self._try_cost = self._sound_until = 0.0
        try:
            self._open(None)
        except DeviceError as error:
            if required:
                raise
            self.problem = str(error)

    @property
    def volume(self) -> float:
        """From 0 to 1. A change is heard at once."""
        return self._buffer.volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._buffer.volume = check_range("volume", volume, 0, 1)

    @property
    def offset(self) -> float:
        """Seconds by which the picture is delayed."""
        return self._offset

    @offset.setter
    def offset(self, offset: float) -> None:
        self._offset = check_range("The sync offset", offset, -2, 2)

    @property
    def sample_rate(self) -> int:
        """The card's rate in Hz, to which all sound is resampled."""
        return self._buffer.sample_rate

    @property
    def delivered(self) -> float:
        """Seconds of sound and silence that the card has been given, and cannot give back."""
        return self._buffer.position / self._buffer.sample_rate

    def time(self) -> float:
        """Seconds played so far, less the offset. It stands still while the card stalls."""
        with self._lock:
            now, buffer = self._card.now(), self._buffer
            if self.problem is not None:
                buffer.position = max(
                    buffer.position, int((now - self._origin) * buffer.sample_rate)
                )
            self._heard = max(self._heard, min(now - self._origin, self.delivered))
            return max(self._heard - self._offset, 0.0)

    def earliest(self, joining: bool = False) -> float:
        """The soonest time at which a new sound can start, or one that joins the last."""
        return max(
            self.delivered + (OVERLAP_SECONDS if joining else _MARGIN), self._heard + self.notice
        )

    def play(self, audio: Audio, start: float) -> None:
        """Queue a sound for `start`, which is after `earliest()` and all sound queued before."""
        with self._lock:
            self._writer.add(audio, start)
            self._sound_until = start + audio.duration

    def update(self) -> None:
        """Check on the card, and decode ahead. Raises SpeechError if a file proves damaged."""
        with self._lock:
            self._watch(self._card.now())
            self._writer.top_up()

    def stop(self, at: float = 0.0) -> float:
        """Drop all sound from `at`, where one starts, or else fade out now. Gives when it ends."""
        with self._lock:
            if at > self.delivered + _MARGIN:
                self._writer.drop_from(at)
            else:
                self._writer.drop()
                at = self.delivered + FADE
            self._sound_until = at
            return at

    def peek(self, start: int, length: int) -> Samples:
        """Copy samples that the card has yet to be given, so as to play them elsewhere too."""
        return self._buffer.read(start, length)

    def close(self) -> None:
        """Let go of the card. Time goes on in silence."""
        with self._lock:
            self._closed = True
            self._card.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _fill(self, out: Samples, delay: float) -> None:
        # This runs on the card's thread. While there is a problem, `time` moves the buffer instead.
        self._called_back = True
        if self.problem is not None:
            out.fill(0)
            return
        origin = self._card.now() + delay - self.delivered
        lateness = origin - self._origin
        self._behind = self._behind + 1 if lateness > _FAR_BEHIND else 0
        has_slipped = lateness > delay or self._behind >= _SEVERAL
        self._origin = origin if has_slipped else min(origin, self._origin + _CREEP)
        self._buffer.play(out)

    def _open(self, sample_rate: int | None) -> None:
        rate = self._card.open(self._fill, sample_rate)
        if rate != self._buffer.sample_rate:
            buffer = SampleBuffer(rate)
            buffer.position, buffer.volume = round(self.delivered * rate), self.volume
            self._buffer = buffer
            self._writer.switch(buffer)
        self._card.start()

    def _watch(self, now: float) -> None:
        # A long gap between polls may have been a stall of the whole process, not of the card.
        self._silent_for += min(now - self._polled, STALL_TIMEOUT / 4)
        self._polled = now
        if not self._card.alive():
            self._lose(now, "The sound device has gone.")
            self._called_back = False
            if not self._closed and now >= self._tried + self._retry_after():
                self._reopen(now)
        elif self._called_back:
            self._called_back, self._silent_for, self.problem = False, 0.0, None
        elif self._silent_for > STALL_TIMEOUT:
            # It stays open: closing a stalled stream can hang, and it may yet wake.
            self._lose(now, "The sound device has stalled.")

    def _lose(self, now: float, problem: str) -> None:
        if self.problem is None:
            self.problem = problem
            self._origin = max(self._origin, now - self.delivered)

    def _reopen(self, now: float) -> None:
        self._card.close()
        try:
            self._open(self._buffer.sample_rate)
        except DeviceError as error:
            self.problem = str(error)
        self._tried, self._try_cost = now, self._card.now() - now

    def _retry_after(self) -> float:
        # An attempt holds up a frame, so slow ones are made less often, above all during speech.
        spacing = 300 if self._heard < self._sound_until else 30
        return min(max(spacing * self._try_cost, MIN_RETRY), MAX_RETRY)
