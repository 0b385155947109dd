"""FM and prosodic features in plain NumPy and SciPy, straight from the formulae.

The tests take these as their oracle, and the benchmark as its peer.
"""

import numpy as np
import scipy.signal
import scipy.stats
import soxr
from numpy.lib.stride_tricks import sliding_window_view

RATE, HOP = 8000, 80


def plain_fm(samples, bank, extractor):
    """Return (n_frames, n_bands) offsets in Hz, NaN where there is no estimate."""
    signal = np.pad(soxr.resample(samples, 16_000, RATE).astype(float), 2 * HOP)
    columns = []
    for centre, width in zip(bank.centres_hz, bank.widths_hz, strict=True):
        a = np.pi * width / np.sqrt(2 * np.log(2))
        t = np.arange(-int(3 / a * RATE), int(3 / a * RATE) + 1) / RATE
        band = scipy.signal.oaconvolve(
            signal, np.exp(-(a**2) * t**2) * np.cos(2 * np.pi * centre * t), "same"
        )
        with np.errstate(invalid="ignore", divide="ignore"):
            angles = _all_pole(band) if extractor == "all-pole" else _seosa(band)
        columns.append(angles * RATE / (2 * np.pi) - centre)
    return np.column_stack(columns)


def _frame_sums(values):
    return sliding_window_view(values[HOP:-HOP], 3 * HOP)[::HOP].sum(1)


def _all_pole(s):
    s1, s2 = np.roll(s, 1), np.roll(s, 2)
    r01, r02, r11, r12, r22 = map(_frame_sums, (s * s1, s * s2, s1 * s1, s1 * s2, s2 * s2))
    a1, a2 = np.array([r01 * r22 - r02 * r12, r02 * r11 - r01 * r12]) / (r11 * r22 - r12**2)
    return np.arccos(a1 / (2 * np.sqrt(-a2)))


def _seosa(s):
    def teager(x):
        return np.convolve(
            x**2 - np.roll(x, 1) * np.roll(x, -1), np.array([1, 6, 15, 20, 15, 6, 1]) / 64, "same"
        )

    energy, slope = teager(s), teager(s - np.roll(s, 1))
    slope = slope + np.roll(slope, -1)
    weights = np.where((energy > 0) & (slope > 0), energy, 0)
    angles = np.nan_to_num(np.arccos(np.clip(1 - slope / (4 * energy), -1, 1)))
    return _frame_sums(weights * angles) / _frame_sums(weights)


def plain_warp(frames):
    windows = sliding_window_view(np.pad(frames, ((150, 150), (0, 0)), constant_values=np.nan), 301, axis=0)
    ranks = (windows < frames[..., None]).sum(2) + ((windows == frames[..., None]).sum(2) + 1) / 2
    return scipy.stats.norm.ppf((ranks - 0.5) / np.isfinite(windows).sum(2))


def plain_yin(samples):
    """Return F0 per frame by YIN's absolute threshold, with its difference function from FFTs."""
    signal, window, longest = soxr.resample(samples, 16_000, RATE).astype(float), 3 * HOP, RATE // 60
    frames = sliding_window_view(np.pad(signal, (HOP, HOP + longest)), window + longest)[::HOP]
    products = scipy.signal.fftconvolve(frames, frames[:, window - 1 :: -1], "valid", axes=1)
    energies = np.pad(np.cumsum(frames**2, 1), ((0, 0), (1, 0)))
    energies = energies[:, window:] - energies[:, :-window]
    difference = (energies[:, :1] + energies - 2 * products)[:, 1:]
    lags = np.arange(1, longest + 1)
    normalised = difference * lags / np.maximum(np.cumsum(difference, 1), 1e-30)
    dips = (normalised < 0.25) & (normalised < np.roll(normalised, -1, 1)) & (lags >= RATE // 400)
    hz = scipy.signal.medfilt(np.where(dips.any(1), RATE / lags[dips.argmax(1)], 0), 5)
    return np.where(hz > 0, hz, np.nan)


def plain_nodes(contour, left, right, tolerance):
    """Return the nodes of the lines that follow contour[left : right + 1]."""
    errors = np.abs(contour[left : right + 1] - np.linspace(contour[left], contour[right], right - left + 1))
    if len(errors) < 11 or errors[5:-5].max() <= tolerance:
        return [left, right]
    worst = left + 5 + int(errors[5:-5].argmax())
    return plain_nodes(contour, left, worst, tolerance)[:-1] + plain_nodes(contour, worst, right, tolerance)
