"""The points of the validation plots, shared by the window and the report."""

import numpy as np
from scipy.special import ndtri

from forensicspk.evidence.metrics import cost_bits, error_rates, perfectly_calibrated

DET_TICKS_PERCENT = (0.1, 0.5, 1, 2, 5, 10, 20, 40, 60)


def probit(rate: np.ndarray | float) -> np.ndarray:
    """Return a rate's place on a DET axis. Rates of 0 and 1 land just outside any plot."""
    return ndtri(np.clip(rate, 1e-6, 1 - 1e-6))


def det_curve(same: np.ndarray, different: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the false-alarm and miss rates, as fractions, at the corners of the DET curve."""
    false_alarms, misses = error_rates(same, different)
    upright = false_alarms[:-2] == false_alarms[2:]
    level = misses[:-2] == misses[2:]
    corners = np.concatenate([[True], ~(upright | level), [True]])
    return false_alarms[corners], misses[corners]


def det_point(same: np.ndarray, different: np.ndarray, threshold: float) -> tuple[float, float]:
    """Return the false-alarm and miss rates if `threshold` divided the trials."""
    return float(np.mean(different >= threshold)), float(np.mean(same < threshold))


def tippett_curves(same: np.ndarray, different: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return log10 LRs, the same-speaker share at or below each, and the other share at or above."""
    log10_lrs = np.linspace(min(same.min(), different.min()), max(same.max(), different.max()), 600)
    at_or_below = np.searchsorted(np.sort(same), log10_lrs, "right") / len(same)
    at_or_above = 1 - np.searchsorted(np.sort(different), log10_lrs, "left") / len(different)
    return log10_lrs, at_or_below, at_or_above


def ece_curves(
    same: np.ndarray, different: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return log10 prior odds, and the cross-entropy in bits of these LRs, of perfect ones and of LR = 1."""
    log10_odds = np.linspace(-3, 3, 61)

    def entropy(same: np.ndarray, different: np.ndarray) -> np.ndarray:
        costs = np.array([(cost_bits(same + o).mean(), cost_bits(-different - o).mean()) for o in log10_odds])
        prior = 1 / (1 + 10**-log10_odds)
        return prior * costs[:, 0] + (1 - prior) * costs[:, 1]

    neutral = np.zeros(1)
    best = perfectly_calibrated(same, different)
    return log10_odds, entropy(same, different), entropy(*best), entropy(neutral, neutral)
