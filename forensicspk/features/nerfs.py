"""Nonuniform extraction region features (Kajarekar et al., 2004): one prosodic vector for each region.

The paper lists the first 13 of its 32 features; the other 19 are our choice. NaN means undefined.
"""

import math

import numpy as np

from forensicspk.audio.speech import FRAMES_PER_S
from forensicspk.features.durations import DurationNorms, Phones
from forensicspk.features.prosody import Prosody
from forensicspk.features.regions import Region
from forensicspk.features.stylisation import Stylised

NERF_NAMES = (
    "MEAN_STY_F0_LOG",
    "MAX_STY_F0_LOG",
    "STY_F0_RANGE",
    "MAX_NEG_SLOPE_F0_LOG",
    "NUM_NODES_F0_LOG",
    "NUM_R_FRAMES_NORM_V",
    "NUM_V_FRAMES_NORM_LENGTH",
    "REGION_LENGTH_LOG",
    "MAX_NEG_SLOPE_ENERGY_LOG",
    "AVE_Z_PHONE_DUR",
    "AVE_Z_VOWEL_DUR",
    "AVE_N_PHONE_DUR",
    "AVE_N_VOWEL_DUR",
    "MIN_STY_F0_LOG",
    "FIRST_STY_F0_LOG",
    "LAST_STY_F0_LOG",
    "STD_F0_LOG",
    "MAX_POS_SLOPE_F0_LOG",
    "AVE_ABS_SLOPE_F0",
    "LAST_SLOPE_F0",
    "NUM_F_FRAMES_NORM_V",
    "MAX_POS_SLOPE_ENERGY_LOG",
    "ENERGY_RANGE",
    "MEAN_ENERGY",
    "NUM_NODES_ENERGY_LOG",
    "NUM_R_FRAMES_ENERGY_NORM_LENGTH",
    "MAX_Z_PHONE_DUR",
    "MAX_Z_VOWEL_DUR",
    "LAST_Z_VOWEL_DUR",
    "VOWELS_PER_S",
    "PAUSE_BEFORE_LOG",
    "PAUSE_AFTER_LOG",
)

# A line rises or falls when it is steeper than this, in semitones or dB per second.
_LEVEL_SLOPE = 2.0
_NEPERS_PER_SEMITONE = math.log(2) / 12


def nerfs(prosody: Prosody, phones: Phones, norms: DurationNorms) -> np.ndarray:
    """Return (n_regions, 32) float32 features, in the order of NERF_NAMES."""
    z_scores, ratios = norms.normalise(phones)
    vectors = np.empty((len(prosody.regions), len(NERF_NAMES)), np.float32)
    for row, region in enumerate(prosody.regions):
        inside = slice(*np.searchsorted(phones.middle_frames, [region.start, region.stop]))
        features = (
            _pitch_features(prosody.pitch.frames(region.start, region.stop))
            | _energy_features(prosody.energy.frames(region.start, region.stop))
            | _duration_features(z_scores[inside], ratios[inside], phones.is_vowel[inside])
            | _timing_features(region, int(phones.is_vowel[inside].sum()))
        )
        vectors[row] = [features.get(name, math.nan) for name in NERF_NAMES]
    return vectors


def _pitch_features(pitch: Stylised) -> dict[str, float]:
    voiced = np.isfinite(pitch.values)
    log_hz, slopes = pitch.values[voiced] * _NEPERS_PER_SEMITONE, pitch.slopes[voiced]
    features = {"NUM_V_FRAMES_NORM_LENGTH": len(log_hz) / len(voiced)}
    if len(log_hz) == 0:
        return features
    return features | {
        "MEAN_STY_F0_LOG": math.log(np.exp(log_hz).mean()),
        "MAX_STY_F0_LOG": log_hz.max(),
        "MIN_STY_F0_LOG": log_hz.min(),
        "FIRST_STY_F0_LOG": log_hz[0],
        "LAST_STY_F0_LOG": log_hz[-1],
        "STY_F0_RANGE": np.ptp(log_hz),
        "STD_F0_LOG": log_hz.std(),
        "MAX_POS_SLOPE_F0_LOG": _log_steepest_rise(slopes),
        "MAX_NEG_SLOPE_F0_LOG": _log_steepest_rise(-slopes),
        "AVE_ABS_SLOPE_F0": np.abs(slopes).mean(),
        "LAST_SLOPE_F0": slopes[-1],
        "NUM_R_FRAMES_NORM_V": _rising_share(slopes),
        "NUM_F_FRAMES_NORM_V": _rising_share(-slopes),
        "NUM_NODES_F0_LOG": math.log(max(1, int(pitch.nodes.sum()))),
    }


def _energy_features(energy: Stylised) -> dict[str, float]:
    return {
        "MAX_POS_SLOPE_ENERGY_LOG": _log_steepest_rise(energy.slopes),
        "MAX_NEG_SLOPE_ENERGY_LOG": _log_steepest_rise(-energy.slopes),
        "ENERGY_RANGE": np.ptp(energy.values),
        "MEAN_ENERGY": energy.values.mean(),
        "NUM_NODES_ENERGY_LOG": math.log(max(1, int(energy.nodes.sum()))),
        "NUM_R_FRAMES_ENERGY_NORM_LENGTH": _rising_share(energy.slopes),
    }


def _duration_features(z_scores: np.ndarray, ratios: np.ndarray, is_vowel: np.ndarray) -> dict[str, float]:
    features: dict[str, float] = {}
    if len(z_scores):
        features |= {
            "AVE_Z_PHONE_DUR": z_scores.mean(),
            "MAX_Z_PHONE_DUR": z_scores.max(),
            "AVE_N_PHONE_DUR": ratios.mean(),
        }
    if is_vowel.any():
        features |= {
            "AVE_Z_VOWEL_DUR": z_scores[is_vowel].mean(),
            "MAX_Z_VOWEL_DUR": z_scores[is_vowel].max(),
            "LAST_Z_VOWEL_DUR": z_scores[is_vowel][-1],
            "AVE_N_VOWEL_DUR": ratios[is_vowel].mean(),
        }
    return features


def _timing_features(region: Region, n_vowels: int) -> dict[str, float]:
    length_s = (region.stop - region.start) / FRAMES_PER_S
    return {
        "REGION_LENGTH_LOG": math.log(length_s),
        "VOWELS_PER_S": n_vowels / length_s,
        "PAUSE_BEFORE_LOG": math.log(region.pause_before_s),
        "PAUSE_AFTER_LOG": math.log(region.pause_after_s),
    }


def _log_steepest_rise(slopes: np.ndarray) -> float:
    steepest = slopes.max()
    return math.log(steepest) if steepest > _LEVEL_SLOPE else math.nan


def _rising_share(slopes: np.ndarray) -> float:
    return np.count_nonzero(slopes > _LEVEL_SLOPE) / len(slopes)
