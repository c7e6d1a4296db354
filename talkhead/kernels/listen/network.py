"""The listening network: causal convolutions over the spectrum, one step at a time."""

import math
from itertools import accumulate

import numpy as np

from talkhead.kernels.catalogue import VOICES
from talkhead.kernels.dialect import Pointer, kernel, real, stage, table
from talkhead.kernels.lanes import offset
from talkhead.kernels.listen import layout as at
from talkhead.kernels.listen.layout import Network
from talkhead.kernels.listen.numbers import log

_STORED = np.load(VOICES / "network.npy")
_WEIGHTS, _SCALES, _BIASES = (table(_STORED[name]) for name in ("weights", "scales", "biases"))
_FIRST_STEPS = tuple(accumulate(at.STEPS_KEPT, initial=0))
_DECIBELS, _DIGITAL_SILENCE = 10 / math.log(10), 1e-14


@kernel
def _input(network: Network, layer: int, back: int) -> Pointer:
    """What a layer was given so many steps ago."""
    step = network.newest[layer] - back
    return network.inputs[_FIRST_STEPS[layer] + (step + at.STEPS_KEPT[layer] if step < 0 else step)]


@kernel
def take_frame(network: Network, power: Pointer) -> None:
    """Give the first layer one frame's bands."""
    levels = offset(_input(network, 0, 0), (network.frames & 1) * (at.BANDS + 1))
    peak = max(network.peak - at.PEAK_FALL, 0.0) + at.LEAST_PEAK
    for band in range(at.BANDS):
        levels[band] = _DECIBELS * log(power[band] + _DIGITAL_SILENCE)
    for band in range(at.BANDS):
        peak = max(peak, levels[band])
    for band in range(at.BANDS):
        levels[band] = (levels[band] - peak + at.LEVEL_RANGE) * at.LEVEL_SCALE
    levels[at.BANDS] = (peak - at.PEAK_ZERO) * at.LEVEL_SCALE
    network.peak, network.frames = peak - at.LEAST_PEAK, network.frames + 1


@kernel
def _list_active(network: Network, layer: int) -> int:
    """Note each input above 0, which is about half of them, with its row of weights."""
    count = 0
    for tap in range(at.TAPS):
        values = _input(network, layer, (at.TAPS - 1 - tap) * at.DILATIONS[layer])
        for unit in range(at.WIDTH):
            network.active[count] = value = values[unit]
            network.rows[count] = (layer * at.TAPS + tap) * at.WIDTH + unit
            count += value > 0.0
    for spare in range(count, count + 4):
        network.active[spare], network.rows[spare] = 0.0, 0
    return count


@kernel
def _weigh(network: Network, count: int) -> None:
    sums = network.sums
    for unit in range(at.WIDTH):
        sums[unit] = 0.0
    # Four inputs at a time, so that the sums are loaded and stored less often.
    for first in range(0, count, 4):
        values, rows = offset(network.active, first), offset(network.rows, first)
        a, b, c, d = values[0], values[1], values[2], values[3]
        of_a, of_b = offset(_WEIGHTS, rows[0] * at.WIDTH), offset(_WEIGHTS, rows[1] * at.WIDTH)
        of_c, of_d = offset(_WEIGHTS, rows[2] * at.WIDTH), offset(_WEIGHTS, rows[3] * at.WIDTH)
        for unit in range(at.WIDTH):
            pair = a * real(of_a[unit]) + b * real(of_b[unit])
            sums[unit] += pair + (c * real(of_c[unit]) + d * real(of_d[unit]))


@stage
def take_step(network: Network) -> None:
    """Run every layer, and leave the last one's outputs in `sums`."""
    sums = network.sums
    for layer in range(at.LAYERS):
        _weigh(network, _list_active(network, layer))
        scales, biases = offset(_SCALES, layer * at.WIDTH), offset(_BIASES, layer * at.WIDTH)
        for unit in range(at.WIDTH):
            sums[unit] = sums[unit] * scales[unit] + biases[unit]
        if layer < at.LAYERS - 1:
            below, above = _input(network, layer, 0), _input(network, layer + 1, 0)
            for unit in range(at.WIDTH):
                above[unit] = below[unit] + sums[unit] if layer else sums[unit]
    for layer in range(at.LAYERS):
        following = network.newest[layer] + 1
        network.newest[layer] = following if following < at.STEPS_KEPT[layer] else 0
