import plistlib
import sqlite3
from contextlib import closing

import pytest

from sidecut.errors import ConflictError, SidecutError
from sidecut.library import playlists, tracks
from sidecut.library.edits import editing
from sidecut.library.undo import Step, UndoStack
from tests.music import import_files, make_playlist, shelve, stems


@pytest.fixture
def stack(library):
    """With one step, which took "a" out of the playlist P."""
    make_playlist(library, "P", shelve(library, {"a.mp3": {}, "b.mp3": {}}))
    with editing(library, "Remove") as edit:
        playlists.remove(edit, 1, [0])
    stack = UndoStack()
    stack.push(Step(edit.label, edit.undo, edit.redo))
    return stack


def test_a_step_outlives_a_locked_library(library, stack):
    library.read("PRAGMA busy_timeout = 0")
    with closing(sqlite3.connect(library.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(SidecutError, match="locked"):
            stack.undo()
    stack.undo()
    assert stems(library, "P") == ["a", "b"]


def test_a_step_that_would_undo_a_later_change_is_dropped(library, stack):
    with editing(library, "Elsewhere") as edit:
        playlists.fill(edit, 1, [])
    with pytest.raises(ConflictError):
        stack.undo()
    assert (stack.done, stems(library, "P")) == ([], [])


def test_undoing_an_import_brings_back_the_ratings_that_it_overwrote(library, tmp_path):
    shelve(library, {"Song.mp3": {"rating": 2, "plays": 1}})
    songs = {"1": {"Track ID": 1, "Location": "file:///Song.mp3", "Rating": 100, "Play Count": 9}}
    (path := tmp_path / "Library.xml").write_bytes(plistlib.dumps({"Tracks": songs}))
    edit, _ = import_files(library, path, with_edit=True)
    for step, expected in ((edit.undo, (2, 1)), (edit.redo, (5, 9))):
        step()
        assert [(track.rating, track.plays) for track in tracks.every(library)] == [expected]
