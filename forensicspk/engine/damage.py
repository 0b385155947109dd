"""A pair of conditions as the few numbers that the built-in calibration depends on."""

from collections.abc import Sequence

import numpy as np

from forensicspk.conditions.condition import FULL_BAND_HZ, Condition
from forensicspk.features.cepstra import hz_to_mel

# So many of the measures, from the first, say how bad the worse side is.
DAMAGE_KINDS = 9

# Beyond this, more speech is not known to make a score mean more.
_LONGEST_S = 60.0
_NOISELESS_DB = 30.0
# Bit rates at which a codec does about as much harm as AMR at its lowest.
_HARSH_BIT_RATES = {"amr-nb": 4750, "gsm": 8000, "g711": 4000, "opus": 5500, "mp3": 9000, "aac": 8000}


def pair_damage(known: Sequence[Condition], questioned: Sequence[Condition], rows: np.ndarray) -> np.ndarray:
    """Return (n, F) measures, each about 0 for none and 1 for much. rows : (n, 2) indices of the sides."""
    sides = np.stack([_measures(known)[rows[:, 0]], _measures(questioned)[rows[:, 1]]])
    low, high, notched, noise, babble, echo, clipping, coding, _ = sides.max(0).T
    lost = low + high + notched
    least = sides.min(0).T
    own = sides[0].T
    return np.column_stack(
        [
            *(lost, lost**2, low, noise, noise**2, babble, echo, clipping, coding),
            *(sides[1, :, -1], own[-1], lost * noise),
            # Damage that the two sides have in common makes strangers sound alike.
            *(least[0] + least[1], least[3], least[5]),
            # Most methods treat the two sides differently.
            *(own[0] + own[1], own[3]),
        ]
    )


def _measures(conditions: Sequence[Condition]) -> np.ndarray:
    return np.array([_measure(condition) for condition in conditions])


def _measure(condition: Condition) -> tuple[float, ...]:
    channel = condition.channel
    full = float(hz_to_mel(FULL_BAND_HZ[1]))
    low, high = hz_to_mel(np.array(channel.band_hz)) / full
    notched = sum(float(hz_to_mel(top) - hz_to_mel(bottom)) for bottom, top in channel.notches_hz) / full
    noise = max(0.0, 1 - channel.snr_db / _NOISELESS_DB)
    codec = channel.codec
    return (
        2 * low,
        2 * (1 - high),
        2 * notched,
        noise,
        noise * (channel.noise.kind == "babble"),
        channel.rt60_s,
        2 * channel.clipped_share,
        min(1.0, _HARSH_BIT_RATES[codec.name] / codec.bit_rate) if codec else 0.0,
        2 / np.sqrt(np.clip(condition.speech_s, 1, _LONGEST_S)),
    )
