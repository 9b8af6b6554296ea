"""What the window has to say: passing messages over the page, and standing questions above it."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from sidecut.library import files, playlist_files, playlists, tracks
from sidecut.phrases import counted
from sidecut.ui.commands import library as commands
from sidecut.ui.dialogs.offers import OffersDialog
from sidecut.ui.services.session import Session
from sidecut.ui.widgets.parts import button, column, label, panel, row

if TYPE_CHECKING:
    from sidecut.exchange.importing import Offer

WHAT_IS_SENT = (
    "This sends artist and genre names to MusicBrainz, ListenBrainz, Wikipedia and Wikidata. "
    "Song titles are sent only if you turn that on in Settings; your playlists and audio never are."
)

_Answers = Mapping[str, Callable[[], object]]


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
        self._layout = column()
        self.setLayout(self._layout)
        session.changed.connect(self._refresh)
        session.scanned.connect(self._offer_first_playlists)
        self._refresh()

    def _pressing(self) -> tuple[str, _Answers]:
        session, library = self._session, self._session.library
        if session.is_demo:
            text = "This is the demo. Its songs are synthetic, and it has a library of its own."
            return text, {"Leave the Demo": lambda: session.leaving.emit(None)}
        if not self._hushed and (away := files.offline_root(library)):
            root_id, path, count = away
            text = f"{counted(count, 'song')} in {path} cannot be reached. Nothing is lost."
            return text, {
                "It Has Moved…": lambda: commands.relink(session, root_id),
                "Hide": self._hush_offline,
            }
        if offered := playlist_files.on_offer(library):
            return f"{counted(len(offered), 'playlist file')} found in your music.", {"Review…": self._review}
        if session.settings.online is None and tracks.any_artist(library):
            return f"May Sidecut look up your artists online, for better suggestions? {WHAT_IS_SENT}", {
                "Yes, Look Them Up": lambda: session.change_settings(online=True),
                "No": lambda: session.change_settings(online=False),
            }
        return "", {}

    def _refresh(self) -> None:
        text, answers = self._pressing()
        if text != self.text:
            self.text = text
            self._strip.hide()
            self._strip.deleteLater()
            buttons = [button(answer, act) for answer, act in answers.items()]
            self._strip = panel(row(label(text, wrap=True), *buttons, margins=(20, 8, 16, 8)), "banner")
            self._layout.addWidget(self._strip)
            self._strip.setVisible(bool(text))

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
