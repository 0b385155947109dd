from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate
from scipy.stats import norm, truncnorm

from forensicspk.models import bounded
from forensicspk.models.gmm import Gmm
from tests.plain_bounded import plain_log_likelihoods


def mixture(rng, size=24, dimensions=9):
    shape = size, dimensions
    return Gmm(rng.dirichlet(np.full(size, 5)), rng.uniform(0.2, 3, shape), rng.uniform(0.1, 0.6, shape) ** 2)


def draw(gmm, count, rng):
    components = rng.choice(len(gmm.weights), count, p=gmm.weights)
    return np.abs(rng.normal(gmm.means[components], np.sqrt(gmm.variances[components]))).astype(np.float32)


def one_cell(mean, deviation, x, reliability=0.0):
    gmm = Gmm(np.ones(1), np.array([[mean]]), np.array([[deviation**2]]))
    return bounded.score_mixtures([gmm], [(np.array([[x]]), np.array([[reliability]]))]).item()


@pytest.mark.parametrize(
    ("mean", "deviation", "x"),
    [
        (1, 0.5, 1.2),
        (1, 0.5, 0.3),
        (0.05, 1, 0.5),
        (4, 0.1, 1),  # 30 standard deviations below the mean
        (1, 0.1, 4),  # and above it
        (3, 0.1, 1e-3),
        (3, 0.1, 1e-4),
        (0.5, 1, 1e-5),
        (1e-3, 1, 2e-3),
    ],
)
def test_a_hidden_cell_contributes_the_mean_density_below_it(mean, deviation, x):
    peak = norm.logpdf(min(x, mean), mean, deviation)
    area, _ = integrate.quad(
        lambda s: np.exp(norm.logpdf(s, mean, deviation) - peak), 0, x, points=[min(x, mean)]
    )
    assert one_cell(mean, deviation, x) == pytest.approx(peak + np.log(area / x), abs=1e-3)


def test_a_reliable_cell_keeps_its_density_far_out():
    assert one_cell(1, 0.1, 4, reliability=1) == pytest.approx(norm.logpdf(4, 1, 0.1), rel=1e-5)


def test_an_all_reliable_mask_gives_the_ordinary_likelihood():
    rng = np.random.default_rng(0)
    gmm = mixture(rng)
    gmm, frames = replace(gmm, means=gmm.means - 2), draw(gmm, 300, rng) - 2
    found = bounded.score_mixtures([gmm], [(frames, np.ones_like(frames))])
    assert found.item() == pytest.approx(gmm.log_likelihoods(frames).mean(), abs=1e-4)


@pytest.mark.parametrize("fuzzy", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_mixtures_of_any_size_score_as_the_formula_says(seed, fuzzy):
    rng = np.random.default_rng(seed)
    gmms = [mixture(rng, size) for size in (3, 100, 17, 1, 40)]
    recordings = []
    for length in (1, 400):
        frames = draw(gmms[0], length, rng)
        trust = rng.uniform(-0.5, 1.5, frames.shape).clip(0, 1)
        recordings.append((frames, trust if fuzzy else trust.round()))
    expected = [[plain_log_likelihoods(gmm, *observed).mean() for observed in recordings] for gmm in gmms]
    np.testing.assert_allclose(bounded.score_mixtures(gmms, recordings), expected, atol=2e-3)


def test_a_fuzzy_mask_near_0_and_1_gives_the_binary_result():
    rng = np.random.default_rng(0)
    gmm = mixture(rng)
    frames = draw(gmm, 200, rng)
    binary = rng.integers(2, size=frames.shape)
    scores = bounded.score_mixtures([gmm], [(frames, binary), (frames, binary.clip(1e-7, 1 - 1e-7))])[0]
    assert scores[0] == pytest.approx(scores[1], abs=1e-3)


def test_top_components_reach_the_exact_decisions_at_a_low_snr(monkeypatch):
    monkeypatch.setattr(bounded, "_BLOCK_SPEAKERS", 4)
    rng = np.random.default_rng(0)
    ubm = mixture(rng, 40)
    speakers = [replace(ubm, means=np.abs(ubm.means + rng.normal(0, 0.1, ubm.means.shape))) for _ in range(6)]
    recordings = []
    for speaker in speakers:
        clean = draw(speaker, 400, rng)
        noise = rng.uniform(1, 3, clean.shape)
        recordings.append((np.maximum(clean, noise), clean > noise))
    exact = np.array(
        [[plain_log_likelihoods(s, *observed).mean() for observed in recordings] for s in speakers]
    )
    means = [speaker.means for speaker in speakers]
    np.testing.assert_allclose(bounded.score_adapted(ubm, means, recordings, top=40)[0], exact, atol=1e-3)
    assert bounded.score_adapted(ubm, means, recordings)[0].argmax(0).tolist() == exact.argmax(0).tolist()
    of_itself, reference = bounded.score_adapted(ubm, [ubm.means], recordings)
    np.testing.assert_allclose(of_itself[0], reference, atol=1e-4)


def test_a_hidden_cell_adapts_the_mean_by_its_truncated_expectation():
    gmm = Gmm(np.ones(1), np.array([[1.0, 1.0]]), np.array([[0.25, 0.25]]))
    frames, trust = np.tile([1.4, 1.4], (48, 1)), np.tile([1.0, 0.0], (48, 1))
    hidden = truncnorm.mean(-2, 0.8, loc=1, scale=0.5)
    expected = (48 * np.array([1.4, hidden]) + 16) / (48 + 16)
    np.testing.assert_allclose(bounded.adapted_means(gmm, frames, trust)[0], expected, rtol=1e-4)


def test_masked_enrolment_finds_the_speaker_under_the_noise():
    rng = np.random.default_rng(0)
    ubm = mixture(rng, 4)
    speaker = replace(ubm, means=np.abs(ubm.means + rng.normal(0, 0.15, ubm.means.shape)))
    clean = draw(speaker, 3000, rng)
    noise = rng.uniform(0, 2.5, clean.shape)

    def error(trust):
        return np.abs(bounded.adapted_means(ubm, np.maximum(clean, noise), trust, 10) - speaker.means).mean()

    assert error(clean > noise) < 0.25 * error(np.ones_like(clean))
