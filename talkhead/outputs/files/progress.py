"""Telling how far a render has come."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

Progress = Callable[[int, int], None]
"""Takes the number of frames done and the number in all."""

QUIET_SECONDS = 0.7
"""Seconds before a bar appears."""

Item = TypeVar("Item")


def counted(items: Iterable[Item], total: int, progress: Progress | None) -> Iterator[Item]:
    """Pass the items on, and report each once it has been dealt with."""
    for done, item in enumerate(items, 1):
        yield item
        if progress:
            progress(done, total)


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """Give a `progress` for `save`, which draws a bar if the render proves long on a terminal."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield None
        return
    due = time.monotonic() + QUIET_SECONDS
    bar = None

    def advance(done: int, total: int) -> None:
        nonlocal bar
        if bar is not None:
            bar.update(done - bar.n)
        elif time.monotonic() >= due:
            # Importing tqdm takes longer than a short render does.
            from tqdm import tqdm

            bar = stack.enter_context(tqdm(total=total, initial=done, unit=" frames", leave=False))

    with ExitStack() as stack:
        yield advance
