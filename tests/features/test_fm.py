import numpy as np
import pytest
import scipy.signal

from forensicspk.features import fm
from forensicspk.features.fm import fm_features
from forensicspk.features.fm_banks import paper_banks, uniform_bank
from forensicspk.features.warping import warped
from tests.plain_prosody import plain_fm, plain_warp

EXTRACTORS = pytest.mark.parametrize("extractor", ["all-pole", "seosa"])


def noise(seconds):
    return np.random.default_rng(0).normal(0, 0.05, round(16_000 * seconds)).astype(np.float32)


@EXTRACTORS
@pytest.mark.parametrize("amplitude", [1e-4, 1.0])
@pytest.mark.parametrize("bank", [uniform_bank(), uniform_bank((100, 7660), 28)], ids=["narrow", "wide"])
def test_a_tone_40_hz_above_a_centre_measures_40(extractor, amplitude, bank):
    for band, centre_hz in enumerate(bank.centres_hz):
        tone = amplitude * np.sin(2 * np.pi * (centre_hz + 40) * np.arange(4800) / 16_000)
        offsets, measured = fm_features(tone, bank, extractor)
        assert offsets[10:20, band] == pytest.approx(40, abs=0.5)
        assert measured[10:20, band].all()


@EXTRACTORS
def test_offsets_equal_the_plain_formulae_across_blocks(extractor, monkeypatch):
    monkeypatch.setattr(fm, "_BLOCK_HOPS", 37)
    bank = paper_banks(uniform_bank(), np.zeros(14))["constant-q"]
    expected = np.nan_to_num(plain_fm(noise(1), bank, extractor))
    assert fm_features(noise(1), bank, extractor)[0] == pytest.approx(expected, abs=0.1)


@EXTRACTORS
def test_silence_is_zero_and_flagged(extractor):
    offsets, measured = fm_features(np.zeros(1600, np.float32), uniform_bank(), extractor)
    assert offsets.shape == (10, 14)
    assert not offsets.any() and not measured.any()


def test_filters_have_unit_gain_and_lose_3_db_at_their_edges():
    bank = uniform_bank()
    for band, taps in enumerate(bank.taps(8000)):
        at_hz = [bank.lows_hz[band], bank.centres_hz[band], bank.highs_hz[band]]
        gains = np.abs(scipy.signal.freqz(taps, worN=at_hz, fs=8000)[1])
        assert gains == pytest.approx([0.5**0.5, 1, 0.5**0.5], abs=0.01)


def test_fixed_banks_are_even_on_their_own_scales():
    banks = paper_banks(uniform_bank(), np.zeros(14))
    scales = {"uniform": lambda f: f, "constant-q": np.log, "bark": lambda f: 26.81 * f / (1960 + f) - 0.53}
    for name, scale in scales.items():
        steps = scale(banks[name].highs_hz) - scale(banks[name].lows_hz)
        assert steps == pytest.approx(np.full(14, (scale(3700) - scale(300)) / 14))


def test_a_flat_curve_makes_both_reallocations_uniform():
    banks = paper_banks(uniform_bank(), np.full(14, 0.7))
    for name in ("reallocation-1", "reallocation-2"):
        assert banks[name].centres_hz == pytest.approx(banks["uniform"].centres_hz)
        assert banks[name].widths_hz == pytest.approx(np.full(14, 3400 / 14))


def test_reallocation_narrows_the_filters_where_the_curve_is_high():
    banks = paper_banks(uniform_bank(), np.repeat([-0.5, 1.5], 7))
    first, second = banks["reallocation-1"], banks["reallocation-2"]
    # The weights are 1 and 3, so the area of 6800 gives each band 486.
    assert first.widths_hz[[0, -1]] == pytest.approx([6800 / 14, 6800 / 42], rel=1e-3)
    assert second.centres_hz == pytest.approx(first.centres_hz)
    assert second.widths_hz[[0, -1]] == pytest.approx([6800 / 14, 3400 / 14], rel=1e-3)


@pytest.mark.parametrize("length", [1, 90, 700])
def test_warping_equals_the_normal_quantile_of_tied_ranks(length):
    frames = np.random.default_rng(1).integers(0, 40, (length, 3)).astype(float)
    assert warped(frames) == pytest.approx(plain_warp(frames), abs=1e-5)


def test_warping_ignores_a_rising_transform():
    frames = np.random.default_rng(2).integers(-500, 500, (500, 2)) / 100
    assert np.array_equal(warped(np.exp(frames)), warped(frames))
