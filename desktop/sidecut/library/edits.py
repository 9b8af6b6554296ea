"""Reversible edits.

An edit remembers what it touched, as it was before and after. Undoing and redoing write that back, so no
operation needs an inverse of its own. Tracks that were merged meanwhile are followed to their new ids.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Literal

from sidecut.errors import ConflictError
from sidecut.library import tracks
from sidecut.library.database import MANY, Library, many
from sidecut.library.topics import Topic

_Rows = set[tuple[Any, ...]]
#: The columns of `tracks` that are the user's.
UserColumn = Literal["rating", "rated", "plays", "last_played", "added", "excluded"]


@dataclass(frozen=True)
class Scope:
    """The rows of `table` whose `column` holds `value`."""

    table: str
    column: str
    value: Any
    topic: Topic
    guarded: bool = True  # whether a later change here stops an undo; if not, it is only left as it is

    def rows(self, library: Library) -> _Rows:
        return set(library.read(f"SELECT * FROM {self.table} WHERE {self.column} = ?", [self.value]))

    def replace(self, library: Library, rows: _Rows) -> None:
        with library.writing(self.topic) as db:
            db.execute(f"DELETE FROM {self.table} WHERE {self.column} = ?", [self.value])
            if rows:
                marks = ",".join("?" * len(next(iter(rows))))
                db.executemany(f"INSERT INTO {self.table} VALUES ({marks})", rows)


@dataclass
class _State:
    rows: dict[Scope, _Rows]
    values: dict[tuple[UserColumn, int], Any]  # by column and track id


class Edit:
    """One step of the user's, such as a drag. Make one with `editing`."""

    def __init__(self, library: Library, label: str) -> None:
        self.library = library
        self.label = label
        self._before, self._after = _State({}, {}), _State({}, {})
        self._followers: list[Callable[[], None]] = []

    @property
    def changed_anything(self) -> bool:
        return self._before != self._after

    def replace(self, scope: Scope, rows: list[tuple[Any, ...]]) -> None:
        if scope not in self._before.rows:
            self._before.rows[scope] = scope.rows(self.library)
        scope.replace(self.library, set(rows))
        self._after.rows[scope] = scope.rows(self.library)

    def set_values(self, column: UserColumn, by_track: Mapping[int, Any]) -> None:
        """Set one column of some tracks. Undoing leaves alone each value that has changed again since."""
        now = self.library.read(f"SELECT id, {column} FROM tracks WHERE id IN {MANY}", [many(by_track)])
        if changes := [(id_, old, by_track[id_]) for id_, old in now if old != by_track[id_]]:
            _swap_values(self.library, column, changes)
            for track_id, old, new in changes:
                self._before.values.setdefault((column, track_id), old)
                self._after.values[column, track_id] = new

    def follow_with(self, refresh: Callable[[], None]) -> None:
        """Call `refresh` now and after each undo and redo, to update what is derived from the edited rows."""
        self._followers.append(refresh)
        refresh()

    def undo(self) -> None:
        self._move(self._after, self._before)

    def redo(self) -> None:
        self._move(self._before, self._after)

    def _move(self, expected: _State, wanted: _State) -> None:
        library = self.library
        with library.writing():
            for scope in expected.rows:
                scope, old, new = _after_merges(library, scope, expected.rows[scope], wanted.rows[scope])
                if scope.rows(library) == old:
                    scope.replace(library, new)
                elif scope.guarded:
                    raise ConflictError(f"“{self.label}” is left as it is: the playlist has changed since")
            current = tracks.current_ids(library, {track_id for _, track_id in expected.values})
            for column in {column for column, _ in expected.values}:
                cells = (cell for cell in expected.values if cell[0] == column)
                changes = [(current[cell[1]], expected.values[cell], wanted.values[cell]) for cell in cells]
                _swap_values(library, column, changes)
            for refresh in self._followers:
                refresh()


@contextmanager
def editing(library: Library, label: str) -> Iterator[Edit]:
    """Gather changes into one transaction and one undo step."""
    with library.writing():
        yield Edit(library, label)


def _swap_values(library: Library, column: UserColumn, changes: list[tuple[int, Any, Any]]) -> None:
    """Each change is a track's id, the value that it must have now, and its new value."""
    with library.writing("feedback") as db:
        db.executemany(
            f"UPDATE tracks SET {column} = ? WHERE id = ? AND {column} IS ?",
            [(new, track_id, old) for track_id, old, new in changes],
        )


def _after_merges(library: Library, scope: Scope, old: _Rows, new: _Rows) -> tuple[Scope, _Rows, _Rows]:
    """A scope and two states of its rows, with the ids that their tracks have today."""
    at = library.value("SELECT cid FROM pragma_table_info(?) WHERE name = 'track_id'", [scope.table])
    if at is None:
        return scope, old, new
    current = tracks.current_ids(library, {row[at] for row in old | new if row[at]})
    old, new = ({(*row[:at], current.get(row[at]), *row[at + 1 :]) for row in rows} for rows in (old, new))
    if scope.column == "track_id":
        scope = replace(scope, value=current.get(scope.value, scope.value))
    return scope, old, new
