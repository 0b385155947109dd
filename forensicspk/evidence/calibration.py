"""Scores to log10 LRs by regularised logistic regression (Morrison and Poh, 2018). Several scores fuse."""

from dataclasses import dataclass

import numpy as np

from forensicspk.evidence.metrics import LN_10
from forensicspk.evidence.trials import Trials, balanced

KAPPA = 0.05
# Up to this many speakers, each is left out alone.
MOST_GROUPS = 24
BOOTSTRAP_DRAWS = 200

_FITS_AT_ONCE_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Calibration:
    """log10 LR = (scores - centres) @ slopes + offset. No slope is negative."""

    centres: np.ndarray
    slopes: np.ndarray
    offset: float

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        return (scores - self.centres) @ self.slopes + self.offset

    def contributions(self, scores: np.ndarray) -> np.ndarray:
        return shared_out((scores - self.centres) * self.slopes, self.offset)


def shared_out(terms: np.ndarray, offset: np.ndarray | float) -> np.ndarray:
    """Share an offset among (..., n_components) terms by their size, so that they sum to the log10 LR."""
    sizes = np.abs(terms) + 1e-12
    return terms + np.asarray(offset)[..., None] * sizes / sizes.sum(-1, keepdims=True)


def calibrate(trials: Trials, kappa: float = KAPPA) -> Calibration:
    return _fit_each(trials, np.ones((1, len(trials.scores))), kappa)[0]


def cross_validate(trials: Trials, kappa: float = KAPPA) -> np.ndarray:
    """Return each trial's log10 LR, from a calibration that has seen neither of its speakers."""
    training, fold_of_trial = trials.folds(MOST_GROUPS)
    fits = _fit_each(trials, training, kappa)
    slopes = np.array([fit.slopes for fit in fits])[fold_of_trial]
    offsets = np.array([fit.offset for fit in fits])[fold_of_trial]
    return ((trials.scores - fits[0].centres) * slopes).sum(1) + offsets


def bootstrap(trials: Trials, rng: np.random.Generator) -> list[Calibration]:
    """Return calibrations fitted to speakers drawn with replacement."""
    return _fit_each(trials, trials.bootstrap_weights(BOOTSTRAP_DRAWS, rng), KAPPA)


def class_centres(scores: np.ndarray, same: np.ndarray) -> np.ndarray:
    return (scores[same].mean(0) + scores[~same].mean(0)) / 2


def _fit_each(trials: Trials, weights: np.ndarray, kappa: float) -> list[Calibration]:
    """Fit once for each row of (n_fits, n) trial weights."""
    same = trials.same
    # Centring and scaling only condition the arithmetic: the fitted line does not depend on them.
    centres, scales = class_centres(trials.scores, same), np.maximum(trials.scores.std(0), 1e-9)
    design = np.column_stack([(trials.scores - centres) / scales, np.ones(len(same))]).astype(np.float32)
    prior = kappa / (2 * trials.n_speakers)

    def fit(weights: np.ndarray, start: np.ndarray) -> np.ndarray:
        # Every trial also counts a little under both labels, which keeps separable data finite.
        doubt = weights.astype(np.float32) * (prior / np.maximum(weights.sum(1, keepdims=True), 1e-9)).astype(
            np.float32
        )
        evidence = balanced(weights, same)
        return _rising_fit(design, evidence + 2 * doubt, evidence * same + doubt, start)

    overall = fit(np.ones((1, len(same))), np.zeros(design.shape[1]))[0]
    step = max(1, _FITS_AT_ONCE_CELLS // len(same))
    fits = np.vstack([fit(weights[at : at + step], overall) for at in range(0, len(weights), step)]) / LN_10
    return [Calibration(centres, row[:-1] / scales, float(row[-1])) for row in fits]


def _rising_fit(design: np.ndarray, mass: np.ndarray, same_mass: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Run Newton's method on many fits at once, holding slopes at or above 0. The last column is 1.

    mass, same_mass : (n_fits, n) total weight of each trial, and its weight under "same speaker".
    """
    size = design.shape[1]
    products = (design[:, :, None] * design[:, None, :]).reshape(len(design), -1)
    targets = same_mass @ design
    is_slope = np.arange(size) < size - 1
    fits = np.tile(start, (len(mass), 1))
    for _ in range(60):
        posterior = 0.5 + 0.5 * np.tanh((0.5 * fits).astype(np.float32) @ design.T)
        expected = mass * posterior
        gradient = (targets - expected @ design).astype(np.float64)
        hessian = ((expected * (1 - posterior)) @ products).reshape(-1, size, size).astype(np.float64)
        free = ~(is_slope & (fits <= 0) & (gradient <= 0))
        step = _solve_free(hessian, gradient, free)
        # A slope at 0 that the joint step would push below it stays out of this step.
        step = _solve_free(hessian, gradient, free & ~(is_slope & (fits <= 0) & (step < 0)))
        # A full step can overshoot from far away.
        step /= np.maximum(1, np.abs(step).max(1, keepdims=True) / 1.5)
        fits = np.where(is_slope, np.maximum(fits + step, 0), fits + step)
        if np.abs(step).max() < 1e-3:
            break
    return fits


def _solve_free(hessian: np.ndarray, gradient: np.ndarray, free: np.ndarray) -> np.ndarray:
    identity = np.eye(free.shape[1])
    reduced = np.where(free[:, :, None] & free[:, None, :], hessian, identity) + 1e-7 * identity
    return np.linalg.solve(reduced, (gradient * free)[:, :, None])[:, :, 0]
