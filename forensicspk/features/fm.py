"""Frequency modulation: how far each band's resonance lies from the band's centre, frame by frame."""

from typing import Literal

import numpy as np
import soxr

from forensicspk.audio.speech import FRAMES_PER_S, HOP, RATE
from forensicspk.features.fm_banks import Bank

Extractor = Literal["all-pole", "seosa"]

_NARROW_RATE = 8000
_NARROW_LIMIT_HZ = 3700
# Keeps one band's signal in the processor's cache, and memory flat for any duration.
_BLOCK_HOPS = 4096


def fm_features(
    samples: np.ndarray, bank: Bank, extractor: Extractor = "all-pole"
) -> tuple[np.ndarray, np.ndarray]:
    """Return (n_frames, n_bands) offsets from the centres in Hz, over 30 ms, and which were measurable.

    An offset is 0 where the band holds no oscillation: real poles, a singular fit or no Teager energy.
    """
    from forensicspk.features import fm_kernels

    n_frames = len(samples) // HOP
    rate = _NARROW_RATE if bank.centres_hz.max() <= _NARROW_LIMIT_HZ else RATE
    hop, filters = rate // FRAMES_PER_S, bank.taps(rate)
    signal = np.asarray(samples[: n_frames * HOP], np.float32)
    if rate != RATE and n_frames:
        signal = soxr.resample(signal, RATE, rate)
    # One hop more at each end completes the first and the last frame.
    margin = max(map(len, filters)) // 2 + fm_kernels.CONTEXT
    padded = np.pad(signal, hop + margin)

    sums_of, radians_of = (
        (fm_kernels.lagged_products, _pole_angles)
        if extractor == "all-pole"
        else (fm_kernels.separated_energies, _weighted_angles)
    )
    radians = np.empty((len(filters), n_frames), np.float32)
    for first in range(0, n_frames, _BLOCK_HOPS):
        count = min(_BLOCK_HOPS, n_frames - first)
        for band, taps in enumerate(filters):
            start = first * hop + margin - len(taps) // 2 - fm_kernels.CONTEXT
            hops = sums_of(padded[start:], taps, count + 2, hop)
            with np.errstate(divide="ignore", invalid="ignore"):
                radians[band, first : first + count] = radians_of(hops[:, :-2] + hops[:, 1:-1] + hops[:, 2:])
    measured = np.isfinite(radians.T)
    offsets_hz = radians.T * np.float32(rate / (2 * np.pi)) - bank.centres_hz.astype(np.float32)
    return np.where(measured, offsets_hz, np.float32(0)), measured


def _pole_angles(sums: np.ndarray) -> np.ndarray:
    """Solve the covariance method's 2 × 2 equations. Row `ij` sums s[n - i] s[n - j]."""
    r01, r02, r11, r12, r22 = sums
    determinant = r11 * r22 - r12**2
    determinant[determinant <= 1e-9 * r11 * r22] = np.nan
    a1, a2 = (r01 * r22 - r02 * r12) / determinant, (r02 * r11 - r01 * r12) / determinant
    return np.arccos(a1 / (2 * np.sqrt(-a2)))


def _weighted_angles(sums: np.ndarray) -> np.ndarray:
    return sums[0] / sums[1]
