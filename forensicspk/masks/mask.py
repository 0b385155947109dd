"""Which parts of a spectrogram a method relies on."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Mask:
    """Reliability from 0 to 1 for each frame and band. Frequencies outside the edges are unused.

    reliability : (n_frames, n_bands), for every frame of the `Speech`, active or not.
    edges_hz : (n_bands + 1,) rising band edges.
    """

    reliability: np.ndarray
    edges_hz: np.ndarray
