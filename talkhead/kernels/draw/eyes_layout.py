"""The records of the eyes' kernel. Lengths are in pixels."""

from talkhead.kernels.records import Array, Constant, Int, sized
from talkhead.pose_layout import LAYER_COUNT

COLUMN_STEP = 16
"""The kernel draws whole vectors, so the width of every box is a multiple of this."""
FEWEST_STEPS = 5
"""A layer with so many stages shows the nearest. One with fewer dissolves between them."""
UNLOADED = -1
"""In place of a number of stages."""
FIXED, SLIDING, WARPED = range(3)


class Layer(Constant):
    """A part of the eye box.

    Its pictures are a mask, and then the RGB of each stage. If the irises slide, the mask and each
    stage's opening follow, cut to the irises' part.
    """

    left: Int
    top: Int
    width: Int
    rows: Int
    start: Int
    """Where its pictures start among the face's."""
    stages: Int


class Eyes(Constant):
    """A face's eyes, at one size."""

    layers: Array[Layer] = sized(LAYER_COUNT)
    rest: Layer
    """The whole box."""
    irises: Layer
    """SLIDING ones are a tint, with a margin of `pad` all round, that shows through the opening.
    For WARPED ones, the picture is how far each pixel follows the gaze."""
    gaze: Int
    reach_x: Int
    """In 256ths of a pixel."""
    reach_y: Int
    pad: Int
