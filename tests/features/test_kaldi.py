import numpy as np
import pytest

from forensicspk.features.kaldi import filter_bank
from tests.speaker_models import kaldi_features


@pytest.mark.parametrize(("window", "scale"), [("hamming", 32768), ("povey", 1)])
def test_filter_bank_equals_kaldi(window, scale):
    samples = np.random.default_rng(0).normal(0.02, 0.1, 50_123).astype(np.float32)
    samples[20_000:24_000] = 0
    np.testing.assert_allclose(
        filter_bank(samples, window, scale), kaldi_features(samples, window, scale), atol=2e-3
    )


def test_chosen_rows_equal_those_of_the_whole():
    samples, rows = np.random.default_rng(1).normal(0, 0.1, 16_000), np.array([97, 0, 5, 5])
    np.testing.assert_allclose(
        filter_bank(samples, "povey", rows=rows), filter_bank(samples, "povey")[rows], atol=1e-5
    )
