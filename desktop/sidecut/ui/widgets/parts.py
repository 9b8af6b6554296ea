"""The small widgets that every view is made of. Whatever text they are given, they show as plain text."""

import html
from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from sidecut.ui.widgets.theme import COLOURS, icon

#: In `row` and `column`: the space that is left over.
SPRING = None
Margins = tuple[int, int, int, int]
Widget = TypeVar("Widget", bound=QWidget)


class _OneLine(QLabel):
    """A label that ends in an ellipsis instead of widening the window."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        QPainter(self).drawText(self.rect(), self.alignment(), text)


def named(widget: Widget, name: str) -> Widget:
    """`widget`, with the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", kind: str = "", *, wrap: bool = False) -> QLabel:
    """`kind` is "hero", "title", "heading" or "quiet"."""
    made = QLabel(text, wordWrap=True) if wrap else _OneLine(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("kind", kind)
    return made


def button(
    text: str, act: Callable[[], object], icon_name: str = "", *, primary: bool = False
) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setProperty("kind", "primary" if primary else "")
    if icon_name:
        made.setIcon(icon(icon_name, "on_accent" if primary else "ink"))
    made.clicked.connect(lambda: act())
    return made


def tool(name: str, act: Callable[[], object], icon_name: str, *, size: int = 20) -> QToolButton:
    made = QToolButton()
    made.setIconSize(QSize(size, size))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: act())
    retool(made, name, icon_name)
    return made


def retool(made: QToolButton, name: str, icon_name: str) -> None:
    made.setIcon(icon(icon_name))
    made.setToolTip(name)
    made.setAccessibleName(name)


def choice(name: str, options: Mapping[str, str], chosen: Callable[[], object] | None = None) -> QComboBox:
    """A drop-down list of labels, whose `currentData` is the key."""
    made = named(QComboBox(), name)
    for key, text in options.items():
        made.addItem(text, key)
    if chosen:
        made.activated.connect(lambda: chosen())
    return made


def choose(box: QComboBox, key: str) -> None:
    box.setCurrentIndex(max(0, box.findData(key)))


def row(*items: QWidget | QLayout | None, margins: Margins = (0, 0, 0, 0), gap: int = 8) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, margins, gap)


def column(*items: QWidget | QLayout | None, margins: Margins = (0, 0, 0, 0), gap: int = 8) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, margins, gap)


def panel(layout: QLayout, name: str = "") -> QWidget:
    """A widget around a layout. The style sheet knows it by `name`."""
    made = QWidget()
    made.setObjectName(name)
    made.setLayout(layout)
    return made


def panes(*widgets: tuple[QWidget, int]) -> QSplitter:
    """Widgets side by side, each with its starting width. Those of width 0 share what is left."""
    made = QSplitter(childrenCollapsible=False, handleWidth=1)
    for index, (widget, width) in enumerate(widgets):
        made.addWidget(widget)
        made.setStretchFactor(index, 0 if width else 1)
    made.setSizes([width or 400 for _, width in widgets])
    return made


def draw_hint(painter: QPainter, area: QRect, text: str) -> None:
    """What an empty view says."""
    painter.setPen(COLOURS["quiet"])
    painter.drawText(
        area.adjusted(24, 0, -24, 0), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text
    )


def as_tooltip(text: str) -> str:
    """Tooltips take markup, and cannot be told not to."""
    return f"<p style='white-space:pre'>{html.escape(text)}</p>" if text else ""


def as_menu_text(text: str) -> str:
    return text.replace("&", "&&")


def _filled(
    layout: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], margins: Margins, gap: int
) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(gap)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def fit_to_screen(window: QWidget, width: int, height: int) -> None:
    """Resize it to this, or to what the screen has room for beside a title bar."""
    window.resize(QSize(width, height).boundedTo(window.screen().availableSize() - QSize(0, 32)))
