"""From how like each speaker the windows of a recording are, to who speaks when."""

from itertools import pairwise

import numpy as np

from forensicspk.audio.levels import runs
from forensicspk.audio.speech import FRAMES_PER_S, Segment, Speech
from forensicspk.features.cepstra import cepstra, log_mel
from forensicspk.models.clustering import best_path

_STEP_FRAMES = 10
_CEPSTRA = 20

# In units of one step's gap between a voice's likeness to its own centre and to the next.
_CHANGE_COST = 2.5
_CHANGE_COST_IN_PAUSE = 1.0
_CEPSTRAL_WEIGHT = 1.0

_LONGEST_PAUSE_FRAMES = 150
_MARGIN_FRAMES = 20


def label_frames(speech: Speech, middles: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """Return a speaker's number for each active frame.

    middles : (n_windows,) where the windows lie among the active frames.
    cosines : (n_windows, n_speakers) to each speaker's centre.
    """
    lengths = np.diff(runs(speech.active)).ravel()
    if cosines.shape[1] == 1:
        return np.zeros(lengths.sum(), int)
    edges = np.cumsum([0, *lengths])
    starts = np.concatenate([np.arange(*run, _STEP_FRAMES) for run in pairwise(edges)])
    sizes = np.diff(starts, append=edges[-1])
    costs = np.where(np.isin(starts, edges), _CHANGE_COST_IN_PAUSE, _CHANGE_COST)

    ranked = np.sort(cosines, 1)
    gap = max(float(np.median(ranked[:, -1] - ranked[:, -2])), 1e-3)
    scores = np.column_stack([np.interp(starts + sizes / 2, middles, column / gap) for column in cosines.T])
    scores *= sizes[:, None] / _STEP_FRAMES
    labels = np.repeat(best_path(scores, costs), sizes)

    # A window blurs a change over its length. Single frames say less, but say it in the right place.
    frames = cepstra(log_mel(speech.samples)[speech.active], _CEPSTRA)
    fits = np.column_stack([_log_density(frames, labels == speaker) for speaker in range(scores.shape[1])])
    fits = np.maximum(fits - fits.max(1, keepdims=True), -5)
    scores += _CEPSTRAL_WEIGHT * np.add.reduceat(fits, starts) / _STEP_FRAMES
    return np.repeat(best_path(scores, costs), sizes)


def turns_of(speech: Speech, labels: np.ndarray) -> tuple[Segment, ...]:
    """Return turns that take in a speaker's short pauses. Speakers are numbered as they first speak."""
    frames = np.flatnonzero(speech.active)
    firsts = np.flatnonzero(
        (np.diff(labels, prepend=-1) != 0) | (np.diff(frames, prepend=0) > _LONGEST_PAUSE_FRAMES)
    )
    starts, stops = frames[firsts], frames[np.append(firsts[1:], len(frames)) - 1] + 1
    limits = np.concatenate([[0], (stops[:-1] + starts[1:]) // 2, [len(speech.active)]])
    offset_s = speech.frame_times_s()[0]
    starts = offset_s + np.maximum(starts - _MARGIN_FRAMES, limits[:-1]) / FRAMES_PER_S
    stops = offset_s + np.minimum(stops + _MARGIN_FRAMES, limits[1:]) / FRAMES_PER_S
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels[firsts]), 1)}
    return tuple(
        Segment(float(start), float(stop), f"Speaker {numbers[label]}")
        for start, stop, label in zip(starts, stops, labels[firsts], strict=True)
    )


def _log_density(frames: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Return each frame's log density, but for a constant, under a Gaussian fitted to the speaker's own."""
    # A second of everyone's speech keeps the Gaussian of a rare speaker broad.
    weights = (own + FRAMES_PER_S / len(frames)).astype(np.float32)
    weights /= weights.sum()
    centred = frames - weights @ frames
    factor = np.linalg.cholesky((centred.T * weights) @ centred + 1e-2 * np.eye(frames.shape[1]))
    whitened = centred @ np.linalg.inv(factor).T.astype(np.float32)
    return -0.5 * np.einsum("ij,ij->i", whitened, whitened) - np.log(np.diag(factor)).sum()
