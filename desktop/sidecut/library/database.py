"""Opening the library's one SQLite file, and reading and writing it with errors that name their cause."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import platformdirs

from sidecut.errors import ConflictError, SidecutError
from sidecut.library.topics import Revisions, Topic

if TYPE_CHECKING:
    from sqlite_utils import Database

Parameters = Sequence[Any] | Mapping[str, Any]

_LOCK_SECONDS = 30
_EXPENDABLE_MS = 5000
_OLDEST_SQLITE = (3, 31)  # for generated columns
_CAUSES = {
    sqlite3.SQLITE_FULL: "The disk that holds the library is full, so the change was not saved",
    sqlite3.SQLITE_READONLY: "The library is read-only, so nothing can be saved in it",
    sqlite3.SQLITE_BUSY: "Another program has locked the library, so the change was not saved",
    sqlite3.SQLITE_CANTOPEN: "The library or its folder is read-only or out of reach",
    sqlite3.SQLITE_IOERR: "The disk that holds the library is full or failing, so nothing was saved",
}
_CANNOT_WRITE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR)
#: The value of a row of `settings` as it may go into a backup.
WITHOUT_SECRETS = "CASE key WHEN 'settings' THEN json_remove(value, '$.lastfm_key') ELSE value END"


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
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path, timeout=0)) as probe:
        return not _takes(probe, "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
    return False


@contextmanager
def locked(file: Path | str, while_waiting: Callable[[], None]) -> Iterator[None]:
    """Hold a lock among all threads and processes. It goes with its holder, however that ends."""
    with closing(sqlite3.connect(file, timeout=0.2, isolation_level=None)) as lock:
        while not _takes(lock, "PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE"):
            while_waiting()
        yield


#: `id IN {MANY}`, with the parameter `many(ids)`, takes any number of ids.
MANY = "(SELECT value FROM json_each(?))"


def many(ids: Iterable[int]) -> str:
    return json.dumps([int(each) for each in ids])


class Library:
    """One connection to a library. Each thread and process opens its own."""

    def __init__(self, path: Path) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise SidecutError(
                f"Sidecut needs SQLite 3.31 or later; this Python has {sqlite3.sqlite_version}"
            )
        self.path = Path(os.path.abspath(path))
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if self.path.is_file() and not self.path.stat().st_size and backup_folder(self.path).exists():
            raise DamagedLibraryError(self.path)
        self._obstacle: str | None = None  # why nothing can be saved
        with self._explained():
            try:
                self._open(self.path)
            except sqlite3.DatabaseError as error:
                if _code(error) not in _CANNOT_WRITE or not self.path.is_file():
                    raise
                self._obstacle = _CAUSES[_code(error)]
                self._open_for_reading()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_writable(self) -> bool:
        return self._obstacle is None

    def consolidate(self) -> None:
        """Fold the write-ahead log into the file. Closing does so only if no other process has it open."""
        self.read("PRAGMA wal_checkpoint(PASSIVE)")

    def spare_memory(self) -> None:
        """Cache few pages, for a connection that streams through large tables."""
        self.read("PRAGMA cache_size = -2000")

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

    def blob(self, table: str, column: str, rowid: int) -> bytes:
        """A large value, without the second copy that a query would make."""
        with self._explained(), self._connection.blobopen(table, column, rowid, readonly=True) as blob:
            return blob.read()

    @contextmanager
    def expendably(self) -> Iterator[None]:
        """For writes that may be lost: they wait little for another writer, and not for the disk."""
        wiping = self.value("PRAGMA secure_delete")  # some systems build SQLite to overwrite what is deleted
        self._connection.executescript(
            f"PRAGMA busy_timeout = {_EXPENDABLE_MS};PRAGMA synchronous = NORMAL; PRAGMA secure_delete = FAST"
        )
        try:
            yield
        finally:
            self._connection.executescript(
                f"PRAGMA busy_timeout = {1000 * _LOCK_SECONDS}; PRAGMA synchronous = FULL;"
                f"PRAGMA secure_delete = {wiping}"
            )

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
        if self._obstacle:
            raise SidecutError(f"{self._obstacle} ({self.path})")
        with self._explained():
            if outermost:
                connection.execute("BEGIN IMMEDIATE")
            try:
                yield connection
                connection.executemany("REPLACE INTO revisions VALUES (?, random())", zip(topics))
                if outermost:
                    connection.commit()
            finally:
                if outermost:
                    connection.rollback()

    @contextmanager
    def copying_from(self, other: "Library") -> Iterator[sqlite3.Connection]:
        """A transaction that sees `other` as the schema `live`, and takes no lock on it."""
        with self._explained():
            self._connection.execute("PRAGMA foreign_keys = OFF")  # so that tables can come in any order
            self._connection.execute("ATTACH ? AS live", [os.fsencode(other.path)])
            with self._db.atomic():
                yield self._connection

    def revisions(self) -> Revisions:
        return dict(self.read("SELECT topic, number FROM revisions"))

    @contextmanager
    def scan_lock(self, while_waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Be the only one, among all processes, who matches tracks to files. Edits go on meanwhile."""
        with self._explained(), locked(f"{os.path.realpath(self.path)}-scan", while_waiting):
            yield

    def _open(self, target: Path | str, pragmas: str = "") -> None:
        self._connection = sqlite3.connect(target, timeout=_LOCK_SECONDS, isolation_level=None, uri=True)
        try:
            self._connection.executescript(pragmas)
            self._db = _wrapped(self._connection)
            self._upgrade()
            self._connection.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA cache_size = -32000;"
                "PRAGMA journal_size_limit = 16000000"
            )
        except BaseException:
            self.close()
            raise

    def _open_for_reading(self) -> None:
        """Do without the index of the write-ahead log, for which a full or read-only disk has no room."""
        log = Path(f"{os.path.realpath(self.path)}-wal")
        if log.exists() and log.stat().st_size:
            unlocked = "win32-none" if os.name == "nt" else "unix-none"
            self._open(f"{self.path.as_uri()}?mode=ro&vfs={unlocked}", "PRAGMA locking_mode = EXCLUSIVE")
        else:
            self._open(f"{self.path.as_uri()}?mode=ro&immutable=1")

    def _upgrade(self) -> None:
        from sidecut.library.schema import APPLICATION_ID, migrations

        if self._db.table_names() and self.value("PRAGMA application_id") != APPLICATION_ID:
            raise SidecutError(f"{self.path} is another program's database, not a Sidecut library")
        applied = {step.name for step in migrations.applied(self._db)}
        with closing(_wrapped(sqlite3.connect(":memory:"))) as blank:
            known = {step.name for step in migrations.pending(blank)}
        if applied - known:
            raise SidecutError(f"{self.path} was written by a newer Sidecut; update Sidecut to open it")
        if applied == known:
            return
        if self._obstacle:
            self._switch_to_temporary_copy()
        self._db.enable_wal()
        self._connection.execute("BEGIN IMMEDIATE")
        with self._connection:
            # Another process may have upgraded it while this one waited for the lock.
            if applied and not self._obstacle and (pending := migrations.pending(self._db)):
                _copy_whole(self.path, backup_folder(self.path) / f"before-{pending[0].name}.sqlite")
            migrations.apply(self._db)

    def _switch_to_temporary_copy(self) -> None:
        with closing(self._connection) as original:
            self._connection = sqlite3.connect("", isolation_level=None)
            original.backup(self._connection)
        self._db = _wrapped(self._connection)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY:
                raise ConflictError("A song or playlist is gone meanwhile, so nothing was changed") from error
            if _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise DamagedLibraryError(self.path) from error
            if _code(error) in _CAUSES:
                raise SidecutError(f"{_CAUSES[_code(error)]} ({self.path})") from error
            raise


def _wrapped(connection: sqlite3.Connection) -> "Database":
    from sqlite_utils import Database  # a third of the start-up of a worker, which opens no library

    return Database(connection, execute_plugins=False)


def _code(error: sqlite3.DatabaseError) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _takes(connection: sqlite3.Connection, locking_script: str) -> bool:
    """Whether the script got its lock."""
    try:
        connection.executescript(locking_script)
    except sqlite3.DatabaseError as error:
        if _code(error) != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


def _copy_whole(path: Path, target: Path) -> None:
    with suppress(OSError):  # SQLite names the cause
        target.parent.mkdir(exist_ok=True)
    try:
        with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(target)) as copy:
            source.backup(copy)
            if copy.execute("SELECT 1 FROM sqlite_master WHERE name = 'fits'").fetchall():
                copy.executescript("DELETE FROM fits")
            if copy.execute("SELECT 1 FROM settings WHERE value LIKE '%lastfm_key%'").fetchall():
                copy.executescript(f"UPDATE settings SET value = {WITHOUT_SECRETS}; VACUUM")
    except sqlite3.DatabaseError:
        target.unlink(missing_ok=True)  # or half a copy would keep the disk full
        raise
