"""Frame-by-frame measures of a sound of any length, taken in bounded memory."""

from collections.abc import Iterator

import numpy as np

from forensicspk.audio.speech import HOP

BLOCK_FRAMES = 1024


def frame_blocks(samples: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the whole frames as float32 blocks of shape (n_frames, HOP)."""
    frames = samples[: len(samples) // HOP * HOP].reshape(-1, HOP)
    for start in range(0, len(frames), BLOCK_FRAMES):
        yield np.asarray(frames[start : start + BLOCK_FRAMES], np.float32)


def frame_powers(samples: np.ndarray) -> np.ndarray:
    """Return each frame's variance, which is exactly 0 where the frame holds one value throughout."""
    powers = [np.zeros(0, np.float32)]
    for block in frame_blocks(samples):
        steps = block - block[:, :1]
        powers.append(np.einsum("ij,ij->i", steps, steps) / HOP - (np.einsum("ij->i", steps) / HOP) ** 2)
    return np.concatenate(powers).clip(0)


def runs(flags: np.ndarray) -> np.ndarray:
    """Return (n_runs, 2): the start and stop of each run of True."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
