"""Using the window as a person does."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QAction, QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication
from shiboken6 import isValid

from sidecut.ui.services.background import Remote
from sidecut.ui.services.session import Place
from sidecut.ui.songs import dragging

PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
PATIENCE = 90_000  # milliseconds


def titles(table):
    return [table.songs.row(number).track.name for number in range(table.songs.rowCount())]


def cell(table, row, key="title"):
    column = [each.key for each in table.songs.columns].index(key)
    return table.visualRect(table.songs.index(row, column))


def click(view, rect):
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=rect.center())


def place_of(window, playlist):
    return window.sidebar.visualItemRect(window.sidebar.item(Place("playlist", playlist.id)))


def drop(data, widget, point, modifiers=PLAIN):
    # Before Qt 6.12, only the drop takes a QPointF.
    for kind, place in ((QDragEnterEvent, point), (QDragMoveEvent, point), (QDropEvent, QPointF(point))):
        QApplication.sendEvent(
            widget, kind(place, Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, modifiers)
        )


def drag(table, rows, view, point, modifiers=PLAIN):
    """The offscreen platform has no drags of its own, so this delivers the events of one."""
    table.select(rows)
    drop(dragging.pack(table._session.library, table.payload()), view.viewport(), point, modifiers)


def command(window, text):
    (action,) = [each for each in window.findChildren(QAction) if each.text().partition("\t")[0] == text]
    action.trigger()


def press(parent, text):
    (button,) = [
        each for each in parent.findChildren(QAbstractButton) if each.text() == text and each.isVisible()
    ]
    button.click()


def dialog(qtbot, window, kind):
    def shown():
        return [each for each in window.findChildren(kind) if each.isVisible()]

    qtbot.waitUntil(lambda: bool(shown()), timeout=PATIENCE)
    return shown()[0]


def answer(qtbot, window, kind, text):
    asked = dialog(qtbot, window, kind)
    asked.setTextValue(text)
    asked.accept()


def settle(qtbot, window):
    remotes = window.session.findChildren(Remote)
    qtbot.waitUntil(
        lambda: not any(isValid(remote) and remote.tasks.busy for remote in remotes), timeout=PATIENCE
    )
