"""Small widgets and layouts. Text given to them is shown as it is, and never read as markup."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from forensicspk.gui import theme

STRETCH = None
Part = QWidget | QLayout | int | None  # an int is a gap in pixels


def tip(text: str) -> str:
    """Return a tooltip that shows `text` literally. Qt has no plain-text tooltips."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def caption(text: str) -> str:
    """Return text for a button or a menu, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", kind: str = "", *, wrap: bool = False) -> QLabel:
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("kind", kind)
    return result


def badge(text: str = "", tone: str = "neutral") -> QLabel:
    result = label(text)
    result.setProperty("tone", tone)
    result.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    return result


def show_text(widget: QLabel, text: str) -> None:
    """Set a label's text, and hide it while it has none."""
    widget.setText(text)
    widget.setVisible(bool(text))


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Change a property that the style sheet reads."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


class ElidedLabel(QLabel):
    """One line that shortens to fit, with the whole text as its tooltip."""

    def __init__(self, kind: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


def button(text: str, on_click: Callable[[], object], kind: str = "", tooltip: str = "") -> QPushButton:
    result = QPushButton(caption(text), autoDefault=False)
    result.setToolTip(tip(tooltip))
    result.setProperty("kind", kind)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: on_click())
    return result


def tool(icon: str, name: str, target: Callable[[], object] | QMenu) -> QToolButton:
    """Return an icon that calls a function or opens a menu."""
    result = QToolButton()
    result.setIcon(theme.icon(icon))
    result.setToolTip(tip(name))
    result.setAccessibleName(name)
    if isinstance(target, QMenu):
        result.setMenu(target)
        result.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    else:
        result.clicked.connect(lambda: target())
    return result


def line_edit(name: str, text: str = "", placeholder: str = "") -> QLineEdit:
    """Return a field that leaves dropped files to the window, instead of typing their paths."""
    result = QLineEdit(text, placeholderText=placeholder)
    result.setAccessibleName(name)
    result.setAcceptDrops(False)
    return result


class Choice(QComboBox):
    """A drop-down list of (text, value) that reports the user's choices only."""

    def __init__(self, name: str, on_chosen: Callable[..., object] | None = None, kind: str = "") -> None:
        super().__init__(maxVisibleItems=16, minimumContentsLength=8)
        self.setAccessibleName(name)
        self.setToolTip(tip(name))
        self.setProperty("kind", kind)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._entries: list[tuple[str, object]] = []
        if on_chosen:
            self.activated.connect(lambda _: on_chosen(self.value()))

    def offer(self, entries: Iterable[tuple[str, object]], chosen: object) -> None:
        entries = list(entries)
        values = [value for _, value in entries]
        with QSignalBlocker(self):
            if entries != self._entries:
                self._entries = entries
                self.clear()
                self.addItems([text for text, _ in entries])
                self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 16)
            self.setCurrentIndex(values.index(chosen) if chosen in values else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past a choice must not change the case."""
        event.ignore()

    def value(self) -> Any:
        return self._entries[self.currentIndex()][1] if self.currentIndex() >= 0 else None


def row(*parts: Part, spacing: int = 6, margins: Sequence[int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margins)


def column(*parts: Part, spacing: int = 6, margins: Sequence[int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins)


def framed(layout: QLayout, kind: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("kind", kind)
    frame.setLayout(layout)
    return frame


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def empty(layout: QLayout) -> None:
    """Remove and destroy a layout's widgets."""
    while layout.count() and (item := layout.takeAt(0)):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def _filled(layout: QBoxLayout, parts: Sequence[Part], spacing: int, margins: Sequence[int]) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
