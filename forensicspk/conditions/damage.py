"""What the trained estimator is taught about noise, rooms, clipping and codecs, and how it is read."""

import math
from functools import cache

import numpy as np

from forensicspk.conditions.codecs import BIT_RATES, nearest_bit_rate
from forensicspk.conditions.condition import CLEAN_SNR_DB, Channel, Codec, Noise
from forensicspk.masks.builtin import builtin
from forensicspk.models.ordinal import Estimator

_YES = np.array([0.5])

DAMAGE_SCALES = {
    # Counted down from clean, so that no noise at all lies below the scale.
    "noise_db": np.array([4.0, 7, 10, 13, 16, 19, *np.arange(22, 51, 2)]),
    "babble": _YES,
    "tilt_db": np.arange(-10.0, 3),
    "rt60_s": np.array([0.24, *np.arange(0.3, 1.55, 0.1)]),
    "clipped_share": np.geomspace(0.004, 0.4, 12),
    "amr": _YES,
    "amr_bit_rate": np.array([4500.0, 5000, 5500, 6300, 7050, 7700, 9000, 11_200]),
    "gsm": _YES,
    "opus": _YES,
}

_AUDIBLE_SNR_DB = 28
_LEAST_CLIPPED = 0.015
_HARSH_OPUS = Codec("opus", 12_000)


def damage_targets(channel: Channel) -> dict[str, float]:
    """Return the true value on each scale, or NaN where it has none."""
    noisy, babble = channel.snr_db < _AUDIBLE_SNR_DB, channel.noise.kind == "babble"
    name, bit_rate = (channel.codec.name, channel.codec.bit_rate) if channel.codec else (None, 0)
    return {
        "noise_db": CLEAN_SNR_DB - channel.snr_db,
        "babble": babble if noisy else math.nan,
        "tilt_db": channel.noise.tilt_db_per_octave if noisy and not babble else math.nan,
        "rt60_s": channel.rt60_s,
        "clipped_share": channel.clipped_share,
        "amr": name == "amr-nb",
        "amr_bit_rate": bit_rate if name == "amr-nb" else math.nan,
        "gsm": name == "gsm",
        "opus": name == "opus" and bit_rate <= _HARSH_OPUS.bit_rate,
    }


def estimated_channel(statistics: np.ndarray) -> Channel:
    """Return the full-band channel that best explains a recording's summary statistics."""
    values = _estimator().estimate(statistics)
    # A quiet recording from a dull microphone can look a little like Opus.
    values["opus"] = _estimator().estimate(statistics, certainty=0.9)["opus"]
    snr_db = round(CLEAN_SNR_DB - max(values["noise_db"], 0), 1)
    steady = Noise("steady", round(max(values["tilt_db"], float(DAMAGE_SCALES["tilt_db"][0])), 1))
    return Channel(
        snr_db=snr_db,
        noise=Noise() if snr_db >= _AUDIBLE_SNR_DB else Noise("babble") if values["babble"] > 0 else steady,
        rt60_s=round(max(values["rt60_s"], 0.0), 2),
        # Less than this is as often a limiter, or one loud vowel.
        clipped_share=round(values["clipped_share"], 3) if values["clipped_share"] > _LEAST_CLIPPED else 0.0,
        codec=_heard_codec(values),
    )


@cache
def _estimator() -> Estimator:
    return Estimator.from_arrays(DAMAGE_SCALES, builtin("damage"))


def _heard_codec(values: dict[str, float]) -> Codec | None:
    if values["amr"] > 0:
        return Codec("amr-nb", nearest_bit_rate(Codec("amr-nb", round(max(values["amr_bit_rate"], 0)))))
    if values["gsm"] > 0:
        return Codec("gsm", BIT_RATES["gsm"][0])
    return _HARSH_OPUS if values["opus"] > 0 else None
