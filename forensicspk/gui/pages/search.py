"""Every questioned recording of the case against every known one, ranked."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Signal

from forensicspk import engine
from forensicspk.case import CaseExhibit
from forensicspk.engine.requests import System
from forensicspk.engine.results import ScoreTable
from forensicspk.gui import asking
from forensicspk.gui.casework import Casework
from forensicspk.gui.model.document import undecided
from forensicspk.gui.model.library import selection_key
from forensicspk.gui.model.phrases import counted, population_name
from forensicspk.gui.pages.page import Page
from forensicspk.gui.session import Session
from forensicspk.gui.table import Row, Table, number, ratio
from forensicspk.gui.widgets import STRETCH, button, label, row

_SET_ASIDE = "No, set them aside"


class SearchPage(Page):
    opened = Signal()

    def __init__(self, session: Session, casework: Casework) -> None:
        super().__init__(
            session,
            "Search",
            "Rank the case's questioned recordings against each known one, by the method chosen at "
            "the right. "
            "Drop files or folders here to add them as questioned. A ranking is a lead, and not evidence: "
            "among many recordings, some will score well by chance.",
            lambda paths: casework.bring_in(paths, "questioned"),
        )
        self.table = Table(
            "Ranking", ("Questioned", "Known", "Score", "Likelihood ratio", "Note"), descending_by=2
        )
        self.table.activated.connect(self._open_pair)
        self.scores: ScoreTable | None = None
        self._searched: object = None
        self._document = session.document
        self.start = button("Search", self.search, "primary")
        self.export = button("Export CSV…", self._export)
        self.state = label("", "muted", wrap=True)
        add = button("Add a folder…", lambda: casework.add_folder("questioned"))
        self.body.addLayout(row(self.start, add, STRETCH, self.export))
        self.body.addWidget(self.state)
        self.body.addWidget(self.table, 1)
        session.changed.connect(self._show)
        self._show()

    def search(self) -> None:
        session = self.session
        known, questioned = (session.document.on_side(side) for side in ("known", "questioned"))
        inputs, system = self._inputs(), session.case.choices.system
        deed = (
            f"Ranked {counted(len(questioned), 'questioned recording')} against {len(known)} known, by "
            f"{system.method}."
        )
        if session.attempt(session.case.record_exploration, deed):
            work = partial(engine.search, [k.exhibit for k in known], [q.exhibit for q in questioned], system)
            self.run("Searching", work, partial(self._rank, known, questioned, inputs))

    def _inputs(self) -> tuple[list[object], System]:
        items = self.session.document.items.values()
        return [(item.side, selection_key(item)) for item in items], self.session.case.choices.system

    def _rank(
        self, known: list[CaseExhibit], questioned: list[CaseExhibit], inputs: object, table: ScoreTable
    ) -> None:
        def line(i: int, j: int) -> Row:
            failure = table.failures.get(table.questioned[j]) or table.failures.get(table.known[i])
            note = failure or " ".join(table.reasons.get((i, j), ()))
            # A declined pair's raw score is on another scale, and must not rank among the calibrated ones.
            comparable = np.isfinite(table.log10_lrs[i, j]) or np.isnan(table.log10_lrs).all()
            score = number(float(table.scores[i, j]) if comparable else None, ".2f")
            cells = (questioned[j].name, known[i].name, score, ratio(float(table.log10_lrs[i, j])), note)
            return Row(cells, (known[i].number, questioned[j].number))

        self.table.show_rows([line(i, j) for i, j in np.ndindex(table.scores.shape)])
        names = [tuple(item.name for item in side) for side in (known, questioned)]
        self.scores, self._searched = replace(table, known=names[0], questioned=names[1]), inputs
        self._show()

    def _show(self) -> None:
        document, case = self.session.document, self.session.case
        if document is not self._document:
            self._document, self.scores = document, None
            self.table.show_rows([])
        obstacle = document.obstacle() or next(filter(None, map(undecided, document.items.values())), None)
        known, questioned = (len(document.on_side(side)) for side in ("known", "questioned"))
        system = case.choices.system
        state = (
            f"{counted(questioned, 'questioned recording')} against {known} known · {system.method} · "
            f"{population_name(system)}"
        )
        if self.scores:
            stale = self._searched != self._inputs()
            state = (
                "Stale: the recordings or the method have changed since."
                if stale
                else f"{state} · Not validated for this case. Double-click a row to open it."
            )
        self.state.setText(obstacle or state)
        self.start.setEnabled(not obstacle)
        self.table.setVisible(not case.results_hidden)
        self.export.setEnabled(self.scores is not None and not case.results_hidden)

    def _open_pair(self) -> None:
        document, (known, questioned) = self.session.document, self.table.chosen
        others = [item.number for item in document.on_side("known") if item.number != known]
        if others and known in document.items:
            message = (
                "Compare takes all known recordings for one speaker's. Are the others of this speaker too?"
            )
            answer = asking.choice(self, "Open the pair", message, [_SET_ASIDE, "Yes, keep them"])
            if answer is None:
                return
            for other in others if answer == _SET_ASIDE else ():
                self.session.attempt(document.remove, other)
        document.show(known)
        document.show(questioned)
        self.session.refresh()
        self.opened.emit()

    def _export(self) -> None:
        path = asking.destination(self, "Export the ranking", "scores.csv", {".csv": "CSV"})
        if path and self.session.attempt(engine.write_scores, self.scores, path):
            self.session.said.emit(f"Wrote {path}.")
