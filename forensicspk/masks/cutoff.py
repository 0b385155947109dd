"""Find which frequencies a recording holds, from its long-term spectrum alone.

A voice's spectrum wanders by a few decibels from one step in frequency to the next, whereas a filter
adds a fall of known shape. Each candidate filter is scored by how much of the fall it explains.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from forensicspk.audio.speech import RATE, Speech
from forensicspk.masks.edges import GENTLE_ORDER, STEEP_ORDER, TELEPHONE_NYQUIST_HZ, WALL_ORDER, low_pass_db
from forensicspk.masks.excerpts import representative_pieces

_WINDOW = np.kaiser(1024, 9).astype(np.float32)
_BIN_HZ = RATE / len(_WINDOW)
_BINS_PER_STEP = 4
_STEP_HZ = _BINS_PER_STEP * _BIN_HZ
_STEPS_HZ = (np.arange(len(_WINDOW) // 2 // _BINS_PER_STEP) + 0.375) * _STEP_HZ

# Any converter's anti-aliasing filter may begin above this.
_TOP_HZ = 7300.0
_EDGES_HZ = np.geomspace(700, 6900, 230)
_HIGHEST_EDGE_HZ = 6550
_ORDERS = np.array([4, GENTLE_ORDER, 8, 11, 16, 22, STEEP_ORDER, 48, 80, WALL_ORDER, 256])

_WANDER_DB = 1.6
_TAILS = 5
_DEEP_DB, _SHALLOW_DB, _NOTCH_DB = 32, 13, 33
_STILL_DB = 4.5


@dataclass(frozen=True, slots=True)
class Passband:
    """The edges of what a recording holds, the Butterworth order of the upper one, and gaps in between."""

    low_hz: float = 0.0
    high_hz: float = RATE / 2
    order: int = STEEP_ORDER
    notches_hz: tuple[tuple[float, float], ...] = ()


@dataclass(frozen=True, slots=True)
class _Edge:
    hz: float
    order: int
    evidence: float
    depth_db: float
    stop_step: int


def detect_band(speech: Speech) -> tuple[float, float]:
    """Return the lower and upper cut-off in Hz; (0, 8000) for ordinary speech."""
    band = detect_passband(representative_pieces(speech), speech.source_rate)
    return band.low_hz, band.high_hz


def detect_passband(pieces: Sequence[np.ndarray], source_rate: int) -> Passband:
    """Return the band of the pieces of one recording, whose file had `source_rate` samples a second."""
    nyquist = Passband(high_hz=source_rate / 2, order=WALL_ORDER) if source_rate < 2 * _TOP_HZ else Passband()
    powers = [_powers(piece) for piece in pieces if len(piece) >= len(_WINDOW)]
    if not powers:
        return nyquist
    power = np.concatenate(powers)
    high_hz, order = _upper_edge(power) or (nyquist.high_hz, nyquist.order)
    high_hz = min(high_hz, nyquist.high_hz)
    spectrum_db = _decibels(power.mean(0))
    low_hz = _lower_edge(spectrum_db, high_hz)
    return Passband(low_hz, high_hz, order, _notches(spectrum_db, low_hz, high_hz))


def _powers(samples: np.ndarray) -> np.ndarray:
    spectra = scipy.fft.rfft(sliding_window_view(samples, len(_WINDOW))[:: len(_WINDOW) * 3 // 8] * _WINDOW)
    return (spectra.real**2 + spectra.imag**2)[:, :-1]


def _decibels(power: np.ndarray) -> np.ndarray:
    return 10 * np.log10(power.astype(float) + 1e-20)


def _upper_edge(power: np.ndarray) -> tuple[float, int] | None:
    steps = power.reshape(len(power), -1, _BINS_PER_STEP) @ np.ones(_BINS_PER_STEP, np.float32)
    level_db = 2 * _decibels(np.sqrt(steps).mean(0))
    found, top_hz = None, _TOP_HZ
    while (edge := _best_edge(level_db, top_hz)) and _is_cut_off(edge, steps, top_hz):
        found, top_hz = (float(round(edge.hz, -1)), edge.order), 0.96 * edge.hz
        if edge.order >= 48 and 0.9 < edge.hz / TELEPHONE_NYQUIST_HZ < 0.99:
            found = TELEPHONE_NYQUIST_HZ, WALL_ORDER
    return found


@cache
def _candidate_falls_db() -> np.ndarray:
    """Return (n_orders, n_edges, n_steps - 1): each filter's change in gain from step to step."""
    gains_db = low_pass_db(_STEPS_HZ, _EDGES_HZ[:, None], _ORDERS[:, None, None])
    return np.diff(gains_db).astype(np.float32)


def _best_edge(level_db: np.ndarray, top_hz: float) -> _Edge | None:
    """Return the likeliest filter, and the step at which its fall meets a floor of noise."""
    n_steps, n_edges = int(np.searchsorted(_STEPS_HZ, top_hz)), int(np.searchsorted(_EDGES_HZ, top_hz))
    if n_edges == 0:
        return None
    falls_db = _candidate_falls_db()[:, :n_edges, : n_steps - 1]
    changes_db = np.diff(level_db[:n_steps]).astype(np.float32)
    evidence = np.cumsum(_surprise(changes_db, 0) - _surprise(changes_db, falls_db), 2)
    order, edge, last = np.unravel_index(evidence.argmax(), evidence.shape)
    hz = float(_EDGES_HZ[edge])
    inside_db = level_db[(hz - 400 < _STEPS_HZ) & (hz >= _STEPS_HZ)].mean()
    # A whistle or a hum in the stop band is too narrow to count.
    outside_db = np.median(sliding_window_view(np.pad(level_db[last + 1 : n_steps], 2, "edge"), 5), 1).max()
    return _Edge(
        hz, int(_ORDERS[order]), float(evidence[order, edge, last]), inside_db - outside_db, int(last) + 1
    )


def _surprise(changes_db: np.ndarray, expected_db: np.ndarray | float) -> np.ndarray:
    """Return minus the log density of the changes: Student's t, wider where a steep fall is expected."""
    scale = _WANDER_DB + 0.12 * np.abs(expected_db)
    return (_TAILS + 1) / 2 * np.log1p(((changes_db - expected_db) / scale) ** 2 / _TAILS) + np.log(scale)


def _is_cut_off(edge: _Edge, steps: np.ndarray, top_hz: float) -> bool:
    return edge.hz <= _HIGHEST_EDGE_HZ and edge.depth_db >= _DEEP_DB


def _lower_edge(spectrum_db: np.ndarray, high_hz: float) -> float:
    hz = _BIN_HZ * np.argmax(spectrum_db > spectrum_db.max() - 10)
    return float(round(hz * 1.1, -1)) if hz > (225 if high_hz <= 4000 else 290) else 0.0


def _notches(spectrum_db: np.ndarray, low_hz: float, high_hz: float) -> tuple[tuple[float, float], ...]:
    return ()
