"""Calls to espeak-ng, which runs in a child process so that no text can kill or hang ours."""

import atexit
import marshal
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from talkhead.errors import MissingExtraError, printable

CALL_TIMEOUT = 5.0
"""Seconds after which a call counts as hung. A desktop makes a long sentence in 0.02."""

_INSTALL = {
    "darwin": "Run: brew install espeak-ng",
    "win32": "Install the .msi from https://github.com/espeak-ng/espeak-ng/releases",
}.get(sys.platform, "Install the package espeak-ng, as in: sudo apt install espeak-ng")


class Engine:
    """The child process, started when it is needed. It has one voice, so calls take turns."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Start afresh, as a forked process must: the child and the lock are its parent's."""
        self._lock = threading.Lock()
        self.child: subprocess.Popen[bytes] | None = None

    def call(self, name: str, *arguments: object) -> Any:
        """Run one of the functions in libespeak.py. Gives None if these arguments crash it."""
        with self._lock:
            # An old child may have been killed, or harmed by an earlier text.
            is_old = self.child is not None
            reply = self._ask(name, arguments)
            if reply is None and is_old:
                reply = self._ask(name, arguments)
        result, error = reply or (None, None)
        if error is not None:
            remedy = "Install Piper and the voice again." if name == "piper" else _INSTALL
            raise MissingExtraError(
                f"Speaking text needs espeak-ng ({printable(error, 200)}). {remedy}"
            )
        return result

    def stop(self) -> None:
        """End the child, if there is one."""
        child, self.child = self.child, None
        if child is not None:
            # Leaving the block closes the pipes, where an unsent request may be left, and waits.
            with suppress(OSError), child:
                child.kill()

    def _ask(self, name: str, arguments: tuple[Any, ...]) -> Any:
        child = self.child = self.child or _start()
        assert child.stdin and child.stdout
        reply = None
        try:
            with suppress(EOFError, OSError, ValueError):
                child.stdin.write(marshal.dumps((CALL_TIMEOUT, name, arguments)))
                child.stdin.flush()
                reply = marshal.load(child.stdout)
        finally:
            # After Ctrl-C too, since the next call would get this one's reply.
            if reply is None:
                self.stop()
        return reply


def _start() -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            [sys.executable, "-I", "-S", str(Path(__file__).with_name("libespeak.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # The terminal's signals are for the parent to act on.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as cause:
        raise MissingExtraError(f"espeak-ng's process cannot start: {cause}.") from cause


ENGINE = Engine()
atexit.register(ENGINE.stop)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=ENGINE.forget)
