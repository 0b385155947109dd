"""The validation plots."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from forensicspk.evidence import curves
from forensicspk.evidence.metrics import eer
from forensicspk.evidence.validation import Validation
from forensicspk.report.canvas import BLUE, DASHES, INK, MUTED, RULE, RUST, SERIES, canvas, svg

Scores = tuple[np.ndarray, np.ndarray]  # same speaker, different speakers

_HEIGHT_IN = 3.15
_LEFT, _RIGHT = (0.075, 0.13, 0.395, 0.79), (0.595, 0.13, 0.395, 0.79)
_DET_LIMITS = curves.probit(np.array([0.0005, 0.7]))
# Beyond this, a few extreme trials would squeeze the part of a Tippett plot that matters.
_WIDEST_LOG10_LR = 8


def det_and_tippett(validation: Validation, log10_lr: float | None = None) -> str:
    """Return the two plots side by side, with a case's result marked on the second."""
    with canvas(_HEIGHT_IN) as figure:
        _det(figure.add_axes(_LEFT), {"": (validation.same, validation.different)})
        _tippett(figure.add_axes(_RIGHT), validation, log10_lr)
        return svg(figure)


def tippett_and_entropy(validation: Validation) -> str:
    with canvas(_HEIGHT_IN) as figure:
        _tippett(figure.add_axes(_LEFT), validation, None)
        _entropy(figure.add_axes(_RIGHT), validation)
        return svg(figure)


def det_of_each(systems: Mapping[str, Scores]) -> str:
    with canvas(3.7) as figure:
        axes = figure.add_axes((0.075, 0.11, 0.485, 0.825))
        _det(axes, systems)
        axes.legend(loc="upper left", bbox_to_anchor=(1.04, 1), borderaxespad=0, handlelength=2.6)
        return svg(figure)


def _det(axes: Axes, systems: Mapping[str, Scores]) -> None:
    axes.plot(_DET_LIMITS, _DET_LIMITS, color=RULE, linewidth=0.6)
    equals = [curves.probit(eer(*scores) / 100) for scores in systems.values()]
    for index, ((name, scores), equal) in enumerate(zip(systems.items(), equals, strict=True)):
        colour, dashes = SERIES[index % len(SERIES)], DASHES[index % len(DASHES)]
        false_alarms, misses = curves.det_curve(*scores)
        axes.plot(curves.probit(false_alarms), curves.probit(misses), color=colour, ls=dashes, label=name)
        axes.plot(equal, equal, "o", color=colour, markersize=4, markeredgecolor="white", markeredgewidth=0.6)
    if all(equal < _DET_LIMITS[0] for equal in equals):
        message = "The errors are too few\nto show at this scale."
        axes.text(0.5, 0.5, message, transform=axes.transAxes, ha="center", va="center", backgroundcolor="w")
    places = curves.probit(np.array(curves.DET_TICKS_PERCENT) / 100)
    labels = [f"{percent:g}" for percent in curves.DET_TICKS_PERCENT]
    axes.set_xticks(places, labels)
    axes.set_yticks(places, labels)
    axes.set(xlim=_DET_LIMITS, ylim=_DET_LIMITS)
    _finish(axes, "Detection error trade-off (DET)", "False alarms (%)", "Misses (%)")


def _tippett(axes: Axes, validation: Validation, log10_lr: float | None) -> None:
    log10_lrs, same, different = curves.tippett_curves(validation.same, validation.different)
    marks = [0, *validation.bounds, log10_lr or 0]
    low = min(max(log10_lrs[0], -_WIDEST_LOG10_LR), *marks) - 0.3
    high = max(min(log10_lrs[-1], _WIDEST_LOG10_LR), *marks) + 0.3
    for start, end in ((low, validation.bounds[0]), (validation.bounds[1], high)):
        axes.axvspan(start, end, color="#f0f2f5", linewidth=0, zorder=0)
    axes.plot([0, 0], [0, 100], color=MUTED, linewidth=0.5)
    axes.plot(log10_lrs, 100 * different, color=RUST, linestyle=DASHES[1])
    axes.plot(log10_lrs, 100 * same, color=BLUE)
    # The names stand above the curves' ends, where no curve can cross them.
    axes.text(0.02, 0.985, "Different speakers", color=RUST, transform=axes.transAxes, va="top", size=8.5)
    axes.text(
        0.98, 0.985, "Same speaker", color=BLUE, transform=axes.transAxes, va="top", ha="right", size=8.5
    )
    if log10_lr is not None:
        axes.plot([log10_lr] * 2, [0, 100], color=INK, linewidth=1)
        side = -1 if log10_lr > (low + high) / 2 else 1
        axes.annotate(
            "This case",
            (log10_lr, 98),
            (6 * side, 0),
            textcoords="offset points",
            rotation=90,
            rotation_mode="anchor",
            ha="right",
            va="center",
            size=8.5,
        )
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    axes.set(xlim=(low, high), ylim=(0, 110), yticks=range(0, 101, 20))
    _finish(axes, "Tippett plot", "log₁₀ likelihood ratio", "Share of trials (%)")


def _entropy(axes: Axes, validation: Validation) -> None:
    log10_odds, actual, best, neutral = curves.ece_curves(validation.same, validation.different)
    axes.plot(log10_odds, neutral, color=MUTED, linestyle=DASHES[2], label="Always LR = 1")
    axes.plot(log10_odds, actual, color=BLUE, label="This system")
    axes.plot(log10_odds, best, color=RUST, linestyle=DASHES[1], label="Perfectly calibrated")
    axes.legend(loc="upper left", labelspacing=0.25)
    axes.set(xlim=log10_odds[[0, -1]], ylim=(0, 1.35 * max(1, actual.max())))
    _finish(axes, "Empirical cross-entropy", "log₁₀ prior odds", "Cost (bits)")


def _finish(axes: Axes, title: str, across: str, up: str) -> None:
    axes.set_title(title, loc="left", fontsize=9.5, fontweight="bold", pad=5)
    axes.set(xlabel=across, ylabel=up)
    axes.grid()
