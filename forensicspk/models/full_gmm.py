"""Gaussian mixtures with full covariances, which can be marginalised and conditioned exactly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from forensicspk.models.gmm import BLOCK_FRAMES, RELEVANCE, normalise
from forensicspk.models.gmm_training import train_gmm
from forensicspk.parallel import map_items
from forensicspk.progress import Progress, silent
from forensicspk.storage import Arrays

RIDGE = 1e-3  # of the mean variance

_ITERATIONS = 8
_LEAST_POSTERIOR = 1e-3
_BLOCK_SPEAKERS = 64


@dataclass(frozen=True, eq=False)
class FullGmm:
    """weights : (K,); means : (K, D); covariances : (K, D, D)."""

    weights: np.ndarray
    means: np.ndarray
    covariances: np.ndarray

    def to_arrays(self) -> Arrays:
        # However coarsely its Cholesky factor is rounded, a covariance stays positive definite.
        factors = np.linalg.cholesky(self.covariances).astype(np.float16)
        return {"weights": self.weights, "means": self.means.astype(np.float32), "factors": factors}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        factors = arrays["factors"].astype(np.float64)
        return cls(arrays["weights"], arrays["means"], factors @ factors.mT)

    def marginal(self, dimensions: np.ndarray) -> "FullGmm":
        return FullGmm(
            self.weights, self.means[:, dimensions], self.covariances[:, dimensions][:, :, dimensions]
        )

    def posteriors(self, frames: np.ndarray) -> np.ndarray:
        """Return (T, K) component posteriors."""
        joint = self.component_log_likelihoods(frames)
        normalise(joint)
        return joint

    def component_log_likelihoods(self, frames: np.ndarray) -> np.ndarray:
        """Return (T, K) float32 values of log(w_k N(x_t; mu_k, S_k))."""
        centre, stacked, offsets, constants = self._whitening
        joint = np.empty((len(frames), len(self.weights)), np.float32)
        for rows in _blocks(len(frames)):
            white = (frames[rows] - centre).astype(np.float32) @ stacked
            white -= offsets
            white = white.reshape(-1, *self.means.shape)
            joint[rows] = constants - 0.5 * np.einsum("tkd,tkd->tk", white, white)
        return joint

    def adapted_means(self, frames: np.ndarray, relevance: float = RELEVANCE) -> np.ndarray:
        """Return (K, D) float32 MAP means, with this mixture as the prior."""
        posteriors = self.posteriors(frames)
        counts = posteriors.sum(0, dtype=np.float64)[:, None]
        return ((posteriors.T @ frames + relevance * self.means) / (counts + relevance)).astype(np.float32)

    def completed(self, frames: np.ndarray, kept: np.ndarray) -> np.ndarray:
        """Return (T, D) frames with their expectations, given the (D,) bool `kept`, in the rest.

        Raj, Seltzer and Stern (2004). Estimates are not capped by what was seen: a filter removes energy.
        """
        completed, seen = frames.copy(), self.marginal(kept)
        slopes = np.linalg.solve(seen.covariances, self.covariances[:, kept][:, :, ~kept])
        intercepts = self.means[:, ~kept] - np.einsum("kr,kru->ku", seen.means, slopes)
        stacked = np.hstack(list(slopes)).astype(np.float32)
        for rows in _blocks(len(frames)):
            known = frames[rows][:, kept]
            estimates = (known @ stacked).reshape(len(known), *intercepts.shape) + intercepts
            completed[rows, ~kept] = np.einsum("tk,tku->tu", seen.posteriors(known), estimates)
        return completed

    def score(self, speaker_means: Sequence[np.ndarray], recordings: Sequence[np.ndarray]) -> np.ndarray:
        """Return (n_speakers, n_recordings) mean frame log-likelihood ratios of mean-adapted speakers."""
        centre = self._whitening[0]

        def score_group(means: Sequence[np.ndarray]) -> np.ndarray:
            shifts = np.stack(means, axis=2) - self.means[:, :, None]
            slopes = np.linalg.solve(self.covariances, shifts).astype(np.float32)
            offsets = -np.einsum("kds,kds->ks", slopes, (self.means - centre)[:, :, None] + shifts / 2)

            def score_one(frames: np.ndarray) -> np.ndarray:
                total = np.zeros(len(means))
                for rows in _blocks(len(frames)):
                    joint = self.component_log_likelihoods(frames[rows])
                    joint -= normalise(joint.copy())[:, None]
                    gains = (frames[rows] - centre).astype(np.float32) @ slopes
                    gains += offsets[:, None].astype(np.float32) + joint.T[:, :, None]
                    peaks = gains.max(0)
                    total += (peaks + np.log(np.exp(np.maximum(gains - peaks, -50)).sum(0))).sum(0)
                return total / max(1, len(frames))

            return np.array(map_items(score_one, recordings)).T

        starts = range(0, len(speaker_means), _BLOCK_SPEAKERS)
        return np.vstack([score_group(speaker_means[at : at + _BLOCK_SPEAKERS]) for at in starts])

    @cached_property
    def _whitening(self) -> tuple[np.ndarray, ...]:
        """Return the centre, the whitening matrices side by side, whitened means and log constants."""
        centre = (self.weights @ self.means).astype(np.float32)
        inverses = np.linalg.inv(np.linalg.cholesky(self.covariances))
        offsets = np.einsum("kij,kj->ki", inverses, self.means - centre).ravel()
        log_scales = np.log(np.diagonal(inverses, axis1=1, axis2=2) / np.sqrt(2 * np.pi)).sum(1)
        parts = np.hstack(list(inverses.mT)), offsets, np.log(self.weights) + log_scales
        return centre, *(part.astype(np.float32) for part in parts)


def train_full_gmm(
    frames: np.ndarray, n_components: int, rng: np.random.Generator, progress: Progress = silent
) -> FullGmm:
    """Fit (T, D) frames by EM, starting from a diagonal mixture on their principal axes."""
    centred = frames - frames.mean(0)
    rotated = centred @ np.linalg.eigh(centred.T @ centred)[1]
    posteriors = train_gmm(rotated, n_components, rng, iterations=10).posteriors(rotated)
    ridge = RIDGE * frames.var(0, dtype=np.float64).mean() * np.eye(frames.shape[1])
    gmm = _maximised(frames, posteriors, ridge)
    for iteration in range(_ITERATIONS):
        progress("Training a full-covariance mixture", iteration, _ITERATIONS)
        gmm = _maximised(frames, gmm.posteriors(frames), ridge)
    return gmm


def _maximised(frames: np.ndarray, posteriors: np.ndarray, ridge: np.ndarray) -> FullGmm:
    counts, means, covariances = [], [], []
    for shares in posteriors.T:
        members = np.flatnonzero(shares > _LEAST_POSTERIOR)
        if len(members):
            weights = shares[members]
            counts.append(float(weights.sum()))
            means.append(weights @ frames[members] / counts[-1])
            deviations = (frames[members] - means[-1]) * np.sqrt(weights)[:, None]
            covariances.append(deviations.T @ deviations / counts[-1] + ridge)
    return FullGmm(np.array(counts) / sum(counts), np.array(means), np.array(covariances))


def _blocks(n_frames: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK_FRAMES // 4) for start in range(0, n_frames, BLOCK_FRAMES // 4))
