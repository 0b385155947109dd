"""A Gaussian mixture over vectors whose features may be undefined (Kajarekar et al., 2004).

An undefined feature is NaN. It has no true value, so it is never imputed: each component instead
has a probability that each feature is defined.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from forensicspk.models.gmm import RELEVANCE, Gmm, Statistics, normalise
from forensicspk.models.gmm_training import VARIANCE_FLOOR, maximise
from forensicspk.storage import Arrays

ITERATIONS = 10

_LEAST_PRESENCE = 1e-3
# With less data than this, a component keeps its old mean and variance of a feature.
_LEAST_COUNT = 1e-2


@dataclass(frozen=True, eq=False)
class UndefinedGmm:
    """presence : (K, D) probability that each feature is defined in each component."""

    gmm: Gmm
    presence: np.ndarray

    @classmethod
    def starting_from(cls, gmm: Gmm, vectors: np.ndarray) -> Self:
        """Give every component the rates at which the (T, D) vectors' features are defined."""
        return cls(gmm, np.tile(_clipped(np.isfinite(vectors).mean(0)), (len(gmm.weights), 1)))

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(Gmm.from_arrays(arrays), arrays["presence"])

    def to_arrays(self) -> Arrays:
        return self.gmm.to_arrays() | {"presence": self.presence.astype(np.float32)}

    def log_likelihoods(self, vectors: np.ndarray) -> np.ndarray:
        """Return (T,) values of log p(x_t)."""
        return normalise(self._joint(*_zero_filled(vectors)))

    def statistics(self, vectors: np.ndarray) -> Statistics:
        values, defined = _zero_filled(vectors)
        posteriors = self._joint(values, defined)
        total = float(normalise(posteriors).sum())
        weights = posteriors.T
        return Statistics(weights @ defined, weights @ values, weights @ values**2, weights.sum(1), total)

    def reestimated(self, vectors: np.ndarray, iterations: int = ITERATIONS) -> "UndefinedGmm":
        """Return the mixture after EM on standardised vectors."""
        model = self
        for _ in range(iterations):
            statistics = model.statistics(vectors)
            gmm = maximise(statistics, np.array(VARIANCE_FLOOR))
            unseen = (statistics.counts < _LEAST_COUNT) & (statistics.occupancy[:, None] >= 0.5)
            gmm.means[unseen], gmm.variances[unseen] = model.gmm.means[unseen], model.gmm.variances[unseen]
            model = UndefinedGmm(gmm, _clipped(statistics.counts / statistics.occupancy[:, None]))
        return model

    def split(self) -> "UndefinedGmm":
        """Return the mixture with each component divided in two."""
        steps = 0.2 * np.sqrt(self.gmm.variances)
        means = np.vstack([self.gmm.means - steps, self.gmm.means + steps])
        gmm = Gmm(np.tile(self.gmm.weights / 2, 2), means, np.tile(self.gmm.variances, (2, 1)))
        return UndefinedGmm(gmm, np.tile(self.presence, (2, 1)))

    def adapted(self, vectors: np.ndarray, relevance: float = RELEVANCE) -> "UndefinedGmm":
        """Return the mixture with all its parameters MAP-adapted to a speaker's vectors."""
        statistics = self.statistics(vectors)
        presence = (statistics.counts + relevance * self.presence) / (
            statistics.occupancy[:, None] + relevance
        )
        return UndefinedGmm(self.gmm.adapted(statistics, relevance), _clipped(presence))

    def _joint(self, values: np.ndarray, defined: np.ndarray) -> np.ndarray:
        patterns = defined @ np.log(self.presence).T + (1 - defined) @ np.log1p(-self.presence).T
        return self.gmm.component_log_likelihoods(values, defined) + patterns


def grow_by_splitting(vectors: np.ndarray, most_components: int) -> UndefinedGmm:
    """Fit standardised (T, D) vectors by doubling from one Gaussian, which needs no complete vector."""
    size = (1, vectors.shape[1])
    model = UndefinedGmm.starting_from(Gmm(np.ones(1), np.zeros(size), np.ones(size)), vectors)
    model = model.reestimated(vectors, 1)
    while 2 * len(model.presence) <= most_components:
        model = model.split().reestimated(vectors)
    return model


def _zero_filled(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    defined = np.isfinite(vectors)
    return np.where(defined, vectors, 0).astype(np.float64), defined.astype(np.float64)


def _clipped(presence: np.ndarray) -> np.ndarray:
    return presence.clip(_LEAST_PRESENCE, 1 - _LEAST_PRESENCE)
