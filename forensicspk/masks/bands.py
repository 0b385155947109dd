"""Which channels of a filter bank survive a band limit."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from forensicspk.audio.speech import RATE
from forensicspk.masks.mask import Mask

_NYQUIST_HZ = RATE / 2


@dataclass(frozen=True, slots=True)
class Passband:
    """The frequencies that a recording holds: one band, less any notches."""

    band_hz: tuple[float, float] = (0.0, _NYQUIST_HZ)
    notches_hz: tuple[tuple[float, float], ...] = ()

    def __and__(self, other: Self) -> "Passband":
        """Return what both hold."""
        band_hz = max(self.band_hz[0], other.band_hz[0]), min(self.band_hz[1], other.band_hz[1])
        return Passband(band_hz, tuple(sorted({*self.notches_hz, *other.notches_hz})))

    def channels(self, corners_hz: np.ndarray) -> np.ndarray:
        """Return (len(corners_hz) - 2,) bool: the triangular channels that lie wholly within."""
        # Rounded, because the mel scale's round trip leaves the top corner a hair above Nyquist.
        starts, ends = corners_hz[:-2].round(3), corners_hz[2:].round(3)
        kept = (starts >= self.band_hz[0]) & (ends <= self.band_hz[1])
        for low_hz, high_hz in self.notches_hz:
            kept &= (ends <= low_hz) | (starts >= high_hz)
        return kept


def edges_hz(corners_hz: np.ndarray) -> np.ndarray:
    """Return the frequencies at which neighbouring triangles cross, and so where to draw each channel."""
    return (corners_hz[:-1] + corners_hz[1:]) / 2


def band_mask(kept: np.ndarray, corners_hz: np.ndarray, n_frames: int) -> Mask:
    """Return the mask that keeps the same channels in every frame."""
    return Mask(np.broadcast_to(kept.astype(np.float32), (n_frames, len(kept))), edges_hz(corners_hz))
