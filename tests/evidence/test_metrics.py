import lir.metrics
import numpy as np
import pytest
from lir.algorithms.bayeserror import elub as lir_elub
from lir.data.models import LLRData
from sklearn.metrics import roc_curve

from forensicspk.evidence import curves, metrics
from forensicspk.evidence.bounds import elub


def draw(seed):
    rng = np.random.default_rng(seed)
    separation = rng.uniform(0.1, 3)
    same = rng.normal(separation, rng.uniform(0.5, 2), rng.integers(5, 80))
    different = rng.normal(-separation, rng.uniform(0.5, 2), rng.integers(20, 900))
    # Every other draw has ties, which lie between the thresholds that the bounds try.
    return (same.round(1) + 0.005, different.round(1) + 0.005) if seed % 2 else (same, different)


def labelled(same, different):
    return np.concatenate([same, different]), np.repeat([1, 0], [len(same), len(different)])


@pytest.mark.parametrize("seed", range(12))
def test_cllr_cllr_min_and_bounds_agree_with_lir(seed):
    same, different = draw(seed)
    llrs, labels = labelled(same, different)
    data = LLRData(features=llrs, labels=labels)
    assert metrics.cllr(same, different) == pytest.approx(lir.metrics.cllr(data))
    assert metrics.cllr_min(same, different) == pytest.approx(lir.metrics.cllr_min(data))
    assert elub(same, different) == pytest.approx(lir_elub(llrs, labels, add_misleading=1))


def test_evenly_spread_ratios_give_their_known_figures():
    same, different = np.linspace(-0.5, 4, 50), np.linspace(-5, 0.5, 1000)
    assert elub(same, different) == pytest.approx((-1.50, 2.52))
    assert metrics.cllr(same, different) == pytest.approx(0.2629, abs=1e-4)
    assert metrics.cllr_min(same, different) == pytest.approx(0.1997, abs=1e-4)


def test_ratios_that_mislead_are_bounded_to_one():
    assert elub(np.linspace(-3, -1, 30), np.linspace(1, 3, 300)) == (0, 0)


@pytest.mark.parametrize("seed", range(6))
def test_eer_and_min_dcf_agree_with_the_roc_curve(seed):
    same, different = draw(seed)
    scores, labels = labelled(same, different)
    false_alarms, hits, _ = roc_curve(labels, scores, drop_intermediate=False)
    crossing = np.interp(0, false_alarms + hits - 1, false_alarms)
    assert metrics.eer(same, different) == pytest.approx(100 * crossing)
    assert metrics.min_dcf(same, different) == pytest.approx(min(0.1 * (1 - hits) + 0.99 * false_alarms))


def test_the_det_curve_keeps_the_area_of_the_full_curve():
    same, different = draw(3)
    false_alarms, misses = curves.det_curve(same, different)
    wrongly_ordered = np.mean(same[:, None] < different) + np.mean(same[:, None] == different) / 2
    assert -np.trapezoid(misses, false_alarms) == pytest.approx(wrongly_ordered)


def test_cross_entropy_at_even_odds_is_cllr():
    same, different = draw(4)
    log10_odds, *entropies = curves.ece_curves(same, different)
    at_even_odds = [curve[np.abs(log10_odds).argmin()] for curve in entropies]
    assert at_even_odds == pytest.approx(
        [metrics.cllr(same, different), metrics.cllr_min(same, different), 1]
    )


def test_tippett_curves_count_the_trials_on_each_side():
    same, different = draw(5)
    log10_lrs, at_or_below, at_or_above = curves.tippett_curves(same, different)
    assert at_or_below == pytest.approx((same[:, None] <= log10_lrs).mean(0))
    assert at_or_above == pytest.approx((different[:, None] >= log10_lrs).mean(0))
