"""A face's eye layers and irises at one size, baked for the engine."""

import math
from collections.abc import Iterable
from ctypes import sizeof
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageFilter

from talkhead.face.canvas import Canvas, edge_fade
from talkhead.face.manifest import Irises, Manifest, opening_of
from talkhead.face.pictures import WHITE, open_grey, open_picture
from talkhead.face.placement import Placement
from talkhead.kernels.blocks import Block, Bytes
from talkhead.kernels.common import Box
from talkhead.kernels.draw import eyes_layout as at
from talkhead.kernels.layout import Face
from talkhead.pose_layout import EYE_LAYERS
from talkhead.rect import Rect

# A layer covers what lies beneath wherever it differs from the eyes at rest by more than a codec's
# noise, and a little way round that.
_NOISE_LEVEL = 3
_SPREAD, _MASK_ROWS = 0.025, 60
_SIDEWAYS = ("look_left", "look_right")
# In L: the furthest that a stored glance may move an iris, and how far the whites give way.
_MOST_REACH, _GIVE = 0.2, 0.05
# A slight glance is taken further than it was stored, but stays clean only up to this many L.
_STRETCH, _MOST_STRETCHED = 1.6, 0.05
# The eyes' opening is where a glance makes this share of its greatest change.
_OPENING_CHANGE = 0.15


class Eyes:
    """The eyes in `box` of the canvas. A layer is decoded when `load` asks for it."""

    def __init__(
        self, manifest: Manifest, placement: Placement, canvas: Canvas, box: Rect, unit: float
    ) -> None:
        assert manifest.eye_box
        self.box, self._stored_box, self._canvas, self._unit = box, manifest.eye_box, canvas, unit
        self._paths, self._stored_irises = manifest.eye_layers, manifest.irises
        self._warps = not (manifest.drawn or manifest.irises) and set(_SIDEWAYS) <= set(self._paths)
        self._reach = placement.scale * (manifest.irises.reach if manifest.irises else 0)
        self._pad = math.ceil(self._reach.max()) + 1
        self._rest, self._used = canvas.plain(box), 0
        self.surface_size = 3 * box.size[0] * (box.size[1] + 2)
        """The bytes that its kernel needs to draw on, and as many again to work in."""
        self._irises = Rect(0, 0, *box.size)
        self._opening: Image.Image | None = None

    def add_to(self, block: Block[Face], canvas: Rect) -> None:
        """Make room for the most that they may need, at the block's end."""
        (width, rows), pad, face = self.box.size, self._pad, block.header
        stages = sum(map(len, self._paths.values()))
        size = (6 * stages + 5) * width * rows + 3 * (width + 2 * pad) * (rows + 2 * pad + 1)
        face.eye_box = Box(*self.box.within(canvas))
        self._places = (
            block.add(face, "eyes", sizeof(at.Eyes)),
            block.add(face, "eye_pictures", size),
        )

    def start(self, memory: Bytes) -> None:
        """Bake what every frame needs, once the block is allocated."""
        self._table = at.Eyes.from_buffer(memory[self._places[0]].data)
        self._pictures, self._table.pad = memory[self._places[1]], self._pad
        for name in self._paths:
            self._layer(name).stages = at.UNLOADED
        if irises := self._stored_irises:
            self._rest = self._picture(irises.whites)
            self._load_irises(irises)
            self._opening = self._opening_of(irises.whites, Image.new("L", self._irises.size))
        rest = filter(None, [self._rest, self._opening])
        self._keep(self._table.rest, Rect(0, 0, *self.box.size), rest)

    @property
    def spare(self) -> int:
        """How many bytes at the end of the block it has not used."""
        return len(self._pictures) - self._used

    def load(self, layer: int) -> None:
        """Decode one of EYE_LAYERS, if that is not done yet."""
        name = EYE_LAYERS[layer]
        if self._layer(name).stages != at.UNLOADED:
            return
        if name in _SIDEWAYS and self._warps:
            self._load_warp()
            return
        stages = [self._picture(path) for path in self._paths[name]]
        mask = _mask(self._rest, stages)
        if bounds := self._bounds(mask):
            parts = [picture.crop(bounds) for picture in (mask, *stages)]
            if rest := self._opening:
                parts.append(mask.crop(self._irises))
                parts += (self._opening_of(path, rest) for path in self._paths[name])
            self._keep(self._layer(name), bounds, parts)
        self._layer(name).stages = len(stages) if bounds else 0

    def _load_irises(self, irises: Irises) -> None:
        white = Image.new("RGB", self.box.size, WHITE)
        picture = open_picture(irises.picture, WHITE)
        tint = ImageChops.invert(
            self._canvas.patched(self.box, irises.picture, self._stored_box, white, picture)
        )
        pad, table = self._pad, self._table
        marks = tint.convert("L").point([255 * (level > _NOISE_LEVEL) for level in range(256)])
        self._irises = bounds = self._bounds(marks, pad) or self._irises
        self._keep(table.irises, bounds, [tint.crop(bounds.grown(pad, pad))])
        table.gaze, (table.reach_x, table.reach_y) = at.SLIDING, map(round, 256 * self._reach)

    def _load_warp(self) -> None:
        """Find the irises, and how far they move, from the stored glances to each side."""
        left, right = (self._picture(self._paths[name][-1]) for name in _SIDEWAYS)
        change = ImageChops.lighter(
            *(ImageChops.difference(one, self._rest) for one in (left, right))
        )
        levels = np.asarray(change.convert("L").filter(ImageFilter.GaussianBlur(0.6)))
        moves = levels > max(_OPENING_CHANGE * levels.max(), _NOISE_LEVEL)
        # A pupil hardly changes as it moves, so each row of each eye is filled in.
        halves = np.array_split(moves, 2, axis=1)
        opening = np.hstack([_fills(half) & _fills(half[:, ::-1])[:, ::-1] for half in halves])
        give = ImageFilter.BoxBlur((max(_GIVE * self._unit, 1), 0.5))
        weights = Image.fromarray(opening).convert("L").filter(give)
        weights = weights.point([min(max(2 * level - 96, 0), 255) for level in range(256)])
        if bounds := self._bounds(weights, math.ceil(_MOST_REACH * self._unit)):
            self._keep(self._table.irises, bounds, [weights.crop(bounds)])
            reach = _shift_between(left, right, opening, 2 * _MOST_REACH * self._unit) / 2
            reach = max(reach, min(_STRETCH * reach, _MOST_STRETCHED * self._unit))
            self._table.reach_x, self._table.gaze = round(256 * reach), at.WARPED
        for name in _SIDEWAYS:
            self._layer(name).stages = 0

    def _layer(self, name: str) -> at.Layer:
        return self._table.layers[EYE_LAYERS.index(name)]

    def _picture(self, path: Path) -> Image.Image:
        return self._canvas.patched(self.box, path, self._stored_box)

    def _opening_of(self, picture: Path, otherwise: Image.Image) -> Image.Image:
        path, shut = opening_of(picture), Image.new("L", self._irises.size)
        if not path.exists():
            return otherwise
        area = self._irises.moved(*self.box[:2])
        return self._canvas.patched(area, path, self._stored_box, shut, open_grey(path))

    def _bounds(self, mask: Image.Image, margin: int = 0) -> Rect | None:
        """The box round all that a mask marks, as wide as whole vectors."""
        tight, whole = mask.getbbox(), Rect(0, 0, *self.box.size)
        if tight is None:
            return None
        box = (Rect(*tight).grown(margin, margin).overlap(whole) or whole).rounded_up(
            at.COLUMN_STEP
        )
        return box.moved(min(whole.right - box.right, 0), 0)

    def _keep(self, layer: at.Layer, bounds: Rect, pictures: Iterable[Image.Image]) -> None:
        layer.left, layer.top, (layer.width, layer.rows) = bounds.left, bounds.top, bounds.size
        layer.start = self._used
        for picture in pictures:
            content = np.frombuffer(picture.tobytes(), np.uint8)
            self._pictures[self._used : self._used + len(content)] = content
            self._used += len(content)


def _mask(rest: Image.Image, stages: list[Image.Image]) -> Image.Image:
    # Softening both sides first lets a codec's noise cancel. A soft mask needs few pixels.
    step = max(rest.height // _MASK_ROWS, 1)
    spread = _SPREAD * rest.height / step
    soften, blur = ImageFilter.BoxBlur(spread / 2), ImageFilter.GaussianBlur(spread)
    base = rest.reduce(step).filter(soften)
    change = Image.new("L", base.size)
    for stage in stages:
        difference = ImageChops.difference(stage.reduce(step).filter(soften), base)
        change = ImageChops.lighter(change, difference.convert("L"))
    changed = change.filter(blur).point([255 * (level >= _NOISE_LEVEL) for level in range(256)])
    mask = changed.filter(blur).point([min(2 * level, 255) for level in range(256)])
    return ImageChops.darker(
        mask.resize(rest.size, Image.Resampling.BILINEAR), edge_fade(rest.size)
    )


def _fills(marks: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.logical_or.accumulate(marks, axis=1)


def _shift_between(
    left: Image.Image, right: Image.Image, opening: NDArray[np.bool_], most: float
) -> float:
    """How far to the right the opening's content lies in one picture than in the other."""
    before, after = (np.asarray(picture.convert("L"), np.float32) for picture in (left, right))
    rows, columns = np.nonzero(opening)
    last = before.shape[1] - 1
    costs = [
        np.abs(
            before[rows, (columns - n // 2).clip(0)]
            - after[rows, (columns + (n + 1) // 2).clip(0, last)]
        ).sum()
        for n in range(math.ceil(most) + 2)
    ]
    best = int(np.argmin(costs[1:-1])) + 1
    a, b, c = costs[best - 1 : best + 2]
    return best + float(np.clip((a - c) / (2 * max(a - 2 * b + c, 1e-6)), -1, 1))
