"""The records that every part of the engine knows."""

from talkhead.kernels.records import Array, Int, Long, Record, sized
from talkhead.pose_layout import COORDINATE_COUNT, HEAD_COUNT, LAYER_COUNT, SHAPE_COUNT

Ticks = Long
TICKS = 1_000_000
"""Times are whole numbers of ticks, of which a second has this many."""
LONG_AGO = -(1 << 60)


class Pose(Record):
    """The whole state of a face at one instant. 65536 stands for 1."""

    weights: Array[Int] = sized(SHAPE_COUNT)
    """Each mouth shape's share. They add up to 1."""
    anchors: Array[Int] = sized(COORDINATE_COUNT)
    """The lips and the chin, from the nose base, with y up. The unit is the nose's length."""
    eyes: Array[Int] = sized(LAYER_COUNT)
    """How much of each layer shows, from 0 to 1."""
    head: Array[Int] = sized(HEAD_COUNT)
    """Yaw, pitch and roll are in degrees: to the picture's right, up, and anticlockwise."""


class Box(Record):
    """A rectangle of pixels. `right` and `bottom` lie just outside it."""

    left: Int
    top: Int
    right: Int
    bottom: Int
