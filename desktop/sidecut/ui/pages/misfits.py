"""Songs that do not fit the playlist they are in, with where they would."""

from collections.abc import Callable

from PySide6.QtCore import Qt

from sidecut.errors import explain
from sidecut.library import playlists
from sidecut.library.edits import Edit
from sidecut.library.playlists import Entry
from sidecut.phrases import counted, likelihood
from sidecut.ui.pages.page import Page
from sidecut.ui.services.session import Session
from sidecut.ui.songs.columns import STANDARD, Column, Row
from sidecut.ui.songs.table import SongTable
from sidecut.ui.widgets.parts import button
from sidecut.work.recommend import accepting
from sidecut.work.recommend.results import Misfit


class MisfitsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Misfits")
        self.subtitle.setText("Songs that are probably in the wrong playlist")
        self._misfits: list[Misfit] = []
        self._names: dict[int | None, str] = {}
        columns = [
            Column(
                "own",
                "Is in",
                170,
                lambda row: self._names.get(self._misfits[row.position].playlist_id, ""),
                flexible=True,
                names_playlist=True,
            ),
            Column(
                "better",
                "Would fit",
                190,
                self._better,
                flexible=True,
                names_playlist=True,
                strong=lambda _: True,
            ),
            Column("why", "Why", 440, lambda row: self._misfits[row.position].why, flexible=True),
        ]
        self.table = SongTable(session, "Misfits", [*STANDARD, *columns], shown=("title", "artist"))
        self.table.hint = "Looking…"
        self.table.keys = {
            Qt.Key.Key_M: self.move_songs,
            Qt.Key.Key_Delete: self._remove,
            Qt.Key.Key_B: self._confirm,
        }
        self.tables = [self.table]
        buttons = (
            button("Move", self.move_songs, "arrow-right"),
            button("Remove", self._remove, "playlist-minus"),
            button("It Belongs Here", self._confirm, "check"),
        )
        buttons[0].setToolTip("Move the selected songs to where they would fit (M)")
        buttons[1].setToolTip("Take the selected songs out of their playlist (Delete)")
        buttons[2].setToolTip("Leave the selected songs where they are, and do not list them again (B)")
        self.fill_with(self.heading(*buttons), self.table)

    def refresh(self) -> None:
        self._names = {playlist.id: playlist.name for playlist in playlists.every(self.session.library)}
        self._show(self._misfits, self.table.hint)

    def ask(self) -> None:
        self.session.recommender.ask(
            lambda recommender: recommender.misfits(),
            self._show,
            key="misfits",
            failed=lambda error: self._show([], explain(error)),
        )

    def _show(self, misfits: list[Misfit], hint: str = "No song seems to be in the wrong playlist.") -> None:
        self._misfits = misfits
        self.table.show_songs([Entry(misfit.track_id) for misfit in misfits], hint=hint)

    def _better(self, row: Row) -> str:
        misfit = self._misfits[row.position]
        return (
            f"{likelihood(misfit.better_chance)}  {self._names.get(misfit.better_id)}"
            if misfit.better_id
            else ""
        )

    def _selected(self) -> list[Misfit]:
        return [self._misfits[position] for position in self.table.payload().positions]

    def move_songs(self) -> None:
        self._settle([misfit for misfit in self._selected() if misfit.better_id], "Move", accepting.refile)

    def _remove(self) -> None:
        chosen = [misfit._replace(better_id=None) for misfit in self._selected()]
        self._settle(chosen, "Remove", accepting.refile)

    def _confirm(self) -> None:
        self._settle(self._selected(), "Keep", accepting.confirm)

    def _settle(self, chosen: list[Misfit], verb: str, act: Callable[[Edit, list[Misfit]], None]) -> None:
        if not chosen:
            self.session.say(f"Select the songs to {verb.lower()}")
            return
        with self.session.edit(f"{verb} {counted(len(chosen), 'Song')}") as edit:
            act(edit, chosen)
        gone = {misfit[:2] for misfit in chosen}
        self._show([misfit for misfit in self._misfits if misfit[:2] not in gone])
