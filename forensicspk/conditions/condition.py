"""What a recording has been through, in a few parameters that say nothing of its speaker."""

import math
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, get_args

from forensicspk.errors import InputError
from forensicspk.masks.edges import STEEP_ORDER

FULL_BAND_HZ = (0.0, 8000.0)
CLEAN_SNR_DB = 40.0
# Rumble below this is no part of the speech band, and does not count towards an SNR.
LOWEST_HZ = 50.0

NARROWEST_BAND_HZ = 200.0
LOWEST_SNR_DB = -30.0
LONGEST_RT60_S = 5.0
MOST_CLIPPED_SHARE = 0.9
STEEPEST_TILT_DB = 18.0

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

    def __post_init__(self) -> None:
        if self.band_hz is not None:
            _check_span("band", self.band_hz, NARROWEST_BAND_HZ)
        for notch in self.notches_hz or ():
            _check_span("gap", notch, 1)
        _check_range("SNR", self.snr_db, LOWEST_SNR_DB, 150, " dB")
        _check_range("reverberation time", self.rt60_s, 0, LONGEST_RT60_S, " s")
        _check_range("share of clipped samples", self.clipped_share, 0, MOST_CLIPPED_SHARE, "")
        if self.noise is not None:
            if self.noise.kind not in ("steady", "babble"):
                raise InputError(f"The noise must be steady or babble, not “{self.noise.kind}”.")
            tilt_db = self.noise.tilt_db_per_octave
            _check_range("noise's slope", tilt_db, -STEEPEST_TILT_DB, STEEPEST_TILT_DB, " dB per octave")
        if self.codec not in (None, "none"):
            if not isinstance(self.codec, Codec) or self.codec.name not in get_args(CodecName):
                raise InputError(f"The codec must be none, or one of {', '.join(get_args(CodecName))}.")
            _check_range("bit rate", self.codec.bit_rate, 1000, 1_000_000, " bit/s")

    def applied_to(self, measured: Channel) -> Channel:
        """Return the channel with the analyst's values in place of the measured ones."""
        given: dict[str, Any] = {field.name: getattr(self, field.name) for field in fields(self)}
        channel = replace(measured, **{name: value for name, value in given.items() if value is not None})
        low_hz, high_hz = channel.band_hz
        # The measured steepness belongs to the measured edge.
        same_edge = math.isclose(high_hz, measured.band_hz[1], rel_tol=0.1) and high_hz < FULL_BAND_HZ[1]
        return replace(
            channel,
            band_hz=(float(low_hz), float(high_hz)),
            snr_db=min(channel.snr_db, CLEAN_SNR_DB),
            codec=None if self.codec == "none" else channel.codec,
            edge_order=measured.edge_order if same_edge else STEEP_ORDER,
        )


def _check_span(name: str, span_hz: tuple[float, float], narrowest_hz: float) -> None:
    low_hz, high_hz = span_hz
    if not FULL_BAND_HZ[0] <= low_hz <= high_hz - narrowest_hz <= FULL_BAND_HZ[1] - narrowest_hz:
        raise InputError(
            f"A {name} from {low_hz:g} to {high_hz:g} Hz is impossible. Give edges from 0 to "
            f"{FULL_BAND_HZ[1]:g} Hz, the lower first, at least {narrowest_hz:g} Hz apart."
        )


def _check_range(name: str, value: float | None, lowest: float, highest: float, unit: str) -> None:
    if value is not None and not lowest <= value <= highest:
        raise InputError(f"The {name} must be from {lowest:g} to {highest:.7g}{unit}, not {value:g}.")
