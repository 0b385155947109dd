"""A bounded sample of a recording, for measurements that describe all of it."""

import numpy as np

from forensicspk.audio.speech import FRAMES_PER_S, HOP, Speech

_MOST_PIECES = 6
_PIECE_FRAMES = 5 * FRAMES_PER_S
_LONGEST_PAUSE_FRAMES = FRAMES_PER_S // 2
# Far below the quantisation noise of 16-bit speech at the standard level.
_SILENCE = 1e-7


def representative_pieces(speech: Speech) -> list[np.ndarray]:
    """Return up to six stretches of about five seconds, spread evenly over the speech.

    Digital silence and the middles of long pauses are left out, and so is a constant offset.
    """
    if len(speech.active) == 0:
        return []
    near_speech = np.convolve(speech.active, np.ones(2 * _LONGEST_PAUSE_FRAMES + 1, bool))
    wanted = near_speech[_LONGEST_PAUSE_FRAMES:-_LONGEST_PAUSE_FRAMES] | ~speech.active.any()
    frames = speech.samples.reshape(-1, HOP)
    # A few samples of each frame tell silence from sound, without a pass over hours of audio.
    kept = np.flatnonzero(
        wanted & (np.abs(frames[:, 0] - frames[:, 37]) + np.abs(frames[:, 81] - frames[:, 150]) > _SILENCE)
    )
    if len(kept) == 0:
        return []
    pieces = np.array_split(kept, max(1, round(len(kept) / _PIECE_FRAMES)))
    chosen = np.linspace(0, len(pieces) - 1, min(len(pieces), _MOST_PIECES)).round().astype(int)
    stretches = [frames[pieces[index]].ravel() for index in chosen]
    offset = np.mean([stretch.mean() for stretch in stretches])
    return [stretch - offset for stretch in stretches]
