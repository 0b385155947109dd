"""Fit a diagonal Gaussian mixture: k-means, then EM."""

import operator
from functools import reduce

import numpy as np

from forensicspk.errors import InputError
from forensicspk.models.gmm import Gmm, Statistics
from forensicspk.parallel import map_items
from forensicspk.progress import Progress, silent

VARIANCE_FLOOR = 0.01  # of the global variance

# Fixed, so that the sums are the same for any number of workers.
_SHARE_FRAMES = 32_768
_KMEANS_FRAMES_PER_COMPONENT = 200


def train_gmm(
    frames: np.ndarray,
    n_components: int,
    rng: np.random.Generator,
    *,
    iterations: int = 30,
    kmeans_iterations: int = 10,
    tolerance: float = 1e-4,
    progress: Progress = silent,
) -> Gmm:
    """Fit (T, D) frames, stopping early once the mean log-likelihood gains less than `tolerance`."""
    if len(frames) < 2 * n_components:
        raise InputError(f"{len(frames)} frames of speech are too few to train {n_components} components.")
    variance = np.maximum(frames.var(0, dtype=np.float64), 1e-12)
    gmm = _from_kmeans(frames, n_components, variance, kmeans_iterations, rng)
    shares = [frames[start : start + _SHARE_FRAMES] for start in range(0, len(frames), _SHARE_FRAMES)]
    previous = -np.inf
    for iteration in range(iterations):
        progress("Training a mixture", iteration, iterations)
        parts = map_items(gmm.statistics, shares) if len(shares) > 1 else [gmm.statistics(frames)]
        statistics = reduce(operator.add, parts)
        gmm = maximise(statistics, VARIANCE_FLOOR * variance)
        likelihood = statistics.log_likelihood / len(frames)
        if abs(likelihood - previous) < tolerance:
            break
        previous = likelihood
    progress("Training a mixture", iterations, iterations)
    return gmm


def maximise(statistics: Statistics, variance_floor: np.ndarray) -> Gmm:
    """Return EM's next mixture. An empty component takes half of the heaviest one."""
    counts = np.maximum(statistics.counts, 1e-10)
    means = statistics.sums / counts
    variances = np.maximum(statistics.squares / counts - means**2, variance_floor)
    occupancy = statistics.occupancy.copy()
    for empty in np.flatnonzero(occupancy < 0.5):
        heaviest = occupancy.argmax()
        step = 0.2 * np.sqrt(variances[heaviest])
        means[empty], variances[empty] = means[heaviest] + step, variances[heaviest]
        means[heaviest] -= step
        occupancy[[empty, heaviest]] = occupancy[heaviest] / 2
    return Gmm(occupancy / occupancy.sum(), means, variances)


def _from_kmeans(
    frames: np.ndarray, n_components: int, variance: np.ndarray, iterations: int, rng: np.random.Generator
) -> Gmm:
    size = min(len(frames), _KMEANS_FRAMES_PER_COMPONENT * n_components)
    sample = frames[rng.choice(len(frames), size, replace=False)].astype(np.float64)
    scaled = ((sample - sample.mean(0)) / np.sqrt(variance)).astype(np.float32)
    centres = scaled[:n_components]
    for _ in range(max(1, iterations)):
        nearest = (scaled @ centres.T - 0.5 * (centres**2).sum(1)).argmax(1)
        members = np.zeros((n_components, size), np.float32)
        members[nearest, np.arange(size)] = 1
        counts = members.sum(1, dtype=np.float64)
        centres = members @ scaled / np.maximum(counts, 1).astype(np.float32)[:, None]
    statistics = Statistics(counts[:, None], members @ sample, members @ sample**2, counts, 0.0)
    return maximise(statistics, VARIANCE_FLOOR * variance)
