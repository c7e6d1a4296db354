"""Playing live: the options for sound, and the loop that `say` and `serve` share."""

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from talkhead.cli.main import tell
from talkhead.errors import DeviceError, SpeechError, check_range
from talkhead.face.face import Face
from talkhead.speech.load import Source

if TYPE_CHECKING:
    from talkhead.outputs.displays.display import Display
    from talkhead.playback.audio_device import AudioDevice
    from talkhead.playback.events import Event
    from talkhead.playback.speaker import Speaker


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --sound-device, --volume, --sync-offset and --mute."""
    group = parser.add_argument_group("sound")
    group.add_argument(
        "--sound-device",
        type=lambda name: int(name) if name.isdecimal() else name,
        metavar="NAME",
        help="a number or part of a name, as listed by 'python -m sounddevice'",
    )
    group.add_argument("--volume", type=float, default=1.0, help="from 0 to 1 (default: 1)")
    group.add_argument(
        "--sync-offset",
        type=float,
        default=0.0,
        metavar="SECONDS",
        help="delay the picture, for Bluetooth; below 0, draw early for a slow screen",
    )
    group.add_argument("--mute", action="store_true", help="play or write no sound")


def open_speaker(
    args: argparse.Namespace, fps: float, *, required: bool, card: "AudioDevice | None" = None
) -> "Speaker":
    """Open the speaker that the options ask for."""
    from talkhead.playback.speaker import Speaker

    # A frame stays up for a whole interval, so it is drawn for the middle of that.
    offset = check_range("--sync-offset", args.sync_offset, -1, 1) - 0.5 / fps
    volume = check_range("--volume", args.volume, 0, 1)
    return Speaker(args.sound_device, volume=volume, offset=offset, required=required, card=card)


def ticks(fps: float) -> Iterator[None]:
    """Wake `fps` times a second for ever, without drift. Ticks that were missed are skipped."""
    start, tick = time.monotonic(), 0
    while True:
        yield
        elapsed = time.monotonic() - start
        tick = max(tick + 1, int(elapsed * fps))
        time.sleep(max(tick / fps - elapsed, 0))


def tell_of(event: "Event") -> None:
    """Tell the user if the event is an error, or is about the health of the sound."""
    messages = {
        "sound_lost": f"Playing without sound. {event.text}",
        "sound_restored": "The sound device is back.",
        "error": event.text,
    }
    if event.kind in messages:
        tell(messages[event.kind])


def play(
    args: argparse.Namespace,
    source: Source,
    face: Face,
    display: "Display",
    fps: float,
    options: dict[str, Any],
) -> None:
    """Speak on a display, until the mouth is at rest or the viewer leaves."""
    from talkhead.motion.timeline import SETTLE
    from talkhead.outputs.displays.terminal import Terminal
    from talkhead.playback.feed import feed_on_thread
    from talkhead.playback.head import Head

    failures: list[Exception] = []
    with ExitStack() as cleanup:
        speaker = None if args.mute or source.is_silent else _speaker_if_any(args, fps)
        head = Head(face, speaker and cleanup.enter_context(speaker), fps=fps, **options)
        voice = feed_on_thread(head.begin(), source, failures.append)
        # Piper's engine can crash Python if it is still at work on exit.
        cleanup.callback(lambda: voice.join(2 if "onnxruntime" in sys.modules else 0.2))
        cleanup.callback(head.interrupt)
        tail = SETTLE + 1 / fps + (max(-speaker.offset, 0) if speaker else 0)
        busy_at = head.time
        for _ in ticks(fps):
            frame = head.frame(copy=False, holding=display.holding)
            display.show(frame)
            for event in head.events():
                if event.kind == "error":
                    raise SpeechError(event.text)
                # A terminal's picture is on standard output too.
                if event.kind == "mark" and not isinstance(display, Terminal):
                    print("mark", event.text, flush=True)
                tell_of(event)
            if voice.is_alive() or head.speaking:
                busy_at = frame.time
            if display.closed or frame.time > busy_at + tail:
                break
    if failures:
        raise failures[0]


def _speaker_if_any(args: argparse.Namespace, fps: float) -> "Speaker | None":
    try:
        return open_speaker(args, fps, required=True)
    except DeviceError as error:
        if args.sound_device is not None:
            raise
        tell(f"Playing without sound. {error}")
        return None
