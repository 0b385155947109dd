"""What the window remembers between runs: its layout, its theme and the recent cases."""

from pathlib import Path

from PySide6.QtCore import QSettings

from forensicspk.paths import home

_MOST_RECENT = 6


def settings() -> QSettings:
    return QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat)


def theme() -> str:
    return str(settings().value("theme", "system"))


def recent(kind: str) -> list[Path]:
    """Return the paths of one kind, such as "cases", that still exist; the latest first."""
    stored = settings().value(f"recent/{kind}", [], list)
    return [path for path in map(Path, stored if isinstance(stored, list) else []) if path.exists()]


def remember(kind: str, path: Path) -> None:
    paths = [path, *(other for other in recent(kind) if other != path)][:_MOST_RECENT]
    settings().setValue(f"recent/{kind}", [str(each) for each in paths])
