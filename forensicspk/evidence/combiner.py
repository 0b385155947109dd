"""The neural combiner of Kajarekar et al. (2004): a small network in place of logistic fusion."""

from collections.abc import Callable

import numpy as np

from forensicspk.evidence.metrics import LN_10
from forensicspk.evidence.trials import Trials

HIDDEN_UNITS = 4
L2_PENALTY = 1e-3

# More trials of a class than this cost time, and tell so small a network nothing new.
_MOST_TRIALS = 5000
_SPEAKER_GROUPS = 5


def fit_neural(
    scores: np.ndarray, same: np.ndarray, rng: np.random.Generator, prior_odds: float = 1.0
) -> Callable[[np.ndarray], np.ndarray]:
    """Return the function from (n, C) scores to (n,) log10 LRs. A withheld score is NaN.

    same : (n,) bool. prior_odds : the weight of all same-speaker trials over that of all the others;
    it moves the region that is fitted best, and is taken out of the result.
    """
    from scipy.optimize import minimize

    given = np.ma.masked_invalid(scores)
    centres, scales = given.mean(0).filled(0), np.maximum(given.std(0).filled(1), 1e-9)

    def inputs(scores: np.ndarray) -> np.ndarray:
        withheld = np.isnan(scores)
        standard = np.where(withheld, 0, (scores - centres) / scales)
        return np.column_stack([standard, withheld, np.ones(len(scores))])

    targets, others = (rng.permutation(np.flatnonzero(kind))[:_MOST_TRIALS] for kind in (same, ~same))
    if len(targets) == 0 or len(others) == 0:
        raise ValueError("The combiner needs both same-speaker and different-speaker trials.")
    rows = np.concatenate([targets, others])
    weights = np.where(same[rows], prior_odds / len(targets), 1 / len(others)) / (prior_odds + 1)
    design = inputs(scores[rows])
    start = rng.normal(0, 0.3, (design.shape[1] + 1) * HIDDEN_UNITS + 1)
    fitted = minimize(
        _cost, start, (design, same[rows], weights), "L-BFGS-B", True, options={"maxiter": 200}
    ).x
    return lambda scores: (_forward(fitted, inputs(scores))[1] - np.log(prior_odds)) / LN_10


def cross_validate_neural(trials: Trials, rng: np.random.Generator, prior_odds: float = 1.0) -> np.ndarray:
    """Return each trial's log10 LR, from a network that has seen neither of its speakers."""
    log10_lrs = np.zeros(len(trials.scores))
    training, fold_of_trial = trials.folds(_SPEAKER_GROUPS)
    for fold, rows in enumerate(training):
        network = fit_neural(trials.scores[rows], trials.same[rows], rng, prior_odds)
        log10_lrs[fold_of_trial == fold] = network(trials.scores[fold_of_trial == fold])
    return log10_lrs


def _forward(parameters: np.ndarray, design: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the hidden units and the logits. parameters : rows of both layers, then the output's bias."""
    layers = parameters[:-1].reshape(-1, HIDDEN_UNITS)
    hidden = np.tanh(design @ layers[:-1])
    return hidden, hidden @ layers[-1] + parameters[-1]


def _cost(
    parameters: np.ndarray, design: np.ndarray, same: np.ndarray, weights: np.ndarray
) -> tuple[float, np.ndarray]:
    """Return the penalised, weighted cross-entropy and its gradient."""
    hidden, logits = _forward(parameters, design)
    errors = weights * (0.5 + 0.5 * np.tanh(logits / 2) - same)
    hidden_errors = np.outer(errors, parameters[-1 - HIDDEN_UNITS : -1]) * (1 - hidden**2)
    gradient = np.concatenate([(design.T @ hidden_errors).ravel(), errors @ hidden, [errors.sum()]])
    gradient[:-1] += L2_PENALTY * parameters[:-1]
    penalty = L2_PENALTY / 2 * parameters[:-1] @ parameters[:-1]
    return float(weights @ np.logaddexp(0, np.where(same, -logits, logits)) + penalty), gradient
