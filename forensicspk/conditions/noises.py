"""Background noise made from a `Noise` alone, different in each draw as real noise is."""

from collections.abc import Sequence

import numpy as np
import scipy.fft

from forensicspk.audio.speech import FRAMES_PER_S, HOP
from forensicspk.conditions.condition import Noise
from forensicspk.conditions.filters import amplitudes, ripple_db, tilt_db
from forensicspk.conditions.talkers import synthetic_talkers


def synthetic_noise(noise: Noise, length: int, rng: np.random.Generator) -> np.ndarray:
    """Return float32 noise at an arbitrary level. Babble has the slope of speech, whatever the tilt."""
    if noise.kind == "babble":
        count = int(rng.integers(7, 12))
        return crowd(synthetic_talkers(count, rng), count, length, rng)
    size = scipy.fft.next_fast_len(max(length, 2), real=True)
    colour_db = tilt_db(noise.tilt_db_per_octave) + ripple_db(rng.uniform(2, 6), rng.uniform(0.7, 2), rng)
    white = rng.standard_normal((size // 2 + 1, 2), np.float32).view(np.complex64)[:, 0]
    steady = scipy.fft.irfft(white * amplitudes(colour_db, size), size)[:length]
    return steady * _swell(length, rng)


def crowd(talkers: Sequence[np.ndarray], count: int, length: int, rng: np.random.Generator) -> np.ndarray:
    """Return `count` of the talkers at once, equally loud."""
    total = np.zeros(length, np.float32)
    for index in rng.choice(len(talkers), count, replace=count > len(talkers)):
        part = looped(talkers[index], length, rng)
        total += part / np.float32(np.sqrt(part @ part / length) or 1)
    return total


def looped(clip: np.ndarray, length: int, rng: np.random.Generator) -> np.ndarray:
    """Return `length` samples from a random place in the clip, wrapping round."""
    start = int(rng.integers(len(clip)))
    head = clip[start : start + length]
    return np.concatenate([head, np.resize(clip[: length - len(head)], length - len(head))], dtype=np.float32)


def _swell(length: int, rng: np.random.Generator) -> np.ndarray:
    """Return a gain that drifts over seconds, flutters over tenths of a second, and sometimes crackles."""
    frames = np.arange(length // HOP + 1)
    gain_db = np.zeros(len(frames))
    crackle_db = rng.uniform(3, 9) if rng.random() < 0.25 else 0
    for period_s, depth_db in (
        (rng.uniform(1, 4), rng.uniform(0, 4)),
        (0.1, rng.uniform(0, 2)),
        (0.01, crackle_db),
    ):
        knots = np.arange(0, len(frames) + period_s * FRAMES_PER_S, period_s * FRAMES_PER_S)
        gain_db += np.interp(frames, knots, rng.normal(0, depth_db, len(knots)))
    return (10 ** (gain_db / 20)).astype(np.float32).repeat(HOP)[:length]
