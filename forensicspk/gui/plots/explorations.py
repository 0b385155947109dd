"""The views of what a result rests on: time, bands, the measured condition, and the other methods."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from forensicspk.engine.insight import Reading, shared_band_hz
from forensicspk.engine.results import Comparison
from forensicspk.evidence.wording import ratio_text
from forensicspk.gui import theme
from forensicspk.gui.legend import Key
from forensicspk.gui.model.phrases import signed
from forensicspk.gui.model.viewport import Viewport
from forensicspk.gui.plots.figure import Range
from forensicspk.gui.plots.plot import Plot, ratio_ticks
from forensicspk.gui.table import Row, Table, number, ratio
from forensicspk.gui.widgets import row
from forensicspk.methods.fm import speaker_information


class TimePlot(Plot):
    def __init__(self) -> None:
        explanation = (
            "Each stretch is weighed alone, so its ratio is weaker than the whole's. They do not add up."
        )
        super().__init__("Evidence along the questioned recording", "Time", "Likelihood ratio", explanation)

    def draw(self, comparison: Comparison, readings: Sequence[Reading]) -> None:
        colours, whole = theme.current(), comparison.log10_lr or 0.0
        given = [(r.span, r.log10_lr) for r in readings if r.span and r.log10_lr is not None]
        span, duration_s = _around([whole, *(value for _, value in given)]), comparison.questioned.duration_s
        self.begin((0, duration_s), span, Viewport.whole(duration_s).ticks(10), ratio_ticks(*span, most=5))
        for sign, key in (
            (1, Key("supports the known speaker", colours.nth(0), "box")),
            (-1, Key("supports another speaker", colours.nth(1), "box")),
        ):
            chosen = [(where, value) for where, value in given if sign * value >= 0]
            self.bars([where for where, _ in chosen], [value for _, value in chosen], key)
        _shade_declined(self, readings)
        self.rule(0, Key("", colours.muted), level=True)
        self.rule(whole, Key("the whole recording", colours.text, "dashes"), level=True)
        self.readout = lambda x, _: _reading_at(readings, x)


class BandPlots(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.evidence = Plot(
            "Evidence across bands",
            "Frequency (Hz)",
            "Change in log₁₀ LR",
            "How much the unbounded ratio owes to each band: its log10 less that with the band filtered out.",
        )
        self.information = Plot(
            "Where speaker information lies",
            "Frequency (Hz)",
            "KL distance",
            "How far apart the background speakers lie in each band, whoever speaks in this case.",
        )
        self.setLayout(row(self.evidence, self.information, spacing=16))

    def draw(self, comparison: Comparison, readings: Sequence[Reading]) -> None:
        colours, (low_hz, high_hz) = theme.current(), shared_band_hz(comparison)
        whole = comparison.lr.unbounded if comparison.lr else 0.0
        owed = [(r.span, whole - r.unbounded) for r in readings if r.span and r.unbounded is not None]
        self.evidence.begin((0, high_hz * 1.04), _around([value for _, value in owed], 0.25))
        for sign, key in (
            (1, Key("raises the ratio", colours.nth(0), "box")),
            (-1, Key("lowers it", colours.nth(1), "box")),
        ):
            chosen = [(where, value) for where, value in owed if sign * value >= 0]
            self.evidence.bars([where for where, _ in chosen], [value for _, value in chosen], key)
        _shade_declined(self.evidence, readings)
        self.evidence.rule(0, Key("", colours.muted), level=True)
        self.evidence.readout = lambda x, _: _reading_at(readings, x)

        bands, plot = speaker_information(), self.information
        edges_hz, distances = bands.edges_hz, bands.kl_distance
        plot.begin((0, 8000), (0, 1.1 * float(distances.max())))
        plot.curve(
            edges_hz.repeat(2),
            np.pad(distances.repeat(2), 1),
            Key("between speakers", colours.nth(2)),
            fill=True,
        )
        gaps = [
            gap
            for each in (*comparison.known, comparison.questioned)
            for gap in each.condition.channel.notches_hz
        ]
        for start, end in {(0.0, low_hz), (high_hz, 8000.0), *gaps}:
            if start < end:
                plot.shade(start, end, Key("lost in this case", colours.border, "box"))
        plot.readout = lambda x, _: f"{x:.0f} Hz"


class SensitivityPlot(Plot):
    def __init__(self) -> None:
        explanation = (
            "The same sound, weighed as if the questioned recording had been measured a little otherwise."
        )
        super().__init__(
            "If the condition had been measured otherwise",
            "Likelihood ratio, before bounding",
            "",
            explanation,
        )

    def draw(self, comparison: Comparison, readings: Sequence[Reading]) -> None:
        assert comparison.lr is not None
        colours, lr = theme.current(), comparison.lr
        given = [(-place, r.unbounded) for place, r in enumerate(readings) if r.unbounded is not None]
        values = [lr.unbounded, *(value for _, value in given)]
        span = (min(values) - 1.1, max(values) + 1.1)
        names = [(-place, r.name + " (declined)" * bool(r.reasons)) for place, r in enumerate(readings)]
        self.begin(span, (0.3 - len(readings), 0.7), ratio_ticks(*span), names)
        self.canvas.getAxis("left").setWidth(
            max(self.legend.fontMetrics().horizontalAdvance(n) for _, n in names) + 14
        )
        for place, value in given:
            self.curve([lr.unbounded, value], [place, place], Key("", colours.nth(0)))
        self.dots(values[1:], [place for place, _ in given], Key("nudged", colours.nth(0), "dot"))
        self.rule(lr.unbounded, Key("as measured", colours.text))
        for start, end in ((-99, lr.bounds[0]), (lr.bounds[1], 99)):
            self.shade(start, end, Key("beyond bounds", colours.border, "box"))
        bounded = [lr.bounded, *(r.log10_lr for r in readings if r.log10_lr is not None)]
        low, high = ratio_text(min(bounded)), ratio_text(max(bounded))
        self.set_note(
            f"The bounded ratio stays at {low}"
            if low == high
            else f"The bounded ratio moves between {low} and {high}"
        )
        self.readout = lambda _, y: _words(readings[int(np.clip(round(-y), 0, len(readings) - 1))])


class MethodTable(Table):
    def __init__(self) -> None:
        super().__init__(
            "All methods side by side",
            ("Method", "Likelihood ratio", "Before bounding", "Cllr", "Raw score", "Note"),
        )

    def draw(self, comparison: Comparison, readings: Sequence[Reading]) -> None:
        def note(reading: Reading) -> str:
            return " ".join(reading.reasons) or (
                "This run's method." if reading.name == comparison.method else ""
            )

        self.show_rows(
            [
                Row(
                    (
                        r.name,
                        ratio(r.log10_lr),
                        ratio(r.unbounded),
                        number(r.cllr, ".2f"),
                        number(r.score, ".3f"),
                        note(r),
                    )
                )
                for r in readings
            ]
        )


def _around(values: Sequence[float], least: float = 1.0) -> Range:
    low, high = min([-least, *values]), max([least, *values])
    return low - 0.08 * (high - low), high + 0.08 * (high - low)


def _shade_declined(plot: Plot, readings: Sequence[Reading]) -> None:
    for reading in readings:
        if reading.span and reading.reasons:
            plot.shade(*reading.span, Key("declined", theme.current().border, "box"))


def _reading_at(readings: Sequence[Reading], x: float) -> str:
    return next((_words(r) for r in readings if r.span and r.span[0] <= x < r.span[1]), "")


def _words(reading: Reading) -> str:
    if reading.log10_lr is None or reading.unbounded is None:
        return f"{reading.name}: {' '.join(reading.reasons)}"
    return (
        f"{reading.name}: LR {ratio_text(reading.log10_lr)} (log₁₀ {signed(reading.unbounded, '.2f')} "
        "unbounded)"
    )
