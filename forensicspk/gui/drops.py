"""Places that take dropped files. The window finds the one under the pointer."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from forensicspk.gui import theme
from forensicspk.gui.widgets import STRETCH, column, label, row

Take = Callable[[list[Path]], object]


class DropTarget(QFrame):
    def __init__(self, take: Take, kind: str = "") -> None:
        super().__init__()
        self.take = take
        self.setProperty("kind", kind)


class DropZone(DropTarget):
    """An empty place that says what belongs in it."""

    def __init__(self, take: Take, icon: str, title: str, explanation: str, *offers: QWidget) -> None:
        super().__init__(take, "drop")
        self.setAccessibleName(title)
        picture = QLabel(pixmap=theme.icon(icon).pixmap(30))
        texts = [picture, label(title, "subtitle"), label(explanation, "muted", wrap=True)]
        for each in texts:
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(
            column(
                STRETCH, *texts, 4, row(STRETCH, *offers, STRETCH), STRETCH, spacing=4, margins=(20, 8, 20, 8)
            )
        )


def dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def target_around(widget: QWidget | None) -> DropTarget | None:
    while widget is not None and not isinstance(widget, DropTarget):
        widget = widget.parentWidget()
    return widget
