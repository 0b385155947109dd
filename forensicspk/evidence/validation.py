"""How well a system did on speakers whose identity is known."""

from dataclasses import dataclass

import numpy as np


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
