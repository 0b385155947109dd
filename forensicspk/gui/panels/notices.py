"""The strip of things that went wrong, and the progress of the work that is under way."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QWidget

from forensicspk.gui.jobs import JobRunner
from forensicspk.gui.widgets import STRETCH, ElidedLabel, button, column, framed, label, row, scrolling, tool

_TALLEST = 110


class Notices(QWidget):
    """Messages stay until they are dismissed, and never stop the work as a dialog would."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Problems", visible=False)
        self.messages: list[str] = []
        self._text = label(wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._area = scrolling(self._text)
        close = column(tool("close", "Dismiss", self.dismiss), STRETCH)
        self.setLayout(
            column(framed(row(self._area, close, margins=(10, 5, 5, 5)), "danger"), margins=(0, 0, 0, 6))
        )

    def add(self, message: str) -> None:
        if message not in self.messages:
            self.messages.append(message)
        self._text.setText("\n".join(self.messages))
        width = (self.parentWidget() or self).width() - 70
        self._area.setFixedHeight(max(22, min(self._text.heightForWidth(width), _TALLEST)))
        self.setMaximumHeight(self._area.height() + 18)
        self.setAccessibleDescription(self._text.text())
        self.show()

    def dismiss(self) -> None:
        self.messages.clear()
        self.hide()


class Activity(QWidget):
    """The progress of the oldest job, and Cancel for all."""

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(visible=False)
        self._jobs = jobs
        self.text = ElidedLabel("muted")
        self.text.setMaximumWidth(420)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedWidth(160)
        self.cancel = button("Cancel", jobs.cancel, "link", "Stop the work that is under way")
        self.setLayout(row(STRETCH, self.text, self.bar, self.cancel, spacing=10, margins=(0, 0, 6, 0)))
        jobs.changed.connect(self._show)

    def _show(self) -> None:
        jobs = sorted(self._jobs.jobs, key=lambda job: job.queue in ("view", "sound"))
        self.setVisible(bool(jobs))
        if jobs:
            stage, done, total = jobs[0].status
            self.text.setText(f"{stage or jobs[0].title}…")
            self.bar.setRange(0, 1000 if total > 1 else 0)
            self.bar.setValue(1000 * done // max(1, total))
            self.cancel.setVisible(any(job.queue != "case" for job in jobs))
