"""Handset normalisation by feature mapping (Reynolds, 2003)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from forensicspk.models.gmm import BLOCK_FRAMES, Gmm
from forensicspk.storage import Arrays

# This many frames are ample for telling channels apart.
_DETECTION_FRAMES = 1000


@dataclass(frozen=True, eq=False)
class FeatureMapping:
    """Each channel's mixture is adapted from the root, so that their components correspond."""

    root: Gmm
    channels: tuple[Gmm, ...]

    @classmethod
    def fit(cls, root: Gmm, channel_frames: Sequence[np.ndarray]) -> Self:
        return cls(root, tuple(root.adapted(root.statistics(frames)) for frames in channel_frames))

    @classmethod
    def from_arrays(cls, root: Gmm, arrays: Arrays) -> Self:
        stacks = (arrays[name].astype(np.float32) for name in ("weights", "means", "variances"))
        return cls(root, tuple(map(Gmm, *stacks)))

    def to_arrays(self) -> Arrays:
        return {
            "weights": np.array([channel.weights for channel in self.channels], np.float32),
            "means": np.array([channel.means for channel in self.channels], np.float16),
            "variances": np.array([channel.variances for channel in self.channels], np.float16),
        }

    def apply(self, frames: np.ndarray) -> np.ndarray:
        """Move each frame from its top component in the likeliest channel to the root's."""
        sample = frames[:: 1 + len(frames) // _DETECTION_FRAMES]
        channel = max(self.channels, key=lambda gmm: gmm.log_likelihoods(sample).sum())
        blocks = np.array_split(frames, 1 + len(frames) // BLOCK_FRAMES)
        top = np.concatenate([channel.component_log_likelihoods(block).argmax(1) for block in blocks])
        scales = np.sqrt(self.root.variances / channel.variances)
        return ((frames - channel.means[top]) * scales[top] + self.root.means[top]).astype(np.float32)
