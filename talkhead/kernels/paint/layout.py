"""The records of painting.

Each row of a canvas holds a row of red, of green, of blue, and perhaps of how much of the
background shows. Positions are in 256ths of its pixels, with centres on whole numbers.
"""

import ctypes

from talkhead.kernels.common import Box, Pose
from talkhead.kernels.records import (
    Address,
    Array,
    Byte,
    Constant,
    Flag,
    Int,
    Part,
    Record,
    Short,
    sized,
)
from talkhead.pose_layout import HEAD_COUNT

BLOCK = 16
"""Changes are tracked in squares of so many of the frame's pixels."""
TILE = 64
"""They are painted in squares of at most this side, which fit the fastest cache."""
BLOCKS = TILE // BLOCK
MOST_TILE_ROWS = 4096 // TILE
GROUP = 8
"""The pixels that are filtered at once."""
COLOURS, MATTE = 3, 3
"""How many planes are colours, and the number of the one after them."""
READ_ROWS = 96
"""The most of the canvas's rows that are filtered at a time."""

BASES = HEAD_COUNT + 2
"""How each node moves for each part of HEAD, and as the head narrows and shortens in turning.
Each is in 16ths of a pixel, for a radian or for 1."""

FORMATS = ("rgb565", "rgb565_swapped", "rgb", "bgrx", "rgba", "words_16", "words_24", "words_32")
RGB565, RGB565_SWAPPED, RGB, BGRX, RGBA, WORDS_16, WORDS_24, WORDS_32 = range(len(FORMATS))
DEPTHS = (2, 2, 3, 4, 4, 2, 3, 4)
"""The bytes of a pixel in each format."""


class Scene(Constant):
    """A still canvas, and how it appears in the frame."""

    width: Int
    """Of the frame, in its own pixels."""
    height: Int
    canvas_width: Int
    """Both are multiples of 16, and at least 32. Beyond them, the edges repeat."""
    canvas_height: Int
    planes: Int
    drawn_top: Int
    """The rows that are drawn on, which each head has a copy of."""
    drawn_rows: Int
    start_x: Int
    """Where the frame's first pixel lies on the canvas."""
    start_y: Int
    step: Int
    """How much further on the next lies, in 65536ths."""
    node_shift: Int
    """The head moves a grid of nodes over the canvas. They lie `1 << node_shift` apart."""
    node_columns: Int
    node_rows: Int
    node_pitch: Int
    """Their rows, rounded up to whole vectors."""
    knot_shift: Int
    """Knots are a grid over the frame, which is traced back to the canvas."""
    knot_columns: Int
    knot_pitch: Int
    knot_rows: Int
    tiles_across: Int
    tiles_down: Int
    has_backdrop: Int
    bases: Part[Short]
    """For each eight rows of nodes, for each column, for x and then y: their BASES."""
    moving: Part[Box]
    """For each row of cells between nodes, the part of the canvas in which movement can show."""
    canvas: Part[Byte]
    backdrop: Part[Byte]
    """Like a canvas of the frame's size."""


class Aim(Record):
    """Where each group of one row is filtered from."""

    starts: Array[Short] = sized(TILE // GROUP)
    """Across, a pixel. Down, a row of the first pass, in steps of eight bytes."""
    filters: Array[Short] = sized(TILE // GROUP)
    """In steps of eight bytes too."""


class Line(Record):
    """A map along one row of knots or nodes, at each group of a tile."""

    positions: Array[Short] = sized(TILE // GROUP)
    slopes: Array[Short] = sized(TILE // GROUP)


class Painter(Record):
    """One thread's room to work."""

    lines: Array[Line] = sized(READ_ROWS // 8 + 2)
    aims: Array[Aim] = sized(READ_ROWS)
    rows: Array[Byte] = sized(2 * COLOURS * (READ_ROWS + 1) * TILE)
    """What the first pass leaves for the second, and then a tile that has been turned."""
    tile: Array[Byte] = sized(4 * TILE * TILE)
    """Like a canvas of four planes."""
    slack: Array[Byte] = sized(TILE)


PAINTER_SIZE = ctypes.sizeof(Painter)


class View(Record):
    """A scene as one head now shows it."""

    pose: Pose
    chosen: Pose
    """Room for the pose that a drawn face takes."""
    version: Int
    """Each `draw` counts this up, and stamps it on the blocks that it changes."""
    is_level: Flag
    """The head is not turned at all."""
    is_copy: Flag
    """Nor does any pixel need resampling."""
    amounts: Array[Int] = sized(BASES)
    stale: Box
    """A part of the frame that the caller has changed, for the next `draw` to stamp."""
    caption: Box
    """Its left and its width are multiples of BLOCK."""
    caption_pixels: Address[Array[Byte]]
    """Planes of straight RGBA."""
    shown: Box
    """Room to work."""
    changes: Array[Box] = sized(MOST_TILE_ROWS)
    """For each row of tiles, all that has been stamped since the caller emptied it."""
    moves: Part[Int]
    """For each column of nodes, how far they have moved in x, and then in y."""
    moved_at: Part[Int]
    """For each row of nodes, the version in which it last moved."""
    across: Part[Int]
    """For each column of knots and row of nodes, the canvas's x."""
    drops: Part[Int]
    """For each row of nodes and column of knots, how far the canvas has dropped there."""
    down: Part[Int]
    """For each knot, the canvas's y."""
    covered: Part[Box]
    """The frame's pixels in which each of `moving` now shows."""
    stamps: Part[Int]
    row_stamps: Part[Int]
    drawn: Part[Byte]
    painters: Part[Painter]


class Screen(Record):
    """How pixels are laid out, and which of them are up to date. Start with zeros."""

    format: Int
    pitch: Int
    """The bytes from one row to the next, or 0 if they follow each other."""
    turns: Int
    """Quarters by which to turn the picture clockwise."""
    band: Int
    """To paint on several threads, give each a screen of its own, with its number from 0."""
    bands: Int
    """How many threads there are, or 0 for one."""
    repair: Int
    """If not 0, each so many calls between them write everything again, changed or not."""
    drops: Array[Int] = sized(3)
    """In the formats of words: the low bits that red, green and blue lose."""
    offsets: Array[Int] = sized(3)
    """Where in the little-endian word they then go."""
    opaque: Int
    """The bits of a word that are always set."""
    seen: Int
    """The engine keeps the rest. Set this to 0 to have everything painted again."""
    began: Int
    cursor: Int
    painted: Array[Box] = sized(MOST_TILE_ROWS)
    """What the last call painted, before turning: a box for each 64 rows, or zeros."""
