"""Logarithms and powers, to a few parts in a million. A library's would differ from CPU to CPU."""

import math
from typing import Any

import numpy as np

from talkhead.kernels.dialect import kernel, real, whole

_LN_2, _PER_LN_2 = math.log(2), 1 / math.log(2)
_ROOT_HALF_BITS = int(np.float32(math.sqrt(0.5)).view(np.int32))


@kernel
def log(value: float) -> float:
    """Of a positive number."""
    bits: Any = np.float32(value).view(np.int32)
    exponent = (bits - _ROOT_HALF_BITS) >> 23
    near_one: Any = np.int32(bits - (exponent << 23)).view(np.float32)
    x = (near_one - 1.0) / (near_one + 1.0)
    series: float = 2.0 * x * (1.0 + x * x * (1.0 / 3.0 + x * x * 0.2))
    return real(exponent) * _LN_2 + series


@kernel
def exp(value: float) -> float:
    """Of a number up to 0. It is never less than 2e-9."""
    value = max(value, -20.0)
    exponent = whole(value * _PER_LN_2 - 0.5)
    x = value - real(exponent) * _LN_2
    series = 1.0 + x * (1.0 + x * (0.5 + x * (1.0 / 6.0 + x * (1.0 / 24.0 + x * (1.0 / 120.0)))))
    power: Any = np.int32((exponent + 127) << 23).view(np.float32)
    result: float = series * power
    return result
