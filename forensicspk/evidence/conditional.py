"""A calibration whose slopes and offsets vary smoothly with the recordings' damage."""

from dataclasses import dataclass

import numpy as np

from forensicspk.evidence.calibration import KAPPA, shared_out
from forensicspk.evidence.metrics import LN_10
from forensicspk.evidence.trials import Trials, balanced

GROUPS = 5
BOOTSTRAP_DRAWS = 24

# Pulls the effect of each kind of damage towards none.
_RIDGE = 2e-3


@dataclass(frozen=True, eq=False)
class ConditionalCalibration:
    """ln LR = sum_c exp(d @ log_slopes)_c (score_c - (d @ origins)_c) + d @ offsets, for damage d.

    A withheld score is NaN, and adds nothing.
    d : (..., F) standardised measures of a pair's damage, the first of them always 1.
    log_slopes, origins : (F, n_components). offsets : (F,).
    """

    log_slopes: np.ndarray
    origins: np.ndarray
    offsets: np.ndarray

    def __call__(self, scores: np.ndarray, damage: np.ndarray) -> np.ndarray:
        return (self._terms(scores, damage).sum(-1) + damage @ self.offsets) / LN_10

    def contributions(self, scores: np.ndarray, damage: np.ndarray) -> np.ndarray:
        """Return (..., n_components) shares of the log10 LR."""
        return shared_out(self._terms(scores, damage), damage @ self.offsets) / LN_10

    def _terms(self, scores: np.ndarray, damage: np.ndarray) -> np.ndarray:
        return np.exp(damage @ self.log_slopes) * np.nan_to_num(scores - damage @ self.origins)


def calibrate_conditionally(
    trials: Trials,
    damage: np.ndarray,
    weights: np.ndarray | None = None,
    start: ConditionalCalibration | None = None,
) -> ConditionalCalibration:
    """Fit by Gauss-Newton on the class-balanced logistic loss. damage : (n, F). weights : (n,)."""
    weights = np.ones(len(damage)) if weights is None else weights.astype(float)
    used = weights > 0
    scores, same, damage, weights = trials.scores[used], trials.same[used], damage[used], weights[used]
    evidence = balanced(weights, same)
    doubt = weights / weights.sum() * KAPPA / (2 * trials.n_speakers)
    mass, same_mass = evidence + 2 * doubt, evidence * same + doubt
    size, count = damage.shape[1], scores.shape[1]
    shrinkage = _RIDGE * (np.arange(size) > 0)

    origins = np.column_stack([_midway(column, damage, same, weights) for column in scores.T])
    centred = np.nan_to_num(scores - damage @ origins)
    fit = np.zeros((size, count + 1))
    fit[0, :-1] = -np.log(
        count * np.sqrt(evidence @ centred**2 / (evidence @ np.isfinite(scores) + 1e-12)) + 1e-12
    )
    prior = fit.copy()
    penalty = np.tile(np.maximum(shrinkage, _RIDGE / 200)[:, None], count + 1)
    if start is not None:
        fit = np.column_stack([start.log_slopes, start.offsets])

    def terms_and_loss(fit: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        linear = damage @ fit
        terms = np.exp(linear[:, :-1]) * centred
        log_odds = terms.sum(1) + linear[:, -1]
        loss = (
            mass @ np.logaddexp(0, log_odds) - same_mass @ log_odds + (penalty * (fit - prior) ** 2).sum() / 2
        )
        return terms, log_odds, float(loss)

    terms, log_odds, loss = terms_and_loss(fit)
    for _ in range(50):
        posterior = 0.5 + 0.5 * np.tanh(log_odds / 2)
        slopes = np.column_stack([terms, np.ones(len(terms))])
        gradient = damage.T @ (slopes * (same_mass - mass * posterior)[:, None]) - penalty * (fit - prior)
        slopes *= np.sqrt(mass * posterior * (1 - posterior))[:, None]
        jacobian = np.einsum("nf,nc->nfc", damage.astype(np.float32), slopes.astype(np.float32)).reshape(
            len(terms), -1
        )
        step = np.linalg.solve(jacobian.T @ jacobian + np.diag(penalty.ravel()), gradient.ravel()).reshape(
            fit.shape
        )
        step /= max(1, np.abs(step).max())
        while (attempt := terms_and_loss(fit + step))[2] > loss and np.abs(step).max() > 1e-6:
            step /= 2
        fit, gain = fit + step, loss - attempt[2]
        terms, log_odds, loss = attempt
        if gain < 2e-5:
            break
    return ConditionalCalibration(fit[:, :-1], origins, fit[:, -1])


def cross_validate_conditionally(
    trials: Trials, damage: np.ndarray, start: ConditionalCalibration
) -> np.ndarray:
    """Return each trial's log10 LR from a fit without its speakers. `start` only shortens the search."""
    log10_lrs = np.zeros(len(damage))
    training, fold_of_trial = trials.folds(GROUPS)
    for fold, weights in enumerate(training):
        tested = fold_of_trial == fold
        log10_lrs[tested] = calibrate_conditionally(trials, damage, weights, start)(
            trials.scores[tested], damage[tested]
        )
    return log10_lrs


def _midway(scores: np.ndarray, damage: np.ndarray, same: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Regress a score on the damage. With the classes balanced, the fit passes midway between them."""
    weighted = damage.T * balanced(weights * np.isfinite(scores), same)
    shrinkage = np.diag(_RIDGE * (np.arange(damage.shape[1]) > 0) + 1e-12)
    return np.linalg.solve(weighted @ damage + shrinkage, weighted @ np.nan_to_num(scores))
