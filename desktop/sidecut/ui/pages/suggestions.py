"""The songs suggested for a playlist. While the pointer is over the list, no row moves."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from sidecut.errors import explain
from sidecut.library import feedback, playlists
from sidecut.library.playlists import Entry
from sidecut.ui.commands.songs import describe
from sidecut.ui.services.session import Session
from sidecut.ui.songs.columns import Column, Row, title
from sidecut.ui.songs.table import SongTable
from sidecut.work.recommend.results import Suggestion, Suggestions

_SHOWN = 25
_WHILE_EMPTY = "Add a few songs, or name the playlist for what it is about, and Sidecut suggests more."


class SuggestionList(SongTable):
    def __init__(self, session: Session) -> None:
        self._acts: dict[str, tuple[str, str, Callable[[list[int]], None]]] = {
            "add": ("plus", "Add to the playlist (+)", self._add),
            "skip": ("debug-step-over", "Skip for now (S)", self._skip),
            "dismiss": ("close", "Never suggest it here (Delete)", self._dismiss),
        }
        columns = [Column("title", "Song", 200, title, flexible=True, under=self._why)]
        columns += [self._button(key, icon, text) for key, (icon, text, _) in self._acts.items()]
        super().__init__(session, "Suggested songs", columns, lines=3)
        self.header.hide()
        self._for, self._is_empty = 0, True
        self._listed: list[Suggestion] = []
        self._latest: list[Suggestion] = []
        self._weak: frozenset[int] = frozenset()
        self._skipped: set[tuple[int, int]] = set()
        self._done: dict[int, str] = {}  # what the user did with the rows that are held in place
        self.painter.faded = self._done.keys()
        self.pressed_cell.connect(lambda key, row: self._act(key, [row.track_id]))
        keys = {"add": "Plus Equal A", "skip": "S", "dismiss": "Delete Backspace"}
        self.keys = {
            Qt.Key[f"Key_{name}"]: partial(self._act_on_selection, act)
            for act, spelled in keys.items()
            for name in spelled.split()
        }

    def follow(self, playlist_id: int, *, is_empty: bool) -> None:
        if playlist_id != self._for:
            self._for, self._latest, self.hint = playlist_id, [], "Finding songs…"
            self.listening.detach()
            self._settle()
        self._is_empty = is_empty
        self._ask()

    def _ask(self) -> None:
        playlist_id, count = self._for, _SHOWN + sum(own == self._for for own, _ in self._skipped)
        self._session.recommender.ask(
            lambda recommender: recommender.suggest(playlist_id, count),
            self._answered,
            key="suggest",
            failed=lambda error: self._answered(Suggestions([], exact=True), explain(error)),
        )

    def _answered(self, answer: Suggestions, hint: str = "") -> None:
        self.hint = hint or (_WHILE_EMPTY if self._is_empty else "There is nothing more to suggest for now.")
        self._weak = answer.weak
        self._latest = [song for song in answer.songs if (self._for, song.track_id) not in self._skipped]
        if self.underMouse():
            listed = {song.track_id for song in self._listed}
            for song in self._latest:
                self._done.pop(song.track_id, None)  # it was undone
            self._list(self._listed + [song for song in self._latest if song.track_id not in listed])
        else:
            self._settle()
        if not answer.exact:
            self._ask()

    def _settle(self) -> None:
        songs = [song for song in self._latest if (self._for, song.track_id) not in self._skipped]
        heard = self.listening.heard
        if heard not in self._done and all(song.track_id != heard for song in songs):
            for place, song in enumerate(self._listed):
                if song.track_id == heard:  # it stays until it is judged, however the ranking has changed
                    songs.insert(place, song)
        self._done.clear()
        self._list(songs)

    def _list(self, songs: list[Suggestion]) -> None:
        self._listed = songs
        self.show_songs([Entry(song.track_id) for song in songs])

    def leaveEvent(self, event: QEvent) -> None:
        self._latest = [song for song in self._latest if song.track_id not in self._done]
        if (
            not QApplication.mouseButtons() and not QApplication.activePopupWidget()
        ):  # not for a drag or a menu
            self._settle()

    def _button(self, key: str, icon: str, text: str) -> Column:
        def unless_done(value: str) -> Callable[[Row], str]:
            return lambda row: "" if row.track_id in self._done else value

        return Column(key, text, 26, unless_done(text), icon=unless_done(icon))

    def _why(self, row: Row) -> str:
        artist = (row.track and row.track.artist) or ""
        why = ("Weak guess · " if row.track_id in self._weak else "") + self._listed[row.position].why
        return "\n".join(filter(None, [artist, self._done.get(row.track_id) or why]))

    def _act_on_selection(self, key: str) -> None:
        self._act(key, self.payload().track_ids)

    def _act(self, key: str, track_ids: list[int]) -> None:
        fresh = [track_id for track_id in track_ids if track_id not in self._done]
        if key in self._acts and fresh:
            self._acts[key][2](fresh)
            self._select_next()
            self.listening.report()
            self.viewport().update()

    def _select_next(self) -> None:
        """Move off the rows that are dealt with, so that the same key takes the next song."""
        if (current := self.current()) and current.track_id in self._done:
            left = [row for row, song in enumerate(self._listed) if song.track_id not in self._done]
            self.select([row for row in left if row > current.position][:1] or left[-1:])
            self.scrollTo(self.currentIndex())

    def _note(self, verb: str, track_ids: list[int]) -> None:
        self._done.update(dict.fromkeys(track_ids, verb))
        self._session.say(f"{verb} {describe(self._session, list(map(Entry, track_ids)))}")

    def _add(self, track_ids: list[int]) -> None:
        with self._session.edit("Add Suggestion") as edit:
            playlists.insert(edit, self._for, list(map(Entry, track_ids)))
        self._note("Added", track_ids)

    def _skip(self, track_ids: list[int]) -> None:
        self._skipped.update((self._for, track_id) for track_id in track_ids)
        self._note("Skipped", track_ids)
        self._ask()

    def _dismiss(self, track_ids: list[int]) -> None:
        with self._session.edit("Dismiss Suggestion") as edit:
            feedback.dismiss(edit, self._for, track_ids)
        self._note("Dismissed", track_ids)
