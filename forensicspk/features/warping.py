"""Feature warping (Pelecanos and Sridharan, 2001): each value becomes the normal deviate of its rank."""

from functools import cache
from statistics import NormalDist

import numpy as np

WINDOW_FRAMES = 301


def warped(frames: np.ndarray) -> np.ndarray:
    """Return (T, D) float32 frames warped over a centred window, which is shorter at the ends."""
    from forensicspk.features.warping_kernels import doubled_ranks

    reach, positions = WINDOW_FRAMES // 2, np.arange(len(frames))
    lengths = np.minimum(positions, reach) + np.minimum(positions[::-1], reach) + 1
    ranks = doubled_ranks(np.ascontiguousarray(frames.T, np.float32), reach)
    return np.ascontiguousarray(_deviates()[lengths[:, None], ranks.T])


@cache
def _deviates() -> np.ndarray:
    """Return the table whose cell [L, 2 * rank - 1] is the normal quantile of (rank - 0.5) / L."""
    table = np.zeros((WINDOW_FRAMES + 1, 2 * WINDOW_FRAMES), np.float32)
    quantile = NormalDist().inv_cdf
    for length in range(1, WINDOW_FRAMES + 1):
        table[length, 1 : 2 * length] = [quantile(step / (2 * length)) for step in range(1, 2 * length)]
    return table
