import numpy as np
import pytest

from forensicspk.models.ordinal import Estimator

SCALES = {"size": np.linspace(0.1, 1, 10), "sign": np.array([0.5])}


def test_estimates_follow_the_truth_skip_undefined_values_and_survive_storage():
    rng = np.random.default_rng(0)
    features = rng.uniform(-1, 1, (3000, 2)).astype(np.float32)
    # Were undefined values taken for "no", the sign would nearly always read as absent.
    sign = np.where(rng.random(3000) < 0.8, np.nan, features[:, 1] > 0)
    trained = Estimator.fit(SCALES, features, {"size": features[:, 0], "sign": sign}, (32,), rng)
    estimator = Estimator.from_arrays(SCALES, trained.to_arrays())
    assert estimator.estimate(np.array([0.5, 0.7])) == {"size": pytest.approx(0.5, abs=0.1), "sign": 0.5}
    assert estimator.estimate(np.array([-0.5, -0.7])) == {"size": -np.inf, "sign": -np.inf}
