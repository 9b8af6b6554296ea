"""The window on a small screen, in either theme, and its manual."""

from pathlib import Path

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QLabel, QMenu

from sidecut.library import playlists
from sidecut.ui.dialogs import manual
from sidecut.ui.dialogs.questions import Dialog
from sidecut.ui.pages.drafts import MixRequest
from sidecut.ui.widgets.eliding import elided
from sidecut.ui.widgets.theme import COLOURS
from tests.ui.driving import PATIENCE, cell, click, command, dialog


def test_every_page_fits_a_small_screen_with_details_open(qtbot, window):
    if (window.fontInfo().family(), window.fontInfo().pixelSize()) != ("DejaVu Sans", 12):
        pytest.skip("The widths are those of DejaVu Sans, the widest of the usual fonts")
    overgrown = playlists.named(window.session.library, "Overgrown").id
    window.details.show()
    pages = dict.fromkeys(
        ["unsorted", "misfits", "proposed", "map", "duplicates", "report", "queue", "library"]
    )
    for page, subject in (
        pages | {"mix": MixRequest("mix", [1]), "split": overgrown, "playlist": overgrown}
    ).items():
        window.session.go(page, subject)
        qtbot.wait(1)
        least = window.minimumSizeHint()
        assert (page, max(least.width(), 1024), max(least.height(), 560)) == (page, 1024, 560)


def test_titles_keep_their_room_beside_details(qtbot, window):
    window.resize(1280, 720)
    window.session.go("playlist", playlists.named(window.session.library, "Overgrown").id)
    table = window.page.table
    qtbot.waitUntil(lambda: cell(table, 0, "album").width() > 0)
    window.details.show()
    qtbot.waitUntil(lambda: cell(table, 0, "album").width() == 0)
    assert cell(table, 0).width() >= 200


def test_details_and_the_tally_follow_the_page(qtbot, window):
    def texts():
        return [each.text() for each in window.details.widget().findChildren(QLabel)]

    window.details.show()
    table = window.page.table
    click(table, cell(table, 0))
    qtbot.waitUntil(lambda: table.songs.row(0).track.name in texts())
    assert window.tally.isHidden()
    table.select([0, 1, 2])
    assert window.tally.text().startswith("Selected: 3 songs · ")
    window.session.go("unsorted")
    qtbot.waitUntil(lambda: texts() == ["Select a song to see its details."])
    assert window.tally.isHidden()


def test_the_theme_is_chosen_and_remembered(window):
    (menu,) = [each for each in window.findChildren(QMenu) if each.title() == "Theme"]
    menu.aboutToShow.emit()
    command(window, "Dark")
    assert COLOURS["paper"].lightness() < COLOURS["ink"].lightness()
    assert window.session.recall("theme") == "dark"


def test_help_opens_the_guide_at_the_keys_and_follows_its_links(qtbot, window, monkeypatch):
    monkeypatch.setattr(manual, "files", lambda _: Path(__file__).parents[2])
    command(window, "Keys")
    pages = dialog(qtbot, window, manual.ManualDialog).pages
    qtbot.waitUntil(lambda: pages.textCursor().block().text() == "Keys")
    assert pages.cursorRect().top() < pages.height() / 2
    pages.anchorClicked.emit(QUrl("cli.md"))
    assert "sidecut" in pages.toPlainText()
    assert pages.source().fileName() == "cli.md"


def test_the_map_highlights_a_search_or_a_playlist_in_place(qtbot, window):
    def highlighted():
        return set(window.page.ids[window.page.canvas._colours != 0].tolist())

    library = window.session.library
    campfire, track = playlists.named(library, "Campfire"), window.page.table.songs.row(0).track
    window.session.go("map", campfire.id)
    qtbot.waitUntil(lambda: highlighted() == set(playlists.members(library)[campfire.id]), timeout=PATIENCE)
    window.search.setText(track.name)
    assert (window.place.page, highlighted()) == ("map", {track.id})


def test_the_halves_of_a_split_can_be_told_apart_in_little_room(window):
    metrics = window.fontMetrics()
    width = metrics.horizontalAdvance("Road Trip 2019: ")
    names = [elided(metrics, f"Road Trip 2019: {side}", width, is_playlist=True) for side in ("Rock", "Soul")]
    assert [name[-6:] for name in names] == [": Rock", ": Soul"]
    assert max(map(metrics.horizontalAdvance, names)) <= width


def test_no_dialog_is_larger_than_the_screen(window):
    large = Dialog(window.session, "Large", size=(9000, 9000))
    assert large.size() == large.size().boundedTo(large.screen().availableSize())
