"""Colours, icons and the style sheet, light or dark."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import cast

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

THEMES = {"system": "As the System", "light": "Light", "dark": "Dark"}
_RESOURCES = files("sidecut_resources")
_LIGHT_AND_DARK = {
    "paper": ("#ffffff", "#17181d"),
    "panel": ("#f6f5f3", "#1e2026"),
    "hover": ("#eeece8", "#292b33"),
    "line": ("#e4e2de", "#2b2d35"),
    "edge": ("#cfccc6", "#41444f"),
    "ink": ("#1d1f26", "#ecebe8"),
    "quiet": ("#6b6d76", "#9a9ca6"),
    "accent": ("#cf4720", "#f4805c"),
    "on_accent": ("#ffffff", "#17181d"),
    "tint": ("#fbe6de", "#3d2a26"),
    "second": ("#0d8478", "#3cc4b6"),
    "second_tint": ("#d9f2ee", "#1b3937"),
}
_ROLES = {
    "panel": "Window AlternateBase",
    "paper": "Base Button ToolTipBase",
    "ink": "WindowText Text ButtonText ToolTipText",
    "quiet": "PlaceholderText",
    "accent": "Highlight Link Accent",
    "on_accent": "HighlightedText",
    "edge": "Mid Dark",
}
#: Colours for groups, such as playlists on the map, that read on both light and dark.
SERIES = ("#e8603a", "#17a398", "#4f7fe0", "#d9a21b", "#a862d6", "#5faa3c", "#e0569b", "#38aede", "#a8764f")

# `apply` changes these in place, so whatever holds one, an icon included, follows the theme.
COLOURS = {name: QColor(light) for name, (light, _) in _LIGHT_AND_DARK.items()}


def apply(application: QApplication, *, dark: bool) -> None:
    for name, pair in _LIGHT_AND_DARK.items():
        COLOURS[name].setRgb(QColor(pair[dark]).rgb())
    palette = QPalette(COLOURS["paper"], COLOURS["panel"])
    for name, roles in _ROLES.items():
        for role in roles.split():
            palette.setColor(QPalette.ColorRole[role], COLOURS[name])
    for role in ("WindowText", "Text", "ButtonText"):
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], COLOURS["quiet"])
    application.setPalette(palette)
    sheet = Template((_RESOURCES / "style.qss").read_text("utf-8"))
    shades = {name: colour.name() for name, colour in COLOURS.items()}
    application.setStyleSheet(sheet.substitute(shades, folder=Path(str(_RESOURCES)).as_posix()))


def start(application: QApplication) -> None:
    application.setStyle("Fusion")
    application.styleHints().colorSchemeChanged.connect(lambda: choose(application.property("theme")))
    choose("system")


def choose(name: str) -> None:
    """Use one of `THEMES` from now on."""
    application = cast(QApplication, QApplication.instance())
    application.setProperty("theme", name)
    is_system_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = is_system_dark if name == "system" else name == "dark"
    if not application.styleSheet() or COLOURS["paper"].name() != _LIGHT_AND_DARK["paper"][dark]:
        apply(application, dark=dark)


@cache
def icon(name: str, colour: str = "ink") -> QIcon:
    """An icon of the Material Design set."""
    made: QIcon = qtawesome.icon(f"mdi6.{name}", color=COLOURS[colour], color_disabled=COLOURS["edge"])
    return made


def logo() -> QIcon:
    return QIcon(str(_RESOURCES / "sidecut.svg"))
