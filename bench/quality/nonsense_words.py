"""The first paper's 27 words ("Ela fala pupu"), with simple visemes above context visemes.

    python -m bench.quality.nonsense_words FILE.webp [--face NAME]

Each tile is the key of the word's second consonant, between its two vowels.
"""

import argparse
from pathlib import Path

import talkhead as th
from bench.perception.design import HERE, read_design
from bench.quality.contact_sheet import Tile, save_sheet, spoken

_PHONE = 0.1
_FPS = 20


def second_consonant(word: str, phones: list[str], face: th.Face, visemes: str) -> Tile:
    """The word's label, and its pose at the centre of that consonant."""
    speech = spoken([(phone, _PHONE) for phone in (*"ɛlɐfalɐ", *phones)], "pt-BR")
    start, end = speech.phones[-3][:2]
    poses = list(th.poses(speech, face, _FPS, idle=0, motion="keyframe", visemes=visemes))
    pose = poses[round((start + end) / 2 * _FPS)][1]
    return f"{word}: {visemes} {pose.viseme}", pose


def main() -> None:
    """Draw the picture."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--face", default="default")
    args = parser.parse_args()
    face = th.Face.load(args.face, lazy=True)
    design = read_design(HERE / "visemes.yaml")
    words = {word: design.phones(word) for word in design.words}
    rows = [
        [
            second_consonant(word, phones, face, visemes)
            for word, phones in words.items()
            if phones[1] == vowel
        ]
        for vowel in "iau"
        for visemes in ("simple", "context")
    ]
    save_sheet(rows, args.face, args.picture)


if __name__ == "__main__":
    main()
