import numpy as np
import pytest
from scipy.signal import correlate
from scipy.special import log_softmax

from forensicspk.models import network
from forensicspk.models.network_gradients import CLASS_SCALE, PAIR_SCALE, layer_gradients, speaker_loss
from forensicspk.models.network_training import initial_weights, train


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


def test_a_layer_is_a_strided_correlation():
    rng = np.random.default_rng(1)
    weights = initial_weights(2, rng)
    outputs = network.activations(weights, rng.normal(size=(1, 21, network.N_BANDS)))
    layer = network.LAYERS[1]
    kernel = weights["kernel1"][:, 7].reshape(*layer.kernel, -1)

    full = correlate(np.pad(outputs[1][0], ((1, 1), (1, 1), (0, 0))), kernel, "valid")[..., 0]

    expected = np.maximum(full[:: layer.stride[0], :: layer.stride[1]], 0)
    assert outputs[2][0, :, :, 7] == pytest.approx(expected, abs=1e-5)


def test_the_loss_is_a_margin_softmax_plus_a_contest_between_pairs():
    rng = np.random.default_rng(2)
    statistics, labels = rng.normal(size=(4, 6)), np.array([2, 2, 0, 0])
    weights = {"embedding": rng.normal(size=(6, 5)), "classes": rng.normal(size=(3, 5))}
    embeddings = (statistics - statistics.mean(0)) / statistics.std(0) @ weights["embedding"]

    def cosine(a, b):
        return a @ b / np.linalg.norm(a) / np.linalg.norm(b)

    expected = 0
    for row, (embedding, label) in enumerate(zip(embeddings, labels, strict=True)):
        to_classes = [cosine(embedding, c) - 0.2 * (k == label) for k, c in enumerate(weights["classes"])]
        to_others = [cosine(embedding, embeddings[row ^ flip]) for flip in (1, 2, 3)]
        expected -= log_softmax(CLASS_SCALE * np.array(to_classes))[label]
        expected -= log_softmax(PAIR_SCALE * np.array(to_others))[0]
    assert speaker_loss(weights, statistics, labels, 0.2)[0] == pytest.approx(expected / 4, rel=1e-4)


def test_training_learns_to_tell_made_up_voices_apart():
    rng = np.random.default_rng(3)
    voices = rng.normal(0, 0.7, (40, network.N_BANDS))

    def draw(rng):
        voice = rng.integers(len(voices))
        return (voices[voice] + rng.normal(size=(2, 4, network.N_BANDS))).astype(np.float32), voice

    def held_out_loss():
        inputs, labels = zip(*(draw(fixed) for fixed in np.random.default_rng(9).spawn(50)), strict=True)
        statistics = network.pooled(network.activations(weights, np.concatenate(inputs))[-1])
        return speaker_loss(weights, statistics, np.repeat(labels, 2), 0)[0]

    weights = initial_weights(len(voices), rng)
    before = held_out_loss()
    list(train(weights, draw, 30, rng))

    assert held_out_loss() < 0.7 * before


@pytest.mark.parametrize("n_frames", [1, 399, 401, 1001])
def test_blocks_leave_no_step_out(n_frames):
    rng = np.random.default_rng(4)
    outputs = network.step_outputs(
        initial_weights(2, rng), rng.random((n_frames, network.N_BANDS), np.float32)
    )
    assert len(outputs) == len(range(0, n_frames, network.STRIDE))
