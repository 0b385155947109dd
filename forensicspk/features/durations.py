"""Phone durations, from the analyst's alignment or else from pseudo-phones, and their normalisation."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from forensicspk.audio.levels import runs
from forensicspk.audio.speech import FRAMES_PER_S, Segment, Speech
from forensicspk.features.prosody import Prosody
from forensicspk.storage import Arrays

PSEUDO_VOWEL, PSEUDO_GAP = "(energy peak)", "(gap)"

_PEAK_REACH_FRAMES = 6
_PEAK_DEPTH_DB = 4.0
_SHORTEST_VOWEL_FRAMES = 3
_FEWEST_TOKENS = 10

_SILENCES = {"", "sil", "sp", "spn", "pau", "h#", "epi", "<p:>", "<p>", "<eps>", "<sil>", "#", "_"}
_ARPABET_VOWELS = {
    *("aa", "ae", "ah", "ao", "aw", "ax", "axr", "ay", "eh", "er"),
    *("ey", "ih", "ix", "iy", "ow", "oy", "uh", "uw", "ux"),
}
_IPA_AND_SAMPA_VOWELS = set("aeiouyæøœɶɑɒɐəɘɚɛɜɝɞɤɨɪɔɵʉʊʌɯʏᵻ" + "AEIOUYVQ@{}&1236789")
_STRESS_MARKS = "ˈˌ\"'%"


@dataclass(frozen=True, eq=False)
class Phones:
    """Phones in order of time, without the silences. Each array has one value per phone."""

    middle_frames: np.ndarray
    durations_s: np.ndarray
    labels: np.ndarray
    is_vowel: np.ndarray


@dataclass(frozen=True, eq=False)
class DurationNorms:
    """The mean and the standard deviation of each phone's duration, by sorted label."""

    labels: np.ndarray
    means_s: np.ndarray
    deviations_s: np.ndarray

    @classmethod
    def fit(cls, recordings: Sequence[Phones]) -> Self:
        """Return the norms of every phone that occurs often enough."""
        durations_s = np.concatenate([phones.durations_s for phones in recordings])
        tokens = np.concatenate([phones.labels for phones in recordings])
        labels, index, counts = np.unique(tokens, return_inverse=True, return_counts=True)
        means_s = np.bincount(index, durations_s) / counts
        deviations_s = np.sqrt(np.bincount(index, (durations_s - means_s[index]) ** 2) / counts)
        common = counts >= _FEWEST_TOKENS
        return cls(labels[common], means_s[common], deviations_s[common])

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(arrays["labels"], arrays["means_s"], arrays["deviations_s"])

    def to_arrays(self) -> Arrays:
        return dict(vars(self))

    def normalise(self, phones: Phones) -> tuple[np.ndarray, np.ndarray]:
        """Return each duration as (d - mean) / deviation, and as d / mean.

        A phone that these norms lack is measured against the recording's own tokens of it, or if those
        are few against its other vowels or consonants. The norms of another inventory would shift both
        sides of a pair alike, and so make them seem similar.
        """
        means_s, deviations_s = np.empty((2, len(phones.labels)))
        for group in (phones.is_vowel, ~phones.is_vowel):
            if group.any():
                durations_s = phones.durations_s[group]
                means_s[group], deviations_s[group] = durations_s.mean(), durations_s.std()
        for norms in (self.fit([phones]), self):
            listed = np.isin(phones.labels, norms.labels)
            rows = np.searchsorted(norms.labels, phones.labels[listed])
            means_s[listed], deviations_s[listed] = norms.means_s[rows], norms.deviations_s[rows]
        return (phones.durations_s - means_s) / np.maximum(deviations_s, 1e-3), phones.durations_s / means_s


def find_phones(speech: Speech, prosody: Prosody) -> Phones:
    return aligned_phones(speech.phones) if speech.phones else pseudo_phones(speech, prosody)


def aligned_phones(tier: Sequence[Segment]) -> Phones:
    """Read a phone tier in ARPAbet, IPA or SAMPA."""
    spoken = [phone for phone in tier if phone.label.strip().lower() not in _SILENCES]
    spoken.sort(key=lambda phone: phone.start_s)
    labels = [phone.label.strip() for phone in spoken]
    starts_s, ends_s = np.array([(phone.start_s, phone.end_s) for phone in spoken]).reshape(-1, 2).T
    return Phones(
        (starts_s + ends_s) / 2 * FRAMES_PER_S, ends_s - starts_s, np.array(labels, str), _vowels(labels)
    )


def pseudo_phones(speech: Speech, prosody: Prosody) -> Phones:
    """Approximate vowels by voiced peaks of energy, and all other phones by the gaps between them."""
    energy_db = np.nan_to_num(prosody.energy_db, nan=-np.inf)
    padded = np.pad(energy_db, _PEAK_REACH_FRAMES, constant_values=-np.inf)
    peaks_db = np.max([padded[at : at + len(energy_db)] for at in range(2 * _PEAK_REACH_FRAMES + 1)], 0)
    vowels = runs(np.isfinite(prosody.pitch.values) & (energy_db > peaks_db - _PEAK_DEPTH_DB))
    vowels = vowels[vowels[:, 1] - vowels[:, 0] >= _SHORTEST_VOWEL_FRAMES]
    edges = np.zeros(len(energy_db) + 1, np.int8)
    edges[vowels] = 1, -1
    gaps = runs(speech.active & np.isfinite(energy_db) & (np.cumsum(edges[:-1]) == 0))
    spans = np.concatenate([vowels, gaps])
    order = np.argsort(spans[:, 0])
    (starts, stops), is_vowel = spans[order].T, order < len(vowels)
    labels = np.where(is_vowel, PSEUDO_VOWEL, PSEUDO_GAP)
    return Phones((starts + stops) / 2, (stops - starts) / FRAMES_PER_S, labels, is_vowel)


def _vowels(labels: list[str]) -> np.ndarray:
    """ARPAbet's V and Y are consonants and SAMPA's are vowels, so the whole tier decides the alphabet."""
    as_arpabet = np.array([label.lower().rstrip("012") in _ARPABET_VOWELS for label in labels], bool)
    initials = [unicodedata.normalize("NFD", label).lstrip(_STRESS_MARKS)[:1] for label in labels]
    as_symbols = np.array([initial in _IPA_AND_SAMPA_VOWELS for initial in initials], bool)
    return as_arpabet if 2 * as_arpabet.sum() >= as_symbols.sum() else as_symbols
