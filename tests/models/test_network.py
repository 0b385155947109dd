import numpy as np
import pytest

from forensicspk.models import network
from forensicspk.models.network_gradients import layer_gradients, speaker_loss
from forensicspk.models.network_training import initial_weights


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    weights = {name: w + rng.normal(0, 0.01, w.shape) for name, w in initial_weights(5, rng).items()}
    inputs, labels = rng.normal(size=(4, 23, network.N_BANDS)), np.array([0, 3, 3, 0])

    def loss(changed):
        statistics = network.pooled(network.activations(changed, inputs)[-1])
        return speaker_loss(changed, statistics, labels, 0.2)[0]

    outputs = network.activations(weights, inputs)
    statistics = network.pooled(outputs[-1])
    _, by_statistics, gradients = speaker_loss(weights, statistics, labels, 0.2)
    gradients |= layer_gradients(weights, outputs, statistics, by_statistics)

    for name, array in weights.items():
        step = 1e-8 * rng.normal(size=array.shape)
        change = loss(weights | {name: array + step}) - loss(weights | {name: array - step})
        assert change / 2 == pytest.approx(np.sum(gradients[name] * step), rel=1e-3), name
