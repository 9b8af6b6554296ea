"""Reversible edits.

An edit remembers the rows that it touched, as they were before and after. Undoing and redoing write those
rows back, so no operation needs an inverse of its own.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sidecut.errors import SidecutError
from sidecut.library.database import Library, Topic

_Rows = list[tuple[Any, ...]]


@dataclass(frozen=True)
class Scope:
    """The rows of `table` whose `column` holds `value`."""

    table: str
    column: str
    value: object
    topic: Topic

    def rows(self, library: Library) -> _Rows:
        sql = f"SELECT * FROM {self.table} WHERE {self.column} = ? ORDER BY 1, 2"
        return library.read(sql, [self.value])

    def replace(self, library: Library, rows: _Rows) -> None:
        with library.writing(self.topic) as db:
            db.execute(f"DELETE FROM {self.table} WHERE {self.column} = ?", [self.value])
            if rows:
                db.executemany(f"INSERT INTO {self.table} VALUES ({','.join('?' * len(rows[0]))})", rows)


class Edit:
    """One step of the user's, such as a drag. Make one with `editing`."""

    def __init__(self, library: Library, label: str) -> None:
        self.library = library
        self.label = label
        self._before: dict[Scope, _Rows] = {}
        self._after: dict[Scope, _Rows] = {}
        self._followers: list[Callable[[], None]] = []

    @property
    def changed_anything(self) -> bool:
        return self._before != self._after

    def replace(self, scope: Scope, rows: _Rows) -> None:
        if scope not in self._before:
            self._before[scope] = scope.rows(self.library)
        scope.replace(self.library, rows)
        self._after[scope] = scope.rows(self.library)

    def follow_with(self, refresh: Callable[[], None]) -> None:
        """Call `refresh` now and after each undo and redo, to update what is derived from the edited rows."""
        self._followers.append(refresh)
        refresh()

    def undo(self) -> None:
        self._move(self._after, self._before)

    def redo(self) -> None:
        self._move(self._before, self._after)

    def _move(self, expected: dict[Scope, _Rows], wanted: dict[Scope, _Rows]) -> None:
        with self.library.writing():
            if any(scope.rows(self.library) != rows for scope, rows in expected.items()):
                raise SidecutError(f"“{self.label}” is left as it is: the playlist has changed since")
            for scope, rows in wanted.items():
                scope.replace(self.library, rows)
            for refresh in self._followers:
                refresh()


@contextmanager
def editing(library: Library, label: str) -> Iterator[Edit]:
    """Gather changes into one transaction and one undo step."""
    with library.writing():
        yield Edit(library, label)
