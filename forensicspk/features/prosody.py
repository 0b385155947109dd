"""The prosody of one recording: its regions, and its stylised pitch and energy."""

from dataclasses import dataclass

import numpy as np

from forensicspk.audio.levels import frame_powers
from forensicspk.audio.speech import Speech
from forensicspk.features.pitch import semitones, track_pitch
from forensicspk.features.regions import REGION_FINDERS, Region, RegionKind
from forensicspk.features.spectrum import BIN_HZ, band_energies
from forensicspk.features.stylisation import Stylised, stylise

PITCH_TOLERANCE_SEMITONES = 1.0
ENERGY_TOLERANCE_DB = 3.0

# Vowels are strongest here, and nearly every channel passes it.
_ENERGY_BAND_HZ = (300, 2000)
# Below this, the contour would describe the recording's noise and not the speaker.
_ENERGY_FLOOR_DB = -25.0
# A recording hums if this share of its pauses, and at least this many frames, have one and the same pitch.
_HUM_SHARE, _HUM_FRAMES = 0.25, 20
_HUM_SEMITONES = 1.0
_HUM_HEADROOM = 10.0  # in power


@dataclass(frozen=True, eq=False)
class Prosody:
    """Contours have one value for each frame of the `Speech`, and are NaN outside the regions.

    pitch : in semitones above 1 Hz, NaN where unvoiced.
    energy, energy_db : stylised and as measured, in dB above the mean power of the active speech.
    """

    regions: tuple[Region, ...]
    pitch: Stylised
    energy: Stylised
    energy_db: np.ndarray

    @property
    def pitch_hz(self) -> np.ndarray:
        """The stylised pitch in Hz."""
        return 2 ** (self.pitch.values / 12)


def analyse_prosody(speech: Speech, kind: RegionKind = "pause-500ms") -> Prosody:
    regions = tuple(REGION_FINDERS[kind](speech))
    inside = np.zeros(len(speech.active), bool)
    for region in regions:
        inside[region.start : region.stop] = True
    pitch = np.where(
        inside & speech.active, _without_hum(semitones(track_pitch(speech.samples)), speech), np.nan
    )
    energy_db = np.where(inside, _energy_db(speech), np.nan)
    return Prosody(
        regions, stylise(pitch, PITCH_TOLERANCE_SEMITONES), stylise(energy_db, ENERGY_TOLERANCE_DB), energy_db
    )


def _without_hum(pitch: np.ndarray, speech: Speech) -> np.ndarray:
    """Unvoice the weak frames that have the pitch of a tone heard in the pauses, such as mains hum."""
    pauses = ~speech.active
    heard = pitch[pauses & np.isfinite(pitch)]
    if len(heard) < _HUM_FRAMES:
        return pitch
    at_hum = np.abs(pitch - np.median(heard)) < _HUM_SEMITONES
    if at_hum[pauses].sum() < max(_HUM_FRAMES, _HUM_SHARE * pauses.sum()):
        return pitch
    powers = frame_powers(speech.samples)
    return np.where(at_hum & (powers < _HUM_HEADROOM * powers[at_hum & pauses].mean()), np.nan, pitch)


def _energy_db(speech: Speech) -> np.ndarray:
    band = (_ENERGY_BAND_HZ[0] <= BIN_HZ) & (_ENERGY_BAND_HZ[1] >= BIN_HZ)
    power = band_energies(speech.samples, band[None].astype(np.float32), window_s=0.03, emphasis=0)[:, 0]
    mean = power[speech.active].sum(dtype=np.float64) / max(1, speech.active.sum())
    return 10 * np.log10(power / max(mean, 1e-30) + 10 ** (_ENERGY_FLOOR_DB / 10))
