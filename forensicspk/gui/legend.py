"""A row of coloured keys, for a plot or a spectrogram."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from PySide6.QtCore import QLineF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from forensicspk.gui import theme

_SWATCH, _GAP = 18, 10


class Key(NamedTuple):
    text: str
    colour: str
    shape: Literal["line", "dashes", "box", "dot"] = "line"


class Legend(QWidget):
    def __init__(self, wraps: bool = False) -> None:
        super().__init__()
        self._wraps = wraps
        self.keys: list[Key] = []
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.9)
        self.setFont(font)

    def set_keys(self, keys: Sequence[Key]) -> None:
        if list(keys) != self.keys:
            self.keys = list(keys)
            self.setAccessibleName(f"Legend: {', '.join(key.text for key in keys)}")
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(sum(map(self._width, self.keys)), self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def hasHeightForWidth(self) -> bool:
        return self._wraps

    def heightForWidth(self, width: int) -> int:
        return max((box.bottom() + 1 for box in self._boxes(width)), default=self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for key, box in zip(self.keys, self._boxes(self.width()), strict=True):
                x, y = box.left(), QRectF(box).center().y()
                if key.shape in ("line", "dashes"):
                    style = Qt.PenStyle.DotLine if key.shape == "dashes" else Qt.PenStyle.SolidLine
                    painter.setPen(QPen(QColor(key.colour), 2, style))
                    painter.drawLine(QLineF(x + 1, y, x + 13, y))
                else:
                    radius = 2 if key.shape == "box" else 4.5
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(QColor(key.colour))
                    painter.drawRoundedRect(QRectF(x + 4, y - 4.5, 9, 9), radius, radius)
                painter.setPen(QColor(theme.current().muted))
                painter.drawText(box.adjusted(_SWATCH, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, key.text)

    def _boxes(self, width: int) -> Iterator[QRect]:
        height = self.fontMetrics().height() if self._wraps else self.height()
        x = y = 0
        for key in self.keys:
            if self._wraps and x and x + self._width(key) - _GAP > width:
                x, y = 0, y + height
            yield QRect(x, y, self._width(key), height)
            x += self._width(key)

    def _width(self, key: Key) -> int:
        return _SWATCH + self.fontMetrics().horizontalAdvance(key.text) + _GAP
