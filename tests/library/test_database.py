import sqlite3
from contextlib import closing

import pytest
from sqlite_utils import Migrations

from sidecut.errors import SidecutError
from sidecut.library import database, playlists, schema
from sidecut.library.database import DamagedLibraryError, Library
from sidecut.library.playlists import Entry, Reference
from tests.music import make_playlist


def with_next_migration(monkeypatch, step):
    later = Migrations("sidecut")
    later._migrations += schema.migrations._migrations
    later(name="999_next")(step)
    monkeypatch.setattr(schema, "migrations", later)


def test_a_migration_runs_after_a_backup_and_an_older_version_then_keeps_off(library, monkeypatch):
    make_playlist(library, "Kept", [])
    library.close()
    with monkeypatch.context() as patch:
        with_next_migration(patch, lambda db: db.table("extra").create({"id": int}))
        with Library(library.path) as upgraded:
            assert playlists.named(upgraded, "Kept")
    with Library(database.backup_folder(library.path) / "before-999_next.sqlite") as backup:
        assert playlists.named(backup, "Kept")
    before = library.path.read_bytes()
    with pytest.raises(SidecutError, match="newer"):
        Library(library.path)
    assert library.path.read_bytes() == before


def test_a_migration_that_fails_changes_nothing(library, monkeypatch):
    def fail(db):
        db.execute("DELETE FROM playlists")
        raise RuntimeError

    make_playlist(library, "Kept", [])
    with_next_migration(monkeypatch, fail)
    with pytest.raises(RuntimeError):
        Library(library.path)
    assert playlists.named(library, "Kept")


def test_other_files_are_refused_untouched(tmp_path):
    with closing(sqlite3.connect(foreign := tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE theirs (x)")
    before = foreign.read_bytes()
    with pytest.raises(SidecutError, match="another program"):
        Library(foreign)
    assert foreign.read_bytes() == before
    (text := tmp_path / "notes.txt").write_text("not a database " * 20)
    with pytest.raises(DamagedLibraryError):
        Library(text)


@pytest.mark.parametrize(
    ("pragma", "cause"), [("max_page_count = 1", "full"), ("query_only = ON", "read-only")]
)
def test_a_write_that_cannot_be_saved_says_why_and_leaves_no_trace(library, pragma, cause):
    library.read(f"PRAGMA {pragma}")
    with pytest.raises(SidecutError, match=cause):
        make_playlist(library, "Long", [Entry(None, Reference("x" * 1000))] * 100)
    assert playlists.every(library) == []


def test_a_second_connection_sees_each_edit_and_its_topic(library):
    with Library(library.path) as other:
        make_playlist(library, "New", [])
        assert playlists.named(other, "New")
        assert list(other.revisions()) == ["playlists"]


@pytest.mark.parametrize("left_open", [False, True])
def test_playlists_can_be_read_where_nothing_can_be_written(library, monkeypatch, left_open):
    def on_full_disk(self, target, *pragmas, real=Library._open):
        if "mode=ro" not in str(target):
            error = sqlite3.OperationalError()
            error.sqlite_errorcode = sqlite3.SQLITE_FULL
            raise error
        real(self, target, *pragmas)

    make_playlist(library, "Kept", [])
    if not left_open:
        library.close()
    monkeypatch.setattr(Library, "_open", on_full_disk)
    with Library(library.path) as cramped:
        assert playlists.named(cramped, "Kept")
        with pytest.raises(SidecutError, match="full"):
            make_playlist(cramped, "New", [])
