"""The first page: choose music, or try the demo."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QProgressBar

from sidecut.ui.commands import library as commands
from sidecut.ui.pages.page import Page
from sidecut.ui.services.session import Session, demo_path
from sidecut.ui.widgets.parts import SPRING, button, column, label, row
from sidecut.ui.widgets.theme import logo


class WelcomePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        picture = QLabel()
        picture.setPixmap(logo().pixmap(112))
        self.choose = button(
            "Choose Music Folder…", lambda: commands.choose_folder(session), "folder-outline", primary=True
        )
        self.demo = button("Try the Demo", lambda: session.leaving.emit(demo_path()))
        self._note = label("Or drop a folder here. Your files are only ever read, never changed.", "quiet")
        self._bar = QProgressBar(textVisible=False)
        self._bar.hide()
        self._bar.setFixedWidth(280)
        pitch = label(
            "It learns what your playlists are about, suggests songs, and splits the overgrown ones."
        )
        labels = [picture, label("Welcome to Sidecut", "hero"), pitch]
        for each in (*labels, self._note):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(SPRING, self.choose, self.demo, SPRING, margins=(0, 16, 0, 0))
        self.setLayout(
            column(SPRING, *labels, buttons, self._note, row(SPRING, self._bar, SPRING), SPRING, gap=14)
        )

    def show_progress(self, done: int, total: int) -> None:
        self.choose.hide()
        self.demo.hide()
        self._note.setText("Making the demo's synthetic songs…")
        self._bar.show()
        self._bar.setValue(100 * done // total)
