"""The one way in which the command line and the server fill an utterance."""

import threading
from collections.abc import Callable
from functools import partial

from talkhead.playback.utterance import Utterance
from talkhead.speech.load import Source, load

# Seconds by which speech is made ahead, so that a book takes no more memory than a page.
VOICE_AHEAD, SOUND_AHEAD = 15.0, 5.0


def start_feeding(utterance: Utterance, source: Source) -> Callable[[], None]:
    """Check a source, and queue its first chunk unless its input is still arriving.

    A bad source raises here, having said and interrupted nothing. Call the result, on a thread
    that may wait, to say the rest and finish the utterance.
    """
    if source.pcm is not None:
        from talkhead.playback.sound_stream import SoundStream

        assert isinstance(source.text, str | None)
        rate, language = source.sample_rate, source.hints.language
        stream = SoundStream(utterance, rate, source.text, language, pronounce=source.pronounce)
        say_rest = partial(stream.say, source.pcm, SOUND_AHEAD)
    else:
        chunks = load(source._replace(cancelled=lambda: utterance.cancelled))
        say_rest = partial(utterance.say, chunks, ahead=VOICE_AHEAD)
    if source.is_arriving:
        utterance.stop_earlier()
        utterance.give_way()
    elif (first := next(chunks, None)) is not None:
        utterance.say(first, more=True)
    return say_rest


def feed_on_thread(
    utterance: Utterance, source: Source, on_error: Callable[[Exception], None]
) -> threading.Thread:
    """Do both on a new thread, which is a daemon since its input may never come."""

    def feed() -> None:
        try:
            with utterance:
                start_feeding(utterance, source)()
        except Exception as error:
            on_error(error)

    thread = threading.Thread(target=feed, name="voice", daemon=True)
    thread.start()
    return thread
