"""Mix speech and noise at an A-weighted SNR, keeping both parts for the ideal mask."""

from dataclasses import dataclass, replace

import numpy as np

from forensicspk.audio.speech import Speech
from forensicspk.features.ratemap import WINDOW_S, loud_frames
from forensicspk.features.spectrum import BIN_HZ, band_energies


@dataclass(frozen=True, eq=False)
class Mixture:
    """`noisy.samples` is exactly `clean + noise`."""

    noisy: Speech
    clean: np.ndarray
    noise: np.ndarray


def a_weighting(hz: np.ndarray) -> np.ndarray:
    """Return the power gains of IEC 61672's A-weighting, which is 1 at 1 kHz."""
    f2 = np.square(hz, dtype=np.float64)
    poles = (f2 + 20.6**2) * (f2 + 12194**2) * np.sqrt((f2 + 107.7**2) * (f2 + 737.9**2))
    return (12194**2 * f2**2 / poles) ** 2 * 10**0.2


def mix(speech: Speech, noise: np.ndarray, snr_dba: float) -> Mixture:
    """Add as many samples of noise. Both powers are taken where the speech is within 40 dB of its peak."""
    bank = np.array([np.ones_like(BIN_HZ), a_weighting(BIN_HZ)], np.float32)
    of_speech, of_noise = (band_energies(x, bank, WINDOW_S, emphasis=0) for x in (speech.samples, noise))
    loud = loud_frames(of_speech[:, 0])
    ratio = of_speech[loud, 1].mean() / max(of_noise[loud, 1].mean(), 1e-20)
    scaled = noise * np.float32(np.sqrt(ratio / 10 ** (snr_dba / 10)))
    return Mixture(replace(speech, samples=speech.samples + scaled), speech.samples, scaled)
