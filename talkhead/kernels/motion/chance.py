"""Random numbers that depend only on a seed and a time, so that any instant stands alone."""

import numpy as np

from talkhead.kernels.common import TICKS
from talkhead.kernels.dialect import kernel, real

# SplitMix64's.
_SEED, _STEP, _FIRST_MIX, _SECOND_MIX = map(
    np.uint64, (0xD1342543DE82EF95, 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
)
_SIXTEEN_BITS, _TWENTY_FOUR_BITS = 1 / (1 << 16), 1 / (1 << 24)

Slots = tuple[int, float]
"""Equal slots of time: the share of one that a tick is, in 2 ** -40, and their seconds."""


def slots_of(seconds: float) -> Slots:
    """Slots that can be counted with no division."""
    return round((1 << 40) / (seconds * TICKS)), seconds


@kernel
def slot_at(slots: Slots, time: int) -> tuple[int, float]:
    """Which slot a time is in, and for how many seconds it has been. They recur after a year."""
    position = int(np.int64(np.uint64(time) * np.uint64(slots[0])))
    return position >> 40, real(position >> 16 & 0xFFFFFF) * _TWENTY_FOUR_BITS * slots[1]


@kernel
def chances(seed: int, kind: int, number: int) -> tuple[float, float, float, float]:
    """Four numbers from 0 to 1, for the nth thing of one of sixteen kinds."""
    bits = np.uint64(seed) * _SEED + np.uint64((number << 4) + kind + 1) * _STEP
    bits = (bits ^ bits >> np.uint64(30)) * _FIRST_MIX
    mixed = int(np.int64((bits ^ bits >> np.uint64(27)) * _SECOND_MIX))
    return (
        real(mixed >> 48 & 0xFFFF) * _SIXTEEN_BITS,
        real(mixed >> 32 & 0xFFFF) * _SIXTEEN_BITS,
        real(mixed >> 16 & 0xFFFF) * _SIXTEEN_BITS,
        real(mixed & 0xFFFF) * _SIXTEEN_BITS,
    )
