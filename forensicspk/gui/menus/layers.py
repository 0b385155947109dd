"""The menu that sets how the spectrograms are drawn, and what lies over them."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QSlider, QWidget, QWidgetAction

from forensicspk.gui.viewer import Viewer
from forensicspk.gui.widgets import framed, label, row

_OVERLAYS = {
    "mask": ("&Mask", "Ctrl+M"),
    "cut_offs": ("&Cut-offs", ""),
    "speech": ("Detected &speech", ""),
    "pitch": ("&Pitch", "Ctrl+Shift+P"),
    "regions": ("Pause-to-pause &regions", ""),
    "reconstruction": ("Reconstructed &bands", ""),
}
_SETTINGS = {
    "window_s": (("&Narrow band (30 ms): harmonics", 0.03), ("&Wide band (6 ms): formants", 0.006)),
    "top_hz": (("Up to &8 kHz", 8000), ("Up to &4 kHz", 4000)),
}


class LayersMenu(QMenu):
    def __init__(self, parent: QWidget, viewer: Viewer) -> None:
        super().__init__("&Spectrogram", parent)
        self._viewer = viewer
        self.overlays: dict[str, QAction] = {}
        for name, (text, shortcut) in _OVERLAYS.items():
            action = self.overlays[name] = QAction(
                text, self, checkable=True, checked=getattr(viewer.layers, name)
            )
            action.setShortcut(shortcut)
            action.toggled.connect(lambda checked, name=name: self._set(name, checked))
            self.addAction(action)
        self.addSeparator()
        self.opacity = QSlider(Qt.Orientation.Horizontal)
        self.opacity.setMaximum(100)
        self.opacity.setValue(round(100 * viewer.layers.opacity))
        self.opacity.setAccessibleName("Mask opacity")
        self.opacity.valueChanged.connect(lambda percent: self._set("opacity", percent / 100))
        slider = QWidgetAction(self)
        slider.setDefaultWidget(
            framed(row(label("Mask opacity"), self.opacity, spacing=12, margins=(26, 4, 12, 4)))
        )
        self.addAction(slider)
        for name, choices in _SETTINGS.items():
            self.addSeparator()
            group = QActionGroup(self)
            for text, value in choices:
                action = self.addAction(text, partial(self._set, name, value))
                action.setCheckable(True)
                action.setChecked(getattr(viewer.layers, name) == value)
                group.addAction(action)

    def _set(self, name: str, value: object) -> None:
        self._viewer.set_layers(**{name: value})
