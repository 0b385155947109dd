"""Group the embeddings of a recording's overlapping windows by speaker."""

from itertools import combinations

import numpy as np

from forensicspk.models.whitening import unit

MOST_SPEAKERS = 12

# Each moment lies in this many windows.
OVERLAP = 3

_WINDOWS_PER_GROUP = 10
_FEWEST_SETTLED = 4
_UNSETTLED_WEIGHT = 0.1
_AXIS_ITERATIONS = 12
_REFINEMENTS = 2


def speaker_centres(embeddings: np.ndarray, speakers: int | None, same_voice: float) -> np.ndarray:
    """Return (n_speakers, d) unit vectors for the (n, d) unit embeddings of windows in time order.

    speakers : how many there are. Otherwise groups are joined while their `likeness` is over same_voice.
    """
    count = int(np.clip(len(embeddings) // _WINDOWS_PER_GROUP, speakers or 2, MOST_SPEAKERS))
    labels = first_groups(embeddings, count)
    while labels.max() >= (speakers or 1):
        sizes, alike = np.bincount(labels, settled(labels)), likeness(embeddings, labels)
        pairs = list(combinations(range(len(sizes)), 2))
        too_small = sizes.min() < _FEWEST_SETTLED
        if too_small:
            pairs = [pair for pair in pairs if sizes.argmin() in pair]
        first, second = max(pairs, key=lambda pair: alike[pair])
        if not (speakers or too_small or alike[first, second] > same_voice):
            break
        labels = _nearest(embeddings, centres(embeddings, np.where(labels == second, first, labels)))
    return centres(embeddings, labels)


def first_groups(embeddings: np.ndarray, count: int) -> np.ndarray:
    """Return labels from 0 for at most `count` groups, by halving the most scattered one again and again."""
    labels = np.zeros(len(embeddings), int)
    for new in range(1, count):
        groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
        rows = max(groups, key=lambda rows: len(rows) * embeddings[rows].var(0).sum())
        centred = embeddings[rows] - embeddings[rows].mean(0)
        # Power iteration finds the main axis.
        along = centred @ centred[np.abs(centred).sum(1).argmax()]
        for _ in range(_AXIS_ITERATIONS):
            along = centred @ unit(along @ centred)
        labels[rows[along > 0]] = new
        labels = _nearest(embeddings, centres(embeddings, labels))
    return labels


def settled(labels: np.ndarray) -> np.ndarray:
    """Return which windows share a group with both their neighbours, and so hold no change of speaker."""
    padded = np.pad(labels, 1, "edge")
    return (padded[:-2] == labels) & (padded[2:] == labels)


def likeness(embeddings: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return (n_groups, n_groups) mean cosines between groups, relative to those within each.

    Noise and short windows lower both alike, so that two groups of one voice stay near 1.
    Only settled windows count fully, and pairs that share sound do not count.
    """
    members = np.eye(labels.max() + 1)[labels] * np.where(settled(labels), 1, _UNSETTLED_WEIGHT)[:, None]
    sums, sizes = members.T @ embeddings, members.sum(0)
    totals, counts = sums @ sums.T, np.outer(sizes, sizes)
    overall = totals.sum() / counts.sum()
    for lag in range(1 - OVERLAP, OVERLAP):
        first = np.arange(max(0, -lag), min(len(labels), len(labels) - lag))
        cosines = np.einsum("ij,ij->i", embeddings[first], embeddings[first + lag])
        totals -= (members[first].T * cosines) @ members[first + lag]
        counts -= members[first].T @ members[first + lag]
    means = (totals + overall) / (counts + 1)
    within = np.sqrt(np.maximum(np.diag(means), 1e-3))
    return means / np.outer(within, within)


def centres(embeddings: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return a unit vector for each label that occurs, in the labels' order."""
    return unit((labels == np.unique(labels)[:, None]) @ embeddings)


def best_path(scores: np.ndarray, change_costs: np.ndarray) -> np.ndarray:
    """Return the (n,) labels with the greatest sum of (n, n_labels) scores, less each change's cost."""
    totals = np.empty(scores.shape)
    totals[0] = scores[0]
    for step in range(1, len(scores)):
        before = totals[step - 1]
        totals[step] = np.maximum(before, before.max() - change_costs[step]) + scores[step]
    path = np.full(len(scores), totals[-1].argmax())
    for step in range(len(scores) - 1, 0, -1):
        before, label = totals[step - 1], path[step]
        path[step - 1] = label if before[label] >= before.max() - change_costs[step] else before.argmax()
    return path


def _nearest(embeddings: np.ndarray, starting_centres: np.ndarray) -> np.ndarray:
    """Return labels from 0, after a few rounds of moving each window to the nearest group."""
    labels = (embeddings @ starting_centres.T).argmax(1)
    for _ in range(_REFINEMENTS):
        labels = (embeddings @ centres(embeddings, labels).T).argmax(1)
    return np.unique(labels, return_inverse=True)[1]
