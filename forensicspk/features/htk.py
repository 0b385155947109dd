"""The cepstral baseline of May, van de Par and Kohlrausch (2012), in the style of HTK."""

from collections.abc import Iterable

import numpy as np

from forensicspk.features.cepstra import ENERGY_FLOOR, cepstra, deltas, mel_bank

N_BANDS = 20
N_CEPSTRA = 13


def htk_cepstra(power_blocks: Iterable[np.ndarray]) -> np.ndarray:
    """Return (n_frames, 26) cepstra and deltas of the mel magnitudes, from blocks of (T, 257) powers.

    HTK's lifter is left out: it only scales each cepstrum, which variance normalisation undoes.
    """
    magnitudes = np.vstack([np.sqrt(power) @ mel_bank(N_BANDS).T for power in power_blocks])
    static = cepstra(np.log(magnitudes + np.float32(ENERGY_FLOOR**0.5)), N_CEPSTRA)
    return np.hstack([static, deltas(static)])
