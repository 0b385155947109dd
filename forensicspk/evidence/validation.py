"""How well a system did on speakers whose identity is known."""

from dataclasses import dataclass

import numpy as np

from forensicspk.evidence import metrics
from forensicspk.evidence.bounds import elub
from forensicspk.evidence.trials import Trials, balanced

_BOOTSTRAP_CELLS = 4_000_000


@dataclass(frozen=True, eq=False)
class Validation:
    """Cross-validated log10 LRs, before bounding, and their figures.

    eer is in percent; min_dcf is NIST's unnormalised cost; cllr and cllr_min are in bits.
    bounds are the log10 LRs that these speakers can support.
    """

    same: np.ndarray
    different: np.ndarray
    speakers: int
    eer: float
    min_dcf: float
    cllr: float
    cllr_min: float
    cllr_interval: tuple[float, float]
    bounds: tuple[float, float]


def validate(trials: Trials, log10_lrs: np.ndarray, rng: np.random.Generator) -> Validation:
    """Measure the trials' cross-validated log10 LRs."""
    same, different = log10_lrs[trials.same], log10_lrs[~trials.same]
    return Validation(
        same=same,
        different=different,
        speakers=trials.n_speakers,
        eer=metrics.eer(same, different),
        min_dcf=metrics.min_dcf(same, different),
        cllr=metrics.cllr(same, different),
        cllr_min=metrics.cllr_min(same, different),
        cllr_interval=_cllr_interval(trials, log10_lrs, rng),
        bounds=supported_bounds(trials, log10_lrs),
    )


def supported_bounds(trials: Trials, log10_lrs: np.ndarray) -> tuple[float, float]:
    """Return ELUB bounds that count distinct speakers and sessions, not trials."""
    return elub(log10_lrs[trials.same], log10_lrs[~trials.same], trials.distinct_counts())


def _cllr_interval(trials: Trials, log10_lrs: np.ndarray, rng: np.random.Generator) -> tuple[float, float]:
    """Return the central 95% of Cllr over 400 draws of speakers."""
    costs = metrics.cost_bits(np.where(trials.same, log10_lrs, -log10_lrs))
    at_once = int(np.clip(_BOOTSTRAP_CELLS // len(costs), 1, 400))
    draws = [
        balanced(trials.bootstrap_weights(at_once, rng), trials.same) @ costs for _ in range(400 // at_once)
    ]
    low, high = np.percentile(np.concatenate(draws), [2.5, 97.5])
    return float(low), float(high)
