"""Folders, several playlists at once, the pickers, and the Duplicates page."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog, QMenu

from sidecut.library import playlists, search
from sidecut.library.database import Library
from sidecut.library.playlists import Entry
from sidecut.ui.dialogs.path import PathDialog
from sidecut.ui.dialogs.playlist_picker import PlaylistPicker
from sidecut.ui.services.session import Place
from sidecut.ui.shell.window import Window
from sidecut.ui.songs import dragging
from tests.ui.driving import PATIENCE, SHIFT, answer, click, command, dialog, drag, drop, place_of, press


def make(window, name, ids=(), folder=""):
    with window.session.edit("New") as edit:
        return playlists.create(edit, name, map(Entry, ids), folder=folder)


def ids_in(window, playlist):
    return playlists.track_ids(playlists.entries(window.session.library, playlist.id))


def folders(window):
    return {each.name: each.folder for each in playlists.every(window.session.library) if each.folder}


def row_of(window, place):
    return window.sidebar.visualItemRect(window.sidebar.item(place))


def select_with_ctrl(window, playlist):
    control, at = Qt.KeyboardModifier.ControlModifier, place_of(window, playlist).center()
    QTest.mouseClick(window.sidebar.viewport(), Qt.MouseButton.LeftButton, control, at)


def test_a_folder_takes_playlists_and_songs(qtbot, window):
    library, sidebar = window.session.library, window.sidebar
    make(window, "Old", folder="Rock/Live")
    loose = [make(window, name).id for name in ("A", "B")]
    drop(
        dragging.pack_playlists(library, loose),
        sidebar.viewport(),
        row_of(window, Place("folder", "Rock")).center(),
    )
    drag(window.page.table, [0, 1], sidebar, row_of(window, Place("folder", "Rock/Live")).center())
    answer(qtbot, window, QInputDialog, "Dropped")
    assert folders(window) == {"Old": "Rock/Live", "A": "Rock", "B": "Rock", "Dropped": "Rock/Live"}
    assert len(ids_in(window, playlists.named(library, "Dropped"))) == 2
    drop(dragging.pack_playlists(library, loose), sidebar.viewport(), row_of(window, Place("new")).center())
    assert folders(window).keys() == {"Old", "Dropped"}


def test_renaming_or_removing_a_folder_leaves_its_namesake_and_keeps_its_playlists(qtbot, window):
    def choose(folder, text):
        window.sidebar.menu_wanted.emit(Place("folder", folder), window.pos())
        menu = dialog(qtbot, window.sidebar, QMenu)
        command(menu, text)
        menu.close()

    for name, folder in (("A", "Rock"), ("B", "Rock/Live"), ("C", "Rockabilly")):
        make(window, name, folder=folder)
    choose("Rock", "Rename Folder…")
    answer(qtbot, window, QInputDialog, "Loud / Guitars")
    assert folders(window) == {"A": "Loud/Guitars", "B": "Loud/Guitars/Live", "C": "Rockabilly"}
    choose("Loud", "Remove Folder, Keep Playlists")
    assert folders(window) == {"A": "Guitars", "B": "Guitars/Live", "C": "Rockabilly"}


def test_the_page_and_folded_folders_outlast_a_restart(window):
    inside, folder = make(window, "A", folder="Rock"), Place("folder", "Rock")
    window.session.go("playlist", inside.id)
    click(window.sidebar, row_of(window, folder))
    make(window, "B")
    assert not window.sidebar.item(folder).isExpanded()
    window.session.go("misfits")
    window.close()
    again = Window(Library(window.session.library.path))
    found = again.place.page, again.sidebar.item(folder).isExpanded()
    again.close()
    assert found == ("misfits", False)


def test_several_playlists_are_merged_or_deleted_in_one_step(qtbot, window):
    library = window.session.library
    a, b, c = make(window, "A", [1, 2]), make(window, "B", [2, 3]), make(window, "C", [3, 4])
    click(window.sidebar, place_of(window, a))
    select_with_ctrl(window, b)
    assert window.place == Place("playlist", a.id)
    command(window, "Delete")
    assert window.toast.text() == "Deleted 2 playlists. Undo brings them back."
    window.session.undo()
    click(window.sidebar, place_of(window, a))
    select_with_ctrl(window, b)
    select_with_ctrl(window, c)
    command(window, "Merge Into…")
    picker = dialog(qtbot, window, PlaylistPicker)
    QTest.keyClick(picker.search, Qt.Key.Key_Return)
    assert ids_in(window, a) == [1, 2, 3, 4]
    assert not {b, c} & set(playlists.every(library))
    assert "Merged 2 playlists into “A”, which gained 2 songs" in window.toast.text()


def test_the_picker_ranks_finds_and_files_a_song_in_two_playlists(qtbot, window):
    library, table = window.session.library, window.page.table
    campfire, first, second = (
        playlists.named(library, "Campfire"),
        make(window, "Zoë"),
        make(window, "Aardvark"),
    )
    song = ids_in(window, campfire)[0]
    table.select((table.songs.shown == song).nonzero()[0])
    command(window, "Add to Playlist…")
    picker = dialog(qtbot, window, PlaylistPicker)
    qtbot.waitUntil(lambda: picker.listing.topLevelItem(0).text(0) == "Campfire", timeout=PATIENCE)
    for text in ("zoe", "vark"):
        QTest.keyClicks(picker.search, text)
        assert picker.listing.topLevelItemCount() == 1
        QTest.keyClick(picker.search, Qt.Key.Key_Return, SHIFT)
    QTest.keyClick(picker.search, Qt.Key.Key_Return)
    assert ids_in(window, first) == ids_in(window, second) == [song]
    window.session.undo()
    assert ids_in(window, first) == ids_in(window, second) == []


def test_a_path_runs_between_the_picked_songs(qtbot, window):
    table = window.page.table
    start, end = table.songs.row(3).track, table.songs.row(30).track
    table.select([3])
    command(window, "Path from One Song to Another…")
    picker = dialog(qtbot, window, PathDialog)
    picker.searches[1].setText(end.name)
    press(picker, "Find the Path")
    qtbot.waitUntil(lambda: bool(window.page.draft.track_ids), timeout=PATIENCE)
    assert (window.page.draft.track_ids[0], window.page.draft.track_ids[-1]) == (start.id, end.id)


@pytest.mark.parametrize(
    ("before", "after"),
    [([5, 2, 6], [5, 1, 6]), ([2, 5, 1], [5, 1]), ([3, 5, 2], [1, 5]), ([2, 5, 2], [1, 5, 1]), ([5], [5])],
)
def test_a_copy_takes_the_place_of_the_others_and_is_not_doubled(window, before, after):
    playlist = make(window, "A", before)
    with window.session.edit("Use") as edit:
        playlists.substitute(edit, {1: 1, 2: 1, 3: 1})
    assert ids_in(window, playlist) == after


def test_duplicates_lists_the_best_copy_first_and_uses_it(qtbot, window):
    library = window.session.library
    poor, good = search.every(library)[:2].tolist()
    with library.writing("tracks") as db:
        for track_id, bitrate in ((poor, 128_000), (good, 320_000)):
            sql = """UPDATE tracks SET title = 'Twice', artist = 'Echo', duration = 200, bitrate = ?, path = ?
                     WHERE id = ?"""
            db.execute(sql, [bitrate, f"/music/{bitrate}.mp3".encode(), track_id])
    mine = make(window, "Mine", [poor])
    window.session.go("duplicates")
    table = window.page.table
    qtbot.waitUntil(lambda: table.songs.shown.tolist() == [good, poor], timeout=PATIENCE)
    assert table.songs.row(0).track.encoding == "MP3, 320 kbit/s"
    table.select([0, 1])
    press(window, "Use This Copy in All Playlists")
    assert ids_in(window, mine) == [good]
    assert playlists.holding(library, [poor]) == []
