"""Reading viewers' results, and finding those that cannot be scored."""

import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.perception.key import Key
from bench.perception.schema import Extensible, build, require
from talkhead import TalkheadError

NONE_OF_THESE = "none of these"
# The page uses this pattern too. No code can pass for a formula in CSV.
VIEWER_CODE = r"[A-Za-z0-9][A-Za-z0-9_\-]{0,63}"
MAX_BYTES = 256 << 20
# JATOS's exports describe their results in this file, and macOS adds this folder to archives.
_NOT_RESULTS = ("metadata.json", "__MACOSX")


@dataclass(frozen=True)
class Answer(Extensible):
    """One trial, as the page stores it."""

    clip: str
    answer: str | None
    """None if time ran out."""
    ms: int
    plays: int
    """More than 1 if a reload or another window interrupted the trial."""
    confidence: int | None = None


@dataclass(frozen=True)
class Run(Extensible):
    """One viewer's way through the study, or its start."""

    study: str
    run: str
    viewer: str
    started: str
    failed_sound_checks: int
    trials: list[Answer]

    def __post_init__(self) -> None:
        for name in (self.viewer, self.run):
            require(re.fullmatch(VIEWER_CODE, name), "its viewer or run has no valid code.")


def read_results(paths: Iterable[Path], key: Key) -> tuple[list[Run], list[str]]:
    """Give each complete run once, and a line on everything that is left out or doubtful."""
    problems: list[str] = []
    copies: dict[str, list[tuple[str, Run]]] = defaultdict(list)
    for path in paths:
        require(path.exists(), f"{path}: there is no such file or folder.")
        for name, content in _files(path, problems):
            for where, record in _records(name, content, problems):
                try:
                    run = _checked(record, key, where)
                    copies[run.run].append((where, run))
                except TalkheadError as error:
                    problems.append(f"Left out {error}")

    runs: dict[str, list[Run]] = defaultdict(list)
    for found in copies.values():
        complete = [copy for copy in found if _answered(copy[1], key) == len(key.clips)]
        agree = all(run == complete[0][1] for _, run in complete)
        scored = complete[0] if complete and agree else None
        for copy in found:
            where, run = copy
            if copy is scored:
                runs[run.viewer].append(run)
            else:
                problems.append(f"Left out {where}: {_reason(run, key, scored)}")
    for viewer, same in runs.items():
        if len(same) > 1:
            problems.append(f"{len(same)} different runs have the code {viewer}. All are scored.")
    return [run for viewer in sorted(runs) for run in runs[viewer]], problems


def _reason(run: Run, key: Key, scored: tuple[str, Run] | None) -> str:
    instead = f" That run is scored from {scored[0]}." if scored else ""
    if (count := _answered(run, key)) < len(key.clips):
        return f"is incomplete: {run.viewer} answered {count} of {len(key.clips)}.{instead}"
    return f"is a copy.{instead}" if scored else f"differs from another copy of {run.viewer}'s run."


def _answered(run: Run, key: Key) -> int:
    rated = key.design.answers.confidence
    return sum(not rated or each.answer is None or bool(each.confidence) for each in run.trials)


def _checked(record: dict[str, object], key: Key, where: str) -> Run:
    require("study" in record, f"{where}: is not a result.")
    require(record["study"] == key.study, f"{where}: is from another study.")
    run = build(Run, record, where)
    offered = {*key.design.words, NONE_OF_THESE, None}
    unseen = set(key.clips)
    for number, each in enumerate(run.trials, 1):
        trial = f"{where}: trial {number}"
        require(each.clip in unseen, f"{trial} has an unknown or repeated clip.")
        require(each.answer in offered, f"{trial} has {each.answer!r}, which was not offered.")
        require(each.confidence in (None, 1, 2, 3, 4, 5), f"{trial} has a rating outside 1 to 5.")
        unseen.remove(each.clip)
    return run


def _files(path: Path | zipfile.Path, problems: list[str]) -> Iterator[tuple[str, bytes]]:
    """The name and content of a file, or of each one in a folder or archive."""
    try:
        if isinstance(path, Path) and path.is_file() and zipfile.is_zipfile(path):
            path = zipfile.Path(path)
        if path.is_dir():
            children: list[Path | zipfile.Path] = list(path.iterdir())
            for child in sorted(children, key=str):
                if not child.name.startswith(".") and child.name not in _NOT_RESULTS:
                    yield from _files(child, problems)
            return
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        require(len(content) <= MAX_BYTES, f"it is over {MAX_BYTES >> 20} MB")
        yield str(path), content
    except (OSError, zipfile.BadZipFile, RuntimeError, TalkheadError) as error:
        problems.append(f"Left out {path}: cannot be read: {error}.")


def _records(
    name: str, content: bytes, problems: list[str]
) -> Iterator[tuple[str, dict[str, object]]]:
    """Each JSON object in a file, and where it is. JATOS exports many, one after another."""
    text = content.decode(json.detect_encoding(content), "replace")
    start = text.find("{")
    if start < 0 or "\0" in text:
        problems.append(f"Left out {name}: is not a result.")
        return
    decoder, line, counted = json.JSONDecoder(), 1, 0
    while start >= 0:
        line, counted = line + text.count("\n", counted, start), start
        where = f"{name}, line {line}"
        try:
            record, end = decoder.raw_decode(text, start)
            yield where, record
            start = text.find("{", end)
        except (ValueError, RecursionError):
            problems.append(f"Left out {where}: is incomplete or damaged.")
            # Another result can only begin a line. What is indented belongs to this one.
            start = text.find("\n{", start)
            start += start >= 0
