"""What the systems for noisy speech observe: a masked ratemap, or the cepstra of the baselines."""

from collections.abc import Iterable

import numpy as np

from forensicspk.audio.speech import Speech
from forensicspk.features.cepstra import standardised
from forensicspk.features.htk import htk_cepstra
from forensicspk.features.ratemap import WINDOW_S, ratemap
from forensicspk.features.spectrum import power_blocks
from forensicspk.masks.estimate import MaskSettings, separate
from forensicspk.models.bounded import Observed
from forensicspk.models.perceptron import logistic

NOISE_REDUCTION = MaskSettings("hirsch95", "log-stsa")


def mean_spectrum(energies: Iterable[np.ndarray]) -> np.ndarray:
    """Return the (N_CHANNELS,) spectrum of the average speaker, from each one's (T, N_CHANNELS) energies."""
    spectrum = np.mean([frames.mean(0) / frames.mean() for frames in energies], axis=0)
    return spectrum.astype(np.float32)


def levelled_ratemap(energies: np.ndarray, snr_db: np.ndarray | None, reference: np.ndarray) -> np.ndarray:
    """Return the ratemap of (T, D) energies, scaled so that their speech is as loud as the (D,) reference.

    Subtracting a mean, as cepstral systems do, would break the bounds.
    """
    speech_share = 1 if snr_db is None else logistic(snr_db * np.float32(np.log(10) / 10))
    level = float((energies * speech_share).mean(dtype=np.float64))
    return ratemap(energies * np.float32(reference.mean() / max(level, 1e-12)))


def baseline_cepstra(
    speech: Speech, chosen: np.ndarray, reduce_noise: bool = False, true_noise: np.ndarray | None = None
) -> Observed:
    """Return the chosen frames' normalised cepstra, all reliable. `true_noise` makes the reduction ideal."""
    if reduce_noise:
        blocks = (power for power, _ in separate(speech.samples, NOISE_REDUCTION, true_noise))
    else:
        blocks = (power for _, power in power_blocks(speech.samples, WINDOW_S))
    frames = standardised(htk_cepstra(blocks)[chosen])
    return frames, np.ones_like(frames)
