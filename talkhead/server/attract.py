"""`serve --attract`: paragraphs that are said in turn while nothing else happens."""

import re
from collections.abc import Callable
from itertools import cycle

from talkhead.errors import SpeechError
from talkhead.files import check_decoded, to_path
from talkhead.playback.feed import feed_on_thread
from talkhead.playback.utterance import Utterance
from talkhead.server.jobs import Jobs
from talkhead.speech.load import load
from talkhead.speech.readers.files import read_transcript, to_text

# Seconds of quiet between two paragraphs, and after anything else.
BETWEEN, AFTER_A_REQUEST = 3.0, 20.0


class Attract:
    """Says the text of a file. The caller's loop calls `update`."""

    def __init__(self, file: str, jobs: Jobs, on_error: Callable[[object], None]) -> None:
        text = check_decoded(to_text(read_transcript(to_path(file)), file), file)
        paragraphs = re.split(r"\n\s*\n", text.strip())
        sources = [jobs.own._replace(text=paragraph) for paragraph in paragraphs]
        for number, source in enumerate(sources, 1):
            try:
                load(source)
            except SpeechError as error:
                raise SpeechError(f"{file}: paragraph {number}: {error}") from error
        self._sources, self._jobs, self._on_error = cycle(sources), jobs, on_error
        self._saying: Utterance | None = None
        self._due, self._commands_seen = BETWEEN, 0

    def update(self) -> None:
        """Start the next paragraph if it is due. Other speech stops one by itself."""
        head, saying, commands = self._jobs.head, self._saying, self._jobs.commands_taken
        if (
            commands != self._commands_seen
            or head.state != "idle"
            or (head.speaking and not saying)
        ):
            self._commands_seen, self._due = commands, head.time + AFTER_A_REQUEST
            if saying is not None:
                saying.stop()
        elif saying is None and head.time >= self._due:
            self._saying = head.begin()
            self._saying.is_filler = True
            feed_on_thread(self._saying, next(self._sources), self._on_error)
        if saying is not None and saying.state in ("ended", "cancelled"):
            self._saying = None
            self._due = head.time + (AFTER_A_REQUEST if saying.cancelled else BETWEEN)
