"""Painting a screen's bands at once, on several cores."""

import os
import weakref
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from threading import Thread

from talkhead.errors import check_range
from talkhead.kernels.layout import MOST_PAINTERS

Band = Callable[[], int]
"""It paints, and gives the number of its tiles."""

# Waking a thread repays only so much work.
_PIXELS_A_THREAD, _FEWEST_TILES = 400_000, 32


def thread_count(threads: int | None, pixels: int) -> int:
    """What was asked for, or else as many as a screen of so many pixels repays."""
    if threads is not None:
        return int(check_range("threads", threads, 1, MOST_PAINTERS))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(min(cores or 1, pixels // _PIXELS_A_THREAD, MOST_PAINTERS), 1)


class Crew:
    """The caller paints the first band, and a thread each of the others. They end with this."""

    def __init__(self, bands: Sequence[Band]) -> None:
        self._bands, self._tiles = bands, _FEWEST_TILES
        self._jobs: SimpleQueue[tuple[Band, SimpleQueue[int]] | None] = SimpleQueue()
        for _ in bands[1:]:
            Thread(target=_work, args=(self._jobs,), name="talkhead painter", daemon=True).start()
            weakref.finalize(self, self._jobs.put, None)

    def paint(self) -> int:
        """Paint all the bands, and give the number of tiles."""
        if self._tiles < _FEWEST_TILES:
            self._tiles = sum(band() for band in self._bands)
            return self._tiles
        done: SimpleQueue[int] = SimpleQueue()
        for band in self._bands[1:]:
            self._jobs.put((band, done))
        try:
            self._tiles = self._bands[0]()
        finally:
            # Even Ctrl-C must wait, or a thread would paint over a screen that is being restored.
            self._tiles += sum(done.get() for _ in self._bands[1:])
        return self._tiles


def _work(jobs: SimpleQueue[tuple[Band, SimpleQueue[int]] | None]) -> None:
    while job := jobs.get():
        job[1].put(job[0]())
        # It holds the screen's memory, which must be free to go.
        del job
