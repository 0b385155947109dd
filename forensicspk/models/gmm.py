"""Diagonal Gaussian mixtures: likelihoods, statistics and MAP (Reynolds, Quatieri and Dunn, 2000)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from forensicspk.storage import Arrays

RELEVANCE = 16.0
BLOCK_FRAMES = 1024


@dataclass(frozen=True, eq=False)
class Statistics:
    """Posterior-weighted sums over frames, in float64.

    counts : (K, D), or (K, 1) when every cell of every frame counted.
    sums, squares : (K, D).
    occupancy : (K,) summed posteriors.
    log_likelihood : summed over the frames.
    """

    counts: np.ndarray
    sums: np.ndarray
    squares: np.ndarray
    occupancy: np.ndarray
    log_likelihood: float

    def __add__(self, other: Self) -> "Statistics":
        return Statistics(
            self.counts + other.counts,
            self.sums + other.sums,
            self.squares + other.squares,
            self.occupancy + other.occupancy,
            self.log_likelihood + other.log_likelihood,
        )


@dataclass(frozen=True, eq=False)
class Gmm:
    """weights : (K,); means and variances : (K, D).

    Wherever `reliable` is taken, it is a (T, D) array of 0 and 1; cells at 0 are marginalised out,
    whatever finite value they hold.
    """

    weights: np.ndarray
    means: np.ndarray
    variances: np.ndarray

    def to_arrays(self) -> Arrays:
        return {name: array.astype(np.float32) for name, array in vars(self).items()}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(arrays["weights"], arrays["means"], arrays["variances"])

    @property
    def centre(self) -> np.ndarray:
        """The mixture's mean. Subtracting it keeps float32 products accurate."""
        return (self.weights @ self.means).astype(np.float32)

    def marginal(self, dimensions: np.ndarray) -> Self:
        """Return the mixture over the given dimensions alone."""
        return replace(self, means=self.means[:, dimensions], variances=self.variances[:, dimensions])

    def component_log_likelihoods(self, frames: np.ndarray, reliable: np.ndarray | None = None) -> np.ndarray:
        """Return (T, K) float32 values of log(w_k N(x_t; mu_k, v_k))."""
        return self._design(frames, reliable) @ self._coefficients(masked=reliable is not None)

    def log_likelihoods(self, frames: np.ndarray, reliable: np.ndarray | None = None) -> np.ndarray:
        """Return (T,) values of log p(x_t)."""
        blocks = [normalise(joint) for _, joint in self._blocks(frames, reliable)]
        return np.concatenate(blocks) if blocks else np.zeros(0, np.float32)

    def posteriors(self, frames: np.ndarray, reliable: np.ndarray | None = None) -> np.ndarray:
        """Return (T, K) component posteriors."""
        joint = self.component_log_likelihoods(frames, reliable)
        normalise(joint)
        return joint

    def statistics(self, frames: np.ndarray, reliable: np.ndarray | None = None) -> Statistics:
        size = self.means.shape[1]
        totals = np.zeros((len(self.weights), (2 if reliable is None else 3) * size + 1))
        log_likelihood = 0.0
        for design, joint in self._blocks(frames, reliable):
            log_likelihood += normalise(joint).sum(dtype=np.float64)
            totals += joint.T @ design
        squares, sums, occupancy = totals[:, :size], totals[:, size : 2 * size], totals[:, -1]
        counts = occupancy[:, None] if reliable is None else totals[:, 2 * size : -1]
        centre = self.centre.astype(np.float64)
        return Statistics(
            counts,
            sums + counts * centre,
            squares + 2 * sums * centre + counts * centre**2,
            occupancy,
            float(log_likelihood),
        )

    def adapted_means(self, statistics: Statistics, relevance: float = RELEVANCE) -> np.ndarray:
        """Return (K, D) float32 MAP means, with this mixture as the prior."""
        shift = (statistics.sums - statistics.counts * self.means) / (statistics.counts + relevance)
        return (self.means + shift).astype(np.float32)

    def adapted(self, statistics: Statistics, relevance: float = RELEVANCE) -> "Gmm":
        """Return the mixture with its weights, means and variances all MAP-adapted."""
        means = self.adapted_means(statistics, relevance)
        prior = self.variances + self.means.astype(np.float64) ** 2
        moments = prior + (statistics.squares - statistics.counts * prior) / (statistics.counts + relevance)
        share = statistics.occupancy / (statistics.occupancy + relevance)
        observed = statistics.occupancy / max(statistics.occupancy.sum(), 1e-12)
        weights = share * observed + (1 - share) * self.weights
        variances = np.maximum(moments - means.astype(np.float64) ** 2, 0.01 * self.variances)
        return Gmm(weights / weights.sum(), means, variances)

    def _blocks(
        self, frames: np.ndarray, reliable: np.ndarray | None
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        coefficients = self._coefficients(masked=reliable is not None)
        for start in range(0, len(frames), BLOCK_FRAMES):
            rows = slice(start, start + BLOCK_FRAMES)
            design = self._design(frames[rows], None if reliable is None else reliable[rows])
            yield design, design @ coefficients

    def _design(self, frames: np.ndarray, reliable: np.ndarray | None) -> np.ndarray:
        """Return [x², x, 1], or [r x², r x, r, 1] under a mask r."""
        x = frames.astype(np.float32, copy=False) - self.centre
        ones = np.ones((len(x), 1), np.float32)
        if reliable is None:
            return np.hstack([x * x, x, ones])
        mask = reliable.astype(np.float32, copy=False)
        kept = x * mask
        return np.hstack([kept * x, kept, mask, ones])

    def _coefficients(self, masked: bool) -> np.ndarray:
        means, precisions = self.means.astype(np.float64) - self.centre, 1 / self.variances
        constants = -0.5 * (means**2 * precisions + np.log(2 * np.pi * self.variances))
        log_weights = np.log(self.weights)[:, None]
        tail = [constants, log_weights] if masked else [constants.sum(1, keepdims=True) + log_weights]
        return np.hstack([-0.5 * precisions, means * precisions, *tail]).T.astype(np.float32, order="C")


def normalise(joint: np.ndarray) -> np.ndarray:
    """Turn (T, K) joint log-likelihoods into posteriors in place, and return their (T,) log-sums."""
    peaks = joint.max(1, keepdims=True)
    joint -= peaks
    # Smaller posteriors would be denormal numbers, which slow the products that follow tenfold.
    np.maximum(joint, -50, out=joint)
    np.exp(joint, out=joint)
    totals = joint.sum(1, keepdims=True)
    joint *= 1 / totals
    return (peaks + np.log(totals))[:, 0]
