from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QInputDialog, QLabel, QMessageBox, QToolButton

from sidecut.errors import SidecutError
from sidecut.library import feedback, playlists, settings, tracks
from sidecut.library.database import Library
from sidecut.ui.dialogs.accept import AcceptDialog
from sidecut.ui.dialogs.order import OrderDialog
from sidecut.ui.dialogs.settings import SettingsDialog
from sidecut.ui.dialogs.unmatched import UnmatchedDialog
from sidecut.ui.shell.window import Window
from sidecut.ui.songs.columns import STANDARD
from sidecut.work.ingest import training
from tests.music import make_playlist, retag, scan, shelve, song, stems
from tests.ui.driving import (
    PATIENCE,
    answer,
    cell,
    click,
    command,
    dialog,
    drag,
    drop,
    place_of,
    press,
    settle,
    titles,
)


@pytest.fixture
def library(window):
    return window.session.library


def test_sorting_a_playlists_view_never_changes_its_order(window, library, visit):
    before, table = stems(library, "Campfire"), visit("playlist", "Campfire").table
    table.header.setSortIndicator(1, Qt.SortOrder.AscendingOrder)
    assert titles(table) == sorted(titles(table))
    drag(table, [3], table, cell(table, 0).topLeft())
    assert stems(library, "Campfire") == before
    first = titles(table)[0]
    table.select([0])
    command(window, "Remove from Playlist")
    assert stems(library, "Campfire") == [stem for stem in before if stem[3:] != first]


def test_the_keyboard_does_what_drags_do_and_a_double_needs_a_yes(qtbot, window, library, visit):
    table = visit("playlist", "Campfire").table
    first, second, *_ = titles(table)
    table.select([0])
    command(window, "Move Down")
    assert titles(table)[:2] == [second, first]
    command(window, "Copy")
    visit("playlist", "Night Run")
    command(window, "Paste")
    command(window, "Paste")
    assert titles(table).count(first) == 1
    press(dialog(qtbot, window, QMessageBox), "Add Again")
    assert titles(table).count(first) == 2
    QApplication.clipboard().clear()


def test_an_edit_that_was_not_saved_is_not_shown(qtbot, window, library, visit):
    table = visit("playlist", "Campfire").table
    library.read("PRAGMA query_only = ON")
    table.select([0])
    with pytest.raises(SidecutError, match="read-only"):
        window.menus.selection.remove()
    assert (len(titles(table)), len(window.session.undo_stack.done)) == (6, 0)


def test_an_edit_by_a_command_shows_up(qtbot, window, library):
    with Library(library.path) as other:
        playlist = make_playlist(other, "From outside", [1])
    qtbot.waitUntil(lambda: bool(window.sidebar.findItems(playlist.name, Qt.MatchFlag.MatchExactly)))


def test_suggestions_hold_still_under_the_pointer(qtbot, window, library, visit):
    suggestions = visit("playlist", "Campfire").suggestions
    before = titles(suggestions)
    suggestions.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    for row, key in enumerate(["dismiss", "skip", "add"]):
        click(suggestions, cell(suggestions, row, key))
    settle(qtbot, window)
    assert titles(suggestions)[: len(before)] == before
    suggestions.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
    QApplication.sendEvent(suggestions, QEvent(QEvent.Type.Leave))
    assert not set(titles(suggestions)) & set(before[:3])
    assert [len(ids) for ids in feedback.dismissed(library).values()] == [1]
    window.session.undo()
    window.session.undo()
    settle(qtbot, window)
    assert set(titles(suggestions)[:2]) == {before[0], before[2]}


def test_triage_by_key_and_accepting_the_rest_as_one_step(qtbot, window, library, visit):
    page = visit("unsorted")
    first, second, *_ = titles(page.table)
    page.table.select([0])
    qtbot.keyClick(page.table, Qt.Key.Key_1)
    assert page.table.current().track.name == second
    assert first not in titles(page.table)
    press(page, "Accept All…")
    accept = dialog(qtbot, window, AcceptDialog)
    accept.threshold.setValue(30)
    accept.add.click()
    assert (titles(page.table), len(stems(library, "Campfire"))) == ([], 9)
    window.session.undo()
    assert len(titles(page.table)) == 14


def test_a_misfit_moves_to_where_it_fits(window, library, visit):
    kick = next(track for track in tracks.every(library) if track.name == "Grid")
    with window.session.edit("Add") as edit:
        playlists.insert(edit, playlists.named(library, "Campfire").id, [playlists.Entry(kick.id)])
    page = visit("misfits")
    page.table.select([titles(page.table).index("Grid")])
    press(page, "It Belongs Here")
    assert "Grid" not in titles(visit("misfits").table)
    window.session.undo()
    page = visit("misfits")
    page.table.select([titles(page.table).index("Grid")])
    press(page, "Move")
    assert [each.name for each in playlists.holding(library, [kick.id])] == ["Night Run"]


def test_a_split_can_be_undone_step_by_step_and_survives_a_restart(qtbot, window, library, visit):
    page = visit("split", "Overgrown")
    left, right = page.tables
    before = titles(left)
    page.rearrange.click()
    drag(left, [0, 1], right, QPoint(20, 20))
    settle(qtbot, window)
    assert titles(left) == before[2:]
    window.session.undo()
    settle(qtbot, window)
    assert titles(left) == before
    window.session.redo()
    window.close()
    again = Window(Library(library.path))
    again.session.go("split")
    settle(qtbot, again)
    assert titles(again.page.tables[0]) == before[2:]
    again.close()


def test_an_open_split_follows_new_analysis(qtbot, window, library, visit):
    with library.writing("models") as db:
        db.execute("DELETE FROM embeddings")
    page = visit("split", "Overgrown")
    assert "has not heard" in page.subtitle.text()
    training.learn(library)
    qtbot.waitUntil(lambda: "has not heard" not in page.subtitle.text(), timeout=PATIENCE)
    assert page.sides


def test_undoing_a_saved_split_returns_to_it(qtbot, window, library, visit):
    page = visit("split", "Overgrown")
    qtbot.keyClicks(page.names[0], " mine")
    page.save.click()
    window.session.undo()
    settle(qtbot, window)
    assert (window.page, len(playlists.every(library))) == (page, 4)
    assert page.names[0].text().endswith("mine")


def test_a_side_is_split_again_before_anything_is_saved(qtbot, window, library, visit):
    page = visit("split", "Overgrown")
    whole = playlists.entries(library, playlists.named(library, "Overgrown").id)
    name, songs = page.names[0].text(), titles(page.tables[0])
    assert name.startswith("Overgrown: ")
    page.again[0].click()
    settle(qtbot, window)
    assert sorted(titles(page.tables[0]) + titles(page.tables[1])) == sorted(songs)
    assert (page.parts.list.count(), len(playlists.every(library))) == (1, 4)
    window.session.undo()
    settle(qtbot, window)
    assert titles(page.tables[0]) == songs
    window.session.redo()
    settle(qtbot, window)
    page.save.click()
    made = playlists.every(library)[4:]
    assert [each.name.startswith(f"{name}: ") for each in made] == [True, True, False]
    assert Counter(entry for each in made for entry in playlists.entries(library, each.id)) == Counter(whole)


def test_the_columns_that_justify_the_names_are_shown(qtbot, window, library, visit):
    page = visit("split", "Overgrown")
    header, tempo = page.tables[0].header, [column.key for column in STANDARD].index("tempo")
    page._split_by("tempo")
    settle(qtbot, window)
    assert "Slower" in page.names[0].text() + page.names[1].text()
    assert not header.isSectionHidden(tempo)


def test_a_lasso_on_the_map_makes_a_playlist(qtbot, window, library, visit):
    canvas = visit("map").canvas
    x, y = canvas.on_screen()[0].astype(int)
    corners = [QPoint(x + 3 * dx, y + 3 * dy) for dx, dy in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    qtbot.mousePress(canvas, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier, corners[0])
    for corner in corners[1:]:
        qtbot.mouseMove(canvas, corner)
    qtbot.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=corners[-1])
    answer(qtbot, window, QInputDialog, "Lassoed")
    caught = playlists.track_ids(playlists.entries(library, playlists.named(library, "Lassoed").id))
    assert 1 in caught
    assert np.abs(canvas.on_screen()[np.array(caught) - 1] - (x, y)).max() < 6


def test_a_mix_and_a_proposal_can_be_edited_and_kept(qtbot, window, library, visit):
    window.page.table.select([0])
    command(window, "Make a Mix")
    settle(qtbot, window)
    unwanted = titles(window.page.table)[1]
    window.page.table.select([1])
    window.page.less.click()
    settle(qtbot, window)
    assert unwanted not in titles(window.page.table)
    page = visit("proposed")
    proposed = titles(page.table)
    page.table.select([0])
    qtbot.keyClick(page.table, Qt.Key.Key_Delete)
    window.session.undo()
    assert titles(page.table) == proposed
    window.session.redo()
    page.keep.click()
    answer(qtbot, window, QInputDialog, "Kept")
    assert titles(window.page.table) == proposed[1:]


def test_ordering_is_one_undo_step(qtbot, window, library, visit):
    before = stems(library, "Overgrown")
    press(visit("playlist", "Overgrown"), "Order")
    order = dialog(qtbot, window, OrderDialog)
    settle(qtbot, window)
    order.apply.click()
    assert sorted(after := stems(library, "Overgrown")) == sorted(before)
    assert after != before
    window.session.undo()
    assert stems(library, "Overgrown") == before


def test_dropped_files_join_the_playlist_and_unmatched_entries_can_be_picked(
    qtbot, window, library, tmp_path
):
    song(tmp_path / "downloads/other.flac")
    (tmp_path / "Old.m3u").write_text("D:\\x\\07 Rust (live).mp3")
    dropped = QMimeData()
    dropped.setUrls(
        list(map(QUrl.fromLocalFile, [song(tmp_path / "downloads/new.flac"), tmp_path / "Old.m3u"]))
    )
    drop(dropped, window.sidebar.viewport(), place_of(window, playlists.named(library, "Campfire")).center())
    unmatched = dialog(qtbot, window, UnmatchedDialog)
    unmatched.table.select([0])
    press(unmatched, "Use This Song")
    settle(qtbot, window)
    assert (stems(library, "Old"), stems(library, "Campfire")[-1]) == (["03 Rust"], "new")
    assert tracks.count(library) == 46


def test_lines_are_pasted_and_those_not_found_are_copied_out(qtbot, window, library, visit):
    make_playlist(library, "P", [])
    page = visit("playlist", "P")
    QApplication.clipboard().setText("Paper Strings - Harvest\nMarl - Old Pier")
    command(window, "Paste")
    settle(qtbot, window)
    assert stems(library, "P") == ["03 Harvest", None]
    press(page, "Match…")
    press(dialog(qtbot, window, UnmatchedDialog), "Copy the List")
    assert QApplication.clipboard().text() == "Marl - Old Pier"


def test_a_query_shows_its_chips_and_becomes_a_smart_playlist(qtbot, window, library, visit):
    page = visit("library")
    window.search.setText("chill after 2015")
    qtbot.waitUntil(lambda: "3 songs · " in window.query_bar.amount.text(), timeout=PATIENCE)
    assert sorted(titles(page.table)) == ["Afterglow", "Salt Flats", "Thaw"]
    window.query_bar.chips.findChildren(QToolButton)[1].click()
    assert (window.search.text(), len(titles(page.table)) >= 9) == ("chill", True)
    window.search.setText("rated highly")
    press(window.query_bar, "Save as Smart Playlist")
    answer(qtbot, window, QInputDialog, "Best")
    settle(qtbot, window)
    assert (window.page.title.text(), titles(window.page.table)) == ("Best", [])

    table = visit("library").table
    stars = cell(table, 0, "rating")
    fifth = QPoint(
        stars.left() + 8 + round(4.5 * max(1, table.fontMetrics().horizontalAdvance("★"))), stars.center().y()
    )
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=fifth)
    assert table.songs.row(0).track.rating == 5
    assert titles(visit("playlist", "Best").table) == titles(table)[:1]


def test_nothing_but_a_yes_turns_look_ups_on(qtbot, window, library):
    assert "MusicBrainz" in window.banner.text
    command(window, "Settings…")
    press(dialog(qtbot, window, SettingsDialog), "Save")
    assert settings.load(library).online is None
    press(window.banner, "No")
    assert (settings.load(library).online, window.banner.text) == (False, "")


@pytest.mark.parametrize("embedded", [True, False])
def test_a_cover_comes_from_the_file_or_its_folder(qtbot, window, library, tmp_path, embedded):
    path, picture = song(tmp_path / "more/a.flac"), tmp_path / ("art.jpg" if embedded else "more/Cover.jpg")
    red = QImage(90, 60, QImage.Format.Format_RGB32)
    red.fill(Qt.GlobalColor.red)
    red.save(str(picture))
    if embedded:
        retag(path, art=picture.read_bytes())
    scan(library, path.parent)
    covers, track = window.session.covers, tracks.every(library)[-1]
    with qtbot.waitSignal(covers.arrived, timeout=PATIENCE):
        covers.get(track, 40, 1)
    middle = covers.get(track, 40, 1).toImage().pixelColor(20, 20)
    assert (middle.red() > 240, middle.green() < 15) == (True, True)


def test_tags_are_shown_as_text(qtbot, window, library):
    markup = "<b>bold</b><img src=x>"
    shelve(library, {"x.mp3": {"title": markup, "artist": markup, "genre": markup}})
    window.session.look_for_changes()
    window.search.setText("bold")
    click(window.page.table, cell(window.page.table, 0))
    window.toggle_details()
    showing = [each for each in window.details.findChildren(QLabel) if markup in each.text()]
    assert {each.textFormat() for each in showing} == {Qt.TextFormat.PlainText}
    assert "<b>" not in window.page.table.currentIndex().data(Qt.ItemDataRole.ToolTipRole)


def test_words_are_ranked_though_the_songs_change_while_they_are_typed(qtbot, window):
    window.search.setText("calm")
    window.session.rankings.renew()
    qtbot.waitUntil(lambda: window.page.table.songs.found.is_complete, timeout=PATIENCE)
    assert titles(window.page.table)
