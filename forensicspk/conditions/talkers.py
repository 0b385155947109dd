"""Wordless synthetic voices, to make babble from.

Each is a Markov chain through a small codebook of vocal-tract filters, which pulses or noise excite.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from forensicspk.audio.speech import FRAMES_PER_S, HOP, RATE, Speech
from forensicspk.conditions.prediction import inverse_filters, reflection_coefficients
from forensicspk.features.pitch import track_pitch
from forensicspk.features.spectrum import BIN_HZ, FFT_SIZE, power_spectra
from forensicspk.masks.builtin import builtin
from forensicspk.storage import Arrays

_VOICES, _STATES, _SUCCESSORS = 64, 96, 12
_FRAMES_PER_STATE = 3
_LOOP_FRAMES = 6 * FRAMES_PER_S
_STUDIED_S = 15

_ORDER = 24
_EMPHASIS = 0.9
# Widens each resonance by this much, or a single harmonic may be taken for one.
_SMOOTHING_HZ = 50
_LOUDNESS_WEIGHT = 0.7

# Over phrases, syllables, sounds and single cycles: seconds, and the spread of the log pitch.
_PITCH_WANDER = ((0.8, 0.1), (0.15, 0.14), (0.04, 0.02), (0.005, 0.003))
# Hertz, and the share of a voiced sound's power there that is not breath.
_PERIODIC_SHARES = ((500, 2000, 4500), (0.99, 0.9, 0.1))


def fit_talkers(speech: Sequence[Speech], rng: np.random.Generator) -> Arrays:
    """Return, for each of several voices, its pitch, its states, and a sample of what follows each state.

    A state is _ORDER log-area ratios, a log gain and a degree of voicing.
    """
    chosen = rng.choice(len(speech), min(_VOICES, len(speech)), replace=False)
    pitches, states, successors = zip(*(_fit_voice(speech[index], rng) for index in chosen), strict=True)
    return {
        "pitch_hz": np.array(pitches, np.float16),
        "states": np.array(states, np.float16),
        "successors": np.array(successors, np.uint8),
    }


def synthetic_talkers(count: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Return a loop of a few seconds from each of `count` random built-in voices."""
    n_voices = len(builtin("talkers")["pitch_hz"])
    return [_builtin_loop(int(voice)) for voice in rng.choice(n_voices, count, replace=count > n_voices)]


@cache
def _builtin_loop(voice: int) -> np.ndarray:
    return speak(builtin("talkers"), voice, np.random.default_rng(voice))


def speak(model: Arrays, voice: int, rng: np.random.Generator) -> np.ndarray:
    """Return float32 samples whose end joins their start."""
    path = [int(rng.integers(_STATES))]
    for choice in rng.integers(_SUCCESSORS, size=_LOOP_FRAMES // _FRAMES_PER_STATE):
        path.append(int(model["successors"][voice, path[-1], choice]))
    targets = model["states"][voice, path].astype(np.float32)
    progress = np.arange(_FRAMES_PER_STATE, dtype=np.float32)[:, None] / _FRAMES_PER_STATE
    frames = (targets[:-1, None] + np.diff(targets, axis=0)[:, None] * progress).reshape(_LOOP_FRAMES, -1)

    pitch_hz = float(model["pitch_hz"][voice])
    periodic = (frames[:, -1:] > 0.5) * np.interp(BIN_HZ, *_PERIODIC_SHARES).astype(np.float32)
    above_pitch = np.minimum(BIN_HZ / (0.7 * pitch_hz), 1).astype(np.float32) ** 3
    buzz = _spectra(_pulses(pitch_hz, rng)) * above_pitch
    hiss = _spectra(rng.standard_normal(_LOOP_FRAMES * HOP, np.float32))
    emphasis = np.abs(scipy.fft.rfft([1, -_EMPHASIS], FFT_SIZE)).astype(np.float32)
    inverse = scipy.fft.rfft(inverse_filters(np.tanh(frames[:, :_ORDER])), FFT_SIZE) * emphasis
    source = (np.sqrt(periodic) * buzz + np.sqrt(1 - periodic) * hiss) * np.exp(frames[:, -2:-1])
    sounds = scipy.fft.irfft(source / inverse)
    return np.sum([np.roll(sounds[:, lag * HOP : (lag + 1) * HOP], lag, 0) for lag in range(3)], 0).ravel()


def _fit_voice(speech: Speech, rng: np.random.Generator) -> tuple[float, np.ndarray, np.ndarray]:
    from sklearn.cluster import kmeans_plusplus

    samples = speech.excerpt(_STUDIED_S).samples
    pitch_hz = track_pitch(samples)
    voiced = np.isfinite(pitch_hz)
    lags = np.arange(_ORDER + 1)
    correlations = scipy.fft.irfft(power_spectra(samples, emphasis=_EMPHASIS).astype(float) + 1e-9)[:, lags]
    correlations *= np.exp(-0.5 * (2 * np.pi * lags * _SMOOTHING_HZ / RATE) ** 2) + 1e-5 * (lags == 0)
    reflections, error = reflection_coefficients(correlations)
    frames = np.column_stack([np.arctanh(reflections), np.log(error) / 2, voiced])

    # Typical frames rather than means of frames, which would blur the formants.
    places = frames * np.r_[np.ones(_ORDER), _LOUDNESS_WEIGHT, 1]
    centres, chosen = kmeans_plusplus(places, _STATES, random_state=rng.integers(2**31))
    states = (np.sum(centres**2, 1) - 2 * places @ centres.T).argmin(1)
    following = np.roll(states, -_FRAMES_PER_STATE)
    successors = [rng.choice(following[states == states[frame]], _SUCCESSORS) for frame in chosen]
    return float(np.median(pitch_hz[voiced])) if voiced.any() else 150.0, frames[chosen], np.array(successors)


def _spectra(loop: np.ndarray) -> np.ndarray:
    window = np.hanning(2 * HOP + 1)[:-1].astype(np.float32)
    return scipy.fft.rfft(sliding_window_view(np.r_[loop, loop[:HOP]], 2 * HOP)[::HOP] * window, FFT_SIZE)


def _pulses(pitch_hz: float, rng: np.random.Generator) -> np.ndarray:
    """Return glottal pulses of unit power, whose pitch wanders."""
    length = _LOOP_FRAMES * HOP
    cycles = np.arange(2 * length * pitch_hz / RATE)
    log_pitch = np.zeros(len(cycles))
    for period_s, spread in _PITCH_WANDER:
        knots = np.arange(0, len(cycles) + period_s * pitch_hz, period_s * pitch_hz)
        log_pitch += np.interp(cycles, knots, rng.normal(0, spread, len(knots)))
    periods = RATE / pitch_hz * np.exp(-log_pitch)
    times = np.cumsum(periods)
    times, heights = times[times < length - 1], np.sqrt(periods[times < length - 1])
    # Each pulse is shared between two samples, or rounding its time would roughen the harmonics.
    pulses, whole = np.zeros(length, np.float32), times.astype(int)
    pulses[whole], pulses[whole + 1] = heights * (1 - times % 1), heights * (times % 1)
    return pulses
