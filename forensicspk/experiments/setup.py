"""What an experiment is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from forensicspk.audio.speech import FRAMES_PER_S, Speech
from forensicspk.corpus.loading import load_speech
from forensicspk.corpus.manifest import Entry
from forensicspk.experiments.results import Size
from forensicspk.progress import Progress

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Setup:
    """The recordings are not yet decoded, so that a quick run reads only those that it uses.

    entries : each has a speaker; the session and the sex may be missing.
    development : other speakers for the background models. Where empty, some of `entries` must serve.
    noises : clips at 16 kHz; there may be none.
    """

    entries: Sequence[Entry]
    development: Sequence[Entry]
    noises: Sequence[np.ndarray]
    size: Size
    seed: int
    progress: Progress

    def sized(self, quick: Value, full: Value) -> Value:
        return quick if self.size == "quick" else full

    def rng(self, purpose: str) -> np.random.Generator:
        """Return a generator that depends on the seed and the purpose alone."""
        return np.random.default_rng([self.seed, *purpose.encode()])

    def load(self, entries: Sequence[Entry]) -> list[Speech]:
        return load_speech(entries, self.progress)


def by_speaker(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    speakers: dict[str, list[Entry]] = {}
    for entry in entries:
        speakers.setdefault(entry.speaker, []).append(entry)
    return speakers


def stretches(speech: Speech, lengths_s: Sequence[float], least_s: float) -> list[Speech]:
    """Return consecutive parts with so much net speech each. The last may be shorter, down to `least_s`."""
    ends = np.cumsum(np.round(np.array(lengths_s) * FRAMES_PER_S).astype(int))
    parts = np.split(np.flatnonzero(speech.active), ends)[:-1]
    return [speech.frames(int(p[0]), int(p[-1]) + 1) for p in parts if len(p) >= least_s * FRAMES_PER_S]
