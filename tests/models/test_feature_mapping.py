import numpy as np
import pytest

from forensicspk.models.feature_mapping import FeatureMapping
from forensicspk.models.gmm import Gmm


@pytest.mark.parametrize("channel", [0, 1])
def test_mapping_undoes_the_channel_that_it_detects(channel):
    rng = np.random.default_rng(0)
    root = Gmm(np.full(2, 0.5), np.array([[-8.0, 0], [8, 0]]), np.ones((2, 2)))
    channels = [lambda x: x * [1, 2] + [1, 3], lambda x: x * [1, 0.5] - [1.5, 0]]

    def speech(count):
        return root.means[rng.integers(2, size=count)] + rng.normal(size=(count, 2))

    fitted = FeatureMapping.fit(root, [distort(speech(20_000)) for distort in channels])
    clean = speech(2500)
    restored = FeatureMapping.from_arrays(root, fitted.to_arrays()).apply(channels[channel](clean))
    assert restored == pytest.approx(clean, abs=0.15)
