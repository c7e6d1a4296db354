"""An experiment's design, as its YAML file gives it. visemes.yaml and clear.yaml are examples."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import yaml

from bench.perception.schema import build, require
from talkhead import TalkheadError

HERE = Path(__file__).parent
ALL_WORDS = "all"
MAX_TRIALS = 5000

Show = Literal["nothing", "face", "recording", "clear recording"]
Measure = Literal[
    "accuracy", "gain", "visual contribution", "RVC", "confidence if right", "confidence if wrong"
]

# A word is also a recording's file name. Neither it nor a name may pass for a formula in CSV.
_WORD = r"[^\W\d_][\w'-]*"
_NAME = r"\w[\w '(),.+-]*"


@dataclass(frozen=True)
class Talker:
    """A face and a voice, named as for `talkhead say`. Recordings take the voice's place."""

    face: str
    voice: str
    rate: float = 1.0


@dataclass(frozen=True)
class Condition:
    """What the viewer is shown. The fields after `show` are options of `talkhead.animate`."""

    name: str
    show: Show
    motion: str = "natural"
    visemes: str = "context"
    clear: float = 0.0
    lengthen: bool = False
    profile: str | None = None

    def __post_init__(self) -> None:
        require(self.clear or not (self.lengthen or self.profile), "clear must give a factor too.")

    @property
    def clear_options(self) -> dict[str, Any]:
        """The options that also apply to real video."""
        return {"clear": self.clear, "lengthen": self.lengthen, "profile": self.profile}

    @property
    def face_options(self) -> dict[str, Any]:
        """The options for a face. Its head and eyes keep still."""
        return {"motion": self.motion, "visemes": self.visemes, "idle": 0, **self.clear_options}


@dataclass(frozen=True)
class Part:
    """A block for each condition at each noise level, in an order drawn for each viewer."""

    conditions: list[Condition]
    mixed: bool = False
    """Whether the trials are instead dealt at random among those blocks."""


@dataclass(frozen=True)
class Answers:
    """How a viewer answers."""

    columns: int = 3
    none: bool = False
    """Whether "none of these" is offered."""
    confirm: bool = False
    seconds: float | None = None
    """The time allowed. A missed answer is wrong."""
    confidence: bool = False

    def __post_init__(self) -> None:
        require(self.columns > 0, "columns must be 1 or more.")
        require(self.seconds is None or self.seconds > 0, "seconds must be above 0.")


@dataclass(frozen=True)
class Comparison:
    """A one-sided Mann-Whitney test, made at each noise level and for each group of words."""

    better: str
    than: str


@dataclass(frozen=True)
class Figure:
    """What a paper reports for some conditions: a measure's value, or a comparison's result."""

    conditions: list[str]
    snr_db: float | None = None
    group: str = ALL_WORDS
    measure: Measure = "accuracy"
    value: float | None = None
    than: str | None = None
    result: str = ""


@dataclass(frozen=True)
class Paper:
    """The figures to show beside ours."""

    note: str = ""
    figures: list[Figure] = field(default_factory=list)


@dataclass(frozen=True)
class Design:
    """A whole experiment."""

    language: str
    words: dict[str, str]
    """Each word as the viewer reads it, and its phones in IPA with spaces between them."""
    talkers: list[Talker]
    parts: list[Part]
    carrier: str = "{word}."
    snr_db: list[float] = field(default_factory=list)
    """Levels of speech over white noise. With none, the study is silent."""
    answers: Answers = Answers()
    practice_trials: int = 3
    seed: int = 0
    picture_cm: float = 13.0
    """The picture's height on the screen."""
    pause_seconds: float = 0.5
    """From an answer to the next clip."""
    text: dict[str, str] = field(default_factory=dict)
    """Replacements for page/text.yaml."""
    groups: dict[str, list[str]] = field(default_factory=dict)
    """Sets of words that are also scored apart."""
    comparisons: list[Comparison] = field(default_factory=list)
    paper: Paper = Paper()

    def __post_init__(self) -> None:
        names = [condition.name for condition in self.conditions]
        require(len(self.words) > 1, "words must hold two or more.")
        require(self.talkers, "talkers must hold one or more.")
        require(names, "parts must hold a condition that can be made, or give --recordings.")
        require(self.carrier.count("{word}") == 1, "carrier must hold {word} once.")
        require(all(-60 <= snr <= 0 for snr in self.snr_db), "snr_db must be from -60 to 0.")
        require(0 <= self.practice_trials <= 100, "practice_trials must be from 0 to 100.")
        require(self.seed >= 0 and self.pause_seconds >= 0, "seed and pause cannot be negative.")
        require(self.picture_cm > 0, "picture_cm must be above 0.")
        trials = len(self.words) * len(self.talkers) * len(names) * len(self.levels)
        require(trials <= MAX_TRIALS, f"has {trials} trials, and the limit is {MAX_TRIALS}.")
        for word, phones in self.words.items():
            require(re.fullmatch(_WORD, word), f"words: {word!r} must be one word, of letters.")
            require(phones.split(), f"words: {word} needs its phones.")
        for name in (*names, *self.groups):
            require(re.fullmatch(_NAME, name), f"{name!r} must be named with letters and digits.")
        _require_distinct("words", (word.lower() for word in self.words))
        _require_distinct("conditions", names)
        _require_distinct("snr_db", self.snr_db)
        for group, words in self.groups.items():
            require(words and group != ALL_WORDS, f"groups: {group} needs words, or another name.")
            _require_known(f"groups: {group}", words, self.words)
        for comparison in self.comparisons:
            _require_known("comparisons", (comparison.better, comparison.than), names)
        _require_known("text", self.text, default_text())
        for condition in self.conditions:
            if self.snr_db:
                keeps_time = not condition.lengthen and condition.show != "clear recording"
                require(keeps_time, f"{condition.name} would change the sound. Drop snr_db.")
            else:
                require(condition.show != "nothing", f"{condition.name} needs sound: give snr_db.")

    @property
    def conditions(self) -> list[Condition]:
        """Those of all parts."""
        return [condition for part in self.parts for condition in part.conditions]

    def phones(self, word: str) -> list[str]:
        """A word's phones as a `Speech` gives them: in NFD, with no stress."""
        return re.sub("[ˈˌ]", "", unicodedata.normalize("NFD", self.words[word])).split()

    @property
    def levels(self) -> list[float | None]:
        """The noise levels, or just None in a silent study."""
        return [*self.snr_db] or [None]

    def showing_only(self, shows: Collection[Show]) -> "Design":
        """The design without the conditions that show anything else."""
        kept = {condition.name for condition in self.conditions if condition.show in shows}
        parts = [
            replace(part, conditions=conditions)
            for part in self.parts
            if (conditions := [each for each in part.conditions if each.name in kept])
        ]
        comparisons = [each for each in self.comparisons if {each.better, each.than} <= kept]
        return replace(self, parts=parts, comparisons=comparisons)


def read_design(path: Path) -> Design:
    """Read a design. A bare name that is no file here, such as clear.yaml, is one of ours."""
    file = HERE / path if not path.exists() and (HERE / path).is_file() else path
    try:
        with file.open("rb") as stream:
            return build(Design, yaml.safe_load(stream), str(path))
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise TalkheadError(f"{path}: is not YAML: {' '.join(str(error).split())}") from error


def default_text() -> dict[str, str]:
    """All that the page says."""
    return dict(yaml.safe_load((HERE / "page/text.yaml").read_bytes()))


def _require_distinct(where: str, values: Iterable[object]) -> None:
    for value, count in Counter(values).items():
        require(count == 1, f"{where}: {value} is there twice.")


def _require_known(where: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        require(name in known, f"{where}: {name} is not one of {', '.join(known)}.")
