"""Waveforms, spectrograms and masks, one column per pixel.

Each function's cost follows the number of columns and not the stretch of time, so that a whole
two-hour recording draws as quickly as one syllable.
"""

import numpy as np

from forensicspk.audio.speech import FRAMES_PER_S, RATE

FFT_SIZE = 512
ROW_HZ = np.fft.rfftfreq(FFT_SIZE, 1 / RATE)
FLOOR_DB = -140.0

_PEAK_BLOCK = 256
_MOST_LOOKS = 3


class Peaks:
    """The lowest and highest sample of any stretch, without reading every sample again."""

    def __init__(self, samples: np.ndarray) -> None:
        starts = np.arange(0, len(samples), _PEAK_BLOCK)
        self._samples = samples
        self._lows = np.minimum.reduceat(samples, starts)
        self._highs = np.maximum.reduceat(samples, starts)
        self.largest = float(max(-self._lows.min(), self._highs.max()))

    def columns(self, start_s: float, end_s: float, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Return (count,) lows and (count,) highs."""
        edges = np.linspace(start_s * RATE, end_s * RATE, count + 1)
        lows, highs = self._samples, self._samples
        if edges[1] - edges[0] >= 4 * _PEAK_BLOCK:
            lows, highs, edges = self._lows, self._highs, edges / _PEAK_BLOCK
        starts = np.clip(edges[:-1].astype(int), 0, len(lows) - 1)
        stop = max(int(np.ceil(edges[-1])), starts[-1] + 1)
        return np.minimum.reduceat(lows[:stop], starts), np.maximum.reduceat(highs[:stop], starts)


def spectra(samples: np.ndarray, times_s: np.ndarray, window_s: float) -> np.ndarray:
    """Return (*times_s.shape, 257) Hann-window powers; a full-scale sine has a power of 1."""
    # Several times as quick as NumPy's, and imported late so that the window shows sooner.
    from scipy.fft import rfft

    window = np.hanning(round(window_s * RATE)).astype(np.float32)
    if len(samples) < len(window):
        samples = np.pad(samples, (0, len(window) - len(samples)))
    stretches = np.lib.stride_tricks.sliding_window_view(samples, len(window))
    starts = np.clip((times_s * RATE).astype(int) - len(window) // 2, 0, len(stretches) - 1)
    transform = rfft(stretches[starts] * (window * (2 / window.sum())), FFT_SIZE)
    return transform.real**2 + transform.imag**2


def decibels(power: np.ndarray) -> np.ndarray:
    return 10 * np.log10(np.maximum(power, 10 ** (FLOOR_DB / 10)))


def spectrogram_db(
    samples: np.ndarray, start_s: float, end_s: float, count: int, window_s: float
) -> np.ndarray:
    """Return (count, 257) levels in dB re full scale, from 0 Hz to 8 kHz."""
    return decibels(spectra(samples, _looks(start_s, end_s, count, window_s), window_s).mean(axis=0))


def frame_columns(
    values: np.ndarray, frames: np.ndarray, start_s: float, end_s: float, count: int, absent: float = 0.0
) -> np.ndarray:
    """Return (count, n_bands) means of per-frame values, taking `absent` for the frames not listed.

    values : (n, n_bands).
    frames : (n,) rising numbers of those rows' frames, on the recording's timeline.
    """
    if len(frames) == 0:
        return np.full((count, values.shape[1]), absent, np.float32)
    wanted = (_looks(start_s, end_s, count, 1 / FRAMES_PER_S) * FRAMES_PER_S).astype(int)
    rows = np.minimum(np.searchsorted(frames, wanted), len(frames) - 1)
    listed = (frames[rows] == wanted)[..., None]
    return np.where(listed, values[rows].astype(np.float32), np.float32(absent)).mean(axis=0)


def band_rows(
    columns: np.ndarray, edges_hz: np.ndarray, row_hz: np.ndarray, absent: float = 0.0
) -> np.ndarray:
    """Return (count, len(row_hz)): each frequency's band in `columns`, and `absent` outside the edges."""
    padded = np.pad(columns, ((0, 0), (1, 1)), constant_values=absent)
    return padded[:, np.searchsorted(edges_hz, row_hz, side="right")]


def _looks(start_s: float, end_s: float, count: int, step_s: float) -> np.ndarray:
    """Return (n_looks, count) evenly spread times: more than one a column where it is wider than a step."""
    column_s = (end_s - start_s) / count
    n_looks = int(np.clip(np.ceil(column_s / step_s), 1, _MOST_LOOKS))
    return start_s + column_s * (np.arange(count) + (np.arange(n_looks)[:, None] + 0.5) / n_looks)
