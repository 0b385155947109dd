"""A small network that judges, cell by cell, how far the speech stands above the noise."""

from collections.abc import Iterator

import numpy as np

from forensicspk.audio.speech import FRAMES_PER_S
from forensicspk.features.cepstra import ENERGY_FLOOR, mel_corners_hz, triangles
from forensicspk.features.ratemap import CORNERS_HZ, N_CHANNELS, erb_energies
from forensicspk.features.spectrum import band_energies
from forensicspk.masks.bands import Passband
from forensicspk.models.perceptron import Perceptron

# A fuzzy mask is logistic(FUZZY_SLOPE * SNR in dB). The network is trained to predict it.
FUZZY_SLOPE = 0.5

# A longer window and narrower bands show the voice's harmonics.
_FINE_CORNERS_HZ = mel_corners_hz(64, 50, 4000)
_FINE_BANK = triangles(_FINE_CORNERS_HZ)
_FINE_WINDOW_S = 0.032

# Frames whose mean the network sees, as (first, last + 1) from the frame in question.
_CONTEXT = ((-15, -7), (-7, -3), (-3, -1), (-1, 0), (0, 1), (1, 2), (2, 4), (4, 8), (8, 16))
_QUANTILES = np.array([0.1, 0.35, 0.9])

# Each second is judged against the seconds round it, so that the noise may change.
_STEP = FRAMES_PER_S
_SURROUNDINGS = 6 * FRAMES_PER_S

N_INPUTS = (len(_CONTEXT) + len(_QUANTILES) + 1) * N_CHANNELS + len(_FINE_BANK)


def learned_snr_db(network: Perceptron, samples: np.ndarray, passband: Passband) -> np.ndarray:
    """Return (n_frames, N_CHANNELS) estimates. Those of channels outside the passband mean nothing."""
    logits = [network.logits(inputs) for inputs in network_inputs(samples, passband)]
    return np.vstack([np.zeros((0, N_CHANNELS), np.float32), *logits]) / FUZZY_SLOPE


def network_inputs(samples: np.ndarray, passband: Passband) -> Iterator[np.ndarray]:
    """Yield (n_frames, N_INPUTS) blocks, which depend neither on the level nor on the lost channels."""
    levels = np.log(erb_energies(samples))
    fine = np.log(band_energies(samples, _FINE_BANK, _FINE_WINDOW_S) + np.float32(ENERGY_FLOOR))
    kept, fine_kept = passband.channels(CORNERS_HZ), passband.channels(_FINE_CORNERS_HZ)
    for start in range(0, len(levels), _STEP):
        stop = min(start + _STEP, len(levels))
        first = max(0, min(start - (_SURROUNDINGS - _STEP) // 2, len(levels) - _SURROUNDINGS))
        around = slice(first, first + _SURROUNDINGS)
        ranked = np.sort(levels[around], axis=0)
        floor, typical, peak = ranked[(_QUANTILES * len(ranked)).astype(int)]
        shape = (typical - peak @ kept / max(1, kept.sum())) / 2
        summary = np.array([typical - floor, peak - typical - 2, shape + 1]) * kept
        columns = [
            (_in_context(levels, start, stop) - typical - 0.5) * kept,
            (fine[start:stop] - fine[around].mean(0)) * fine_kept,
            np.tile(np.append(summary, kept - 1.0), (stop - start, 1)),
        ]
        inputs = np.hstack([column.reshape(stop - start, -1) for column in columns], dtype=np.float32)
        yield 0.5 * np.clip(inputs, -10, 10)


def _in_context(levels: np.ndarray, start: int, stop: int) -> np.ndarray:
    """Return (stop - start, len(_CONTEXT), N_CHANNELS) mean levels."""
    before, after = -_CONTEXT[0][0], _CONTEXT[-1][1]
    sums = levels.take(np.arange(start - before - 1, stop + after), axis=0, mode="clip").cumsum(0)
    firsts, ends = np.array(_CONTEXT).T
    rows = np.arange(stop - start)[:, None] + before
    return (sums[rows + ends] - sums[rows + firsts]) / (ends - firsts).astype(np.float32)[:, None]
