"""Compressed energies in auditory bands (May, van de Par and Kohlrausch, 2012)."""

import numpy as np

from forensicspk.audio.speech import HOP
from forensicspk.features.cepstra import ENERGY_FLOOR, triangles
from forensicspk.features.spectrum import band_energies

WINDOW_S = 0.020
COMPRESSION = 0.33

# The paper's 27 channels end at 5 kHz; three more of the same spacing reach 7.5 kHz.
N_CHANNELS = 30
PAPER_CHANNELS = 27

_LOUDNESS_RANGE = 1e-4  # 40 dB


def _erb_spaced_hz(steps: np.ndarray) -> np.ndarray:
    """Return the frequencies that lie so many ERB above 80 Hz."""
    return ((1 + 0.00437 * 80) * 10 ** (steps / 21.4) - 1) / 0.00437


CORNERS_HZ = _erb_spaced_hz(np.arange(-1, N_CHANNELS + 1))
ERB_BANK = triangles(CORNERS_HZ)


def erb_energies(samples: np.ndarray) -> np.ndarray:
    """Return (n_frames, N_CHANNELS) energies, floored above zero."""
    return band_energies(samples, ERB_BANK, WINDOW_S) + np.float32(ENERGY_FLOOR)


def ratemap(energies: np.ndarray) -> np.ndarray:
    return energies ** np.float32(COMPRESSION)


def sounding_frames(samples: np.ndarray) -> np.ndarray:
    """Return which frames are clear of digital silence, which says nothing of the noise."""
    sounding = np.pad(samples[: len(samples) // HOP * HOP].reshape(-1, HOP).any(1), 1, constant_values=True)
    return sounding[:-2] & sounding[1:-1] & sounding[2:]


def loud_frames(frame_energies: np.ndarray) -> np.ndarray:
    """Return which of the (n_frames,) energies lie within 40 dB of the loudest."""
    return frame_energies >= _LOUDNESS_RANGE * frame_energies.max()
