"""The recommender's ranking for the words in the search box, which comes a moment after the keystroke."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from sidecut.ui.services.background import Remote
from sidecut.work.recommend.results import Ranking

if TYPE_CHECKING:
    from sidecut.work.recommend.recommender import Recommender

_TYPING_MS = 80


class Rankings(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject, recommender: "Remote[Recommender]") -> None:
        super().__init__(parent)
        self._recommender = recommender
        self._wanted = ""
        self._last: dict[str, Ranking] = {}
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._pause.timeout.connect(self._ask)

    def get(self, words: str) -> Ranking | None:
        """None until it has `arrived`."""
        if words != self._wanted:
            self._wanted = words
            self._pause.start()
        return self._last.get(words)

    def renew(self) -> None:
        """The songs have changed. The last ranking serves until the next is there."""
        self._pause.start()

    def _ask(self) -> None:
        def keep(ranking: Ranking) -> None:
            self._last = {words: ranking}
            self.arrived.emit()

        if words := self._wanted:
            self._recommender.ask(lambda recommender: recommender.rank(words), keep, key="rank")
