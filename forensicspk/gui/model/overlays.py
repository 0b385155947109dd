"""What is drawn over a spectrogram. `frames` are frame numbers on the recording's own timeline."""

from dataclasses import dataclass

import numpy as np

from forensicspk.engine.results import Inspection
from forensicspk.masks.mask import Mask


@dataclass(frozen=True)
class Layers:
    """How the analyst wants the spectrograms shown."""

    window_s: float = 0.03
    top_hz: int = 8000
    mask: bool = True
    opacity: float = 0.9
    cut_offs: bool = True
    speech: bool = True
    pitch: bool = False
    regions: bool = False
    reconstruction: bool = False


@dataclass(frozen=True, eq=False)
class Analysis:
    """The selection, as measured. `mask` and `active` have a row for each of the scored `frames`.

    spoken : every frame of the selection that holds speech. Of a very long one, only a part is scored.
    """

    inspection: Inspection
    spoken: np.ndarray
    frames: np.ndarray
    active: np.ndarray
    mask: Mask
    mask_is_scored: bool


@dataclass(frozen=True, eq=False)
class Contours:
    """pitch_hz, stylised_hz : one for each of `frames`, NaN where unvoiced. regions_s : (n, 2)."""

    frames: np.ndarray
    pitch_hz: np.ndarray
    stylised_hz: np.ndarray
    regions_s: np.ndarray


@dataclass(frozen=True, eq=False)
class Reconstruction:
    """levels_db : (len(frames), n_bands) band levels below the loudest, with the lost ones estimated."""

    frames: np.ndarray
    levels_db: np.ndarray
    edges_hz: np.ndarray


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The long-term average spectrum of the active speech, with its peak at 0 dB."""

    hz: np.ndarray
    levels_db: np.ndarray
