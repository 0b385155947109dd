import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forensicspk.evidence import wording


@pytest.mark.parametrize(
    ("lr", "text"),
    [(1, "1"), (0.95, "1"), (3.57, "3.5"), (100, "100"), (99.9, "99"), (2490, "2,400"), (0.08, "1/12")],
)
def test_ratios_are_written_to_two_figures(lr, text):
    assert wording.ratio_text(math.log10(lr)) == text


@settings(derandomize=True)
@given(st.floats(-9, 9))
def test_rounding_never_overstates_the_evidence(log10_lr):
    assert 0.9 * 10 ** abs(log10_lr) <= wording.rounded_ratio(log10_lr) <= 10 ** abs(log10_lr) * (1 + 1e-8)


def test_a_ratio_below_one_is_reported_for_the_other_proposition():
    sentence = wording.statement(-1, "the staff")
    assert "10 times more probable if another speaker from the staff spoke than if the known" in sentence
    assert "moderate support to the proposition that another speaker spoke" in wording.verbal_conclusion(-1)


def test_a_bound_is_mentioned_only_when_it_applied():
    assert wording.bound_note(1.5, 1.5) == ""
    assert "limited to 100" in wording.bound_note(2, 3.4)
