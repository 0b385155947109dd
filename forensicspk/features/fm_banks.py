"""Gabor filter banks for FM features (Thiruvaran, Ambikairajah and Epps, 2009)."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from forensicspk.storage import Arrays

BAND_COUNT = 14
TELEPHONE_HZ = (300.0, 3700.0)

BankName = Literal["bark", "constant-q", "uniform", "reallocation-1", "reallocation-2"]


@dataclass(frozen=True, eq=False)
class Bank:
    """Each filter's centre and its full width at -3 dB."""

    centres_hz: np.ndarray
    widths_hz: np.ndarray

    @classmethod
    def between(cls, edges_hz: np.ndarray) -> Self:
        return cls((edges_hz[:-1] + edges_hz[1:]) / 2, np.diff(edges_hz))

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(arrays["centres_hz"], arrays["widths_hz"])

    def to_arrays(self) -> Arrays:
        return dict(vars(self))

    @property
    def lows_hz(self) -> np.ndarray:
        return self.centres_hz - self.widths_hz / 2

    @property
    def highs_hz(self) -> np.ndarray:
        return self.centres_hz + self.widths_hz / 2

    @property
    def corners_hz(self) -> np.ndarray:
        """The two outer edges, and the centres between: a filter reaches to its neighbours' centres."""
        return np.concatenate([self.lows_hz[:1], self.centres_hz, self.highs_hz[-1:]])

    def subset(self, bands: np.ndarray) -> "Bank":
        return Bank(self.centres_hz[bands], self.widths_hz[bands])

    def taps(self, rate: int) -> list[np.ndarray]:
        """Return each filter's symmetric impulse response, with unit gain at its centre."""
        filters = []
        for centre_hz, width_hz in zip(self.centres_hz, self.widths_hz, strict=True):
            decay = np.pi * width_hz / np.sqrt(2 * np.log(2))
            reach = int(3 / decay * rate)
            times_s = np.arange(-reach, reach + 1) / rate
            carrier = np.cos(2 * np.pi * centre_hz * times_s)
            response = np.exp(-((decay * times_s) ** 2)) * carrier
            filters.append((response / (response @ carrier)).astype(np.float32))
        return filters


def uniform_bank(band_hz: tuple[float, float] = TELEPHONE_HZ, count: int = BAND_COUNT) -> Bank:
    return Bank.between(np.linspace(*band_hz, count + 1))


def paper_banks(uniform: Bank, eer_rises: np.ndarray) -> dict[BankName, Bank]:
    """Return the paper's five banks, over the range of `uniform` and with as many bands.

    eer_rises : how much the EER rises without each band of `uniform`, in percentage points.
    """
    low_hz, high_hz, n_edges = uniform.lows_hz[0], uniform.highs_hz[-1], len(uniform.centres_hz) + 1
    barks = np.linspace(26.81 * low_hz / (1960 + low_hz), 26.81 * high_hz / (1960 + high_hz), n_edges)

    # Equal areas under the curve give useful regions more, and narrower, filters.
    grid_hz = np.linspace(low_hz, high_hz, 4096)
    weights = np.interp(grid_hz, uniform.centres_hz, eer_rises - eer_rises.min() + 1)
    areas = np.concatenate([[0], np.cumsum(weights[:-1] + weights[1:])])
    reallocated = Bank.between(np.interp(np.linspace(0, areas[-1], n_edges), areas, grid_hz))
    return {
        "bark": Bank.between(1960 * barks / (26.81 - barks)),
        "constant-q": Bank.between(np.geomspace(low_hz, high_hz, n_edges)),
        "uniform": uniform,
        "reallocation-1": reallocated,
        "reallocation-2": Bank(reallocated.centres_hz, np.maximum(reallocated.widths_hz, uniform.widths_hz)),
    }
