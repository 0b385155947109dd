"""Voices that belong to nobody, to make babble from.

A Markov chain walks through a codebook of spectral envelopes, and pulses or noise excite each one.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
import scipy.fft

from forensicspk.audio.speech import RATE, Speech
from forensicspk.features.cepstra import ENERGY_FLOOR, dct_matrix, mel_bank
from forensicspk.features.spectrum import BIN_HZ, FFT_SIZE, band_energies
from forensicspk.masks.builtin import builtin
from forensicspk.storage import Arrays

_BANDS, _CEPSTRA, _STATES = 40, 22, 512
_STEP = FFT_SIZE // 2
_SUCCESSORS = 48
_TALKERS, _TALKER_STEPS = 16, 640
_PITCHES_HZ = ((90.0, 145.0), (165.0, 240.0))


def fit_talkers(speech: Sequence[Speech], rng: np.random.Generator) -> Arrays:
    """Return the codebook, as cepstra, and a sample of the states that follow each state."""
    from sklearn.cluster import MiniBatchKMeans

    tracks = [_envelopes(item) for item in speech]
    frames = np.concatenate(tracks)
    clusters = MiniBatchKMeans(min(_STATES, len(frames) // 20), n_init=1, random_state=rng.integers(2**31))
    used, states = np.unique(clusters.fit_predict(frames), return_inverse=True)
    following = np.roll(states, -1)
    successors = [rng.choice(following[states == state], _SUCCESSORS) for state in range(len(used))]
    return {
        "cepstra": clusters.cluster_centers_[used].astype(np.float16),
        "successors": np.array(successors, np.int16),
    }


@cache
def synthetic_talkers() -> tuple[np.ndarray, ...]:
    """Return about ten seconds each of several low and high voices, always the same ones."""
    return speak(builtin("talkers"), np.random.default_rng(0))


def speak(model: Arrays, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    bank = mel_bank(_BANDS)
    log_bands = model["cepstra"].astype(np.float32) @ dct_matrix(_BANDS)[:_CEPSTRA]
    centres_hz = bank @ BIN_HZ / bank.sum(1)
    envelopes = np.exp([np.interp(BIN_HZ, centres_hz, row / 2) for row in log_bands]).astype(np.float32)
    low, high = (np.mean(envelopes[:, part] ** 2, 1) for part in (BIN_HZ < 1000, BIN_HZ > 3000))
    voiced = (low > 3 * high) & (low > 0.003 * low.mean())

    states = np.empty((_TALKER_STEPS, _TALKERS), int)
    current = rng.integers(len(envelopes), size=_TALKERS)
    for step, choices in enumerate(rng.integers(_SUCCESSORS, size=states.shape)):
        current = states[step] = model["successors"][current, choices]
    pitches_hz = [rng.uniform(*_PITCHES_HZ[talker % 2]) for talker in range(_TALKERS)]
    return tuple(
        _voice(envelopes[path], voiced[path], pitch_hz, rng)
        for path, pitch_hz in zip(states.T, pitches_hz, strict=True)
    )


def _envelopes(speech: Speech) -> np.ndarray:
    bank = mel_bank(_BANDS)
    density = band_energies(speech.samples, bank / bank.sum(1, keepdims=True), emphasis=0)
    steps = (np.arange(len(speech.samples) // _STEP) * _STEP * len(density)) // len(speech.samples)
    return np.log(density[steps] + np.float32(1e4 * ENERGY_FLOOR)) @ dct_matrix(_BANDS)[:_CEPSTRA].T


def _voice(
    envelopes: np.ndarray, voiced: np.ndarray, pitch_hz: float, rng: np.random.Generator
) -> np.ndarray:
    """Return a loop of sound with one of the (n_steps, 257) envelopes in each step."""
    length = len(envelopes) * _STEP
    turns = rng.normal(0, 0.17, length // (RATE // 5))
    cycles = np.cumsum(
        pitch_hz
        / RATE
        * np.exp(
            np.interp(np.linspace(0, len(turns) - 1, 8 * len(turns)), np.arange(len(turns)), turns)
        ).repeat(length // (8 * len(turns)) + 1)[:length]
    )
    pulses = np.zeros(length, np.float32)
    # Each pulse is shared between two samples, or rounding its time would roughen the harmonics.
    times = np.interp(np.arange(1, int(cycles[-1])), cycles, np.arange(length))
    whole, height = times.astype(int), np.sqrt(RATE / pitch_hz)
    pulses[whole], pulses[(whole + 1) % length] = height * (1 - times % 1), height * (times % 1)

    window = np.sin(np.pi * (np.arange(FFT_SIZE) + 0.5) / FFT_SIZE).astype(np.float32)
    halves = pulses.reshape(-1, _STEP)
    buzz = scipy.fft.rfft(np.hstack([halves, np.roll(halves, -1, 0)]) * window)
    hiss = rng.standard_normal((*buzz.shape, 2), np.float32).view(np.complex64)[..., 0] * np.float32(
        _STEP**0.5
    )
    periodic = (voiced[:, None] * np.interp(BIN_HZ, [2000, 5000], [0.99, 0.1])).astype(np.float32)
    frames = scipy.fft.irfft(envelopes * (np.sqrt(periodic) * buzz + np.sqrt(1 - periodic) * hiss)) * window
    return (frames[:, :_STEP] + np.roll(frames[:, _STEP:], 1, 0)).ravel()
