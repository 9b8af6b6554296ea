import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from sidecut.library import playlists
from sidecut.library.database import Library
from sidecut.library.edits import editing
from sidecut.ui.shell.window import Window
from sidecut.work.process.progress import Status
from tests.ui.driving import PATIENCE, SHIFT, command, dialog, drag

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def open_playlist(window):
    playlist = playlists.every(window.session.library)[0]
    window.session.go("playlist", playlist.id)
    return window.page.table, window.page.table.songs.ids.tolist()


def finish_song(qtbot, player):
    with qtbot.waitSignal(player.changed):
        player._playback.ended.emit()


def test_a_key_files_the_song_that_is_heard(qtbot, window, player):
    window.session.go("unsorted")
    page, table = window.page, window.page.table
    qtbot.waitUntil(lambda: page.best is not None, timeout=PATIENCE)
    first, second, third = table.songs.shown[:3].tolist()
    table.select([0])
    QTest.keyClick(table, Key.Key_Return, SHIFT)
    QTest.keyClick(table, Key.Key_Right, CTRL)
    heard = player.track
    QTest.keyClick(table, Key.Key_1)
    assert heard.id == second
    assert heard.name in window.toast.text()
    assert table.songs.shown[:2].tolist() == [first, third]
    assert player.track.id == table.current().track_id == third


def test_plus_takes_one_suggestion_after_another_under_a_resting_pointer(qtbot, window, player, monkeypatch):
    table, before = open_playlist(window)
    offered = window.page.suggestions
    qtbot.waitUntil(lambda: offered.songs.rowCount() > 4, timeout=PATIENCE)
    monkeypatch.setattr(offered, "underMouse", lambda: True)
    ids = offered.songs.shown.tolist()
    offered.select([0])
    offered.play(preview=True)
    player.skip(1)
    name = player.track.name
    QTest.keyClick(offered, Key.Key_Plus)
    assert name in window.toast.text()
    QTest.keyClicks(offered, "++")
    assert table.songs.ids.tolist() == before + ids[1:4]
    assert player.track.id == offered.current().track_id == ids[4]


def test_a_deleted_song_does_not_play(qtbot, window, player):
    table, ids = open_playlist(window)
    table.play()
    table.select([1])
    QTest.keyClick(table, Key.Key_Delete)
    finish_song(qtbot, player)
    assert player.track.id == ids[2]
    window.session.go("library")
    with window.session.edit("Remove") as edit:
        playlists.remove(edit, table.playlist_id, [1])
    assert player.track.id == ids[3]


def test_a_preview_returns_to_the_place_in_what_was_playing(qtbot, window, player):
    table, ids = open_playlist(window)
    table.play()
    player.seek(2.0)
    for end in (lambda: QTest.keyClick(table, Key.Key_Escape), lambda: finish_song(qtbot, player)):
        table.select([3])
        table.play(preview=True)
        player.skip(1)
        assert player.track.id == ids[4]
        end()
        assert (player.track.id, player.position, player.is_playing) == (ids[0], 2.0, True)


def test_the_queue_page_shows_and_changes_what_comes_next(qtbot, window, player):
    table, ids = open_playlist(window)
    table.play()
    table.select([4])
    command(window, "Play Next")
    window.bar.queue.click()
    queue = window.page.table
    assert queue.songs.ids[:4].tolist() == [ids[0], ids[4], ids[1], ids[2]]
    drag(queue, [3], queue, QPoint(50, queue.rowHeight(0)))
    queue.select([2])
    QTest.keyClick(queue, Key.Key_Delete)
    QTest.keyClick(queue, Key.Key_MediaNext)
    assert player.track.id == ids[2]
    assert queue.songs.ids[:2].tolist() == [ids[2], ids[1]]
    command(window, "Repeat One")
    finish_song(qtbot, player)
    assert player.track.id == ids[2]


def test_the_queue_goes_on_with_similar_songs_only_by_choice(qtbot, window, player):
    _, ids = open_playlist(window)
    player.play(ids[:1])
    finish_song(qtbot, player)
    assert player.track is None
    command(window, "Go On with Similar Songs")
    player.play(ids[:1])
    finish_song(qtbot, player)
    qtbot.waitUntil(lambda: player.is_playing, timeout=PATIENCE)
    assert player.track.id != ids[0]


def test_the_bar_fits_a_small_window_and_a_click_shows_a_whole_error(qtbot, window, player):
    error = "The disk is full. " * 20
    open_playlist(window)[0].play(preview=True)
    window.session.working.emit("scan", Status(notice=error))
    window.session.working.emit("sync", Status("sync", 1, 2))
    assert window.bar.minimumSizeHint().width() <= 1000
    window.bar.activity.notice.click()
    assert dialog(qtbot, window, QMessageBox).text() == error


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no sound server to wait for")
def test_without_a_sound_server_each_try_says_so(window, monkeypatch, tmp_path):
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")
    monkeypatch.setenv("PIPEWIRE_RUNTIME_DIR", str(tmp_path))
    said = []
    window.session.said.connect(said.append)
    open_playlist(window)[0].play()
    window.toggle_playing()
    assert ["cannot be played" in text for text in said] == [True, True]
    assert not window.session.player.is_playing


def test_the_queue_waits_where_it_was_after_a_restart(window, player):
    table, ids = open_playlist(window)
    table.select([2])
    table.play()
    player.queue.add([ids[0]])
    player.seek(7)
    player.play(ids, 5, preview=True)
    window.close()
    with editing(library := Library(window.session.library.path), "Remove") as edit:
        playlists.remove(edit, table.playlist_id, [4])
    again = Window(library)
    player = again.session.player
    assert (player.track.id, player.position, player.is_playing) == (ids[2], 7, False)
    with again.session.edit("Remove") as edit:
        playlists.remove(edit, table.playlist_id, [3])
    again.toggle_playing()
    assert (player.position, player.is_playing) == (7, True)
    assert player.queue.ids[player.queue.index :].tolist() == [ids[2], ids[0], *ids[5:]]
    again.close()
    again.deleteLater()
