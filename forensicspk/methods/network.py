"""The built-in speaker network, trained on damaged speech through random microphones and rooms."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from forensicspk.audio.speech import HOP, Speech
from forensicspk.conditions.condition import Condition
from forensicspk.methods.base import Background, Method, Side
from forensicspk.models.network import STEP, STRIDE, mel_energies, pooled, step_outputs
from forensicspk.models.whitening import cosines, unit
from forensicspk.progress import Progress
from forensicspk.storage import Arrays, section

_FRAMES_PER_INPUT = STEP // HOP


class Network(Method[None, np.ndarray]):
    """A voice is an embedding of length 1."""

    summary = "A small built-in neural network, trained on noisy, filtered and coded speech."
    citations = (
        "Snyder, Garcia-Romero, Sell, Povey and Khudanpur (2018). X-vectors: robust DNN embeddings for "
        "speaker recognition.",
    )

    @classmethod
    def fit(cls, background: Background, rng: np.random.Generator, progress: Progress) -> Arrays:
        from forensicspk.methods.network_fitting import fit_network

        return fit_network(background, rng, progress)

    def adapt(self, known: Condition, questioned: Condition) -> tuple[None, None]:
        return None, None

    def represent(self, speech: Speech, setting: None, side: Side) -> np.ndarray:
        return self.embed(speech)

    def score(self, known: Sequence[np.ndarray], questioned: Sequence[np.ndarray]) -> np.ndarray:
        return cosines(np.array(known), np.array(questioned))

    def embed(self, speech: Speech) -> np.ndarray:
        """Return the embedding of the active frames."""
        return self.embed_windows(speech, np.array([[0, len(speech.active)]]))[0]

    def embed_windows(self, speech: Speech, windows: np.ndarray) -> np.ndarray:
        """Return the embeddings of (n, 2) windows [start, stop) of 10 ms frames, from one pass over the speech.

        Only active frames count. A window without any takes the speech next to it.
        """
        energies = mel_energies(speech.samples)
        spoken = np.flatnonzero(speech.active[::_FRAMES_PER_INPUT][: len(energies)])
        outputs = step_outputs(self._layers, energies[spoken])
        bounds = np.searchsorted(spoken[::STRIDE] * _FRAMES_PER_INPUT, windows)
        starts = np.minimum(bounds[:, 0], len(outputs) - 1)
        stops = np.maximum(bounds[:, 1], starts + 1)
        statistics = np.vstack([pooled(outputs[None, a:b]) for a, b in zip(starts, stops, strict=True)])
        return unit((statistics - self.parameters["centre"]) @ self.parameters["projection"])

    def female_probability(self, speech: Speech) -> float:
        """Return the probability that the speaker is female, from even prior odds."""
        return float(1 / (1 + np.exp(-self.embed(speech) @ self.parameters["sex"])))

    @cached_property
    def _layers(self) -> Arrays:
        return {name: array.astype(np.float32) for name, array in section("layers", self.parameters).items()}
