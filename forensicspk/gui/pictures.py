"""Saving what a widget shows as PNG or SVG."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint
from PySide6.QtGui import QColor, QImage, QPainter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from forensicspk.errors import InputError
from forensicspk.gui import asking, theme
from forensicspk.report.destination import check_destination
from forensicspk.storage import write_atomically

_PNG_SCALE = 3


def export_picture(widget: QWidget, name: str) -> None:
    if path := asking.destination(
        widget, "Export as a picture", f"{name}.png", {".png": "PNG", ".svg": "SVG"}
    ):
        try:
            save_picture(widget, path)
        except InputError as error:
            asking.tell(widget, "Export as a picture", str(error))


def save_picture(widget: QWidget, path: Path) -> None:
    check_destination(path, path.suffix.lower())
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if path.suffix.lower() == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(buffer)
        drawing.setSize(widget.size())
        drawing.setViewBox(widget.rect())
        drawing.setResolution(widget.logicalDpiX())
        _render(widget, QPainter(drawing))
    else:
        image = QImage(widget.size() * _PNG_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_PNG_SCALE)
        _render(widget, QPainter(image))
        image.save(buffer, "PNG")  # type: ignore[call-overload]
    write_atomically(path, bytes(buffer.data().data()))


def _render(widget: QWidget, painter: QPainter) -> None:
    with painter:
        painter.fillRect(widget.rect(), QColor(theme.current().surface))
        widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
