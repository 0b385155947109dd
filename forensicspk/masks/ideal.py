"""The ideal mask, which needs the speech and the noise apart, and how near an estimate comes to it."""

import numpy as np

from forensicspk.features.ratemap import erb_energies


def ideal_snr_db(speech: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """Return the true (n_frames, N_CHANNELS) local SNR of `speech + noise`."""
    return 10 * np.log10(erb_energies(speech) / erb_energies(noise))


def mask_rates(estimated: np.ndarray, ideal: np.ndarray) -> tuple[float, float]:
    """Return the shares of the ideal mask's unreliable and of its reliable cells that are marked reliable."""
    false_positives, true_positives = (estimated & ~ideal).sum(), (estimated & ideal).sum()
    return float(false_positives / max(1, (~ideal).sum())), float(true_positives / max(1, ideal.sum()))
