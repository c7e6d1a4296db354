"""What all displays have in common."""

import signal
import threading
from contextlib import ExitStack
from time import perf_counter
from typing import NoReturn, Self

from talkhead.errors import DeviceError, check_type
from talkhead.outputs.displays.screen import Screen
from talkhead.pose_layout import HEAD_PART
from talkhead.render.frame import Frame

# Costs and gaps are averaged over about ten frames, and a stall counts as no more than this.
_FORGETTING, _LONGEST_GAP = 0.1, 0.1
# A loop that is slower than 30 frames a second, and spends this share of its time showing them,
# gains from a stiller head. One that is late for reasons of its own does not.
_LATE, _COSTLY, _CHEAP = 1.2 / 30, 0.35, 0.25


class Display:
    """A screen. Use it in a `with` block, which leaves the screen as it was found.

    A new kind of screen sets `screen`, and defines `send` unless that is the device's own memory.
    """

    screen: Screen
    is_slow = False
    """Whether a head that never stops is always too much for it."""

    def __init__(self) -> None:
        self.closed = False
        """True once it has been closed, by the program or by the viewer."""
        self.holding = self.is_slow
        """Whether it cannot take a head that always moves. Pass this on to `Head.frame`."""
        self.undo = ExitStack()
        self._last_start = self._gap = self._cost = 0.0
        self._last_head = b""

    @property
    def size(self) -> tuple[int, int] | None:
        """The width and height, after rotation, at which to load a face so that it fills this."""
        return self.screen.size

    def show(self, frame: Frame) -> None:
        """Centre a frame on the screen, sending only what changed. Once closed, do nothing.

        A frame that is too large is shrunk, which is slower than loading the face at `size`.
        """
        check_type(frame, Frame, "A display shows a Frame, as head.frame() gives")
        if self.closed:
            return
        start = perf_counter()
        try:
            self.prepare(frame)
            if not self.closed and self.screen.show(frame):
                self.send()
        except BaseException as cause:
            # How much arrived is unknown.
            self.screen.forget()
            if isinstance(cause, OSError):
                raise DeviceError(f"The display cannot be written to: {cause}.") from cause
            raise
        self._watch_load(frame, start)

    def _watch_load(self, frame: Frame, start: float) -> None:
        gap, self._last_start = min(start - self._last_start, _LONGEST_GAP), start
        self._gap += _FORGETTING * (gap - self._gap)
        if self._gap > _LATE or self.holding:
            head = frame.pose.values[HEAD_PART].tobytes()
            if head != self._last_head:
                self._cost += _FORGETTING * (perf_counter() - start - self._cost)
            self._last_head = head
            self.holding = (
                self.is_slow or self._cost > (_CHEAP if self.holding else _COSTLY) * self._gap
            )

    def close(self) -> None:
        """Put the screen back as it was."""
        self.closed = True
        self.undo.close()

    def __enter__(self) -> Self:
        # Left to itself, SIGTERM ends Python without leaving `with` blocks.
        in_main_thread = threading.current_thread() is threading.main_thread()
        self._handles_sigterm = (
            in_main_thread and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
        )
        if self._handles_sigterm:
            signal.signal(signal.SIGTERM, _exit)
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.close()
        finally:
            if self._handles_sigterm and signal.getsignal(signal.SIGTERM) is _exit:
                signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def prepare(self, frame: Frame) -> None:
        """Catch up with what has happened to the screen, such as a change of size."""

    def send(self) -> None:
        """Give the device the parts of `screen.memory` that `screen.changed()` names."""


def _exit(number: int, _frame: object) -> NoReturn:
    raise SystemExit(128 + number)
