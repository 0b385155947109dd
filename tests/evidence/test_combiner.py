import numpy as np
import pytest

from forensicspk.evidence.combiner import cross_validate_neural, fit_neural
from forensicspk.evidence.metrics import cllr
from forensicspk.evidence.trials import Trials


@pytest.mark.parametrize("prior_odds", [1, 10])
def test_it_approaches_the_true_lr_also_where_a_score_is_withheld(prior_odds):
    rng = np.random.default_rng(0)
    same = np.arange(9000) < 2000
    scores = rng.normal(same[:, None] * [2.0, 1.0], 1)
    scores[rng.random(9000) < 0.3, 1] = np.nan
    # For unit Gaussians d apart, ln LR = d (x - d / 2).
    truth = np.nansum([2, 1] * (scores - [1, 0.5]), 1) / np.log(10)
    scores = scores * [100, 0.01] + 7
    found = fit_neural(scores, same, rng, prior_odds)(scores)
    assert cllr(found[same], found[~same]) == pytest.approx(cllr(truth[same], truth[~same]), abs=0.015)
    assert np.median(np.abs(found - truth)) < 0.15


def test_it_learns_what_no_line_can():
    rng = np.random.default_rng(1)
    scores = rng.uniform(-1, 1, (2000, 2))
    same = scores.prod(1) > 0
    assert np.mean((fit_neural(scores, same, rng)(scores) > 0) == same) > 0.93


def test_cross_validation_learns_nothing_from_the_speakers_that_it_scores():
    rng = np.random.default_rng(2)
    speakers = np.repeat(np.arange(10), 3)
    trials = Trials.from_matrix(rng.normal(size=(30, 30, 2)), speakers, np.arange(30))
    before = cross_validate_neural(trials, np.random.default_rng(3))
    own = np.flatnonzero((trials.speakers == 0).all(1))
    trials.scores[own[1:]] += 50
    assert cross_validate_neural(trials, np.random.default_rng(3))[own[0]] == pytest.approx(before[own[0]])
