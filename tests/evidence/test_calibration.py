import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from forensicspk.evidence.calibration import KAPPA, bootstrap, calibrate, cross_validate
from forensicspk.evidence.trials import Trials
from forensicspk.evidence.validation import supported_bounds, validate


def simulated(separations, n_speakers=12, seed=0):
    speakers = np.repeat(np.arange(n_speakers), 3)
    same = speakers[:, None] == speakers
    noise = np.random.default_rng(seed).normal(size=(*same.shape, len(separations)))
    return Trials.from_matrix(5 + noise + same[..., None] * separations, speakers, np.arange(len(speakers)))


def sklearn_log10_lrs(trials, n_speakers, scores):
    n, same = len(trials.scores), trials.same
    weights = np.where(same, n / (2 * same.sum()), n / (2 * (~same).sum()))
    model = LogisticRegression(C=np.inf, tol=1e-10, max_iter=1000).fit(
        np.tile(trials.scores, (3, 1)),
        np.concatenate([same, np.ones(n), np.zeros(n)]),
        np.concatenate([weights, np.full(2 * n, KAPPA / (2 * n_speakers))]),
    )
    return model.decision_function(scores) / np.log(10)


@pytest.mark.parametrize("separations", [[2.0], [30.0], [2.0, 1.0, 0.5]])
def test_calibration_is_logistic_regression_with_pseudo_data(separations):
    trials = simulated(separations)
    expected = sklearn_log10_lrs(trials, 12, trials.scores)
    assert calibrate(trials)(trials.scores) == pytest.approx(expected, abs=2e-3)


def test_cross_validation_leaves_out_both_speakers():
    trials = simulated([2.0, 1.0])
    log10_lrs = cross_validate(trials)
    for row in [0, 7, 500, len(log10_lrs) - 1]:
        others = trials.select(~np.isin(trials.speakers, trials.speakers[row]).any(1))
        assert log10_lrs[row] == pytest.approx(
            sklearn_log10_lrs(others, 12, trials.scores[[row]])[0], abs=2e-3
        )


def test_a_score_that_points_the_wrong_way_is_left_out_of_the_fusion():
    trials = simulated([2.0, -1.0])
    alone = Trials(trials.scores[:, :1], trials.speakers, trials.sessions)
    assert calibrate(trials)(trials.scores) == pytest.approx(calibrate(alone)(alone.scores), abs=2e-3)


def test_contributions_add_up_to_the_ratio():
    trials = simulated([2.0, 1.0])
    calibration = calibrate(trials)
    assert calibration.contributions(trials.scores).sum(1) == pytest.approx(calibration(trials.scores))


def test_repeating_trials_never_widens_the_bounds():
    trials = simulated([9.0])
    repeated = trials.select(np.tile(np.arange(len(trials.scores)), 10))
    bounds = supported_bounds(trials, cross_validate(trials))
    assert supported_bounds(repeated, cross_validate(repeated)) == pytest.approx(bounds)
    assert trials.distinct_counts() == (12 * 3, 12 * 11 // 2)
    assert 1.7 < bounds[1] <= np.log10(66 + 1)


def test_intervals_narrow_with_more_speakers():
    def spreads(n_speakers):
        trials, rng = simulated([2.5], n_speakers), np.random.default_rng(0)
        validation = validate(trials, cross_validate(trials), rng)
        low, high = validation.cllr_interval
        assert low < validation.cllr < high
        return high - low, np.std([fit(np.array([8.0])) for fit in bootstrap(trials, rng)])

    assert np.all(np.less(spreads(40), spreads(8)))
