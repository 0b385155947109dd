"""The shape of a band edge."""

import numpy as np

from forensicspk.audio.speech import RATE

TELEPHONE_NYQUIST_HZ = 4000.0

# Steepness, as the order of a Butterworth filter.
GENTLE_ORDER = 6
STEEP_ORDER = 32
# The wall that a lower sampling rate leaves, with nothing at all above the edge.
WALL_ORDER = 128


def low_pass_db(hz: np.ndarray, edge_hz: np.ndarray | float, order: np.ndarray | float) -> np.ndarray:
    """Return the gain of a digital Butterworth filter. A negative order makes it a high-pass."""
    warped = np.tan(np.pi * np.clip(hz, 1e-3, RATE / 2 - 1e-3) / RATE) / np.tan(np.pi * edge_hz / RATE)
    return -10 / np.log(10) * np.logaddexp(0, 2 * order * np.log(warped))
