"""A likelihood ratio on a logarithmic scale, with its interval and the bounds of its validation."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from forensicspk.engine.results import LikelihoodRatio
from forensicspk.evidence.wording import ratio_text
from forensicspk.gui import theme
from forensicspk.gui.model.phrases import power_of_ten
from forensicspk.gui.timeline.painting import use_small_font
from forensicspk.gui.widgets import tip

_Align = Qt.AlignmentFlag
_MARGIN = 18


class Gauge(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="The likelihood ratio on its scale")
        self._lr: LikelihoodRatio | None = None
        self.setFixedHeight(2 * self.fontMetrics().height() + 18)

    def show_ratio(self, lr: LikelihoodRatio | None) -> None:
        self._lr = lr
        self.setVisible(lr is not None)
        if lr:
            low, high = map(ratio_text, lr.bounds)
            self.setToolTip(
                tip(f"The validation supports ratios from {low} to {high}. The line is the 95% interval.")
            )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (lr := self._lr) is None:
            return
        colours, reach = theme.current(), max(2, math.ceil(max(map(abs, lr.bounds))))
        y = self.height() / 2

        def x(log10_lr: float) -> float:
            return self.width() / 2 + log10_lr / reach * (self.width() / 2 - _MARGIN)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            use_small_font(painter)
            painter.setPen(QPen(QColor(colours.sunken), 8, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(QLineF(4, y, self.width() - 4, y))
            for bound, tint in zip(lr.bounds, (colours.nth(1), colours.nth(0)), strict=True):
                painter.fillRect(
                    QRectF(x(0), y - 4, x(bound) - x(0), 8).normalized(), theme.translucent(tint, 0.45)
                )
            painter.setPen(QColor(colours.muted))
            painter.drawText(self.rect(), _Align.AlignLeft | _Align.AlignTop, "← another speaker")
            painter.drawText(self.rect(), _Align.AlignRight | _Align.AlignTop, "known speaker →")
            for power in range(-reach, reach + 1):
                if reach <= 3 or power % 2 == 0:
                    box = QRectF(x(power) - 30, 0, 60, self.height())
                    painter.drawText(box, _Align.AlignHCenter | _Align.AlignBottom, power_of_ten(power))
                painter.drawLine(QLineF(x(power), y + 5.5, x(power), y + 7.5))
            painter.setPen(QPen(QColor(colours.text), 2.5, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(QLineF(x(lr.interval[0]), y, x(lr.interval[1]), y))
            painter.setPen(QPen(QColor(colours.surface), 2))
            painter.setBrush(QColor(colours.text))
            painter.drawEllipse(QPointF(x(lr.bounded), y), 6.5, 6.5)
