"""Every gesture and shortcut. The keys are read from the menus, so the list cannot fall behind."""

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from forensicspk.gui.dialogs.base import Dialog
from forensicspk.gui.table import Row, Table

_MOUSE = (
    ("Drag on the waveform", "Draw a segment, move one, or move its edge"),
    ("Double-click a segment", "Label it"),
    ("Drag on the spectrogram", "Select a stretch to hear, mark or exclude"),
    ("Drag a dashed line", "Correct a cut-off"),
    ("Drag on the time axis", "Scrub"),
    ("Wheel", "Zoom"),
    ("Shift+wheel, or middle button", "Pan"),
    ("Right-click a plot", "Export it, or reset its view"),
)


class KeysDialog(Dialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(
            window, "Mouse and keys", "Keys without Ctrl act on the recording that has the focus."
        )
        native = QKeySequence.SequenceFormat.NativeText
        keys = [
            (action.shortcut().toString(native), action.text().replace("&", "").rstrip("…"))
            for action in window.findChildren(QAction)
            if not action.shortcut().isEmpty()
        ]
        self.table = Table("Mouse and keys", ("Do this", "To"))
        self.table.show_rows([Row(cells) for cells in (*_MOUSE, *keys)])
        self.body.addWidget(self.table)
        self.add_closing()
        self.resize(560, 600)
