"""The neural speaker models: those installed, those on offer, and one from a file."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from forensicspk.engine import models
from forensicspk.gui import asking
from forensicspk.gui.dialogs.base import Dialog
from forensicspk.gui.session import Session
from forensicspk.gui.table import Row, Table
from forensicspk.gui.widgets import STRETCH, button, label, row
from forensicspk.progress import Progress

_INTRODUCTION = (
    "A speaker model makes the comparison and the separation of speakers more accurate. Its score enters the "
    "likelihood ratio once a population is there to calibrate it. Only Download uses the network."
)


class ModelsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Speaker models", _INTRODUCTION, session.jobs)
        self._session = session
        self.table = Table("Installed models", ("Model", "In use", "Family", "SHA-256", "From"))
        self.table.setMinimumHeight(120)
        self.use = button("Use", lambda: self._change(partial(models.choose_model, self.table.chosen)))
        self.use_none = button("Use none", lambda: self._change(partial(models.choose_model, None)))
        self.remove = button("Remove", self._remove)
        self.add = button("Add a file…", self._add)
        self.body.addWidget(self.table)
        self.body.addLayout(row(self.use, self.use_none, self.remove, STRETCH, self.add))
        self.body.addWidget(label("PUBLISHED ON HUGGING FACE", "heading"))
        for model in models.PUBLISHED:
            download = button("Download", partial(self._install, partial(models.download_model, model.name)))
            download.setAccessibleName(f"Download {model.name}")
            self.body.addLayout(
                row(label(model.name, "strong"), label(model.summary, "muted"), STRETCH, download)
            )
        self.add_closing()
        self.table.selectionModel().currentChanged.connect(self._show)
        session.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        installed = self._session.models
        self.table.show_rows(
            [
                Row((m.name, "yes" if m.in_use else "", m.family, m.sha256[:12], m.source), m.name)
                for m in installed
            ]
        )
        for each in (self.use, self.remove):
            each.setEnabled(self.table.chosen is not None)
        self.use_none.setEnabled(any(model.in_use for model in installed))

    def _change(self, change: Callable[[], object]) -> None:
        self.attempt(change)
        self._session.load_settings()

    def _install(self, work: Callable[[Progress], object]) -> None:
        self.run("Installing the model", work, lambda _: self._session.load_settings())

    def _add(self) -> None:
        if path := asking.file(self, "Add a speaker model", "ONNX models (*.onnx)"):
            self._install(lambda _: models.add_model(path))

    def _remove(self) -> None:
        name = self.table.chosen
        if asking.choice(
            self, "Remove the model", f"Cases that used {name} cannot be replayed without it.", ["Remove"]
        ):
            self._change(partial(models.remove_model, name))
