"""What is played: chosen 10 ms frames of a sound, one after the other."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from forensicspk.audio.speech import FRAMES_PER_S, HOP

_PEAK = 0.9 * 32767
_MOST_GAIN = 100.0


@dataclass(frozen=True, eq=False)
class Playlist:
    """frames : of `samples`, in playing order. places : where the cursor stands for each, if anywhere."""

    samples: np.ndarray
    peak: float
    frames: np.ndarray
    places: np.ndarray | None

    @classmethod
    def between(cls, samples: np.ndarray, peak: float, start_s: float, end_s: float) -> Self:
        stop = min(round(end_s * FRAMES_PER_S), len(samples) // HOP)
        frames = np.arange(round(start_s * FRAMES_PER_S), stop)
        return cls(samples, peak, frames, frames)

    def index_at(self, time_s: float) -> int:
        """Return where to start from a cursor: at it, or from the top if it is at the end or beyond."""
        index = 0 if self.places is None else int(np.searchsorted(self.places, round(time_s * FRAMES_PER_S)))
        return index if index < len(self.frames) - 1 else 0

    def time_at(self, index: int) -> float | None:
        return None if self.places is None else float(self.places[index % len(self.frames)]) / FRAMES_PER_S

    def pcm(self, index: int, count: int) -> bytes:
        """Return 16-bit samples for `count` frames, wrapping round. Only the level is changed."""
        frames = self.frames.take(np.arange(index, index + count), mode="wrap")
        samples = self.samples[frames[:, None] * HOP + np.arange(HOP)].astype(np.float32)
        return (samples * (_PEAK / max(self.peak, 1 / _MOST_GAIN))).astype("<i2").tobytes()
