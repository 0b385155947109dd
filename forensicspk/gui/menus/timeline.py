"""The commands of the active recording. Their plain keys work while its timeline has the focus."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QInputDialog, QMenu

from forensicspk.gui.model.viewport import Viewport
from forensicspk.gui.pages.workbench import Workbench
from forensicspk.gui.timeline.lane import Lane

Command = tuple[str, str, Callable[[Lane], object]] | None

_STEP = 0.02


def zoom_commands(workbench: Workbench) -> list[Command]:
    return [
        ("Zoom &in", "+ = Ctrl++", lambda lane: _zoom(lane, 2)),
        ("Zoom &out", "- Ctrl+-", lambda lane: _zoom(lane, 0.5)),
        ("&Zoom to the selection", "Z", _zoom_to_stretch),
        (
            "Show &all",
            "0 Ctrl+0",
            lambda lane: lane.timeline.change(view=Viewport.whole(lane.timeline.scene.view.duration_s)),
        ),
        ("&Enlarge this recording", "F", workbench.enlarge),
    ]


def listen_commands(workbench: Workbench) -> list[Command]:
    return [
        ("&Play or pause", "Space", lambda lane: lane.transport.toggle()),
        ("Play the &recording", "R", lambda lane: lane.transport.play("recording")),
        ("Play as &scored", "A", lambda lane: lane.transport.play("scored")),
        ("Play the known as &matched", "M", lambda _: workbench.lanes["known"].transport.play("matched")),
        ("&Loop", "L", lambda lane: lane.transport.loop.click()),
        ("Switch between &known and questioned", "K", lambda _: workbench.switch()),
        None,
        ("&Back", "Left", lambda lane: _move(lane, -_STEP)),
        ("&Forward", "Right", lambda lane: _move(lane, _STEP)),
        ("Back a page", "PgUp", lambda lane: _move(lane, -1)),
        ("Forward a page", "PgDown", lambda lane: _move(lane, 1)),
        ("To the start", "Home", lambda lane: lane.timeline.seek(0)),
        ("To the end", "End", lambda lane: lane.timeline.seek(lane.timeline.scene.view.duration_s)),
    ]


def segment_commands() -> list[Command]:
    return [
        ("&Add the selection as a segment", "Return Enter", lambda lane: lane.editor.add()),
        ("&Split at the cursor", "S", lambda lane: lane.editor.split()),
        ("&Label…", "F2", lambda lane: lane.editor.label()),
        ("E&xclude, or take back in", "X", lambda lane: lane.editor.exclude()),
        ("&Delete", "Del Backspace", lambda lane: lane.editor.delete()),
        ("Delete all", "", lambda lane: lane.editor.clear()),
        None,
        ("&Previous segment", "Up", lambda lane: lane.editor.step(-1)),
        ("&Next segment", "Down", lambda lane: lane.editor.step(1)),
        ("Select backwards", "Shift+Left", lambda lane: _extend(lane, -_STEP)),
        ("Select forwards", "Shift+Right", lambda lane: _extend(lane, _STEP)),
        ("Select nothing", "Esc", lambda lane: lane.timeline.select(None)),
        None,
        ("Separate the spea&kers", "D", lambda lane: lane.editor.separate()),
        ("Separate a known number of speakers…", "", _separate_counted),
        (
            "Withdraw the statement that one person speaks",
            "",
            lambda lane: lane.editor.change("Withdraw statement", one_speaker=False),
        ),
        None,
        ("&Import segments…", "", lambda lane: lane.editor.import_labels()),
        ("&Export segments…", "", lambda lane: lane.editor.export_labels()),
        ("Attach a p&hone alignment…", "", lambda lane: lane.editor.attach_phones()),
        ("&Correct the measured condition…", "C", lambda lane: lane.correct_condition()),
        ("Export the spectrogram…", "", lambda lane: lane.export_picture()),
    ]


def add_commands(menu: QMenu, workbench: Workbench, commands: list[Command]) -> list[QAction]:
    def bound(command: Callable[[Lane], object]) -> Callable[[], object]:
        return lambda: workbench.active.editor.item and command(workbench.active)

    actions = []
    for entry in commands:
        if entry is None:
            menu.addSeparator()
            continue
        text, keys, command = entry
        action = menu.addAction(text, bound(command))
        action.setShortcuts([QKeySequence(key) for key in keys.split()])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        actions.append(action)
    for lane in workbench.lanes.values():
        lane.timeline.addActions(actions)
    return actions


def _zoom(lane: Lane, factor: float) -> None:
    timeline, view = lane.timeline, lane.timeline.scene.view
    in_view = view.start_s < timeline.cursor_s < view.end_s
    timeline.change(
        view=view.zoomed(factor, timeline.cursor_s if in_view else view.start_s + view.span_s / 2)
    )


def _zoom_to_stretch(lane: Lane) -> None:
    if stretch := lane.timeline.stretch:
        span_s = stretch.end_s - stretch.start_s
        lane.timeline.change(
            view=lane.timeline.scene.view.showing(stretch.start_s - 0.05 * span_s, 1.1 * span_s)
        )


def _move(lane: Lane, share: float) -> None:
    lane.timeline.select(None)
    lane.timeline.seek(lane.timeline.cursor_s + share * lane.timeline.scene.view.span_s)


def _extend(lane: Lane, share: float) -> None:
    timeline, stretch = lane.timeline, lane.timeline.stretch
    ends_s = (stretch.start_s, stretch.end_s) if stretch else (timeline.cursor_s,)
    anchor_s = max(ends_s, key=lambda end_s: abs(end_s - timeline.cursor_s))
    timeline.place_cursor(timeline.cursor_s + share * timeline.scene.view.span_s)
    timeline.select_between(anchor_s, timeline.cursor_s)


def _separate_counted(lane: Lane) -> None:
    count, accepted = QInputDialog.getInt(lane, "Separate the speakers", "How many people speak?", 2, 2, 12)
    if accepted:
        lane.editor.separate(count)
