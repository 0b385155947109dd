"""Verifying a case's files, and replaying its runs."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from forensicspk.case import TOLERANCE, Replay, Substitutes, Verification, replay, verify
from forensicspk.gui import asking
from forensicspk.gui.dialogs.base import Dialog, text_box
from forensicspk.gui.model.phrases import counted
from forensicspk.gui.session import Session
from forensicspk.gui.widgets import STRETCH, badge, button, line_edit, restyle, row, show_text


class CheckDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, title: str, introduction: str) -> None:
        super().__init__(parent, title, introduction, session.jobs)
        self.session = session
        self.verdict, self.account = badge(), text_box("What was found", read_only=True)
        self.verdict.hide()
        self.body.addWidget(self.verdict)
        self.body.addWidget(self.account, 1)
        self.add_closing()
        self.resize(620, 380)

    def conclude(self, ok: bool, verdict: str, lines: list[str]) -> None:
        show_text(self.verdict, verdict)
        restyle(self.verdict, "tone", "good" if ok else "danger")
        self.account.setPlainText("\n".join(lines))


class VerifyDialog(CheckDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(
            parent,
            session,
            "Verify the case",
            "Every exhibit, result and log entry is checked against its hash.",
        )
        self.head = line_edit(
            "The log's head", placeholder="To check against a report, type the head that it prints"
        )
        self.head.returnPressed.connect(self._verify)
        self.body.addLayout(row(self.head, button("Verify again", self._verify)))
        self._verify()

    def _verify(self) -> None:
        assert self.session.case.folder is not None
        self.verdict.hide()
        self.run(
            "Verifying",
            partial(verify, self.session.case.folder, self.head.text().strip() or None),
            self._show,
        )

    def _show(self, found: Verification) -> None:
        checked = f"Checked {counted(found.files, 'file')}, and the log up to entry {found.log_entries:,}."
        lines = [*found.problems, *found.notes, checked, f"The log's head is {found.head}."]
        self.conclude(found.ok, "The case is intact" if found.ok else "The case fails verification", lines)


class ReplayDialog(CheckDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        introduction = (
            f"Every run is computed again without the cache. Its log10 LR must agree within {TOLERANCE:g}."
        )
        super().__init__(parent, session, "Replay the case", introduction)
        self._substitutes = Substitutes()
        kinds = {"population": "CSV (*.csv)", "model": "ONNX models (*.onnx)"}
        self._locate = [
            button(f"Locate the {name}…", partial(self._substitute, name, kinds[name])) for name in kinds
        ]
        self.body.addLayout(row(*self._locate, STRETCH))
        self._replay()

    def _substitute(self, name: str, kinds: str) -> None:
        if path := asking.file(self, f"Locate the {name}", kinds):
            self._substitutes = replace(self._substitutes, **{name: path})
            self._replay()

    def _replay(self) -> None:
        for each in (self.verdict, *self._locate):
            each.hide()
        self.run("Replaying", partial(replay, self.session.case, self._substitutes), self._show)

    def _show(self, found: Replay) -> None:
        lines = [*found.problems, *(run.text for run in found.runs)]
        verdict = (
            "Not every run was reproduced"
            if not found.ok
            else "Every run was reproduced"
            if found.runs
            else "There is no run to replay"
        )
        self.conclude(found.ok, verdict, lines)
        for each in self._locate:
            each.setVisible(any(run.outcome == "missing" for run in found.runs))
