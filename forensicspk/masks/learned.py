"""A small network that judges, cell by cell, how far the speech stands above the noise."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from forensicspk.audio.speech import FRAMES_PER_S, HOP
from forensicspk.features.cepstra import ENERGY_FLOOR, mel_corners_hz, triangles
from forensicspk.features.ratemap import CORNERS_HZ, N_CHANNELS, erb_energies, sounding_frames
from forensicspk.features.spectrum import band_energies
from forensicspk.masks.bands import Passband
from forensicspk.models.perceptron import Perceptron, cross_entropy_gradient
from forensicspk.storage import Arrays, nested, section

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

# Long recordings are taken in chunks, which overlap by enough to leave no seam.
_CHUNK, _MARGIN = 300 * _STEP, _SURROUNDINGS + _STEP

# The inputs are rows of N_CHANNELS (the context, the quantiles, the lost channels), then the fine bands.
N_INPUTS = (len(_CONTEXT) + len(_QUANTILES) + 1) * N_CHANNELS + len(_FINE_BANK)

# For each of the first rows, the channels round a cell that the local network sees.
_NEAR, _WIDE = range(-1, 2), range(-3, 4)
_NEIGHBOURS = [*[_NEAR] * 3, _WIDE, [-6, *range(-4, 5), 6], _WIDE, *[_NEAR] * 3, *[range(-2, 3)] * 3]
_PATCHES = np.hstack(
    [
        row * N_CHANNELS + np.clip(np.arange(N_CHANNELS)[:, None] + list(offsets), 0, N_CHANNELS - 1)
        for row, offsets in enumerate(_NEIGHBOURS)
    ]
)
_HINTS = 8


@dataclass(frozen=True, eq=False)
class MaskNetwork:
    """`overall` sees the whole spectrum, and passes a few hints on each channel to `local`.

    `local` judges a cell by those and by its neighbours. Shared by all channels, it generalises well.
    """

    overall: Perceptron
    local: Perceptron

    @classmethod
    def random(cls, rng: np.random.Generator) -> Self:
        overall = Perceptron.random((N_INPUTS, 256, 160, _HINTS * N_CHANNELS), rng)
        return cls(overall, Perceptron.random((_PATCHES.shape[1] + _HINTS, 64, 32, 1), rng))

    def to_arrays(self) -> Arrays:
        return nested("overall", self.overall.to_arrays()) | nested("local", self.local.to_arrays())

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(*(Perceptron.from_arrays(section(name, arrays)) for name in ("overall", "local")))

    @property
    def layers(self) -> tuple[np.ndarray, ...]:
        return self.overall.layers + self.local.layers

    def snr_db(self, samples: np.ndarray, passband: Passband) -> np.ndarray:
        """Return (n_frames, N_CHANNELS) estimates. Those of channels outside the passband mean nothing."""
        estimates = np.empty((len(samples) // HOP, N_CHANNELS), np.float32)
        for start in range(0, len(estimates), _CHUNK):
            first = max(0, start - _MARGIN)
            blocks = network_inputs(samples[first * HOP : (start + _CHUNK + _MARGIN) * HOP], passband)
            logits = np.vstack([self._activations(inputs)[1][-1] for inputs in blocks])
            estimates[start : start + _CHUNK] = (
                logits.reshape(-1, N_CHANNELS)[start - first :][:_CHUNK] / FUZZY_SLOPE
            )
        return estimates

    def gradients(self, inputs: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
        """Return each layer's gradient of the weighted cross-entropy, averaged over the frames."""
        overall, local = self._activations(inputs)
        errors = cross_entropy_gradient(local[-1].reshape(targets.shape), targets, weights)
        of_local, at_sums = self.local.backward(local, errors.reshape(-1, 1))
        at_hints = at_sums @ self.local.layers[0][-1 - _HINTS : -1].T
        return self.overall.backward(overall, at_hints.reshape(len(inputs), -1))[0] + of_local

    def _activations(self, inputs: np.ndarray) -> tuple[list[np.ndarray], list[np.ndarray]]:
        overall = self.overall.activations(inputs)
        cells = np.concatenate(
            [inputs.take(_PATCHES, axis=1), overall[-1].reshape(-1, N_CHANNELS, _HINTS)], axis=2
        )
        return overall, self.local.activations(cells.reshape(-1, cells.shape[2]))


def network_inputs(samples: np.ndarray, passband: Passband) -> Iterator[np.ndarray]:
    """Yield (n_frames, N_INPUTS) blocks, which depend neither on the level nor on the lost channels."""
    levels = np.log(erb_energies(samples))
    fine = np.log(band_energies(samples, _FINE_BANK, _FINE_WINDOW_S) + np.float32(ENERGY_FLOOR))
    kept, fine_kept = passband.channels(CORNERS_HZ), passband.channels(_FINE_CORNERS_HZ)
    sounding = sounding_frames(samples)
    for start in range(0, len(levels), _STEP):
        stop = min(start + _STEP, len(levels))
        first = max(0, min(start - (_SURROUNDINGS - _STEP) // 2, len(levels) - _SURROUNDINGS))
        around = np.arange(first, min(first + _SURROUNDINGS, len(levels)))
        around = around[sounding[around]] if sounding[around].any() else around
        ranked = np.sort(levels[around], axis=0)
        floor, typical, peak = ranked[(_QUANTILES * len(ranked)).astype(int)]
        shape = (typical - peak @ kept / max(1, kept.sum())) / 2
        summary = np.array([typical - floor, peak - typical - 2, shape + 1]) * kept
        columns = [
            (_in_context(levels, start, stop) - typical - 0.5) * kept,
            np.tile(np.append(summary, kept - 1.0), (stop - start, 1)),
            (fine[start:stop] - fine[around].mean(0)) * fine_kept,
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
