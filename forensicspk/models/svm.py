"""Linear support vector machines that part one speaker's supervector from a fixed set of impostors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

COST = 1.0

_MOST_STEPS = 30


@dataclass(frozen=True, eq=False)
class Impostors:
    """vectors : (n, d). Every machine is solved on their one Gram matrix.

    The loss is the squared hinge, and the one target weighs as much as all impostors together.
    """

    vectors: np.ndarray

    @cached_property
    def gram(self) -> np.ndarray:
        return (self.vectors @ self.vectors.T).astype(np.float64)

    def train(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return (m, d) weights and (m,) biases, one machine for each of (m, d) targets."""
        products = (targets @ self.vectors.T).astype(np.float64)
        solved = [_solve(self.gram, row, float(x @ x)) for x, row in zip(targets, products, strict=True)]
        multipliers = np.array([multipliers for multipliers, _ in solved], np.float32)
        weights = multipliers.sum(1, keepdims=True) * targets - multipliers @ self.vectors
        return weights, np.array([bias for _, bias in solved])

    def cohort(self) -> tuple[np.ndarray, np.ndarray]:
        """Train each impostor against the others.

        Return (n, n) coefficients, whose product with `vectors` is the weights, and (n,) biases.
        """
        coefficients, biases = np.zeros(self.gram.shape), np.zeros(len(self.gram))
        for member in range(len(self.gram)):
            others = np.delete(np.arange(len(self.gram)), member)
            gram, products = self.gram[np.ix_(others, others)], self.gram[member, others]
            multipliers, biases[member] = _solve(gram, products, self.gram[member, member])
            coefficients[member, others], coefficients[member, member] = -multipliers, multipliers.sum()
        return coefficients, biases


def t_norm(scores: np.ndarray, cohort_scores: np.ndarray) -> np.ndarray:
    """Return (m, n_tests) scores in units of each test's spread over (n_cohort, n_tests) cohort scores."""
    return (scores - cohort_scores.mean(0)) / np.maximum(cohort_scores.std(0), 1e-9)


def _solve(gram: np.ndarray, products: np.ndarray, square: float) -> tuple[np.ndarray, float]:
    """Return the impostors' dual multipliers and the bias, by Newton steps on the set of support vectors.

    The target's multiplier is the sum of the others, which leaves only the bounds at zero.
    """
    count = len(gram)
    target_ridge, impostor_ridge = np.array([1, count]) / (COST * (count + 1))
    hessian = gram - products - products[:, None] + (square + target_ridge)
    hessian[np.diag_indices(count)] += impostor_ridge
    support = np.ones(count, bool)
    for _ in range(_MOST_STEPS):
        multipliers = np.zeros(count)
        multipliers[support] = np.linalg.solve(hessian[support][:, support], np.full(support.sum(), 2.0))
        inside_margin = np.where(support, multipliers > 0, hessian @ multipliers < 2)
        if (inside_margin == support).all():
            break
        support = inside_margin
    return multipliers, float(1 - multipliers.sum() * (square + target_ridge) + multipliers @ products)
