"""How each part of the canvas moves with the head, from a depth that is guessed from its points."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from talkhead.face.canvas import FIGURE_BLOCK, Canvas
from talkhead.face.manifest import Manifest
from talkhead.face.placement import Placement
from talkhead.face.points import CHIN, JAW
from talkhead.rect import Rect

Field = NDArray[np.floating]

# In L: how far a full breath lifts the shoulders. And how much a full lean enlarges the head.
_BREATH, _LEAN = 0.03, 0.045
# Before a background that would show any bend, a head rolls by only this share.
_PINNED_ROLL = 0.3
# In L: a drawn figure's eyes swing as if it rolled about a point no further below them than this.
_SWAY_ROLL = 2.0
# In L, from the eyes. Scenery further off stays still, and so needs no painting.
_NEAR = 3.6
# In levels, at points a third of L apart. A background that is smoother than this shows no bend.
_PLAIN = 8


class Relief(NamedTuple):
    """A grid of nodes over the canvas, `1 << shift` pixels apart."""

    shift: int
    bases: NDArray[np.int16]
    """BASES x 2 x rows x columns, as kernels/paint/layout.py describes."""
    moving: NDArray[np.int32]
    """For each row of cells between them, the box in which movement can show. It may be empty."""


def node_shift(unit: float) -> int:
    """Cells of a fifth of L or so follow the nose closely enough."""
    return 3 if unit < 60 else 4


def _ease(value: Field, zero: Field | float, one: Field | float) -> Field:
    share = np.clip((value - zero) / (one - zero), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


class _Skull:
    """A head's measures on the canvas. Positions are from the eyes' midpoint, with y down."""

    def __init__(self, manifest: Manifest, placement: Placement) -> None:
        self.eyes = placement.points(manifest.eye_midpoint)
        self.nose = placement.points(manifest.nose_base) - self.eyes
        self.unit = unit = max(float(np.hypot(*self.nose)), 1.0)
        points = placement.points(manifest.shape_points["sil"]) - self.eyes
        left, right = points[JAW][[0, -1], 0]
        # Drawings may have wild points.
        self.half_width = float(np.clip(0.635 * (right - left), 0.8 * unit, 3 * unit))
        self.middle = float(np.clip((right + left) / 4, -unit, unit))
        self.chin = float(np.clip(points[CHIN, 1], 1.3 * unit, 5 * unit))

    def depth(self, x: Field, y: Field) -> Field:
        """A flat-fronted dome with a ridge for brow, nose and lips. It is near 0 at the outline."""
        width, unit, low = self.half_width, self.unit, _ease(y, 0.35 * self.chin, self.chin)
        aside = (x - self.middle) / ((1.1 - 0.17 * low) * width)
        dome = 1 - np.hypot(aside, np.minimum(y, 0) / (1.2 * self.chin)).clip(0, 9) ** (
            3.6 - 0.8 * low
        )
        # A soft floor keeps the ears from being crushed.
        dome = (dome + np.hypot(dome, 0.3)) / 2.05 * (1 - 0.1 * low)
        heights = (0, 0.14, 0.14, 0.45, 0.45, 0.17, 0.15, 0)
        ridge = np.interp(y / unit, (-1.5, -0.4, 0, 0.65, 0.8, 1.15, 1.5, 2.2), heights)
        breadth = np.interp(y / unit, (-0.5, 0, 0.8, 1.3), (0.6, 0.25, 0.38, 0.5)) * unit
        ridge = ridge * np.exp(-(((x - self.nose[0] * np.clip(y / unit, 0, 1.5)) / breadth) ** 2))
        sockets = np.exp(
            -(((np.abs(x) - 0.35 * width) / (0.3 * width)) ** 2) - (y / (0.4 * unit)) ** 2
        )
        return np.asarray(min(width, 1.5 * unit) * (dome + ridge - 0.07 * sockets))

    def follows(self, x: Field, y: Field) -> Field:
        """1 on the head and 0 on the shoulders: the neck bends, and long hair half follows."""
        aside = _ease(np.abs(x - self.middle), 0, 1.5 * self.half_width)
        start, end = 0.1 - 1.3 * aside, 1.3 - 0.4 * aside
        return _ease((y - self.chin) / self.unit, end, start)

    def radius(self, x: Field, y: Field) -> Field:
        """About 1 at the head's outline."""
        return np.asarray(
            np.hypot((x - self.middle) / (1.1 * self.half_width), y / (1.22 * self.chin))
        )


def build_relief(manifest: Manifest, placement: Placement, canvas: Canvas, mouth: Rect) -> Relief:
    """`mouth` is the box in which the jaw may cover what is background at rest."""
    skull, box = _Skull(manifest, placement), canvas.box
    shift = node_shift(skull.unit)
    x = np.arange(box.left, box.right + 1, 1 << shift)[None] - skull.eyes[0]
    y = np.arange(box.top, box.bottom + 1, 1 << shift)[:, None] - skull.eyes[1]
    move = _swaying if manifest.drawn else _turning
    fields = move(skull, x, y, canvas, placement.extent)
    bases = np.rint(16 * fields).clip(-32767, 32767).astype(np.int16)
    return Relief(shift, bases, _moving(bases, canvas, mouth, shift))


def _swaying(skull: _Skull, x: Field, y: Field, canvas: Canvas, extent: Rect) -> Field:
    """A drawing leans and squashes whole, about its foot, so that straight lines stay straight."""
    x, y = np.broadcast_arrays(x, y)
    unit, none = skull.unit, np.zeros_like(x)
    foot = max(extent.bottom - skull.eyes[1], unit)
    # 1 at the eyes and 0 at the foot. A tall figure rolls less, or its head would swing wide.
    height, rolling = 1 - y / foot, min(_SWAY_ROLL * unit / foot, 0.6)
    fields = [
        (unit * height, none),
        (none, -unit * height),
        (rolling * (y - foot), -rolling * x),
        (unit * height, none),
        (none, -unit * height),
        (none, -_BREATH * unit * height),
        (_LEAN / 2 * x, _LEAN / 2 * (y - foot)),
        (none, none),
        (none, none),
    ]
    # A figure that is drawn into a scene cannot move without it.
    return np.zeros_like(fields) if canvas.figure is None else np.array(fields)


def _turning(skull: _Skull, x: Field, y: Field, canvas: Canvas, extent: Rect) -> Field:
    """A head turns in depth, on a neck that bends."""
    unit, chin, box = skull.unit, skull.chin, canvas.box
    has_body = canvas.figure is None or box.bottom < extent.bottom or canvas.figure[-1].any()
    head = skull.follows(x, y) if has_body else np.ones_like(x * y)
    chest = _ease(y, chin + 3.2 * unit, chin + 0.5 * unit) * (1 - 0.4 * head)
    depth, free, rolling = skull.depth(x, y), 1.0, 1.0
    if canvas.figure is None:
        left, top, right, _ = extent - np.tile(skull.eyes, 2)
        left, top, right = np.clip([left, top, right], -_NEAR * unit, _NEAR * unit)
        inside = _ease(np.minimum(np.minimum(x - left, right - x), y - top), 0.2 * unit, unit)
        if not _is_plain(canvas, skull, extent):
            # Only what lies within the figure's outline may move.
            near, free, rolling = _ease(skull.radius(x, y), 1.25, 0.8), 0.0, _PINNED_ROLL
            torso = np.abs(x - skull.middle) - 1.2 * (y - chin)
            inside = inside * np.maximum(near, _ease(torso, 0, -unit))
            chest = chest * _ease(y, 0, chin + unit)
        head, chest = head * inside, chest * inside
    depth, none = depth + free * 0.08 * skull.half_width, np.zeros_like(head)
    pivot, whole = y - (0.85 if has_body else 0.4) * chin, free * head
    leaning = free * _LEAN * np.maximum(head, 0.4 * chest)
    fields = [
        (head * depth, none),
        (none, -head * depth),
        (rolling * head * pivot, -rolling * head * x),
        (whole * unit, none),
        (none, -whole * unit),
        (none, -_BREATH * unit * chest),
        (leaning * x, leaning * (y + unit)),
        (-whole * x, none),
        (none, -whole * (y - 0.4 * chin)),
    ]
    return np.array(fields)


def _is_plain(canvas: Canvas, skull: _Skull, extent: Rect) -> bool:
    """Whether there is nothing beside or above the head that could be seen to bend."""
    seen, step = canvas.box.overlap(extent) or extent, max(round(skull.unit / 3), 1)
    levels = np.asarray(
        Image.fromarray(canvas.pixels[seen.within(canvas.box).slices]).reduce(step), np.int16
    )
    if min(levels.shape[:2]) < 3:
        return False
    y, x = (np.indices(levels.shape[:2])[:, 1:-1, 1:-1] * step).astype(float)
    x, y = x + seen.left - skull.eyes[0], y + seen.top - skull.eyes[1]
    around = (skull.radius(x, y) > 1.6) & (y < 0.3 * skull.chin)
    edges = np.maximum(np.abs(np.diff(levels, 2, 0))[:, 1:-1], np.abs(np.diff(levels, 2, 1))[1:-1])
    return bool(around.any() and edges[around].max() <= _PLAIN)


def _moving(bases: NDArray[np.int16], canvas: Canvas, mouth: Rect, shift: int) -> NDArray[np.int32]:
    # Movement spreads a little way as the grid is inverted.
    nodes = _grown(_grown(np.asarray(bases.any(axis=(0, 1)))))
    in_cell = (1 << shift) // FIGURE_BLOCK
    blocks = (nodes[1:, 1:] | nodes[:-1, :-1]).repeat(in_cell, 0).repeat(in_cell, 1)
    if canvas.figure is not None:
        figure = canvas.figure.copy()
        jaw = mouth.within(canvas.box).grown(0, FIGURE_BLOCK - 1)
        figure[Rect(*(edge // FIGURE_BLOCK for edge in jaw)).slices] = True
        blocks &= figure
    rows = blocks.reshape(-1, in_cell, blocks.shape[1])
    (left, right), (top, bottom) = _extents(rows, across=1), _extents(rows, across=2)
    above = np.arange(0, len(blocks), in_cell)
    return FIGURE_BLOCK * np.stack([left, above + top, right, above + bottom], 1, dtype=np.int32)


def _extents(rows: NDArray[np.bool_], across: int) -> NDArray[np.intp]:
    """Where each row's marks start and end, taking all that lie `across` an axis as one."""
    lines = np.asarray(rows.any(axis=across))
    return np.array([lines.argmax(axis=1), (lines * np.arange(1, lines.shape[1] + 1)).max(axis=1)])


def _grown(marks: NDArray[np.bool_]) -> NDArray[np.bool_]:
    for _ in range(2):
        wider = marks.copy()
        wider[1:] |= marks[:-1]
        wider[:-1] |= marks[1:]
        marks = wider.T
    return marks
