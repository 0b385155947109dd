"""A themed plot with a title, a legend, a readout and export. Drag pans, the wheel zooms."""

import html
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QAction, QPen
from PySide6.QtWidgets import QWidget

from forensicspk.gui import theme
from forensicspk.gui.legend import Key, Legend
from forensicspk.gui.model.phrases import power_of_ten
from forensicspk.gui.pictures import export_picture
from forensicspk.gui.widgets import STRETCH, ElidedLabel, column, row, tip

Range = tuple[float, float]
Ticks = Iterable[tuple[float, str]]
Values = np.ndarray | Sequence[float]


class Plot(QWidget):
    """Titles and legends are plain widgets, because pyqtgraph reads its own labels as markup."""

    def __init__(self, title: str, x_name: str, y_name: str, explanation: str = "") -> None:
        super().__init__(accessibleName=f"Plot: {title}", accessibleDescription=explanation)
        self.title, self._names = title, {"bottom": x_name, "left": y_name}
        self.readout: Callable[[float, float], str] | None = None
        self.legend = Legend(wraps=True)
        self._ranges: tuple[Range, Range] = ((0, 1), (0, 1))
        self._heading, self.note = ElidedLabel("strong"), ElidedLabel("muted")
        self._heading.setText(title)
        self._heading.setToolTip(tip(explanation))
        self._note = ""
        self._layout = column(row(self._heading, STRETCH, self.note), self.legend, 3, spacing=0)
        self.setLayout(self._layout)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, command in (("Reset the view", self.reset), ("Export as PNG or SVG…", self.export)):
            action = QAction(text, self)
            action.triggered.connect(command)
            self.addAction(action)

    @cached_property
    def canvas(self) -> pg.PlotWidget:
        """Made when first drawn on: making all at once would hold up the window."""
        canvas = pg.PlotWidget(self, enableMenu=False)
        canvas.setAcceptDrops(False)
        canvas.setMinimumSize(120, 80)
        canvas.hideButtons()
        canvas.getAxis("bottom").setHeight(2 * self.legend.fontMetrics().height() + 2)
        canvas.setAntialiasing(True)
        canvas.scene().sigMouseMoved.connect(self._hover)
        canvas.viewport().installEventFilter(self)
        self._layout.addWidget(canvas, 1)
        return canvas

    def begin(self, x: Range, y: Range, x_ticks: Ticks | None = None, y_ticks: Ticks | None = None) -> None:
        """Clear the plot, and set its axes."""
        colours = theme.current()
        self.canvas.clear()
        self.canvas.setBackground(colours.surface)
        self.legend.set_keys([])
        self.readout, self._ranges = None, (x, y)
        self.set_note("")
        for side, ticks in (("bottom", x_ticks), ("left", y_ticks)):
            axis = self.canvas.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(colours.border)
            axis.setTextPen(colours.muted)
            axis.setStyle(tickFont=self.legend.font(), maxTickLevel=0 if ticks is None else 1, tickAlpha=130)
            axis.setTicks(None if ticks is None else [list(ticks), []])
            axis.setGrid(130)
            axis.setZValue(-1000)
            axis.setLabel(html.escape(self._names[side]), color=colours.muted)
            axis.label.setFont(self.legend.font())
        self.reset()

    def set_note(self, text: str) -> None:
        self._note = text
        self.note.setText(text)

    def curve(self, x: Values, y: Values, key: Key, fill: bool = False) -> None:
        shade = {"fillLevel": 0, "brush": theme.translucent(key.colour, 0.18)} if fill else {}
        curve = pg.PlotCurveItem(
            np.asarray(x), np.asarray(y), pen=_pen(key), connect="finite", antialias=True, **shade
        )
        self._add(curve, key)

    def bars(self, spans: Sequence[Range], heights: Values, key: Key, opacity: float = 1.0) -> None:
        starts, ends = np.reshape(spans, (-1, 2)).T
        brush, pen = theme.translucent(key.colour, opacity), pg.mkPen(theme.current().surface)
        if len(starts):
            self._add(
                pg.BarGraphItem(x0=starts, x1=ends, y0=0, y1=np.asarray(heights), brush=brush, pen=pen), key
            )

    def dots(self, x: Values, y: Values, key: Key, symbol: str = "o") -> None:
        pen = pg.mkPen(theme.current().surface, width=1.5)
        self._add(pg.ScatterPlotItem(x, y, size=11, symbol=symbol, brush=key.colour, pen=pen), key)

    def rule(self, at: float, key: Key, angle: int = 90) -> None:
        self._add(pg.InfiniteLine(at, angle=angle, pen=_pen(key, 1.4)), key)

    def shade(self, start: float, end: float, key: Key) -> None:
        brush = theme.translucent(theme.current().muted, 0.16)
        self._add(pg.LinearRegionItem((start, end), movable=False, brush=brush, pen=pg.mkPen(None)), key)

    def reset(self) -> None:
        self.canvas.setRange(xRange=self._ranges[0], yRange=self._ranges[1], padding=0)

    def export(self) -> None:
        export_picture(self, self.title)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.note.setText(self._note)
        elif event.type() == QEvent.Type.MouseButtonDblClick:
            self.reset()
        return False

    def _add(self, item: object, key: Key) -> None:
        self.canvas.addItem(item)
        if key.text and key not in self.legend.keys:
            self.legend.set_keys([*self.legend.keys, key])

    def _hover(self, at: QPointF) -> None:
        if self.readout:
            point = self.canvas.getViewBox().mapSceneToView(at)
            self.note.setText(self.readout(point.x(), point.y()))


def _pen(key: Key, width: float = 2) -> QPen:
    dashed = key.shape == "dashes"
    return pg.mkPen(
        key.colour,
        width=1.4 if dashed else width,
        style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine,
    )


def ratio_ticks(low: float, high: float, most: int = 7) -> list[tuple[float, str]]:
    """Return ticks for an axis in log10 LR, written as ratios."""
    step = max(1, int(np.ceil((high - low) / most)))
    return [(power, power_of_ten(power)) for power in range(-12 * step, 12 * step + 1, step)]
