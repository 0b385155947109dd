"""`forensicspk window`."""

import sys
from pathlib import Path

import click

from forensicspk.cli.common import PATH
from forensicspk.errors import InputError


@click.command()
@click.argument("paths", nargs=-1, type=PATH, metavar="[CASE | FILE...]")
def window(paths: tuple[Path, ...] = ()) -> None:
    """Open the window, on a case or on recordings."""
    for path in paths:
        if not path.exists():
            raise InputError(f"There is no file or case “{path}”.")
    open_window(paths)


def open_window(paths: tuple[Path, ...] = (), demo: bool = False) -> None:
    from forensicspk.gui.qt_libraries import require_qt

    require_qt()
    from forensicspk.gui.app import run

    sys.exit(run(paths, demo))
