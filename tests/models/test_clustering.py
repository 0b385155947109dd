from itertools import product

import numpy as np
import pytest

from forensicspk.models.clustering import OVERLAP, best_path, likeness, speaker_centres
from forensicspk.models.whitening import unit


def windows_of(who, noise=1.2, seed=0):
    """Return overlapping windows over the given speaker of each hop, and the speakers' voices."""
    rng = np.random.default_rng(seed)
    voices = unit(rng.normal(size=(who.max() + 1, 64)))
    hops = voices[who] + rng.normal(0, noise / 8, (len(who), 64))
    return unit(np.lib.stride_tricks.sliding_window_view(hops, OVERLAP, 0).sum(2)), voices


@pytest.mark.parametrize("count", [1, 2, 3, 6])
def test_the_speakers_are_counted_and_found(count):
    embeddings, voices = windows_of(np.arange(300) // 10 % count)
    found = speaker_centres(embeddings, None, 0.75)
    assert len(found) == count
    assert (voices @ found.T).max(1).min() > 0.9


def test_a_stated_number_of_speakers_is_kept():
    embeddings, _ = windows_of(np.arange(300) // 10 % 3)
    assert [len(speaker_centres(embeddings, count, 0.75)) for count in (1, 2, 3, 4)] == [1, 2, 3, 4]


@pytest.mark.parametrize("noise", [0.5, 3])
def test_two_halves_of_one_voice_are_alike_however_noisy(noise):
    embeddings, _ = windows_of(np.zeros(202, int), noise)
    assert likeness(embeddings, np.arange(200) // 100)[0, 1] == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("seed", range(5))
def test_best_path_equals_a_search_of_all_paths(seed):
    rng = np.random.default_rng(seed)
    scores, costs = rng.normal(size=(6, 3)), rng.uniform(0, 2, 6)

    def total(path):
        return scores[np.arange(6), path].sum() - costs[1:] @ (np.diff(path) != 0)

    assert tuple(best_path(scores, costs)) == max(product(range(3), repeat=6), key=total)
