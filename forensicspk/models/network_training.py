"""Train the speaker network to tell voices apart."""

from collections.abc import Callable, Iterator

import numpy as np

from forensicspk.models import network
from forensicspk.models.network import N_BANDS, activations, patches, pooled
from forensicspk.models.network_gradients import layer_gradients, speaker_loss
from forensicspk.parallel import map_items
from forensicspk.storage import Arrays

# Returns (2, n_frames, N_BANDS) inputs from one voice, and the number of that voice.
Draw = Callable[[np.random.Generator], tuple[np.ndarray, int]]

EMBEDDING_SIZE = 192
MARGIN = 0.2
BATCH = 96
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.1

# A batch is shared out in fixed parts, small enough for the processor's cache.
_PART = 8
_WARM_UP_STEPS = 30
_MOMENTUM = 0.9


def initial_weights(n_voices: int, rng: np.random.Generator) -> Arrays:
    """Return random weights that keep the activations' scale from layer to layer (He et al., 2015)."""
    weights = {}
    bands, channels = N_BANDS, 1
    for index, layer in enumerate(network.LAYERS):
        windows = patches(np.zeros((1, 1, bands, channels)), layer)
        bands, channels, fan_in = windows.shape[2], layer.channels, windows[0, 0, 0].size
        gain = 0.5 if layer.residual else 2
        weights[f"kernel{index}"] = rng.normal(0, np.sqrt(gain / fan_in), (fan_in, channels))
        weights[f"bias{index}"] = np.zeros((bands, channels))
    weights["embedding"] = rng.normal(0, np.sqrt(1 / channels), (2 * channels, EMBEDDING_SIZE))
    weights["classes"] = rng.normal(0, 0.01, (n_voices, EMBEDDING_SIZE))
    return {name: array.astype(np.float32) for name, array in weights.items()}


def train(weights: Arrays, draw: Draw, n_steps: int, rng: np.random.Generator) -> Iterator[float]:
    """Improve `weights` in place, and yield the loss after each step."""
    optimiser = _Optimiser(weights)
    for step in range(n_steps):
        done = step / n_steps
        loss, gradients = _batch_gradients(weights, draw, MARGIN * done, rng)
        optimiser.update(gradients, LEARNING_RATE * min((step + 1) / _WARM_UP_STEPS, 1, 1.4 * (1 - done)))
        yield loss


def _batch_gradients(
    weights: Arrays, draw: Draw, margin: float, rng: np.random.Generator
) -> tuple[float, Arrays]:
    def forward(part_rng: np.random.Generator) -> tuple[list[np.ndarray], np.ndarray, np.ndarray]:
        inputs, labels = zip(*(draw(part_rng) for _ in range(_PART // 2)), strict=True)
        outputs = activations(weights, np.concatenate(inputs))
        return outputs, pooled(outputs[-1]), np.repeat(labels, 2)

    outputs, statistics, labels = zip(*map_items(forward, rng.spawn(BATCH // _PART)), strict=True)
    loss, by_statistics, gradients = speaker_loss(weights, np.vstack(statistics), np.hstack(labels), margin)
    parts = list(zip(outputs, statistics, np.split(by_statistics, len(outputs)), strict=True))
    first, *others = map_items(lambda part: layer_gradients(weights, *part), parts)
    for other in others:
        for name, gradient in other.items():
            first[name] += gradient
    return loss, gradients | first


class _Optimiser:
    """Orthogonalised momentum (Muon; Jordan et al., 2024) for the layers' matrices, and Adam for the rest."""

    def __init__(self, weights: Arrays) -> None:
        self.weights = weights
        self.momenta = {name: np.zeros_like(array) for name, array in weights.items()}
        self.squares = {name: np.zeros_like(array) for name, array in weights.items()}
        self.n_updates = 0

    def update(self, gradients: Arrays, rate: float) -> None:
        self.n_updates += 1

        def update_one(name: str) -> None:
            gradient, momentum, square = gradients[name], self.momenta[name], self.squares[name]
            momentum += (1 - _MOMENTUM) * (gradient - momentum)
            if name.startswith(("kernel", "embedding")):
                ahead = _MOMENTUM * momentum + (1 - _MOMENTUM) * gradient
                # Scaled to the size of Adam's steps, so that one rate serves both.
                direction = _orthogonalised(ahead) * (0.2 * max(gradient.shape) ** 0.5)
            else:
                square += max(0.01, 1 / self.n_updates) * (gradient**2 - square)
                direction = momentum / (np.sqrt(square) + 1e-10)
            self.weights[name] *= 1 - rate * WEIGHT_DECAY
            self.weights[name] -= rate * direction

        map_items(update_one, list(gradients))


def _orthogonalised(matrix: np.ndarray) -> np.ndarray:
    """Bring the singular values near to 1, by Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    x = matrix / (np.linalg.norm(matrix) + 1e-12)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * (gram @ gram) - 4.775 * gram) @ x
    return x
