"""What the split page shows beside its sides: rows of choices, and the columns that justify the names."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from sidecut import names
from sidecut.ui.songs.columns import Column, Row
from sidecut.ui.widgets.parts import as_tooltip, label, named, row

#: The column that shows each kind of trait.
TRAIT_COLUMNS = {
    "term": "terms",
    "year": "year",
    "tempo": "tempo",
    "loudness": "loudness",
    "brightness": "brightness",
    "pulse": "pulse",
}
_LINES = 3  # more scroll


def trait_columns(cited: Callable[[], Collection[str]]) -> list[Column]:
    """Those that other lists lack. The terms that share a word with the `cited` texts come first."""
    return [
        Column("terms", "Genres", 170, partial(_terms, cited), flexible=True),
        Column("pulse", "Beat", 62, _pulse, number=True),
    ]


def _terms(cited: Callable[[], Collection[str]], row: Row) -> str:
    words = {word for text in cited() for word in names.words(text)} - {"and", "more"}
    terms = row.track.terms if row.track else []
    citing = sorted((term for term in terms if not words.isdisjoint(names.words(term))), key=len)
    return ", ".join(dict.fromkeys([*citing, *terms]))


def _pulse(row: Row) -> str:
    value = row.track.descriptors.get("pulse") if row.track else None
    return "" if value is None else f"{value:.2f}"


class Choices(QWidget):
    """A caption and a few lines to click, or to press Enter on. It hides while it has none."""

    def __init__(self, caption: str, chosen: Callable[[int], object]) -> None:
        super().__init__()
        self.list = named(QListWidget(), caption)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setCursor(Qt.CursorShape.PointingHandCursor)
        self.list.setStyleSheet("QListWidget::item { padding: 2px 8px; }")
        self.list.clicked.connect(lambda index: chosen(index.row()))
        enter = QShortcut(Qt.Key.Key_Return, self.list, context=Qt.ShortcutContext.WidgetShortcut)
        enter.activated.connect(lambda: self.list.currentItem() and chosen(self.list.currentRow()))
        heading = label(caption, "quiet", wrap=True)
        heading.setFixedWidth(150)
        self.setLayout(row(heading, self.list, margins=(20, 2, 16, 4)))
        self.hide()

    def fill(self, lines: Sequence[str], *, current: int = -1) -> None:
        self.list.clear()
        for line in lines:
            QListWidgetItem(line, self.list).setToolTip(as_tooltip(line))
        self.list.setCurrentRow(current)
        self.list.setFixedHeight(min(len(lines), _LINES) * max(self.list.sizeHintForRow(0), 0) + 10)
        self.setVisible(bool(lines))
