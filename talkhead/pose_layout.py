"""The layout of a pose, as Python and the kernels both see it: one vector of int32."""

ONE = 1 << 16
"""A pose's numbers are fixed-point, with this standing for 1."""

# fmt: off
VISEMES = (
    "sil",
    "p1", "p2", "f1", "f2", "t1", "t2", "s1", "s2", "l1", "l2", "l3", "l4",
    "sh1", "sh2", "lh1", "lh2", "lh3", "k1", "k2", "k3", "r1", "r2",
    "i1", "i2", "e", "eh", "a", "oh", "o", "u", "ih", "ah", "uh",
    "th1", "th2", "w", "er", "ae",
)
# fmt: on
EXPRESSIONS = ("happy", "concerned", "thinking")
SHAPES = VISEMES + EXPRESSIONS
"""Every mouth picture that a face may have. An expression's mouth stands in for `sil`."""

ANCHORS = ("upper", "lower", "left", "right", "chin")
UPPER_X, UPPER_Y, LOWER_X, LOWER_Y, LEFT_X, LEFT_Y, RIGHT_X, RIGHT_Y, CHIN_X, CHIN_Y = range(10)
EYE_LAYERS = (*EXPRESSIONS, "brows", "look_left", "look_right", "look_up", "look_down", "lids")
"""In the order in which they are laid over each other."""
BROWS, LOOK_LEFT, LOOK_RIGHT, LOOK_UP, LOOK_DOWN, LIDS = range(len(EXPRESSIONS), len(EYE_LAYERS))

HEAD = ("yaw", "pitch", "roll", "x", "y", "breath", "lean")
"""Degrees, as in `Angles`; shifts right and up, in L; and shares of a full breath and lean."""
YAW, PITCH, ROLL, SHIFT_X, SHIFT_Y, BREATH, LEAN = range(len(HEAD))
MAX_YAW, MAX_PITCH, MAX_ROLL = 10.0, 7.0, 5.0
"""Any further, and a flat picture turns to rubber."""

SHAPE_COUNT = len(SHAPES)
COORDINATE_COUNT = 2 * len(ANCHORS)
LAYER_COUNT = len(EYE_LAYERS)
HEAD_COUNT = len(HEAD)
POSE_ANCHORS = SHAPE_COUNT
POSE_EYES = POSE_ANCHORS + COORDINATE_COUNT
POSE_HEAD = POSE_EYES + LAYER_COUNT
POSE_SIZE = POSE_HEAD + HEAD_COUNT

WEIGHT_PART, ANCHOR_PART = slice(POSE_ANCHORS), slice(POSE_ANCHORS, POSE_EYES)
MOUTH_PART, EYE_PART = slice(POSE_EYES), slice(POSE_EYES, POSE_HEAD)
HEAD_PART = slice(POSE_HEAD, POSE_SIZE)
