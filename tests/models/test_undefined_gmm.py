import numpy as np
import pytest
import scipy.stats
from sklearn.mixture import GaussianMixture

from forensicspk.models.gmm import Gmm
from forensicspk.models.undefined_gmm import UndefinedGmm, grow_by_splitting

START = Gmm(
    np.array([0.4, 0.6]), np.array([[-1.0, 0, 1], [1, 0.5, -1]]), np.array([[1.0, 2, 1], [0.5, 1, 1]])
)


def vectors(undefined_share, count=400):
    rng = np.random.default_rng(0)
    values = rng.normal(0, 0.6, (count, 3)) + rng.choice([-1, 1], (count, 1))
    return np.where(rng.random(values.shape) < undefined_share, np.nan, values)


def test_likelihoods_equal_the_product_over_features():
    model, x = UndefinedGmm(START, np.array([[0.9, 0.2, 0.5], [0.3, 0.99, 0.6]])), vectors(0.4, 30)
    densities = scipy.stats.norm.pdf(x[:, None], START.means, np.sqrt(START.variances))
    factors = np.where(np.isnan(densities), 1 - model.presence, model.presence * densities)
    assert model.log_likelihoods(x) == pytest.approx(np.log(factors.prod(2) @ START.weights), abs=1e-4)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_with_everything_defined_it_is_ordinary_em():
    x = vectors(0)
    start = {"weights_init": START.weights, "means_init": START.means, "precisions_init": 1 / START.variances}
    oracle = GaussianMixture(2, covariance_type="diag", max_iter=5, tol=0, reg_covar=0, **start).fit(x)
    fitted = UndefinedGmm.starting_from(START, x).reestimated(x, 5).gmm
    assert fitted.weights == pytest.approx(oracle.weights_, abs=1e-4)
    assert fitted.means == pytest.approx(oracle.means_, abs=1e-4)
    assert fitted.variances == pytest.approx(oracle.covariances_, abs=1e-4)


def test_one_component_has_the_moments_of_the_defined_values():
    x = vectors([0.1, 0.5, 0.8])
    model = grow_by_splitting(x, 1)
    assert model.gmm.means[0] == pytest.approx(np.nanmean(x, 0))
    assert model.gmm.variances[0] == pytest.approx(np.nanvar(x, 0))
    assert model.presence[0] == pytest.approx(np.isfinite(x).mean(0))


def test_splitting_needs_no_complete_vector_and_survives_a_feature_that_is_never_defined():
    model = grow_by_splitting(vectors([0.1, 0.1, 1]), 2).reestimated(vectors([0.1, 0.1, 1]), 40)
    assert np.sort(model.gmm.means[:, 0]) == pytest.approx([-1, 1], abs=0.15)
    assert model.gmm.variances[:, 2] == pytest.approx(1)


def test_em_never_lowers_the_likelihood():
    x = vectors(0.3)
    start = UndefinedGmm.starting_from(START, x)
    totals = [start.reestimated(x, steps).log_likelihoods(x).sum() for steps in range(6)]
    assert (np.diff(totals) > 0).all()


def test_adaptation_counts_only_the_defined_values():
    prior = UndefinedGmm(Gmm(np.ones(1), np.zeros((1, 2)), np.ones((1, 2))), np.full((1, 2), 0.5))
    adapted = prior.adapted(np.array([[2, np.nan]] * 4), relevance=4)
    assert adapted.gmm.means[0] == pytest.approx([1, 0])
    assert adapted.gmm.variances[0] == pytest.approx([(16 + 4) / 8 - 1, 1])
    assert adapted.presence[0] == pytest.approx([0.75, 0.25])
