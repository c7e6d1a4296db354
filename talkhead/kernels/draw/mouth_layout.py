"""The records of the mouth's kernels.

Positions are in 256ths of a pixel from the top left of the mouth's box. Pictures are packed RGB.
"""

from talkhead.kernels.common import Box
from talkhead.kernels.records import Array, Byte, Constant, Int, Part, Record, sized
from talkhead.pose_layout import COORDINATE_COUNT, LAYER_COUNT, SHAPE_COUNT

MESH_ROWS, MESH_COLUMNS = 20, 32
UPPER_LIP_ROW, LOWER_LIP_ROW = 6, 7
"""The mesh is cut between these rows."""
LEFT_CORNER_COLUMN, RIGHT_CORNER_COLUMN = 5, 25
VERTICES = MESH_ROWS * MESH_COLUMNS
MESH_SIZE = 2 * VERTICES
"""A mesh is every x, then every y."""

CELL_WIDTH, CELL_HEIGHT = 10, 8
"""Away from the lips the warp is smooth, and is worked out only at the corners of such cells."""
MARGIN_BEFORE, MARGIN_AFTER = 2, 10
"""Pixels that a texture has round the box, so that filters and whole vectors may overshoot."""
EDGE_STEPS = 4
"""Samples of a shape's lip edges in each pixel."""
LEAST_TOOTH_GAP = 128
BLEND_CHUNK = 64
TRACED_ROWS = 6


class Shape(Record):
    """One picture of the mouth."""

    is_ready: Int
    tooth_gap: Int
    opening: Int
    anchors: Array[Int] = sized(COORDINATE_COUNT)
    """As in a pose."""
    mesh: Array[Int] = sized(MESH_SIZE)


class Mouth(Constant):
    """A face's mouth, at one size. Sizes are in pixels or elements."""

    box: Box
    """On the canvas."""
    width: Int
    height: Int
    stride: Int
    """Of a texture."""
    texture_size: Int
    inside_left: Int
    """The inside is the part of a shape's own picture that can show between the lips."""
    inside_top: Int
    inside_width: Int
    inside_height: Int
    inside_size: Int
    unit: Int
    """L, in 256ths of a pixel."""
    feather: Int
    """In 256ths of a pixel."""
    widest: Int
    """The most open picture, which supplies what no other shows."""
    pitch: Int
    """Of a row of positions."""
    map_rows: Int
    """How many rows of positions are worked out at a time."""
    pictures: Array[Int] = sized(SHAPE_COUNT)
    """Which of the face's draws each of SHAPES."""
    canonical: Part[Int]
    """The half-open mesh that every texture lies under."""
    riders: Part[Int]
    """For each coordinate of the anchors, how each vertex follows it, in 4096ths."""
    bite: Part[Int]
    """The edge of the upper teeth at each column."""
    shapes: Part[Shape]
    edges: Part[Int]
    """For each picture, its upper lip's and then its lower lip's."""
    textures: Part[Byte]
    insides: Part[Byte]


class Drawings(Constant):
    """What a drawn face has to choose from."""

    shown: Array[Int] = sized(SHAPE_COUNT)
    """For each of SHAPES, the one whose drawing shows it."""
    anchors: Array[Array[Int]] = sized(SHAPE_COUNT, COORDINATE_COUNT)
    stages: Array[Int] = sized(LAYER_COUNT)
    bend: Int
    """How far a drawing's anchors are displaced toward a pose's."""


class InsideKey(Record):
    """One picture's part in the inner mouth, at eight columns."""

    x: Array[Int] = sized(8)
    top: Array[Int] = sized(8)
    bottom: Array[Int] = sized(8)
    light: Array[Int] = sized(8)
    y: Array[Int] = sized(8)
    claim: Array[Int] = sized(8)
    picture: Int
    weight: Int
    gap_shift: Int
    gap_fit: Int
    shade: Int
    left_shift: Int
    right_shift: Int
    spare: Int


class MouthWork(Record):
    """Room to work on one frame's mouth."""

    mesh: Array[Int] = sized(MESH_SIZE)
    keys: Array[InsideKey] = sized(SHAPE_COUNT + 1)
    pictures: Array[Int] = sized(SHAPE_COUNT + 1)
    """Those that take part, with `weights` that sum to 256."""
    weights: Array[Int] = sized(SHAPE_COUNT + 1)
    count: Int
    spare: Int
    positions: Array[Int] = sized(0)
    """TRACED_ROWS rows along the mesh, and then a row of x and of y for each of `map_rows`."""
