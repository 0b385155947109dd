"""Figures of merit. Each takes the same-speaker and the different-speaker trials apart."""

import numpy as np

LN_10 = float(np.log(10))


def error_rates(same: np.ndarray, different: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return false-alarm and miss rates at every threshold, from accepting all to accepting none."""
    same_counts, different_counts, _ = _tied_counts(same, different)
    misses = np.concatenate([[0], np.cumsum(same_counts)]) / len(same)
    false_alarms = 1 - np.concatenate([[0], np.cumsum(different_counts)]) / len(different)
    return false_alarms, misses


def eer(same: np.ndarray, different: np.ndarray) -> float:
    """Return the equal error rate in percent, interpolated where the two rates cross."""
    false_alarms, misses = error_rates(same, different)
    return float(100 * np.interp(0, misses - false_alarms, misses))


def min_dcf(same: np.ndarray, different: np.ndarray) -> float:
    """Return NIST's least detection cost, 0.1 P(miss) + 0.99 P(false alarm), unnormalised."""
    false_alarms, misses = error_rates(same, different)
    return float(np.min(0.1 * misses + 0.99 * false_alarms))


def cost_bits(log10_odds_for_truth: np.ndarray) -> np.ndarray:
    """Return log2(1 + 1/odds), without overflow."""
    return np.logaddexp(0, -log10_odds_for_truth * LN_10) / np.log(2)


def cllr(same: np.ndarray, different: np.ndarray) -> float:
    """Return the cost of log10 LRs in bits (Brümmer and du Preez, 2006). Saying nothing costs 1."""
    _require_both(same, different)
    return float(cost_bits(same).mean() + cost_bits(-different).mean()) / 2


def cllr_min(same: np.ndarray, different: np.ndarray) -> float:
    """Return the Cllr that is left after perfect calibration."""
    return cllr(*perfectly_calibrated(same, different))


def perfectly_calibrated(same: np.ndarray, different: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the best log10 LRs that keep the trials' order (pool adjacent violators); some are infinite."""
    from scipy.optimize import isotonic_regression

    same_counts, different_counts, ranks = _tied_counts(same, different)
    same_mass, different_mass = same_counts / len(same), different_counts / len(different)
    mass = same_mass + different_mass
    posterior = isotonic_regression(same_mass / mass, weights=mass).x.clip(0, 1)
    with np.errstate(divide="ignore"):
        log10_lrs = (np.log10(posterior) - np.log10(1 - posterior))[ranks]
    return log10_lrs[: len(same)], log10_lrs[len(same) :]


def _tied_counts(same: np.ndarray, different: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each class's count at every distinct score, and each trial's rank among those scores."""
    _require_both(same, different)
    values, ranks = np.unique(np.concatenate([same, different]), return_inverse=True)
    same_counts = np.bincount(ranks[: len(same)], minlength=len(values))
    return same_counts, np.bincount(ranks[len(same) :], minlength=len(values)), ranks


def _require_both(same: np.ndarray, different: np.ndarray) -> None:
    if len(same) == 0 or len(different) == 0:
        raise ValueError("This figure needs both same-speaker and different-speaker trials.")
