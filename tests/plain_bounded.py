"""Bounded marginalisation, written straight from its formula with SciPy."""

import numpy as np
from scipy.special import logsumexp
from scipy.stats import norm


def plain_log_likelihoods(gmm, frames, reliability):
    """Return each frame's log-likelihood."""
    x, m = frames.astype(float)[:, None], reliability.astype(float)[:, None]
    deviations = np.sqrt(gmm.variances)
    bounded = (norm.cdf(x, gmm.means, deviations) - norm.cdf(0, gmm.means, deviations)) / x
    with np.errstate(divide="ignore"):
        cells = np.log(m * norm.pdf(x, gmm.means, deviations) + (1 - m) * bounded)
    return logsumexp(cells.sum(2) + np.log(gmm.weights), axis=1)
