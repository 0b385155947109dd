"""The light and dark themes. Colours that carry meaning stay apart under colour blindness."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from forensicspk.paths import RESOURCES

CHOICES = ("system", "light", "dark")


@dataclass(frozen=True)
class Theme:
    """`series` follows Okabe and Ito's palette: blue, vermilion, green, purple, orange, sky."""

    window: str
    surface: str
    sunken: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    accent_wash: str
    good: str
    good_wash: str
    warning: str
    warning_wash: str
    danger: str
    danger_wash: str
    series: tuple[str, ...]

    def nth(self, index: int) -> str:
        return self.series[index % len(self.series)]


LIGHT = Theme(
    window="#f3f4f6",
    surface="#ffffff",
    sunken="#e9ebef",
    border="#d8dce3",
    text="#1a2029",
    muted="#5d6877",
    accent="#1763c6",
    on_accent="#ffffff",
    accent_wash="#dfeafa",
    good="#0a6b50",
    good_wash="#d9f2e8",
    warning="#805000",
    warning_wash="#fdefd0",
    danger="#a8321a",
    danger_wash="#fce4de",
    series=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#5d6877", "#7a5195"),
)
DARK = Theme(
    window="#15181d",
    surface="#1e2229",
    sunken="#292e37",
    border="#343b46",
    text="#e6e9ee",
    muted="#9aa5b4",
    accent="#6aa9f7",
    on_accent="#0c1626",
    accent_wash="#223650",
    good="#62d4ae",
    good_wash="#16382f",
    warning="#f2c066",
    warning_wash="#3d3119",
    danger="#ff9c85",
    danger_wash="#452520",
    series=("#56b4e9", "#f0853a", "#2cc299", "#dd94bd", "#f0e442", "#3d8fd1", "#9aa5b4", "#b294d6"),
)


def current() -> Theme:
    return DARK if QGuiApplication.palette().window().color() == QColor(DARK.window) else LIGHT


def icon(name: str) -> QIcon:
    return QIcon(str(RESOURCES / "icons" / f"{name}.svg"))


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def apply(choice: str) -> None:
    """Dress the whole application in one of `CHOICES`."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    if not application.styleSheet():
        application.setStyle("Fusion")
        _prefer_a_compact_font(application)
    elif theme is current():
        return
    application.setPalette(_palette(theme))
    sheet = Template((RESOURCES / "window.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(asdict(theme), icons=(RESOURCES / "icons").as_posix()))


def _prefer_a_compact_font(application: QApplication) -> None:
    """Without a desktop's own choice, Qt falls back on a face too wide for a laptop's screen."""
    font = application.font()
    if font.family() == "Sans Serif":
        font.setFamilies(["Inter", "Noto Sans", "Liberation Sans", "Sans Serif"])
        application.setFont(font)


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.surface), QColor(theme.window))
    for colour, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.surface, (role.Base, role.ToolTipBase)),
        (theme.window, (role.AlternateBase,)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Link, role.Accent)),
        (theme.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, translucent(theme.muted, 0.6))
    return palette
