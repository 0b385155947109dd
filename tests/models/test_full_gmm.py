from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal

from forensicspk.models.full_gmm import FullGmm, train_full_gmm
from forensicspk.models.gmm import Gmm
from forensicspk.models.ratz import Ratz

KEPT = np.array([False, True, True, False, True])


@pytest.fixture
def gmm():
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(3, 5, 5))
    return FullGmm(
        np.array([0.5, 0.3, 0.2]), rng.normal(20, 3, (3, 5)), factors @ factors.mT + 0.3 * np.eye(5)
    )


def draw(gmm, count, seed=1):
    rng = np.random.default_rng(seed)
    parts = zip(gmm.weights, gmm.means, gmm.covariances, strict=True)
    return np.vstack([rng.multivariate_normal(m, c, round(w * count)) for w, m, c in parts]).astype(
        np.float32
    )


def joint(gmm, frames, kept=slice(None)):
    parts = zip(gmm.weights, gmm.means, gmm.covariances, strict=True)
    return np.array(
        [
            np.log(w) + multivariate_normal(m[kept], c[kept][:, kept]).logpdf(frames[:, kept])
            for w, m, c in parts
        ]
    ).T


def test_marginal_scores_equal_scipys_likelihood_ratios(gmm):
    rng, recordings = np.random.default_rng(2), [draw(gmm, 600), draw(gmm, 10)]
    speakers = [replace(gmm, means=gmm.means + rng.normal(0, 0.5, (3, 5))) for _ in range(3)]
    expected = [
        [np.mean(logsumexp(joint(s, x, KEPT), 1) - logsumexp(joint(gmm, x, KEPT), 1)) for x in recordings]
        for s in speakers
    ]
    found = gmm.marginal(KEPT).score([s.means[:, KEPT] for s in speakers], [x[:, KEPT] for x in recordings])
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_reconstruction_is_the_conditional_mean_whatever_the_lost_cells_hold(gmm):
    frames = draw(gmm, 400)
    expected = frames.astype(float)
    expected[:, ~KEPT] = 0
    for share, mean, covariance in zip(
        softmax(joint(gmm, frames, KEPT), 1).T, gmm.means, gmm.covariances, strict=True
    ):
        # By the precision matrix: another route than the regression on the covariance.
        precision = np.linalg.inv(covariance)
        pull = np.linalg.solve(precision[~KEPT][:, ~KEPT], precision[~KEPT][:, KEPT])
        expected[:, ~KEPT] += share[:, None] * (mean[~KEPT] - (frames[:, KEPT] - mean[KEPT]) @ pull.T)
    frames[:, ~KEPT] = -50
    np.testing.assert_allclose(gmm.completed(frames, KEPT), expected, atol=2e-3)
    np.testing.assert_array_equal(gmm.completed(frames, np.ones(5, bool)), frames)


def test_training_and_storage_recover_the_mixtures_likelihood(gmm):
    trained = FullGmm.from_arrays(train_full_gmm(draw(gmm, 6000), 4, np.random.default_rng(0)).to_arrays())
    unseen = draw(gmm, 2000, seed=5)
    assert logsumexp(joint(trained, unseen), 1).mean() > logsumexp(joint(gmm, unseen), 1).mean() - 0.05


def test_ratz_undoes_a_constant_shift_exactly(gmm):
    diagonal = Gmm(gmm.weights, gmm.means, np.diagonal(gmm.covariances, axis1=1, axis2=2))
    clean, unseen, shift = draw(gmm, 500), draw(gmm, 100, seed=3), np.float32([3, -2, 0, 1, 9])
    ratz = Ratz.from_arrays(Ratz.train(diagonal, clean, clean + shift).to_arrays())
    np.testing.assert_allclose(ratz.compensated(unseen + shift), unseen, atol=1e-4)


def test_ratz_learns_a_shift_for_each_component():
    rng, gmm = np.random.default_rng(0), Gmm(np.full(2, 0.5), np.array([[-10.0], [10]]), np.ones((2, 1)))
    clean = rng.normal(gmm.means.repeat(1000, axis=0))
    degraded = clean + np.where(clean > 0, -4, 1)
    np.testing.assert_allclose(Ratz.train(gmm, clean, degraded).compensated(degraded), clean, atol=0.01)
