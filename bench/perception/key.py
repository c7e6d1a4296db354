"""The researcher's key, which alone says what each clip is."""

import json
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path

from bench.perception.design import Design
from bench.perception.schema import build, require
from talkhead import TalkheadError

_FILE = "key.json"


@dataclass(frozen=True)
class Stimulus:
    """What a clip holds."""

    word: str
    talker: int
    """Counted from 1."""
    condition: str
    snr_db: float | None


@dataclass(frozen=True)
class Key:
    """A study that has been made."""

    study: str
    design: Design
    clips: dict[str, Stimulus]
    """Those that are scored, by their names."""

    def save(self, folder: Path) -> None:
        """Write it into a study's folder."""
        (folder / _FILE).write_text(json.dumps(asdict(self), indent=1, ensure_ascii=False), "utf-8")

    @staticmethod
    def read(folder: Path) -> "Key":
        """Read it from a study's folder."""
        path = folder / _FILE
        require(path.is_file(), f"{folder}: has no {_FILE}. Give the folder that `make` wrote.")
        try:
            return build(Key, json.loads(path.read_bytes()), str(path))
        except ValueError as error:
            raise TalkheadError(f"{path}: is damaged: {error}.") from error


def random_name() -> str:
    """A name that nobody can work out from the design. With no vowels, it spells no word."""
    return "".join(secrets.choice("bcdfghjkmnpqrstvwxz") for _ in range(14))
