"""What is amiss in a face."""

from collections.abc import Iterator
from itertools import chain
from math import dist

import numpy as np

from talkhead.face import points as guide
from talkhead.face.geometry import stand_in
from talkhead.face.pictures import flattened
from talkhead.face.source import FaceSource, MouthShape
from talkhead.pose_layout import VISEMES

_OPEN = ("a", "ae", "ah", "eh")
_SHUT, _WIDE_ENOUGH = 0.02, 0.1
"""Openings, in L."""
_VISIBLE_SEAM = 6
"""The mean difference along one edge, in levels of 255."""


def stand_ins(face: FaceSource) -> dict[str, str]:
    """For each viseme that the face lacks, the shape that is shown instead."""
    return {
        name: stand_in(name, face.shapes, face.drawn) for name in VISEMES if name not in face.shapes
    }


def faults(face: FaceSource) -> list[str]:
    """One sentence for each thing that will look wrong, with its remedy."""
    shapes_with: dict[str, list[str]] = {}
    for name, shape in face.shapes.items():
        for fault in chain(() if face.drawn else _point_faults(face, name), _seams(face, shape)):
            shapes_with.setdefault(fault, []).append(name)
    found = [*face.faults, *(f"{' '.join(names)}: {why}" for why, names in shapes_with.items())]
    shown = {name: name for name in face.shapes} | stand_ins(face)
    # A drawing's points are only guessed, and the artist knows best how wide is wide.
    narrow = not face.drawn and _opening(face, face.shapes[shown["a"]]) < _WIDE_ENOUGH
    if shown["a"] not in _OPEN or narrow:
        found.append("a: there is no wide-open mouth. Add a picture, or film, of one.")
    # A drawing that only opens and shuts is a style of its own.
    flaps = face.drawn and len(set(shown.values()) & set(VISEMES)) == 2
    if shown["u"] in ("sil", shown["a"]) and not flaps:
        found.append("u: there is no rounded mouth. Add a picture, or film, of one.")
    if "lids" not in face.eye_layers:
        found.append("The face cannot blink. Add a picture with the eyes shut.")
    return found


def _point_faults(face: FaceSource, name: str) -> Iterator[str]:
    points = face.shapes[name].points
    if name in guide.SEALED and _opening(face, face.shapes[name]) > _SHUT:
        yield "the lips do not meet. Use a picture, and points, with the lips closed."
    if any(
        (np.diff(points[run, 0]) < -0.5).any()
        for run in (guide.UPPER_CONTOUR, guide.LOWER_CONTOUR, guide.JAW)
    ):
        yield "the points do not run from left to right, so the picture will fold. Reorder them."
    if (
        np.diff(
            points[
                [guide.OUTER_TOP, guide.UPPER_LIP, guide.LOWER_LIP, guide.OUTER_BOTTOM, guide.CHIN],
                1,
            ]
        )
        < -0.5
    ).any():
        yield "upper lip, lower lip and chin are out of order. Check their points."
    if points[guide.CHIN, 1] >= face.mouth_box.bottom - 1:
        yield "the chin is below the mouth box, so the jaw will tear. Make the box taller."


def _seams(face: FaceSource, shape: MouthShape) -> Iterator[str]:
    pictures = shape.picture, face.picture.crop(face.mouth_box)
    own, base = (np.asarray(flattened(picture, face.background), float) for picture in pictures)
    change = np.abs(own - base)
    edges = change[0], change[-1], change[:, 0], change[:, -1]
    if max(edge.mean() for edge in edges) > _VISIBLE_SEAM:
        yield (
            "the picture's edge differs from the base, so a seam will flicker. "
            "Keep the head and the light the same in every picture."
        )


def _opening(face: FaceSource, shape: MouthShape) -> float:
    gap = shape.points[guide.LOWER_LIP, 1] - shape.points[guide.UPPER_LIP, 1]
    return float(gap / dist(face.eye_midpoint, face.nose_base))
