"""The menu bar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from forensicspk.gui import preferences, theme
from forensicspk.gui.menus import timeline
from forensicspk.gui.menus.layers import LayersMenu
from forensicspk.gui.panels.sidebar import PAGES
from forensicspk.gui.widgets import caption

if TYPE_CHECKING:
    from forensicspk.gui.window import Window

_Standard = QKeySequence.StandardKey


class Menus:
    def __init__(self, window: "Window", layers: LayersMenu) -> None:
        self._window, self._session = window, window.session
        self.layers = layers
        bar, workbench = window.menuBar(), window.workbench
        self._fill_file(bar.addMenu("&File"))
        edit = bar.addMenu("&Edit")
        self.undo = _add(
            edit, "&Undo", lambda: self._session.attempt(self._session.document.undo), _Standard.Undo
        )
        self.redo = _add(
            edit, "&Redo", lambda: self._session.attempt(self._session.document.redo), _Standard.Redo
        )
        view = bar.addMenu("&View")
        self._fill_view(view, layers)
        view.addSeparator()
        segments = QMenu("&Segments", bar)
        self._on_exhibit = [
            *timeline.add_commands(view, workbench, timeline.zoom_commands(workbench)),
            *timeline.add_commands(bar.addMenu("&Listen"), workbench, timeline.listen_commands(workbench)),
            *timeline.add_commands(segments, workbench, timeline.segment_commands()),
        ]
        bar.addMenu(segments)
        for lane in workbench.lanes.values():
            lane.timeline.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            lane.timeline.customContextMenuRequested.connect(
                lambda at, lane=lane: segments.popup(lane.timeline.mapToGlobal(at))
            )
        self._fill_case(bar.addMenu("&Case"))
        tools = bar.addMenu("&Tools")
        _add(tools, "&Populations…", window.dialogs.populations)
        _add(tools, "Speaker &models…", window.dialogs.models)
        _add(tools, "&Laboratory…", window.dialogs.laboratory, "Ctrl+,")
        helping = bar.addMenu("&Help")
        _add(helping, "&Mouse and keys", window.dialogs.keys, _Standard.HelpContents)
        _add(helping, "Open the &demo", window.casework.open_demo)
        _add(helping, "&About forensicspk", window.dialogs.about)
        self._session.changed.connect(self._show)

    def _fill_file(self, menu: QMenu) -> None:
        window, casework = self._window, self._window.casework
        _add(menu, "&New case", casework.new_case, _Standard.New)
        _add(menu, "&Open a case…", casework.open_case, _Standard.Open)
        self._recent = menu.addMenu("&Recent cases")
        menu.aboutToShow.connect(self._fill_recent)
        _add(menu, "&Save as a case…", casework.save_case, _Standard.Save)
        menu.addSeparator()
        _add(menu, "Add &questioned recordings…", partial(casework.add_files, "questioned"), "Ctrl+I")
        _add(menu, "Add &known recordings…", partial(casework.add_files, "known"), "Ctrl+K")
        _add(menu, "Add a questioned folder…", partial(casework.add_folder, "questioned"))
        _add(menu, "Add a known folder…", partial(casework.add_folder, "known"))
        menu.addSeparator()
        self._on_result = [
            _add(menu, "Pre&view the report", window.dialogs.preview, "Ctrl+P"),
            _add(menu, "&Export PDF…", partial(casework.export, ".pdf"), "Ctrl+E"),
            _add(menu, "Export &JSON…", partial(casework.export, ".json")),
            _add(menu, "Export &CSV…", partial(casework.export, ".csv")),
        ]
        self._plots = menu.addMenu("Export a &plot")
        menu.aboutToShow.connect(self._fill_plots)
        menu.addSeparator()
        _add(menu, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _fill_view(self, menu: QMenu, layers: QMenu) -> None:
        for number, name in enumerate(PAGES, 1):
            _add(menu, name, partial(self._window.open_page, name), f"Ctrl+{number}")
        menu.addSeparator()
        menu.addMenu(layers)
        themes, group = menu.addMenu("&Theme"), QActionGroup(menu)
        for choice in theme.CHOICES:
            action = group.addAction(
                _add(themes, f"&{choice.capitalize()}", partial(self._window.set_theme, choice))
            )
            action.setCheckable(True)
            action.setChecked(choice == preferences.theme())

    def _fill_case(self, menu: QMenu) -> None:
        dialogs = self._window.dialogs
        self.compare = _add(menu, "&Compare", self._window.panel.compare.click, "Ctrl+Return")
        _add(menu, "Cancel the &work under way", self._session.jobs.cancel, "Ctrl+.")
        menu.addSeparator()
        _add(menu, "&Details and propositions…", dialogs.details, "Ctrl+D")
        _add(menu, "&Fix the primary method and population…", dialogs.fix_plan)
        menu.addSeparator()
        _add(menu, "&Verify…", dialogs.verify)
        _add(menu, "Re&play…", dialogs.replay)
        _add(menu, "&Review…", dialogs.review)

    def _fill_recent(self) -> None:
        self._recent.clear()
        for folder in preferences.recent("cases"):
            _add(self._recent, caption(str(folder)), partial(self._window.casework.open_case, folder))
        self._recent.setEnabled(not self._recent.isEmpty())

    def _fill_plots(self) -> None:
        self._plots.clear()
        if self._window.tabs:
            from forensicspk.gui.plots.plot import Plot

            for plot in self._window.findChildren(Plot):
                if plot.isVisible():
                    _add(self._plots, f"{plot.title}…", plot.export)
        self._plots.setEnabled(not self._plots.isEmpty())

    def _show(self) -> None:
        document = self._session.document
        for action, verb, steps in (
            (self.undo, "&Undo", document.done),
            (self.redo, "&Redo", document.undone),
        ):
            action.setText(f"{verb} {steps[-1].name.lower()}" if steps else verb)
            action.setEnabled(bool(steps))
        for action in self._on_exhibit:
            action.setEnabled(bool(document.items))
        for action in self._on_result:
            action.setEnabled(self._window.panel.export.isEnabled())
        self.compare.setEnabled(self._window.panel.compare.isEnabled())


def _add(menu: QMenu, text: str, command: Callable[[], object], keys: str | _Standard = "") -> QAction:
    action = menu.addAction(text, lambda: command())
    action.setShortcuts([QKeySequence(keys)] if isinstance(keys, str) else QKeySequence.keyBindings(keys))
    return action
