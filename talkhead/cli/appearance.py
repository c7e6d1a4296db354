"""The options that choose a face and its size, which `say` and `serve` share."""

import argparse
import re

from talkhead.face.face import Face, bundled_faces, checked_manifest
from talkhead.face.manifest import MAX_SIDE
from talkhead.face.placement import PLACES


def parse_size(text: str) -> tuple[int, int]:
    """Read WIDTHxHEIGHT."""
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×,]\s*(\d{1,9})\s*", text)
    if match is None:
        raise argparse.ArgumentTypeError(f"expected a size such as 480x600, not '{text[:40]}'")
    return int(match[1]), int(match[2])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --face, --size, --background, --place and --fps."""
    group = parser.add_argument_group("face")
    names = ", ".join(bundled_faces())
    group.add_argument("--face", default="default", help=f"{names}, or a face's folder")
    group.add_argument(
        "--size", type=parse_size, metavar="WxH", help="default: the display's, or the face's own"
    )
    group.add_argument(
        "--background", metavar="WHAT", help="a colour's name, '#rrggbb', a picture or transparent"
    )
    group.add_argument(
        "--place", choices=PLACES, default="center", help="where the figure stands on a wide screen"
    )
    group.add_argument(
        "--fps", type=float, default=30.0, help="frames a second, from 1 to 240 (default: 30)"
    )


def load_face(
    args: argparse.Namespace,
    zoom: str | None = None,
    screen: tuple[int, int] | None = None,
    lazy: bool = False,
    wide: bool = False,
) -> Face:
    """Load the face that the options name, at --size or else at the `screen`'s size.

    With `wide`, a face that has whole shoulders is otherwise as wide as a television.
    """
    size = args.size or screen
    if wide and not (size or zoom) and (frame := checked_manifest(args.face).frame):
        size = min(frame.size[1] * 8 // 9 * 2, MAX_SIDE), frame.size[1]
    return face_at(args, zoom, size, lazy)


def face_at(
    args: argparse.Namespace, zoom: str | None, size: tuple[int, int] | None, lazy: bool = True
) -> Face:
    """The same face at any size."""
    return Face.load(
        args.face, size, background=args.background, zoom=zoom, place=args.place, lazy=lazy
    )
