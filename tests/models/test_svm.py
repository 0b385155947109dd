import numpy as np
import pytest
from sklearn.svm import SVC

from forensicspk.models.gmm import Gmm
from forensicspk.models.nap import nuisance_directions, project_out, supervector
from forensicspk.models.svm import COST, Impostors, t_norm


@pytest.mark.parametrize("size", [4, 200])
def test_machines_equal_libsvm(size):
    rng = np.random.default_rng(0)
    impostors, targets, tests = (rng.normal(0, 1, (n, size)).astype(np.float32) for n in (40, 3, 10))
    weights, biases = Impostors(impostors).train(targets)
    for target, weight, bias in zip(targets, weights, biases, strict=True):
        data = np.vstack([target, impostors]).astype(float)
        # A squared hinge is a hard margin, with 1 / (2 C) on the kernel's diagonal.
        costs = COST * 41 / (2 * np.array([1, *[40] * 40]))
        oracle = SVC(C=1e6, kernel="precomputed", tol=1e-8)
        oracle.fit(data @ data.T + np.diag(0.5 / costs), [1, *[0] * 40])
        assert tests @ weight + bias == pytest.approx(oracle.decision_function(tests @ data.T), abs=1e-3)


def test_each_cohort_machine_is_trained_against_the_other_impostors():
    vectors = np.random.default_rng(1).normal(0, 1, (12, 30)).astype(np.float32)
    coefficients, biases = Impostors(vectors).cohort()
    weights, bias = Impostors(np.delete(vectors, 5, 0)).train(vectors[5:6])
    assert coefficients[5] @ vectors == pytest.approx(weights[0], abs=1e-5)
    assert biases[5] == pytest.approx(bias[0], abs=1e-5)


def test_t_normed_cohort_scores_have_mean_0_and_deviation_1():
    cohort = np.random.default_rng(2).normal([3, -8, 0], [1, 5, 0.1], (50, 3))
    assert t_norm(cohort, cohort).mean(0) == pytest.approx(0)
    assert t_norm(cohort, cohort).std(0) == pytest.approx(1)


def test_nap_removes_the_planted_channel_and_is_idempotent():
    rng = np.random.default_rng(3)
    speakers, channels = np.repeat(np.arange(20), 4), np.linalg.qr(rng.normal(size=(50, 2)))[0].T
    voices = rng.normal(0, 9, (20, 50))[speakers]
    vectors = voices + rng.normal(0, 3, (80, 2)) @ channels + rng.normal(0, 0.01, (80, 50))
    directions = nuisance_directions(vectors, speakers, 2)
    once = project_out(vectors, directions)
    assert once == pytest.approx(voices - voices @ channels.T @ channels, abs=0.1)
    assert project_out(once, directions) == pytest.approx(once)


@pytest.mark.parametrize(("speakers", "rank"), [([0, 0, 0, 1, 1, 1], 2), (range(6), 0)])
def test_nap_takes_at_most_half_of_the_residual_rank(speakers, rank):
    vectors = np.random.default_rng(4).normal(size=(6, 20))
    assert nuisance_directions(vectors, np.array(speakers), 40).shape == (rank, 20)


def test_a_supervector_is_the_weighted_shift_in_deviations():
    ubm = Gmm(np.array([0.36, 0.64]), np.array([[0.0], [100.0]]), np.array([[4.0], [1.0]]))
    assert supervector(ubm, np.full((16, 1), 2.0), 16) == pytest.approx([0.6 * 1 / 2, 0], abs=1e-4)
