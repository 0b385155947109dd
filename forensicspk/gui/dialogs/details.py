"""The case's reference, its question and its propositions."""

from PySide6.QtWidgets import QWidget

from forensicspk.case import Details
from forensicspk.gui.dialogs.base import Dialog, form, text_box
from forensicspk.gui.session import Session
from forensicspk.gui.widgets import line_edit

_LINES = {"reference": "Case reference", "analyst": "Analyst", "requested_by": "Requested by"}
_PARAGRAPHS = {
    "question": "Question",
    "same_speaker": "Same-speaker proposition",
    "different_speaker": "Different-speaker proposition",
    "notes": "Notes",
}


class DetailsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        introduction = (
            "The report prints these. Where the question or a proposition is empty, it uses a standard one."
        )
        super().__init__(parent, "Details and propositions", introduction)
        self._session, details, layout = session, session.case.details, form()
        self.lines = {field: line_edit(name, getattr(details, field)) for field, name in _LINES.items()}
        self.paragraphs = {
            field: text_box(name, getattr(details, field), 2) for field, name in _PARAGRAPHS.items()
        }
        for field, control in (*self.lines.items(), *self.paragraphs.items()):
            layout.addRow((_LINES | _PARAGRAPHS)[field], control)
        self.body.addLayout(layout)
        self.setMinimumWidth(640)
        self.add_closing("Save", self._save)

    def _save(self) -> None:
        texts = {field: line.text() for field, line in self.lines.items()}
        texts |= {field: box.toPlainText() for field, box in self.paragraphs.items()}
        self._session.document.describe(Details(**{field: text.strip() for field, text in texts.items()}))
        self._session.refresh()
