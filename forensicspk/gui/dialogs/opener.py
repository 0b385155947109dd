"""Opens each dialog. Their modules load on first use, so that the window starts sooner."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from forensicspk import __version__
from forensicspk.case.narration import system_in_words
from forensicspk.gui import asking
from forensicspk.gui.casework import Casework
from forensicspk.gui.session import Session


class Dialogs:
    def __init__(self, window: QWidget, session: Session, casework: Casework) -> None:
        self._window, self._session, self._casework = window, session, casework

    def populations(self, path: Path | None = None) -> None:
        from forensicspk.gui.dialogs.populations import PopulationsDialog

        PopulationsDialog(self._window, self._session, path).open()

    def models(self) -> None:
        from forensicspk.gui.dialogs.models import ModelsDialog

        ModelsDialog(self._window, self._session).open()

    def laboratory(self) -> None:
        from forensicspk.gui.dialogs.laboratory import LaboratoryDialog

        LaboratoryDialog(self._window, self._session).open()

    def details(self) -> None:
        from forensicspk.gui.dialogs.details import DetailsDialog

        DetailsDialog(self._window, self._session).open()

    def preview(self) -> None:
        from forensicspk.gui.dialogs.preview import PreviewDialog

        PreviewDialog(self._window, self._session, lambda: self._casework.export(".pdf")).open()

    def verify(self) -> None:
        from forensicspk.gui.dialogs.checks import VerifyDialog

        if self._session.case.folder is None:
            self._casework.save_case(self.verify, "Only a saved case can be verified. Name a folder for it")
        else:
            VerifyDialog(self._window, self._session).open()

    def replay(self) -> None:
        from forensicspk.gui.dialogs.checks import ReplayDialog

        ReplayDialog(self._window, self._session).open()

    def review(self) -> None:
        """The window stays usable meanwhile, since the reviewer must listen to the selections."""
        from forensicspk.gui.dialogs.review import ReviewDialog

        dialog = self._window.findChild(ReviewDialog) or ReviewDialog(self._window, self._session)
        dialog.show()
        dialog.raise_()

    def keys(self) -> None:
        from forensicspk.gui.dialogs.keys import KeysDialog

        KeysDialog(self._window).open()

    def fix_plan(self) -> None:
        case = self._session.case
        now = f"At present they are fixed as {system_in_words(case.plan.system)}.\n\n" if case.plan else ""
        message = (
            f"{now}Fix {system_in_words(case.choices.system)} as the primary method and population?\n\n"
            "The report says so if they are changed after a result has been seen. "
            "Unless you fix them, the first comparison does."
        )
        if asking.choice(self._window, "Primary method and population", message, ["Fix"]):
            self._session.attempt(case.fix_plan)

    def about(self) -> None:
        text = (
            f"forensicspk {__version__}\n\nForensic speaker comparison with calibrated likelihood ratios.\n"
            "Free software under the GNU General Public License, version 3 or later."
        )
        asking.tell(self._window, "About forensicspk", text)
