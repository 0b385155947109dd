"""A multilayer perceptron with logistic outputs, and its training by Adam."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from forensicspk.storage import Arrays

_LEARNING_RATE = 2e-3
_WARM_UP = 0.02


@dataclass(frozen=True, eq=False)
class Perceptron:
    """layers : each (n_inputs + 1, n_outputs) float32, with the bias as its last row."""

    layers: tuple[np.ndarray, ...]

    @classmethod
    def random(cls, sizes: tuple[int, ...], rng: np.random.Generator) -> Self:
        layers = [rng.normal(0, n_in**-0.5, (n_in + 1, n_out)) for n_in, n_out in pairwise(sizes)]
        return cls(tuple(layer.astype(np.float32) for layer in layers))

    def to_arrays(self) -> Arrays:
        return {str(index): layer.astype(np.float16) for index, layer in enumerate(self.layers)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(tuple(arrays[str(index)].astype(np.float32) for index in range(len(arrays))))

    def logits(self, inputs: np.ndarray) -> np.ndarray:
        return self._activations(inputs)[-1]

    def gradients(self, inputs: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
        """Return each layer's gradient of the weighted cross-entropy, averaged over the rows."""
        *hidden, logits = self._activations(inputs)
        errors = (logistic(logits) - targets) * weights / len(inputs)
        gradients = []
        for depth in reversed(range(len(self.layers))):
            gradients.append(np.vstack([hidden[depth].T @ errors, errors.sum(0)]))
            if depth:
                errors = errors @ self.layers[depth][:-1].T
                errors *= hidden[depth] > 0
        return gradients[::-1]

    def _activations(self, inputs: np.ndarray) -> list[np.ndarray]:
        outputs = [inputs]
        for layer in self.layers:
            output = outputs[-1] @ layer[:-1]
            output += layer[-1]
            outputs.append(output if layer is self.layers[-1] else np.maximum(output, 0, out=output))
        return outputs


def logistic(x: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def train_perceptron(
    start: Perceptron, batches: Iterable[tuple[np.ndarray, np.ndarray, np.ndarray]], n_batches: int
) -> Perceptron:
    """Return the network after one step on each batch of (inputs, targets, weights)."""
    network = Perceptron(tuple(layer.copy() for layer in start.layers))
    momenta = [np.zeros_like(layer) for layer in network.layers]
    squares = [np.zeros_like(layer) for layer in network.layers]
    for step, batch in enumerate(batches, 1):
        done = step / (n_batches + 1)
        rate = _LEARNING_RATE * min(done / _WARM_UP, 1 - done)
        states = zip(network.layers, network.gradients(*batch), momenta, squares, strict=True)
        for layer, gradient, momentum, square in states:
            # A dead unit's averages would otherwise decay into denormal numbers, which are very slow.
            gradient += 1e-15
            momentum += max(0.1, 1 / step) * (gradient - momentum)
            square += max(0.005, 1 / step) * (gradient**2 - square)
            layer -= rate * momentum / (np.sqrt(square) + 1e-8)
    return network
