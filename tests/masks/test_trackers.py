import numpy as np
import pytest
from scipy import special

from forensicspk.masks.gains import speech_power
from forensicspk.masks.trackers import TRACKERS, initial_state

ADAPTIVE = sorted(set(TRACKERS) - {"initial50ms"})


def periodogram(n_frames, seed=0):
    return np.random.default_rng(seed).exponential(size=(n_frames, 257)).astype(np.float32)


def track(name, power, block=10**9, first=None):
    state = initial_state(name, power[:5].mean(0) if first is None else first)
    noise = np.empty_like(power)
    for start in range(0, len(power), block):
        TRACKERS[name](power[start : start + block], state, start, noise[start : start + block])
    return noise


def decibels(power):
    return 10 * np.log10(np.mean(power, dtype=np.float64))


@pytest.mark.parametrize("name", TRACKERS)
def test_a_tracker_scales_with_the_input_power(name):
    power = periodogram(200)
    np.testing.assert_allclose(track(name, 1024 * power), 1024 * track(name, power), rtol=1e-4)


@pytest.mark.parametrize("name", TRACKERS)
def test_blocks_leave_no_seam(name):
    power = periodogram(400)
    np.testing.assert_array_equal(track(name, power, block=37), track(name, power))


@pytest.mark.parametrize("name", TRACKERS)
def test_digital_silence_leaves_a_positive_estimate(name):
    power = periodogram(600)
    power[:50] = power[200:500] = 0
    noise = track(name, power)
    assert np.isfinite(noise).all() and (noise > 0).all()


@pytest.mark.parametrize(
    ("name", "low_db", "high_db"),
    [
        ("hirsch95", -0.5, 0),
        ("cohen02", -0.4, 0.1),
        ("lin03mod", -0.8, -0.2),
        ("doblinger95", -4.3, -3.3),
        ("lin03", -40, -15),
        ("martin06", -1, 1),
        ("rangachari06", -2.5, 0),
    ],
)
def test_the_bias_in_steady_noise_is_the_known_one(name, low_db, high_db):
    assert low_db < decibels(track(name, periodogram(1500), first=np.ones(257))[500:]) < high_db


@pytest.mark.parametrize("name", ADAPTIVE)
def test_a_burst_of_speech_is_not_taken_for_noise(name):
    power = periodogram(440)
    power[400:, 40:60] *= 100
    assert decibels(track(name, power)[-1, 40:60]) < 12


@pytest.mark.parametrize(
    ("name", "follows"),
    [
        ("cohen02", True),
        ("martin06", True),
        ("rangachari06", True),
        ("hirsch95", False),
        ("initial50ms", False),
    ],
)
def test_only_the_minimum_trackers_follow_a_large_rise(name, follows):
    power = periodogram(1200)
    power[200:] *= 100
    assert (decibels(track(name, power)[-100:]) > 16) == follows


@pytest.mark.parametrize("rule", ["mmse-stsa", "log-stsa"])
def test_the_tabulated_gains_equal_ephraim_and_malahs_formulae(rule):
    noise = periodogram(60, seed=1) + 0.1
    power = noise * (10 ** np.random.default_rng(2).uniform(-2.9, 2.9, noise.shape)).astype(np.float32)
    expected, last = [], 1.0
    for z, n in zip(power.astype(float), noise.astype(float), strict=True):
        gamma = z / n
        xi = np.maximum(0.98 * last + 0.02 * np.maximum(gamma - 1, 0), 10**-2.5)
        u = gamma * xi / (1 + xi)
        if rule == "log-stsa":
            gain = xi / (1 + xi) * np.exp(0.5 * special.exp1(u))
        else:
            gain = special.gamma(1.5) * np.sqrt(u) / gamma * special.hyp1f1(-0.5, 1, -u)
        expected.append(gain**2 * z)
        last = expected[-1] / n
    np.testing.assert_allclose(speech_power(rule, 1, power, noise, np.ones(257)), expected, rtol=1e-3)


@pytest.mark.parametrize(
    ("rule", "over_subtraction", "expected"),
    [("magnitude", 1, [2e-4, 2, 32]), ("magnitude", 3, [2e-4, 2e-4, 8]), ("power", 3, [0.02, 2, 44])],
)
def test_subtraction_takes_the_noise_away_down_to_a_floor(rule, over_subtraction, expected):
    power = np.array([[2.0, 8, 50]])
    found = speech_power(rule, over_subtraction, power, np.full_like(power, 2), np.ones(3))
    np.testing.assert_allclose(found[0], expected)
