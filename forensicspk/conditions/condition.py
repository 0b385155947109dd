"""What a recording has been through, in a few parameters that say nothing of its speaker."""

from dataclasses import dataclass
from typing import Literal

FULL_BAND_HZ = (0.0, 8000.0)
CLEAN_SNR_DB = 40.0
# Rumble below this is no part of the speech band, and does not count towards an SNR.
LOWEST_HZ = 50.0

GENTLE_ORDER = 6
STEEP_ORDER = 32
# The wall that a lower sampling rate leaves, with nothing at all above the edge.
WALL_ORDER = 128

CodecName = Literal["amr-nb", "gsm", "g711", "opus", "mp3", "aac"]


@dataclass(frozen=True, slots=True)
class Codec:
    name: CodecName
    bit_rate: int


@dataclass(frozen=True, slots=True)
class Noise:
    """The kind of background noise, and the slope of its spectrum."""

    kind: Literal["steady", "babble"] = "steady"
    tilt_db_per_octave: float = -3.0


@dataclass(frozen=True, slots=True)
class Channel:
    """The path from the mouth to the file: room, noise, filter, clipping, codec.

    snr_db is active speech over noise within the band, and at most CLEAN_SNR_DB.
    edge_order is the steepness of the upper band edge, as the order of a Butterworth filter.
    """

    band_hz: tuple[float, float] = FULL_BAND_HZ
    notches_hz: tuple[tuple[float, float], ...] = ()
    snr_db: float = CLEAN_SNR_DB
    noise: Noise = Noise()
    rt60_s: float = 0.0
    clipped_share: float = 0.0
    codec: Codec | None = None
    edge_order: int = STEEP_ORDER


@dataclass(frozen=True, slots=True)
class Condition:
    channel: Channel
    speech_s: float


@dataclass(frozen=True, slots=True)
class Corrections:
    """What the analyst knows better than the measurement. None keeps the measured value."""

    band_hz: tuple[float, float] | None = None
    notches_hz: tuple[tuple[float, float], ...] | None = None
    snr_db: float | None = None
    noise: Noise | None = None
    rt60_s: float | None = None
    clipped_share: float | None = None
    codec: Codec | Literal["none"] | None = None
