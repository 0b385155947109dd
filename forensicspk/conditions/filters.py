"""Frequency responses, and filtering by them without delay."""

import numpy as np
import scipy.fft

from forensicspk.audio.speech import RATE
from forensicspk.conditions.condition import FULL_BAND_HZ, Channel
from forensicspk.masks.edges import GENTLE_ORDER, STEEP_ORDER, TELEPHONE_NYQUIST_HZ, WALL_ORDER, low_pass_db

# Responses are computed on this grid and interpolated: a transform of a recording has far more bins.
GRID_HZ = np.linspace(0, RATE / 2, 2049)
_OCTAVES = np.log2(np.maximum(GRID_HZ, 60) / 1000)


def is_resampled(channel: Channel) -> bool:
    """Whether the upper edge is that of sampling at 8 kHz, and so is left to the resampler."""
    return (channel.band_hz[1], channel.edge_order) == (TELEPHONE_NYQUIST_HZ, WALL_ORDER)


def band_gain_db(channel: Channel) -> np.ndarray:
    """Return the gain of the band edges and notches on GRID_HZ."""
    low_hz, high_hz = channel.band_hz
    gain_db = np.zeros(len(GRID_HZ))
    if low_hz > 0:
        gain_db += low_pass_db(GRID_HZ, low_hz, -GENTLE_ORDER)
    if high_hz < FULL_BAND_HZ[1] and not is_resampled(channel):
        gain_db += low_pass_db(GRID_HZ, high_hz, channel.edge_order)
    for start_hz, end_hz in channel.notches_hz:
        # The band-stop transformation of a Butterworth filter.
        nearness = GRID_HZ * (end_hz - start_hz) / np.maximum(np.abs(GRID_HZ**2 - start_hz * end_hz), 1)
        gain_db -= 10 * np.log10(1 + nearness ** (STEEP_ORDER / 2))
    return gain_db


def tilt_db(db_per_octave: float) -> np.ndarray:
    return db_per_octave * _OCTAVES


def ripple_db(depth_db: float, per_octave: float, rng: np.random.Generator) -> np.ndarray:
    """Return a smooth random curve on GRID_HZ, with no overall slope and about `per_octave` turns."""
    knots = np.arange(_OCTAVES[0], _OCTAVES[-1] + 1 / per_octave, 1 / per_octave)
    heights = rng.normal(0, depth_db, len(knots))
    heights -= np.polyval(np.polyfit(knots, heights, 1), knots)
    position = (_OCTAVES - knots[0]) * per_octave
    whole = np.floor(position)
    return np.interp(whole + np.sin(np.pi / 2 * (position - whole)) ** 2, np.arange(len(knots)), heights)


def transform_size(length: int) -> int:
    """Return an FFT size with room for the ringing of any of these filters."""
    return scipy.fft.next_fast_len(length + RATE // 8, real=True)


def amplitudes(gain_db: np.ndarray, size: int) -> np.ndarray:
    """Return a gain on GRID_HZ as factors for the bins of a real FFT of `size`."""
    # The lower limit keeps float32 arithmetic out of its slow subnormal range.
    factors = 10 ** (np.maximum(gain_db, -160) / 20)
    return np.interp(scipy.fft.rfftfreq(size, 1 / RATE), GRID_HZ, factors).astype(np.float32)


def filtered(samples: np.ndarray, gain_db: np.ndarray, response: np.ndarray | None = None) -> np.ndarray:
    """Return the samples through a gain on GRID_HZ and, if there is one, an impulse response."""
    size = transform_size(len(samples) + (0 if response is None else len(response)))
    spectrum = scipy.fft.rfft(samples, size) * amplitudes(gain_db, size)
    if response is not None:
        spectrum *= scipy.fft.rfft(response, size)
    return scipy.fft.irfft(spectrum, size)[: len(samples)]
