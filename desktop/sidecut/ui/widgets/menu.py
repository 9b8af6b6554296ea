"""Building menus from tables of commands."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

Key = QKeySequence.StandardKey
Item = tuple[str, Callable[[], object]] | tuple[str, Callable[[], object], str | Key] | None


def fill(menu: QMenu, *items: Item) -> list[QAction]:
    """Add commands, each a text, an act and perhaps a shortcut. None is a separator."""
    actions = []
    for item in items:
        if item is None:
            menu.addSeparator()
            continue
        actions.append(menu.addAction(item[0]))
        actions[-1].triggered.connect(lambda _=False, act=item[1]: act())
        if len(item) == 3:
            actions[-1].setShortcut(QKeySequence(item[2]))
    return actions


def submenu(parent: QMenu | QMenuBar, title: str) -> QMenu:
    menu = QMenu(title, parent)
    parent.addMenu(menu)
    return menu


def rebuilt(menu: QMenu, refill: Callable[[QMenu], object]) -> QMenu:
    """A menu that is filled anew each time it opens."""
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: refill(menu))
    return menu
