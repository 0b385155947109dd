"""Starts the window."""

import signal
from collections.abc import Sequence
from pathlib import Path

from forensicspk import __version__
from forensicspk.gui.qt_libraries import require_qt


def run(paths: Sequence[Path] = (), demo: bool = False) -> int:
    """Open the window on the demo, a case, or recordings of which the last is the questioned one."""
    require_qt()
    from PySide6.QtWidgets import QApplication

    from forensicspk.gui.window import Window

    application = QApplication.instance() or QApplication(["forensicspk"])
    application.setApplicationName("forensicspk")
    application.setApplicationVersion(__version__)
    # Qt would swallow the interruption, and a case is safe at any moment.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window()
    window.show()
    if demo:
        window.casework.open_demo()
    else:
        window.casework.bring_in([path.absolute() for path in paths])
    return application.exec()
