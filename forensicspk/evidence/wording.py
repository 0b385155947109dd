"""A likelihood ratio in words, which speak of the results and never of who spoke."""

import math
from dataclasses import dataclass

KNOWN_SPOKE = "if the known speaker spoke"


@dataclass(frozen=True, slots=True)
class VerbalScale:
    """Rising (least ratio, name) steps that start at 1. The first step supports neither proposition."""

    steps: tuple[tuple[float, str], ...]

    def __post_init__(self) -> None:
        ratios = [ratio for ratio, _ in self.steps]
        if (
            len(ratios) < 2
            or ratios[0] != 1
            or ratios != sorted(set(ratios))
            or not math.isfinite(sum(ratios))
        ):
            raise ValueError("A verbal scale needs two steps or more, with rising ratios that start at 1.")

    def step(self, log10_lr: float) -> int:
        """Return the index of the step that holds the ratio as it is reported."""
        ratio = rounded_ratio(log10_lr)
        return sum(ratio >= least for least, _ in self.steps) - 1


ENFSI_SCALE = VerbalScale(
    (
        (1, "uninformative"),
        (2, "weak"),
        (10, "moderate"),
        (100, "moderately strong"),
        (1_000, "strong"),
        (10_000, "very strong"),
        (1_000_000, "extremely strong"),
    )
)


def rounded_ratio(log10_lr: float) -> float:
    """Return the LR, or its inverse if below 1, to two figures. It rounds towards 1, never past a bound."""
    ratio = 10 ** min(abs(log10_lr), 15)
    unit = 10.0 ** (math.floor(math.log10(ratio) + 1e-9) - 1)
    return round(math.floor(ratio / unit + 1e-9) * unit, 1)


def ratio_text(log10_lr: float) -> str:
    """Return the LR as "240", "3.5" or "1/12"."""
    size = _size_text(log10_lr)
    return f"1/{size}" if log10_lr < 0 and size != "1" else size


def statement(log10_lr: float, population: str = "the reference population") -> str:
    """Return the sentence that reports an LR."""
    another_spoke = f"if another speaker from {population} spoke"
    size = _size_text(log10_lr)
    if size == "1":
        return f"The results are about as probable {KNOWN_SPOKE} as {another_spoke}."
    favoured, other = (KNOWN_SPOKE, another_spoke) if log10_lr > 0 else (another_spoke, KNOWN_SPOKE)
    return f"The results are about {size} times more probable {favoured} than {other}."


def verbal_conclusion(log10_lr: float, scale: VerbalScale = ENFSI_SCALE) -> str:
    """Return the verbal equivalent of an LR. Only a validated result may be given one."""
    step = scale.step(log10_lr)
    if step == 0:
        return "The results give no meaningful support to either proposition."
    who = "the known speaker" if log10_lr > 0 else "another speaker"
    other = "another speaker" if log10_lr > 0 else "the known speaker"
    strength = scale.steps[step][1]
    return f"The results give {strength} support to the proposition that {who} spoke, rather than {other}."


def bound_note(bounded: float, unbounded: float) -> str:
    """Say that a bound applied, or return nothing if none did."""
    if math.isclose(bounded, unbounded, abs_tol=1e-9):
        return ""
    return (
        f"The calibration gave {ratio_text(unbounded)}, which is more extreme than its validation can "
        f"support. The ratio was therefore limited to {ratio_text(bounded)}."
    )


def _size_text(log10_lr: float) -> str:
    return f"{rounded_ratio(log10_lr):,.1f}".removesuffix(".0")
