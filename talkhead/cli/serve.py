"""`talkhead serve`: stay resident, and speak what arrives over HTTP."""

import argparse
import os
import sys
import threading
import warnings
from contextlib import ExitStack
from functools import partial
from math import prod
from typing import TYPE_CHECKING, Any

from talkhead.cli import appearance, config, live, screen, style
from talkhead.cli.main import tell
from talkhead.errors import TalkheadError, TalkheadWarning, check_range
from talkhead.extras import require
from talkhead.files import check_unicode
from talkhead.motion.timeline import MAX_FPS, MIN_FPS
from talkhead.playback.audio_device import NoDevice
from talkhead.playback.feed import feed_on_thread
from talkhead.playback.head import Head
from talkhead.speech.load import Source
from talkhead.speech.reading import Pronunciations
from talkhead.speech.voices import default_voice, load_voice

if TYPE_CHECKING:
    from talkhead.server.jobs import Jobs
    from talkhead.server.service import Service

DEFAULT_PORT = 8765
# At boot, a USB or HDMI sound card may appear this long after us. The greeting waits for it.
_CARD_SECONDS = 10.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add every option of `serve`."""
    group = parser.add_argument_group("server")
    group.add_argument("--host", default="127.0.0.1", help="any but loopback needs a token")
    group.add_argument(
        "--port", type=int, default=DEFAULT_PORT, help=f"0 for any (default: {DEFAULT_PORT})"
    )
    group.add_argument("--token", help="what clients must send (default: $TALKHEAD_TOKEN)")
    group.add_argument(
        "--allow-origin",
        action="append",
        default=[],
        metavar="URL",
        help="let the pages of this site use the server, as in http://localhost:3000",
    )
    group.add_argument("--voice", help="for text that names none, as in espeak:pt-br")
    group.add_argument("--lang", help="choose the voice by its language, as in pt-BR")
    group.add_argument("--pronounce", metavar="FILE", help="words as written and as said, in YAML")
    group.add_argument(
        "--attract", metavar="FILE", help="paragraphs to say while nobody else speaks"
    )
    group.add_argument("--greeting", metavar="TEXT", help="words to say once, at the start")
    group = parser.add_argument_group("assistants")
    group.add_argument(
        "--follow", metavar="SINK", help="say what is played to this PulseAudio or PipeWire sink"
    )
    group.add_argument(
        "--assistant",
        metavar="URL",
        help="take states and words from linux-voice-assistant, as in ws://localhost:6055",
    )
    for options in (config, appearance, style, screen, live):
        options.add_arguments(parser)
    parser.epilog = "The face shows on this computer's own screen only with --display."


def run(args: argparse.Namespace) -> None:
    """Serve until stopped, or until the viewer closes the display."""
    _import_aiohttp(needs_tls=str(args.assistant).lower().startswith("wss"))
    from talkhead.server.attract import Attract
    from talkhead.server.guard import Guard
    from talkhead.server.jobs import Jobs
    from talkhead.server.picture_feed import MOST_PIXELS, Pictures
    from talkhead.server.service import Service

    options = style.style_keywords(args)
    fps = check_range("--fps", args.fps, MIN_FPS, MAX_FPS)
    check_range("--port", args.port, 0, 65_535)
    token = (os.getenv("TALKHEAD_TOKEN") or None) if args.token is None else args.token
    guard = Guard(args.host, token, args.allow_origin)
    own = Source(voice=_ready_voice(args), pronounce=Pronunciations(args.pronounce), seed=args.seed)
    greeting = args.greeting and check_unicode(args.greeting, "--greeting")
    with ExitStack() as cleanup:
        display = cleanup.enter_context(screen.open_display(args)) if args.display else None
        zoom = screen.chosen_zoom(args, display)
        size = display.size if display else None
        face = appearance.load_face(args, zoom, size, lazy=not display, wide=not display)
        card = NoDevice() if args.mute else None
        speaker = cleanup.enter_context(live.open_speaker(args, fps, required=False, card=card))
        head = Head(face, speaker, fps=fps, **options)
        warnings.showwarning = partial(_share_warning, head, warnings.showwarning)
        load = partial(appearance.face_at, args, zoom)
        most_pixels = prod(args.size) if args.size else MOST_PIXELS
        pictures = Pictures(head, fps, options["captions"], load, most_pixels)
        jobs = Jobs(head, own)
        attract = args.attract and Attract(args.attract, jobs, tell)
        service = cleanup.enter_context(Service(jobs, pictures, guard, args.host, args.port))
        _join_assistant(args, jobs, service, cleanup)
        print(f"talkhead: serving on {service.url}", file=sys.stderr, flush=True)
        for _ in live.ticks(fps):
            if display is not None:
                display.show(head.frame(copy=False, holding=display.holding))
                if display.closed:
                    return
            service.publish(events := head.events())
            for event in events:
                if not (args.mute and event.kind == "sound_lost"):
                    live.tell_of(event)
            if greeting and (args.mute or not speaker.problem or head.time > _CARD_SECONDS):
                feed_on_thread(head.begin(), own._replace(text=greeting), tell)
                greeting = None
            if attract:
                attract.update()


def _import_aiohttp(needs_tls: bool) -> None:
    """It reads all the system's certificates as it is imported, which takes 2 MB and 35 ms."""
    before = os.environ.copy()
    os.environ.update({} if needs_tls else {"SSL_CERT_FILE": os.devnull})
    try:
        require("aiohttp", "server", "Serving")
    finally:
        os.environ.pop("SSL_CERT_FILE", None)
        os.environ.update(before)


def _share_warning(head: Head, show: Any, message: Warning, *details: Any) -> None:
    show(message, *details)
    if isinstance(message, TalkheadWarning):
        # A request's thread holds its utterance.
        head.report("warning", str(message), getattr(threading.current_thread(), "utterance", None))


def _join_assistant(
    args: argparse.Namespace, jobs: "Jobs", service: "Service", cleanup: ExitStack
) -> None:
    head, follower = jobs.head, None
    if args.follow is not None:
        from talkhead.assistants.capture import Capture
        from talkhead.assistants.follower import Follower

        assert head.speaker is not None
        follower = Follower(head, head.speaker.sample_rate, args.lang, jobs.own.pronounce)
        cleanup.enter_context(Capture(args.follow, follower))
    if args.assistant is not None:
        from talkhead.assistants.home_assistant import HomeAssistant

        service.run_beside(HomeAssistant(args.assistant, head, follower).run())


def _ready_voice(args: argparse.Namespace) -> str:
    voice: str = args.voice or default_voice(args.lang)
    try:
        load_voice(voice)
    except TalkheadError as error:
        if args.voice or args.lang:
            raise
        # Transcripts need no voice.
        warnings.warn(f"Text cannot be spoken. {error}", TalkheadWarning, stacklevel=2)
    return voice
