"""Opening the library's one SQLite file, and reading and writing it with errors that name their cause."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal, Self

import platformdirs
from sqlite_utils import Database

from sidecut.errors import SidecutError
from sidecut.library.schema import APPLICATION_ID, migrations

#: What a write changed. Every process tells from a topic's revision whether its own copy is stale.
Topic = Literal["tracks", "sounds", "models", "playlists", "opinions", "settings"]
Parameters = Sequence[Any] | Mapping[str, Any]

_LOCK_SECONDS = 30
_CAUSES = {
    sqlite3.SQLITE_FULL: "The disk that holds the library is full, so the change was not saved",
    sqlite3.SQLITE_READONLY: "The library is read-only, so nothing can be saved in it",
    sqlite3.SQLITE_BUSY: "Another program has locked the library, so the change was not saved",
    sqlite3.SQLITE_CANTOPEN: "The library cannot be opened; its folder may be read-only",
    sqlite3.SQLITE_IOERR: "The disk that holds the library is full or failing, so nothing was saved",
    sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY: "A song or playlist is gone meanwhile, so the change was not saved",
}


class DamagedLibraryError(SidecutError):
    """The file is not a sound SQLite database. A backup may bring it back."""

    def __str__(self) -> str:
        return f"{self.args[0]} is damaged or is not a library; `sidecut restore` lists its backups"


def default_path() -> Path:
    return platformdirs.user_data_path("Sidecut", appauthor=False) / "library.db"


def backup_folder(path: Path) -> Path:
    return path.with_name(f"{path.name}.backups")


def is_in_use(path: Path) -> bool:
    """Whether any other connection has the library open, even idly."""
    try:
        with closing(sqlite3.connect(path, timeout=0)) as probe:
            probe.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


#: `id IN {MANY}`, with the parameter `many(ids)`, takes any number of ids.
MANY = "(SELECT value FROM json_each(?))"


def many(ids: Iterable[int]) -> str:
    return json.dumps([int(each) for each in ids])


class Library:
    """One connection to a library. Each thread and process opens its own."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if self.path.is_file() and not self.path.stat().st_size and backup_folder(self.path).exists():
            raise DamagedLibraryError(self.path)
        # Where no log can be made beside it, nothing can change the file, and it is read without one.
        frozen = not os.access(self.path.parent, os.W_OK) and not os.path.exists(f"{self.path}-wal")
        target = f"{self.path.as_uri()}?mode=ro&immutable=1" if frozen else self.path
        with self._explained():
            self._connection = sqlite3.connect(
                target, timeout=_LOCK_SECONDS, isolation_level=None, uri=frozen
            )
        try:
            with self._explained():
                self._db = Database(self._connection, execute_plugins=False)
                self._upgrade()
                self._connection.executescript(
                    "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA cache_size = -32000;"
                    "PRAGMA journal_size_limit = 16000000"
                )
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def consolidate(self) -> None:
        """Fold the write-ahead log into the file. Closing does so only if no other process has it open."""
        self.read("PRAGMA wal_checkpoint(PASSIVE)")

    def close(self) -> None:
        self._connection.close()

    def read(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        with self._explained():
            return self._connection.execute(sql, parameters).fetchall()

    def stream(self, sql: str, parameters: Parameters = ()) -> Iterator[Any]:
        """Rows that are too large to hold all at once."""
        with self._explained():
            yield from self._connection.execute(sql, parameters)

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.read(sql, parameters)]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first column of the first row, or None."""
        return next(iter(self.column(sql, parameters)), None)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Make several reads see one state of the library."""
        with self._explained(), self._db.atomic():
            yield

    @contextmanager
    def writing(self, *topics: Topic) -> Iterator[sqlite3.Connection]:
        """A transaction, or part of the one that is open. It is on the disk when the block ends."""
        connection = self._connection
        outermost = not connection.in_transaction
        with self._explained():
            if outermost:
                connection.execute("BEGIN IMMEDIATE")
            try:
                yield connection
                connection.executemany(
                    "INSERT INTO revisions VALUES (?, 1) ON CONFLICT DO UPDATE SET number = number + 1",
                    [(topic,) for topic in topics],
                )
                if outermost:
                    connection.commit()
            finally:
                if outermost:
                    connection.rollback()

    @contextmanager
    def copying_from(self, other: "Library") -> Iterator[sqlite3.Connection]:
        """A transaction that sees `other` as the schema `live`, and takes no lock on it."""
        with self._explained():
            self._connection.execute("ATTACH ? AS live", [os.fsencode(other.path)])
            with self._db.atomic():
                yield self._connection

    def revisions(self) -> dict[Topic, int]:
        return dict(self.read("SELECT topic, number FROM revisions"))

    def _upgrade(self) -> None:
        if self._db.table_names() and self.value("PRAGMA application_id") != APPLICATION_ID:
            raise SidecutError(f"{self.path} is another program's database, not a Sidecut library")
        applied = {step.name for step in migrations.applied(self._db)}
        with closing(Database(memory=True, execute_plugins=False)) as blank:
            known = {step.name for step in migrations.pending(blank)}
        if applied - known:
            raise SidecutError(f"{self.path} was written by a newer Sidecut; update Sidecut to open it")
        if applied == known:
            return
        if applied:
            backup_folder(self.path).mkdir(exist_ok=True)
            before = backup_folder(self.path) / f"before-{min(known - applied)}.sqlite"
            with closing(sqlite3.connect(before)) as copy:
                self._connection.backup(copy)
        self._db.enable_wal()
        with self.writing():
            migrations.apply(self._db)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            detail = getattr(error, "sqlite_errorcode", 0)
            code = detail if detail in _CAUSES else detail & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise DamagedLibraryError(self.path) from error
            if code in _CAUSES:
                raise SidecutError(f"{_CAUSES[code]} ({self.path})") from error
            raise
