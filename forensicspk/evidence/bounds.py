"""The largest and smallest likelihood ratios that a validation can support."""

import math

import numpy as np


def elub(
    same: np.ndarray, different: np.ndarray, counts: tuple[int, int] | None = None
) -> tuple[float, float]:
    """Return the empirical lower and upper bound on log10 LR (Vergeer et al., 2016).

    same, different : cross-validated log10 LRs.
    counts : how many distinct same- and different-speaker comparisons they hold, if fewer than the trials.
    """
    n_same, n_different = counts or (len(same), len(different))
    same, different = np.sort(same.clip(-9, 9)), np.sort(different.clip(-9, 9))
    lowest = max(min(same[0], different[0]), -math.log10(n_same + 1))
    highest = min(max(same[-1], different[-1]), math.log10(n_different + 1))
    first = min(0, math.floor(100 * lowest))
    thresholds = np.arange(first, max(0, math.floor(100 * highest) + 1) + 1) / 100

    misses = n_same * np.searchsorted(same, thresholds, "right") / len(same)
    false_alarms = n_different * (1 - np.searchsorted(different, thresholds, "right") / len(different))
    # One misleading trial is added to each class, as the next one might be.
    cost = (misses + 1) / (n_same + 1) + 10**thresholds * (false_alarms + 1) / (n_different + 1)
    useful = cost <= np.minimum(1, 10**thresholds)

    def reach(outward: slice) -> float:
        steps = int(np.logical_and.accumulate(useful[outward]).sum())
        return float(thresholds[outward][max(steps - 1, 0)])

    return reach(slice(-first, None, -1)), reach(slice(-first, None))
