"""The spectrum of a stream of sound, a hundred times a second, at any sample rate."""

import numpy as np

from talkhead.kernels.dialect import Pointer, kernel, real, stage, table, whole
from talkhead.kernels.fields import clear
from talkhead.kernels.lanes import divide, offset
from talkhead.kernels.listen.layout import (
    BANDS,
    FRAMES_A_SECOND,
    LONGEST_WINDOW,
    MOST_BINS,
    Filters,
    Spectrum,
)

_WINDOWS_A_SECOND = 40
# Evenly spaced in mels, from 60 to 7400 Hz.
_EDGES = table((np.geomspace(700 + 60, 700 + 7400, BANDS + 2) - 700).round(2).astype("f4"))
# Half a turn in n steps starts at n, for each power of two.
_HALF = LONGEST_WINDOW // 2
_ANGLES = np.concatenate([[0], *(np.pi * np.arange(1 << n) / (1 << n) for n in range(10)), [np.pi]])
_COSINES, _SINES = (table(turn(_ANGLES).round(7).astype("f4")) for turn in (np.cos, np.sin))
_REVERSED = table(np.array([int(f"{n:09b}"[::-1], 2) for n in range(_HALF)], "i2"))
_PER_SAMPLE = 1 / 32768


@kernel
def _hann(share: float) -> float:
    place = min(share * real(_HALF), real(_HALF) - 0.001)
    low, high = _SINES[_HALF + whole(place)], _SINES[_HALF + whole(place) + 1]
    sine: float = low + (high - low) * (place - real(whole(place)))
    return sine * sine


@kernel
def _choose_bands(filters: Filters, rate: float) -> None:
    band, spacing = 0, rate / real(filters.size)
    # Averaging samples dulls the highest bands, by about this.
    dulling = 3.29 * (1.0 - 1.0 / real(filters.group * filters.group)) / (rate * rate)
    while filters.bins < min(filters.size >> 1, MOST_BINS):
        hertz = real(filters.bins) * spacing
        while band <= BANDS and hertz >= _EDGES[band + 1]:
            band += 1
        if band > BANDS:
            break
        rise = max(hertz - _EDGES[band], 0.0) / (_EDGES[band + 1] - _EDGES[band])
        # Speech weakens with frequency. Tilting it back keeps the hiss of s and f within range.
        gain = (1.0 + 0.001 * hertz) * (1.0 + dulling * hertz * hertz)
        gain *= real(filters.length) / real(filters.size)
        # A low sample rate leaves the highest bands empty.
        is_whole = 2.0 * _EDGES[band + 1] < rate
        filters.bands[filters.bins] = band
        filters.rising[filters.bins] = gain * rise if is_whole else 0.0
        filters.falling[filters.bins] = gain * (1.0 - rise)
        filters.bins += 1


@kernel
def choose_filters(filters: Filters, sample_rate: int) -> None:
    """Fill in Filters of zeros."""
    filters.group = divide(sample_rate - 1, _WINDOWS_A_SECOND * LONGEST_WINDOW) + 1
    per_window = _WINDOWS_A_SECOND * filters.group
    filters.length = length = divide(sample_rate + (per_window >> 1), per_window)
    filters.size = 32
    while filters.size < length:
        filters.size *= 2
    for sample in range(length):
        weight = _hann(real(sample) / real(length - 1)) * 2.0 / real(length - 1)
        filters.window[sample] = weight * _PER_SAMPLE
    _choose_bands(filters, real(sample_rate) / real(filters.group))


@kernel
def start_spectrum(spectrum: Spectrum, filters: Filters, sample_rate: int) -> None:
    """A frame's window is centred on it, so the first begins before the sound."""
    clear(spectrum)
    spectrum.held = (filters.length - divide(sample_rate, FRAMES_A_SECOND * filters.group)) >> 1


@kernel
def gather(spectrum: Spectrum, filters: Filters, samples: Pointer, count: int) -> int:
    """Take samples until the window is full, and give how many."""
    if filters.group == 1:
        taken, out = (
            min(count, filters.length - spectrum.held),
            offset(spectrum.samples, spectrum.held),
        )
        for sample in range(taken):
            out[sample] = samples[sample]
        spectrum.held += taken
        return taken
    taken, total, summed = 0, spectrum.total, spectrum.summed
    while taken < count and spectrum.held < filters.length:
        total, summed, taken = total + samples[taken], summed + 1, taken + 1
        if summed == filters.group:
            spectrum.samples[spectrum.held] = whole(real(total) / real(summed))
            spectrum.held, total, summed = spectrum.held + 1, 0, 0
    spectrum.total, spectrum.summed = total, summed
    return taken


@kernel
def _butterflies(xs: Pointer, ys: Pointer, count: int, span: int) -> None:
    start = 0
    while start < count:
        for low in range(start, start + span):
            high, angle = low + span, span + low - start
            x, y = xs[low] - xs[high], ys[low] - ys[high]
            xs[low], ys[low] = xs[low] + xs[high], ys[low] + ys[high]
            xs[high] = x * _COSINES[angle] + y * _SINES[angle]
            ys[high] = y * _COSINES[angle] - x * _SINES[angle]
        start += 2 * span


@kernel
def _transform(spectrum: Spectrum, count: int) -> None:
    """Fourier's, in place. Its results lie in the order of their numbers' reversed bits."""
    span = count >> 1
    while span > 4:
        _butterflies(spectrum.real, spectrum.imaginary, count, span)
        span >>= 1
    # With their lengths known, the shortest rounds are unrolled.
    _butterflies(spectrum.real, spectrum.imaginary, count, 4)
    _butterflies(spectrum.real, spectrum.imaginary, count, 2)
    _butterflies(spectrum.real, spectrum.imaginary, count, 1)


@kernel
def _power_in(spectrum: Spectrum, count: int, spacing: int, number: int) -> float:
    """Even and odd samples were transformed as one complex signal. This parts them for a bin."""
    own = _REVERSED[number * spacing]
    mirror = _REVERSED[((count - number) & (count - 1)) * spacing]
    xs, ys = spectrum.real, spectrum.imaginary
    odd_x, odd_y = ys[own] + ys[mirror], xs[mirror] - xs[own]
    cosine, sine = _COSINES[count + number], _SINES[count + number]
    x: float = xs[own] + xs[mirror] + odd_x * cosine + odd_y * sine
    y: float = ys[own] - ys[mirror] + odd_y * cosine - odd_x * sine
    return 0.25 * (x * x + y * y)


@stage
def measure(spectrum: Spectrum, filters: Filters, sample_rate: int) -> None:
    """Find the power in each band of a full window, and move on to the next frame."""
    samples, window, count = spectrum.samples, filters.window, filters.size >> 1
    for pair in range(count):
        spectrum.real[pair] = real(samples[2 * pair]) * window[2 * pair]
        spectrum.imaginary[pair] = real(samples[2 * pair + 1]) * window[2 * pair + 1]
    _transform(spectrum, count)
    for band in range(BANDS + 3):
        spectrum.power[band] = 0.0
    spacing = divide(_HALF, count)
    for number in range(filters.bins):
        power, band = _power_in(spectrum, count, spacing, number), filters.bands[number]
        spectrum.power[band] += power * filters.falling[number]
        spectrum.power[band + 1] += power * filters.rising[number]

    frame, cycle = spectrum.frame, FRAMES_A_SECOND * filters.group
    hop = divide((frame + 1) * sample_rate, cycle) - divide(frame * sample_rate, cycle)
    spectrum.frame = frame + 1 if frame + 1 < cycle else 0
    spectrum.held = filters.length - hop
    for sample in range(spectrum.held):
        samples[sample] = samples[sample + hop]
