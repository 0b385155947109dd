"""Write an experiment's tables as CSV, its plots as PNG, and the whole of it as JSON."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from forensicspk.corpus.tables import write_csv
from forensicspk.experiments.results import ExperimentResult, Plot
from forensicspk.storage import to_json, write_atomically

_STYLE = {
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "grid.color": "#e3e6eb",
    "legend.frameon": False,
    "legend.fontsize": 9,
    "text.parse_math": False,
}
_MARKERS = "osD^vP<>X*hp"
_MOST_MARKERS = 20


def write_result(result: ExperimentResult, folder: Path) -> ExperimentResult:
    """Return the result with the files written. Their names begin with the experiment's."""
    files = []
    for table in result.tables:
        files.append(folder / f"{result.name}-{table.name}.csv")
        write_csv(files[-1], table.header, table.rows)
    for plot in result.plots:
        files.append(folder / f"{result.name}-{plot.name}.png")
        write_atomically(files[-1], plot_png(plot))
    files.append(folder / f"{result.name}.json")
    write_atomically(files[-1], to_json(result))
    return replace(result, files=tuple(files))


def plot_png(plot: Plot) -> bytes:
    import matplotlib.style
    from matplotlib.figure import Figure

    with matplotlib.style.context(["default", _STYLE]):
        figure = Figure((8, 4.5), dpi=150, layout="constrained")
        axes = figure.add_subplot(title=plot.title, xlabel=plot.x_label, ylabel=plot.y_label)
        (_draw_bars if plot.kind == "bars" else _draw_lines)(axes, plot)
        if len(plot.series) > 1:
            axes.legend(loc="upper left", bbox_to_anchor=(1.02, 1), borderaxespad=0)
        image = io.BytesIO()
        figure.savefig(image, format="png")
    return image.getvalue()


def _draw_lines(axes: Any, plot: Plot) -> None:
    for index, series in enumerate(plot.series):
        marker = _MARKERS[index % len(_MARKERS)] if len(series.x) <= _MOST_MARKERS else ""
        axes.errorbar(series.x, series.y, series.errors, marker=marker, markersize=4.5, label=series.label)
    if len(places := sorted({x for series in plot.series for x in series.x})) <= 8:
        axes.set_xticks(places)


def _draw_bars(axes: Any, plot: Plot) -> None:
    names = list(dict.fromkeys(str(x) for series in plot.series for x in series.x))
    width = 0.8 / len(plot.series)
    for index, series in enumerate(plot.series):
        places = np.array([names.index(str(x)) for x in series.x]) - 0.4 + (index + 0.5) * width
        axes.bar(places, series.y, width, yerr=series.errors, label=series.label)
    slanted = {"rotation": 30, "ha": "right"} if sum(map(len, names)) > 50 else {}
    axes.set_xticks(range(len(names)), names, **slanted)
    axes.grid(False, axis="x")
