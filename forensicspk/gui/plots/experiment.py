"""An experiment's plots and tables as widgets."""

import numpy as np

from forensicspk.experiments import results
from forensicspk.gui import theme
from forensicspk.gui.legend import Key
from forensicspk.gui.plots.figure import Range
from forensicspk.gui.plots.plot import Plot
from forensicspk.gui.table import Number, Row, Table, number

_SYMBOLS = ("o", "s", "t1", "d", "t", "p", "h")
_MOST_MARKERS = 20


def table_view(table: results.Table) -> Table:
    def cell(value: results.Cell) -> str | Number:
        return value if isinstance(value, str) else number(value, ",d" if isinstance(value, int) else ".4g")

    view = Table(table.title, [*table.header, ""])
    view.show_rows([Row([*map(cell, cells), ""]) for cells in table.rows])
    return view


def plot_view(plot: results.Plot) -> Plot:
    view, colours = Plot(plot.title, plot.x_label, plot.y_label), theme.current()
    names = list(dict.fromkeys(x for series in plot.series for x in series.x if isinstance(x, str)))
    places = [
        np.array([names.index(x) if isinstance(x, str) else x for x in s.x], float) for s in plot.series
    ]
    heights = np.concatenate([[0.0] * (plot.kind == "bars"), *(series.y for series in plot.series)])
    x_range = (-0.6, len(names) - 0.4) if names else _padded(np.concatenate(places))
    view.begin(x_range, _padded(heights), list(enumerate(names)) or None)
    width = 0.8 / len(plot.series)
    for index, (series, x) in enumerate(zip(plot.series, places, strict=True)):
        key = Key(series.label, colours.nth(index), "dashes" if index >= len(colours.series) else "line")
        if plot.kind == "bars":
            x = x - 0.4 + (index + 0.5) * width
            view.bars([(at - width / 2, at + width / 2) for at in x], series.y, key._replace(shape="box"))
        else:
            view.curve(x, series.y, key)
            if len(x) <= _MOST_MARKERS:
                view.dots(x, series.y, key._replace(text=""), _SYMBOLS[index % len(_SYMBOLS)])
        for at, y, error in zip(x, series.y, series.errors or (), strict=False):
            view.curve([at, at], [y - error, y + error], Key("", colours.muted))
    view.readout = lambda _, y: f"{y:.3g}"
    return view


def _padded(values: np.ndarray) -> Range:
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
    margin = 0.06 * (high - low) or 1.0
    return low - margin, high + margin
