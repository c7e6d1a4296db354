"""The cubic filter's tables, which are worked out as the engine is compiled.

A group's pixels lie on a straight line, so its filter depends only on the line's slope and on the
phase of its middle. For CPUs with vectors, every such filter is laid out ready to load.
"""

import numpy as np
from numpy.typing import NDArray

from talkhead.kernels.dialect import table
from talkhead.kernels.paint.layout import GROUP

PHASES = 32
WINDOW, WINDOW_BEFORE = 16, 7
"""Across, a group picks its pixels from a window that starts this far before its middle."""
MOST_STEP, MOST_SLOPE = 109, 24
"""In 64ths of a pixel from one lane to the next: across, and down."""
FURTHEST = MOST_SLOPE * (GROUP - 1) // 2
"""Down, a group shares four rows. A lane may lie this many 64ths outside their middle pair."""

# The cubic's slope at its first zero. At this, sharpness hardly pulses as the picture drifts.
_SHARPNESS = -0.75

Numbers = NDArray[np.integer]


def _taps_at(positions: Numbers) -> Numbers:
    """Four taps, all in 64ths. Past a whole pixel, the missing tap joins the nearest."""
    gap = np.abs(positions.clip(-64, 128)[..., None] / 64 - np.arange(-2, 4))
    inner = ((_SHARPNESS + 2) * gap - _SHARPNESS - 3) * gap * gap + 1
    outer = _SHARPNESS * (gap - 1) * (gap.clip(0, 2) - 2) ** 2
    sums = np.rint(64 * np.where(gap < 1, inner, outer).cumsum(axis=-1))[..., [1, 2, 3, 5]]
    return np.asarray(np.diff(sums, prepend=0), np.int8)


def _positions(slopes: Numbers) -> Numbers:
    """Slopes x phases x lanes, in 64ths, from the whole pixel before the middle."""
    lanes = (slopes[:, None] * np.arange(1 - GROUP, GROUP, 2)) >> 1
    return np.asarray(np.arange(0, 64, 64 // PHASES)[:, None] + lanes[:, None])


def _laid_out(taps: Numbers, picks: Numbers) -> tuple[object, object]:
    """Near taps, far taps, and their picks. x86 wants each lane's two together, and ARM apart."""
    four = picks[..., None] + np.arange(4)
    pairs = np.concatenate([taps, four], axis=-1).astype(np.int8).reshape(-1, GROUP, 4, 2)
    return table(pairs.transpose(0, 2, 1, 3)), table(pairs.transpose(0, 2, 3, 1))


_across = _positions(np.arange(MOST_STEP + 1))
_down = _positions(np.arange(-MOST_SLOPE, MOST_SLOPE + 1))
X86_ACROSS, NEON_ACROSS = _laid_out(_taps_at(_across & 63), (_across >> 6) + WINDOW_BEFORE - 1)
X86_DOWN, NEON_DOWN = _laid_out(_taps_at(_down), 0 * _down)
TAPS = table(_taps_at(np.arange(-FURTHEST, 64 + FURTHEST + 1)))
"""For one lane at a time, from -FURTHEST on."""
