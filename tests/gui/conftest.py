import gc

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from forensicspk.gui.window import Window
from tests.gui.driving import load, settle


@pytest.fixture
def answers(monkeypatch):
    """The paths that the next file dialogs give. One that finds none is cancelled."""
    paths = []

    def answer(*_):
        return str(paths.pop(0)) if paths else ""

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (answer(), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (answer(), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", answer)
    return paths


@pytest.fixture
def new_window(qtbot, answers, monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("FORENSICSPK_HOME", str(tmp_path / "home"))
    windows = []

    def make():
        windows.append(window := Window())
        window.resize(1366, 740)
        with qtbot.waitActive(window):
            window.show()
        settle(window)
        return window

    yield make
    for window in windows:
        window.leave()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    # Here, so that no later test's thread collects what is left of the widgets.
    windows.clear()
    gc.collect()
    assert not [record for record in caplog.get_records("call") if record.name == "forensicspk.gui.jobs"]


@pytest.fixture
def window(new_window):
    return new_window()


@pytest.fixture
def loaded(window):
    """The window with the demo's two recordings dropped on it."""
    load(window)
    return window
