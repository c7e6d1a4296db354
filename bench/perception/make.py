"""Making a study: the site that viewers get, the same for JATOS, and the researcher's key."""

import json
import os
import random
import re
import shutil
import sys
import uuid
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from bench.perception.design import HERE, Design, Show, default_text
from bench.perception.jspsych import jspsych_files
from bench.perception.key import Key, random_name
from bench.perception.results import NONE_OF_THESE, VIEWER_CODE
from bench.perception.schema import require
from bench.perception.stimuli import Studio, practice_stimuli, scored_stimuli
from bench.perception.utterances import Recordings

_PAGE_FILES = ("index.html", "style.css", "plugins.js", "results.js", "timeline.js")


def make(
    design: Design,
    out: Path,
    recordings: Sequence[Path] = (),
    jspsych: Path | None = None,
    post_to: str | None = None,
) -> Key:
    """Write a study into a new folder, whole or not at all."""
    require(
        not out.exists() or (out.is_dir() and not any(out.iterdir())),
        f"{out}: exists already. Choose a new folder, since results need their own study's key.",
    )
    require(
        post_to is None or re.match(r"https?://|\./|/", post_to),
        f"--post-to takes an address that starts with https:// or ./, not {post_to}.",
    )
    talkers = [Recordings(folder, design) for folder in recordings]
    design = _fitted(design, talkers)
    library = jspsych_files(jspsych)
    studio = Studio(design, talkers)
    key, practice = Key(random_name(), design, scored_stimuli(design)), practice_stimuli(design)

    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out.parent, prefix=f".{out.name}-part-") as scratch:
        folder = Path(scratch, out.name)
        site, clips = folder / "site", folder / "site/clips"
        clips.mkdir(parents=True)
        studio.write(key.clips | practice, clips)
        plan = {
            "study": key.study,
            "text": default_text() | design.text,
            "words": list(design.words),
            "answers": asdict(design.answers),
            "noneOfThese": NONE_OF_THESE,
            "viewerCode": VIEWER_CODE,
            "pictureCm": design.picture_cm,
            "pauseSeconds": design.pause_seconds,
            "soundCheck": studio.write_sound_check(clips) if design.snr_db else None,
            "practice": list(practice),
            "parts": _pools(key),
            "blockSize": len(design.words) * len(design.talkers),
            "postTo": post_to,
        }
        _write_page(site, plan, library)
        _write_for_jatos(site, folder / "jatos.jzip", key.study)
        key.save(folder)
        if out.exists():
            out.rmdir()
        folder.rename(out)
    return key


def _fitted(design: Design, recordings: Sequence[Recordings]) -> Design:
    """Drop the conditions that lack their recordings, and give every recorded talker a face."""
    shows: list[Show] = ["nothing", "face"]
    if recordings:
        shows.append("recording")
        if any(talker.has_clear for talker in recordings):
            shows.append("clear recording")
    if dropped := [each.name for each in design.conditions if each.show not in shows]:
        print(f"Left out for lack of recordings: {', '.join(dropped)}.", file=sys.stderr)
    count = max(len(design.talkers), len(recordings))
    return replace(design.showing_only(shows), talkers=list(islice(cycle(design.talkers), count)))


def _pools(key: Key) -> list[list[list[str]]]:
    """For each part, the sets of clips that the page shuffles and cuts into blocks.

    They are shuffled here too, by a seed that the page lacks, so that their order tells nothing.
    """
    rng, parts = random.Random(key.design.seed), []
    for part in key.design.parts:
        names = {condition.name for condition in part.conditions}
        pools = defaultdict(list)
        for clip, each in key.clips.items():
            if each.condition in names:
                pools[None if part.mixed else (each.condition, each.snr_db)].append(clip)
        shuffled = [rng.sample(pool, len(pool)) for pool in pools.values()]
        parts.append(rng.sample(shuffled, len(shuffled)))
    return parts


def _write_page(site: Path, plan: dict[str, object], library: dict[str, bytes]) -> None:
    for name in _PAGE_FILES:
        shutil.copyfile(HERE / "page" / name, site / name)
    # A page that is opened from a folder may load a script, but may not fetch JSON.
    (site / "plan.js").write_text(f"const PLAN = {json.dumps(plan)};\n")
    (site / "jspsych").mkdir()
    for name, content in library.items():
        (site / "jspsych" / name).write_bytes(content)
    # A server tells each file's time, and the clips were written in the order of the words.
    now = (site / "plan.js").stat().st_mtime
    for path in sorted(site.rglob("*")):
        os.utime(path, (now, now))


def _write_for_jatos(site: Path, path: Path, study: str) -> None:
    """Write the archive that JATOS imports: one folder, and the study's properties."""
    component = {
        "uuid": str(uuid.uuid4()),
        "title": "Test",
        "htmlFilePath": "index.html",
        "reloadable": True,
    }
    properties = {
        "uuid": str(uuid.uuid4()),
        "title": f"Speech perception {study}",
        "dirName": study,
        "componentList": [component],
    }
    page = (site / "index.html").read_text("utf-8")
    with ZipFile(path, "w") as archive:
        archive.writestr(f"{study}.jas", json.dumps({"version": "3", "data": properties}))
        archive.writestr(
            f"{study}/index.html",
            page.replace("<script", '<script src="jatos.js"></script><script', 1),
        )
        for file in sorted(site.rglob("*.*")):
            if file.name != "index.html":
                archive.write(file, Path(study, file.relative_to(site)))
