"""Numbered PNG files, one for each frame."""

import re
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

from talkhead.errors import TalkheadError, TalkheadWarning
from talkhead.outputs.files.apng import still
from talkhead.outputs.files.clip import Clip
from talkhead.outputs.files.progress import Progress, counted

_SIGNATURE = b"Software\0talkhead"
"""Each picture says who made it, so that a later run removes only its own leftovers."""


class Series:
    """The files that a pattern such as frames/%04d.png stands for."""

    def __init__(self, pattern: Path) -> None:
        parts = re.fullmatch(r"([^%]*)%(0\d|)d([^%]*)", pattern.name)
        if not parts:
            raise TalkheadError(f"{pattern}: mark the frame's number once, with %d or as in %04d.")
        self.folder = pattern.parent
        self._before, self._digits, self._after = parts.groups()

    def name(self, number: int) -> str:
        """The file name of one frame."""
        return f"{self._before}{number:{self._digits}d}{self._after}"

    def present(self) -> list[int]:
        """The numbers of the files that exist."""
        numbers = []
        for path in self.folder.iterdir():
            digits = path.name.removeprefix(self._before).removesuffix(self._after)
            if digits.isdecimal() and self.name(int(digits)) == path.name:
                numbers.append(int(digits))
        return sorted(numbers)


def write(clip: Clip, path: Path, progress: Progress | None) -> None:
    """Draw all frames, numbered from 0, and only then put them in place of an earlier run's."""
    series = Series(path)
    try:
        series.folder.mkdir(parents=True, exist_ok=True)
        outdated = _outdated(series, clip.length)
        with TemporaryDirectory(prefix=".talkhead-part-", dir=series.folder) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            new.mkdir()
            old.mkdir()
            _draw(clip, series, new, progress)
            _swap(series, clip.length, outdated, new, old)
    except OSError as cause:
        raise TalkheadError(f"{path}: cannot be written: {cause.strerror}.") from cause


def _outdated(series: Series, count: int) -> list[str]:
    names: list[str] = []
    foreign: list[str] = []
    for number in series.present():
        path = series.folder / series.name(number)
        if number < count and not path.is_file():
            raise TalkheadError(f"{path}: exists and is not an ordinary file. Give another name.")
        (names if number < count or _is_ours(path) else foreign).append(path.name)
    if foreign:
        warnings.warn(
            f"{series.folder}: {len(foreign)} numbered file(s) from {foreign[0]} on are not frames "
            "of this speech. talkhead did not write them, and leaves them there.",
            TalkheadWarning,
            stacklevel=2,
        )
    return names


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _SIGNATURE in file.read(100)


def _draw(clip: Clip, series: Series, folder: Path, progress: Progress | None) -> None:
    for number, frame in enumerate(counted(clip.frames(), clip.length, progress)):
        if frame.dirty:
            png = still(frame.pixels, _SIGNATURE)
        (folder / series.name(number)).write_bytes(png)


def _swap(series: Series, count: int, outdated: list[str], new: Path, old: Path) -> None:
    try:
        for name in outdated:
            (series.folder / name).rename(old / name)
        for name in map(series.name, range(count)):
            (new / name).rename(series.folder / name)
    except BaseException:
        for name in map(series.name, range(count)):
            if not (new / name).exists():
                (series.folder / name).unlink()
        for path in old.iterdir():
            path.rename(series.folder / path.name)
        raise
