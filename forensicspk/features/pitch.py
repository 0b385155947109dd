"""Fundamental frequency by YIN (de Cheveigné and Kawahara, 2002), with a best path through its dips."""

import numpy as np

from forensicspk.audio.speech import HOP, RATE

LOWEST_HZ = 60.0
HIGHEST_HZ = 400.0

# The first few harmonics carry the period, and stand furthest above noise.
_CUTOFF_HZ = 1500.0
_DECIMATION = 2
# Frames this far below the typical amplitude of the sound are not voiced, however periodic.
_QUIET_SHARE = 0.06
_UNVOICED_COST = 0.55
_MEDIAN_FRAMES = 5


def track_pitch(samples: np.ndarray) -> np.ndarray:
    """Return (len(samples) // HOP,) F0 in Hz, NaN where a frame is unvoiced. Gain does not matter."""
    from forensicspk.features import pitch_kernels

    n_frames = len(samples) // HOP
    if n_frames == 0:
        return np.zeros(0)
    rate, hop = RATE // _DECIMATION, HOP // _DECIMATION
    shortest, longest = int(rate / HIGHEST_HZ), int(rate / LOWEST_HZ) + 1
    low = _low_passed(samples[: n_frames * HOP])
    periods, costs = pitch_kernels.dips(np.pad(low, hop + longest), n_frames, hop, shortest, longest)
    unvoiced_costs = _UNVOICED_COST * _audibility(low.reshape(n_frames, hop))
    return _median_filtered(rate / pitch_kernels.best_path(periods, costs, unvoiced_costs))


def semitones(hz: np.ndarray) -> np.ndarray:
    """Return semitones above 1 Hz."""
    return 12 * np.log2(hz)


def _low_passed(samples: np.ndarray) -> np.ndarray:
    offsets = np.arange(-16, 17)
    taps = np.sinc(2 * _CUTOFF_HZ / RATE * offsets) * np.hamming(len(offsets))
    filtered = np.convolve(samples.astype(np.float32, copy=False), (taps / taps.sum()).astype(np.float32))
    return filtered[offsets[-1] : -offsets[-1] : _DECIMATION]


def _audibility(frames: np.ndarray) -> np.ndarray:
    """Return 1 for each frame that is loud enough to be voiced, falling to -1 in silence."""
    amplitudes = frames.std(1).astype(np.float64)
    # Weighted by amplitude, so that added silence changes nothing.
    typical = (amplitudes**2).sum() / max(amplitudes.sum(), 1e-30)
    return np.minimum(2 * amplitudes / max(_QUIET_SHARE * typical, 1e-30) - 1, 1)


def _median_filtered(hz: np.ndarray) -> np.ndarray:
    """Replace each voiced frame by the median of the voiced frames around it."""
    padded = np.pad(hz, _MEDIAN_FRAMES // 2, constant_values=np.nan)
    ordered = np.sort(np.lib.stride_tricks.sliding_window_view(padded, _MEDIAN_FRAMES))
    counts, rows = np.isfinite(ordered).sum(1), np.arange(len(hz))
    medians = (ordered[rows, (counts - 1) // 2] + ordered[rows, counts // 2]) / 2
    return np.where(np.isnan(hz), np.nan, medians)
