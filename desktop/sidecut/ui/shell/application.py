"""Starting the window, moving between the user's library and the demo's, and surviving errors."""

import signal
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from sidecut.errors import SidecutError, explain
from sidecut.library import backups, playlists, search
from sidecut.library.database import DamagedLibraryError, Library
from sidecut.ui.shell.window import Window
from sidecut.ui.widgets import theme
from sidecut.work.log import start_log

_START_WORK_AFTER_MS = 100  # the first paint goes first


class Application:
    """Has one window at a time, on the library at `home` or on the demo's."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self.window = self._window_on(home)

    def complain(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        self.window.session.complain(error)

    def _switch(self, path: Path | None) -> None:
        old, self.window = self.window, self._window_on(path or self._home)
        self.window.setGeometry(old.geometry())
        old.close()
        old.deleteLater()

    def _window_on(self, path: Path) -> Window:
        window = Window(Library(path))
        session = window.session
        session.leaving.connect(self._switch, Qt.ConnectionType.QueuedConnection)
        if session.is_demo and not playlists.every(session.library):
            window.welcome.show_progress(0, 1)
            progress = session.file_tasks.on_ui_thread(window.welcome.show_progress)
            session.file_tasks.ask(
                lambda file_tasks: file_tasks.build_demo(progress=progress), lambda _: session.start()
            )
        else:
            QTimer.singleShot(_START_WORK_AFTER_MS, session, session.start)
        if sys.platform == "linux":
            from sidecut.ui.services import mpris

            QTimer.singleShot(
                _START_WORK_AFTER_MS, session, lambda: mpris.offer(session, window.toggle_playing)
            )
        window.show()
        return window


def start_qt() -> QApplication:
    sys.setswitchinterval(0.001)  # so that a thread that unpacks an answer never keeps a repaint waiting
    qt = QApplication(sys.argv[:1])
    qt.setApplicationName("Sidecut")
    qt.setDesktopFileName("sidecut")
    qt.setWindowIcon(theme.logo())
    theme.start(qt)
    return qt


def run(path: Path) -> int:
    start_log()
    qt = start_qt()
    try:
        _offer_backup_if_damaged(path)
        application = Application(path)
    except (SidecutError, OSError) as error:
        _message(explain(error), QMessageBox.StandardButton.Close)
        return 1
    sys.excepthook = application.complain
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return qt.exec()


def _offer_backup_if_damaged(path: Path) -> None:
    try:
        with Library(path) as library:
            playlists.members(library)
            search.every(library)
    except DamagedLibraryError:
        if newest := backups.newest_sound(path):
            question = (
                "The library file is damaged. Bring back your playlists as they were on "
                f"{backups.taken(newest):%d %B %Y, %H:%M}? The damaged file is kept."
            )
            yes = QMessageBox.StandardButton.Yes
            if _message(question, yes | QMessageBox.StandardButton.No) == yes:
                backups.restore_all(path, newest)


def _message(text: str, buttons: QMessageBox.StandardButton) -> int:
    box = QMessageBox(QMessageBox.Icon.Warning, "Sidecut", text, buttons)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box.exec()
