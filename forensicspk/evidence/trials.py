"""Scored pairs of recordings whose speakers are known, and the ways to resample them."""

from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True, eq=False)
class Trials:
    """scores : (n, n_components). speakers, sessions : (n, 2) integer labels of the two sides.

    No two speakers share a session label.
    """

    scores: np.ndarray
    speakers: np.ndarray
    sessions: np.ndarray

    @classmethod
    def from_matrix(cls, scores: np.ndarray, speakers: np.ndarray, sessions: np.ndarray) -> Self:
        """Pair n recordings across sessions. scores : (n, n, n_components); labels : (n,)."""
        pairs = np.argwhere(sessions[:, None] != sessions)
        return cls(scores[pairs[:, 0], pairs[:, 1]], speakers[pairs], sessions[pairs])

    @property
    def same(self) -> np.ndarray:
        return self.speakers[:, 0] == self.speakers[:, 1]

    @property
    def n_speakers(self) -> int:
        return len(np.unique(self.speakers))

    def select(self, rows: np.ndarray) -> "Trials":
        return Trials(self.scores[rows], self.speakers[rows], self.sessions[rows])

    def distinct_counts(self) -> tuple[int, int]:
        """Count one speaker's pairs of sessions, and pairs of speakers; repeats and swaps add nothing."""

        def unordered(pairs: np.ndarray) -> int:
            return len(np.unique(pairs.min(1).astype(np.int64) << 32 | pairs.max(1)))

        return unordered(self.sessions[self.same]), unordered(self.speakers[~self.same])

    def folds(self, most_groups: int) -> tuple[np.ndarray, np.ndarray]:
        """Return (n_folds, n) training masks and each trial's fold, which lacks both of its speakers."""
        groups = np.sort(speaker_groups(self.speakers, most_groups), axis=1)
        keys, fold_of_trial = np.unique(groups[:, 0] * most_groups + groups[:, 1], return_inverse=True)
        uninvolved = (groups[None] != np.arange(most_groups)[:, None, None]).all(2)
        return uninvolved[keys // most_groups] & uninvolved[keys % most_groups], fold_of_trial

    def bootstrap_weights(self, draws: int, rng: np.random.Generator) -> np.ndarray:
        """Return how often each trial occurs when speakers are drawn with replacement: (<= draws, n)."""
        labels, index = np.unique(self.speakers, return_inverse=True)
        times = rng.multinomial(len(labels), np.full(len(labels), 1 / len(labels)), draws).astype(np.float32)
        weights = times[:, index[:, 0]] * np.where(self.same, np.float32(1), times[:, index[:, 1]])
        return weights[weights[:, self.same].any(1) & weights[:, ~self.same].any(1)]


def speaker_groups(speakers: np.ndarray, most_groups: int) -> np.ndarray:
    """Deal the speakers into groups, one each while they last, and return each item's group."""
    return np.unique(speakers, return_inverse=True)[1] % most_groups


def balanced(weights: np.ndarray, same: np.ndarray) -> np.ndarray:
    """Scale (..., n) trial weights so that each class sums to a half."""
    weights = weights.astype(np.float32)
    totals = weights @ np.stack([~same, same], axis=1).astype(np.float32)
    return weights * (0.5 / np.maximum(totals, 1e-9))[..., same.astype(np.intp)]
