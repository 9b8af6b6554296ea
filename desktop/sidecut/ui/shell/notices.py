"""What the window has to say: passing messages over the page, and standing questions above it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QLayout, QWidget

from sidecut import paths
from sidecut.library import folders, playlist_files, playlists, tracks
from sidecut.phrases import counted
from sidecut.ui.commands import library as commands
from sidecut.ui.dialogs.consent import WHAT_IS_SENT, WHY_A_CONTACT, ContactField
from sidecut.ui.dialogs.offers import OffersDialog
from sidecut.ui.services.session import Session
from sidecut.ui.shell.sync_notices import SyncNotices
from sidecut.ui.widgets.parts import button, column, label, panel, row

if TYPE_CHECKING:
    from sidecut.exchange.importing import Offer


class Toast(QLabel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, textFormat=Qt.TextFormat.PlainText)
        self.setObjectName("toast")
        self.hide()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._area = parent
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)

    def say(self, text: str) -> None:
        self.setText(text)
        self.setWordWrap(False)
        widest = self._area.width() * 2 // 3
        width = min(self.sizeHint().width(), widest)
        self.setWordWrap(width == widest)
        self.resize(width, self.heightForWidth(width))
        self.move((self._area.width() - width) // 2, self._area.height() - self.height() - 76)
        self.show()
        self.raise_()
        self._timer.start(2500 + 50 * len(text))


class Banner(QWidget):
    """The one most pressing thing that waits for the user's word."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.text = ""
        self._session = session
        self._strip = QWidget(self)
        self._strip.hide()
        self._hushed = False
        self._offered = False
        self._sync = SyncNotices(session, self._refresh)
        self._layout = column()
        self.setLayout(self._layout)
        session.subscribe(self, {"tracks", "offers", "settings"}, self._refresh)
        session.subscribe(self, {"offers"}, self._offer_first_playlists)
        self._refresh()

    def _refresh(self) -> None:
        text, make_controls = self._most_pressing()
        if text != self.text:
            self.text = text
            self._strip.hide()
            self._strip.deleteLater()
            self._strip = panel(
                row(label(text, wrap=True), make_controls(), margins=(20, 8, 16, 8)), "banner"
            )
            self._layout.addWidget(self._strip)
            self._strip.setVisible(bool(text))

    def _most_pressing(self) -> tuple[str, Callable[[], QLayout]]:
        """Its text, and what makes the controls for answering."""
        session, library = self._session, self._session.library
        if question := self._sync.most_pressing():
            return question
        if session.is_demo:
            text = "This is the demo. Its songs are synthetic, and it has a library of its own."
            return text, lambda: row(button("Leave the Demo", lambda: session.leaving.emit(None)))
        if not self._hushed and (away := folders.offline_root(library)):
            root, count = away
            text = (
                f"{counted(count, 'song')} in {paths.for_display(root)} cannot be reached. Nothing is lost."
            )
            relink = partial(commands.relink, session, root)
            return text, lambda: row(button("It Has Moved…", relink), button("Hide", self._hush_offline))
        if offered := playlist_files.on_offer(library):
            text = f"{counted(len(offered), 'playlist file')} found in your music."
            return text, lambda: row(button("Review…", self._review))
        if session.settings.online is None and tracks.any_artist(library):
            text = f"May Sidecut look up your artists online, for better suggestions? {WHAT_IS_SENT}"
            return f"{text} {WHY_A_CONTACT}", self._consent_controls
        return "", row

    def _consent_controls(self) -> QLayout:
        change, contact = self._session.change_settings, ContactField(self._session.settings.contact)
        contact.setFixedWidth(contact.minimumWidth())
        yes = button("Yes, Look Them Up", lambda: change(online=True, contact=contact.address()))
        return column(contact, row(yes, button("No", lambda: change(online=False))), gap=6)

    def _hush_offline(self) -> None:
        self._hushed = True
        self._refresh()

    def _offer_first_playlists(self) -> None:
        library = self._session.library
        if not self._offered and not self._session.is_demo and playlist_files.on_offer(library):
            self._offered = True
            if not playlists.every(library):
                self._review()

    def _review(self) -> None:
        def show(offers: list["Offer"]) -> None:
            self._refresh()
            if offers:
                OffersDialog(self._session, offers).open()

        self._session.file_tasks.ask(lambda file_tasks: file_tasks.offers(), show, key="offers")
