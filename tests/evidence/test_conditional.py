import numpy as np
import pytest
from scipy.stats import norm

from forensicspk.evidence.conditional import calibrate_conditionally, cross_validate_conditionally
from forensicspk.evidence.trials import Trials


def simulated(n=40_000):
    """Scores whose separation and origin both follow the damage, so that the true LR is known."""
    rng = np.random.default_rng(0)
    speakers = rng.integers(20, size=(n, 2))
    speakers[: n // 3, 1] = speakers[: n // 3, 0]
    damage = rng.uniform(-1, 1, n)
    separation, origin = 1.5 * np.exp(-0.5 * damage), 10 + 3 * damage
    useful = origin + rng.normal(size=n) + separation * (speakers[:, 0] == speakers[:, 1])
    true = (norm.logpdf(useful, origin + separation) - norm.logpdf(useful, origin)) / np.log(10)
    trials = Trials(np.column_stack([useful, rng.normal(size=n)]), speakers, 2 * speakers + [0, 1])
    return trials, np.column_stack([np.ones(n), damage, damage**2]), true


def test_the_fit_finds_the_true_ratio_at_every_level_of_damage():
    trials, damage, true = simulated()
    fit = calibrate_conditionally(trials, damage)
    assert np.abs(fit(trials.scores, damage) - true).mean() < 0.04
    contributions = fit.contributions(trials.scores, damage)
    assert contributions.sum(1) == pytest.approx(fit(trials.scores, damage))
    assert np.abs(contributions[:, 1]).mean() < 0.03


def test_a_speakers_own_trials_do_not_inform_their_cross_validated_ratios():
    trials, damage, _ = simulated(6000)
    theirs = np.flatnonzero((trials.speakers == 3).any(1))
    spoiled = Trials(trials.scores.copy(), trials.speakers, trials.sessions)
    spoiled.scores[theirs[10:]] += 4
    before, after = (
        cross_validate_conditionally(each, damage, calibrate_conditionally(each, damage))
        for each in (trials, spoiled)
    )
    assert after[theirs[:10]] == pytest.approx(before[theirs[:10]], abs=0.03)
    assert np.abs(np.delete(after - before, theirs)).mean() > 0.1
