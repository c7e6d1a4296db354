"""The 41 guide points of a mouth shape. Each run goes from the viewer's left to right."""

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

POINT_COUNT = 41
LEFT_CORNER, RIGHT_CORNER = 0, 1
INNER_UPPER = slice(2, 11)
INNER_LOWER = slice(11, 20)
OUTER_UPPER = slice(20, 25)
OUTER_LOWER = slice(25, 30)
JAW = slice(30, 39)
OUTER_LEFT, OUTER_RIGHT = 39, 40

UPPER_LIP, LOWER_LIP, CHIN = 6, 15, 34
OUTER_TOP, OUTER_BOTTOM = 22, 27
ANCHOR_POINTS = [UPPER_LIP, LOWER_LIP, LEFT_CORNER, RIGHT_CORNER, CHIN]
UPPER_CONTOUR = [LEFT_CORNER, *range(2, 11), RIGHT_CORNER]
LOWER_CONTOUR = [LEFT_CORNER, *range(11, 20), RIGHT_CORNER]

SEALED = ("sil", "p1", "p2")
"""The shapes whose lips meet."""
