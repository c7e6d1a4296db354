"""A sound card, through PortAudio."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec, module_from_spec
from typing import Any, Protocol

from talkhead.errors import DeviceError, printable
from talkhead.playback.latency import Latency
from talkhead.playback.sound_cards import Card, cards, likeliest_card
from talkhead.speech.audio import Samples

Fill = Callable[[Samples, float], None]
"""Fills a buffer, given the most seconds that may pass before its first sample is heard."""

# PortAudio would go on calling a stream that had been collected as garbage, and crash.
_open_streams: set[object] = set()
# PortAudio's paDeviceUnavailable, and its errors for a count of channels, a rate and a format.
_UNAVAILABLE, _UNSUITABLE = -9985, (-9998, -9997, -9994)


class AudioDevice(Protocol):
    """What a Speaker needs of a sound card."""

    def now(self) -> float:
        """Seconds on a steady clock."""

    def open(self, fill: Fill, sample_rate: int | None) -> int:
        """Prepare to play at that rate, or else the card's own; give it, or raise DeviceError."""

    def start(self) -> None:
        """Begin calling `fill`, or raise DeviceError."""
        return

    def alive(self) -> bool:
        """Whether it has started and not failed since."""

    def close(self) -> None:
        """Stop calling `fill`. Harmless when closed."""
        return


class NoDevice(AudioDevice):
    """A card that never opens, for a Speaker that is only to keep time and be listened in on."""

    now = staticmethod(time.monotonic)

    def open(self, fill: Fill, sample_rate: int | None) -> int:
        """See AudioDevice."""
        raise DeviceError("The sound is muted.")

    def alive(self) -> bool:
        """See AudioDevice."""
        return False


class PortAudioDevice:
    """An output chosen by its number or part of its name, or the default one.

    On Linux, it may also be an ALSA card's name, or "auto" for the likeliest card.
    """

    now = staticmethod(time.monotonic)
    _list_is_stale = False
    _listed_with: Card | None = None

    def __init__(self, device: int | str | None, latency: float) -> None:
        if not isinstance(device, int | str | None):
            raise DeviceError("A sound device is a number, or part of a name.")
        self._device = device
        self._latency = latency
        self._stream: Any = None

    def open(self, fill: Fill, sample_rate: int | None) -> int:
        """See AudioDevice."""
        library, card = _library(), self._named_card()
        if card is None:
            info = self._find(library, None)
            direct = re.search(r"\(hw:(\d+),", info["name"])
            card = next((c for c in cards() if direct and c.number == int(direct[1])), None)
            if card is None or not card.is_pi_hdmi:
                return self._open(library, info, fill, sample_rate)
        with _as_default(card):
            return self._open(library, self._find(library, card), fill, sample_rate)

    def _named_card(self) -> Card | None:
        if self._device == "auto":
            return likeliest_card()
        return next((card for card in cards() if card.name == self._device), None)

    def _open(self, library: Any, info: Any, fill: Fill, sample_rate: int | None) -> int:
        try:
            settings = {"device": info["index"], "channels": 1, "dtype": "float32"}
            rate = sample_rate or round(info["default_samplerate"])
            if sample_rate and not _accepts(library, settings, rate):
                rate = round(info["default_samplerate"])

            def callback(out: Any, frames: int, times: Any, _status: object) -> None:
                latency.observe(times.outputBufferDacTime - times.currentTime, frames / rate)
                fill(out[:, 0], latency.seconds)

            self._stream = library.OutputStream(
                samplerate=rate,
                latency=self._latency,
                dither_off=True,
                callback=callback,
                **settings,
            )
        except library.PortAudioError as cause:
            raise _unusable(cause) from cause
        _open_streams.add(self._stream)
        latency = Latency(self._stream.latency)
        return rate

    def start(self) -> None:
        """See AudioDevice."""
        try:
            self._stream.start()
        except _library().PortAudioError as cause:
            self.close()
            raise _unusable(cause) from cause

    def alive(self) -> bool:
        """See AudioDevice."""
        try:
            return self._stream is not None and bool(self._stream.active)
        except _library().PortAudioError:
            return False

    def close(self) -> None:
        """See AudioDevice."""
        stream, self._stream = self._stream, None
        if stream is not None:
            # Stopping gently would wait for ever on a card that has stalled.
            stream.abort()
            stream.close()
            _open_streams.discard(stream)

    def _find(self, library: Any, card: Card | None) -> Any:
        if PortAudioDevice._list_is_stale or card != PortAudioDevice._listed_with:
            _list_again(library)
            PortAudioDevice._listed_with = card
        device = None if self._device == "auto" else self._device
        try:
            # Unlike the card's `hw:` device, this one converts, and unlike `default`, no desktop
            # takes it over.
            info = library.query_devices("sysdefault" if card else device, "output")
        except (ValueError, OverflowError, library.PortAudioError) as cause:
            PortAudioDevice._list_is_stale = True
            raise DeviceError(_silent(card) if card else self._missing(library)) from cause
        PortAudioDevice._list_is_stale = False
        return info

    def _missing(self, library: Any) -> str:
        outputs = [info for info in library.query_devices() if info["max_output_channels"]]
        names = [f"{info['index']} {info['name']}" for info in outputs]
        choices = "; ".join(names + [card.name for card in cards() if card.plays])
        if not choices:
            return "There is no sound device."
        if self._device in (None, "auto"):
            return f"There is no default sound device. Choose from: {choices}."
        name = printable(self._device, 80)
        return f"'{name}' does not name exactly one sound device. Choose from: {choices}."


@cache
def _library() -> Any:
    # PortAudio counts its users, and each copy of this module is one. With a copy of our own,
    # restarting it does nothing while the caller's program uses it too, as for a microphone.
    try:
        spec = find_spec("sounddevice")
        assert spec and spec.loader, "sounddevice is not installed"
        sounddevice = module_from_spec(spec)
        spec.loader.exec_module(sounddevice)
    # OSError if the library is absent. If it cannot start, an error of the unimported module's own.
    except Exception as cause:
        raise DeviceError(
            f"Sound needs PortAudio ({cause}). On Debian, run: sudo apt install libportaudio2"
        ) from cause
    return sounddevice


def _accepts(library: Any, settings: dict[str, Any], sample_rate: int) -> bool:
    try:
        library.check_output_settings(samplerate=sample_rate, **settings)
    except library.PortAudioError:
        return False
    return True


def _list_again(library: Any) -> None:
    # PortAudio lists devices only as it starts, and stopping it frees every stream.
    if not _open_streams:
        if library._initialized:
            library._terminate()
        library._initialize()


@contextmanager
def _as_default(card: Card) -> Iterator[None]:
    # PortAudio cannot pass a card to ALSA, which reads this each time it opens a device.
    before = os.environ.get("ALSA_PCM_CARD")
    os.environ["ALSA_PCM_CARD"] = str(card.number)
    try:
        yield
    finally:
        if before is None:
            os.environ.pop("ALSA_PCM_CARD", None)
        else:
            os.environ["ALSA_PCM_CARD"] = before


def _silent(card: Card) -> str:
    hdmi = ", or its screen is off or has no speakers" if card.is_pi_hdmi else ""
    return f"The sound card {card.name} is busy, or you are not in the group 'audio'{hdmi}."


def _unusable(cause: Exception) -> DeviceError:
    code = cause.args[1] if len(cause.args) > 1 else None
    if code in _UNSUITABLE:
        return DeviceError(
            f"The sound device takes no format that PortAudio offers ({cause}). On Linux, give "
            "its card's name from /proc/asound/cards, so that ALSA converts the sound."
        )
    problem = "is busy or unplugged" if code == _UNAVAILABLE else "cannot be used"
    return DeviceError(f"The sound device {problem} ({cause}).")
