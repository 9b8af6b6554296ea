import shutil

from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtWidgets import QInputDialog

from sidecut.library import playlists, problems, sounds, tracks
from sidecut.sound.analysis import VERSION
from sidecut.ui.dialogs.export import ExportDialog
from sidecut.ui.dialogs.offers import OffersDialog
from sidecut.ui.shell.application import Application
from sidecut.work.process.progress import Status
from tests.music import song, stems
from tests.ui.driving import (
    PATIENCE,
    SHIFT,
    answer,
    cell,
    click,
    command,
    dialog,
    drag,
    drop,
    place_of,
    press,
    titles,
)


def test_from_a_music_folder_to_an_exported_playlist_and_a_restart(qtbot, demo_music, tmp_path):
    def until(condition):
        qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    music = shutil.copytree(demo_music, tmp_path / "music")
    (music / "Sine Tides/album.m3u").write_text("01 Low Cloud.flac\n02 Still Water.flac\n03 First Frost.flac")
    (music / "broken.mp3").write_bytes(b"no audio")
    window = Application(tmp_path / "library.db").window
    library, sidebar = window.session.library, window.sidebar

    # A folder is dropped on the welcome page; its songs appear, and its playlists are offered.
    assert window.welcome.isVisible()
    folder = QMimeData()
    folder.setUrls([QUrl.fromLocalFile(music)])
    drop(folder, window, QPoint(300, 300))
    offers = dialog(qtbot, window, OffersDialog)
    assert [item.text(0) for item in offers.items if item.checkState(0) == Qt.CheckState.Unchecked] == [
        "album.m3u"
    ]
    assert len(titles(window.page.table)) == 45
    press(offers, "Import")
    until(lambda: len(playlists.every(library)) == 4)

    # Analysis finishes in the background despite the broken file, and takes in a song that arrives later.
    until(lambda: len(sounds.analysed(library, VERSION)) == 45)
    song(music / "late.flac", seconds=4)
    until(lambda: len(sounds.analysed(library, VERSION)) == 46 and window.bar.activity.is_idle)
    assert list(problems.every(library)) == [str(music / "broken.mp3")]

    # A new playlist gets songs by dragging, which can be undone and redone.
    command(window, "New Playlist…")
    answer(qtbot, window, QInputDialog, "Mine")
    mine = playlists.named(library, "Mine")
    window.session.go("library")
    window.search.setText("paper strings")
    drag(window.page.table, [0, 1, 2], sidebar, place_of(window, mine).center())
    click(sidebar, place_of(window, mine))
    page = window.page
    drag(page.table, [2], page.table, cell(page.table, 0).topLeft())
    assert titles(page.table) == ["Harvest", "Porch Light", "Old Road"]
    drag(page.table, [0], sidebar, place_of(window, playlists.named(library, "Campfire")).center(), SHIFT)
    assert (titles(page.table), stems(library, "Campfire")[-1]) == (["Porch Light", "Old Road"], "03 Harvest")
    window.session.undo()
    assert (len(titles(page.table)), len(stems(library, "Campfire"))) == (3, 6)
    window.session.redo()

    # A suggestion is added with one click.
    until(lambda: not window.session.recommender.tasks.busy)
    best = page.suggestions.songs.row(0).track
    assert best.genres[0] == "Folk"
    click(page.suggestions, cell(page.suggestions, 0, "add"))
    assert titles(page.table) == ["Porch Light", "Old Road", best.name]

    # The overgrown playlist is split, one song is dragged across, and both sides are saved.
    click(sidebar, place_of(window, playlists.named(library, "Overgrown")))
    press(page, "Split")
    split = window.page
    until(split.save.isEnabled)
    left, right = split.tables
    assert [
        len({t.genre for t in tracks.by_id(library, each.songs.ids).values()}) for each in split.tables
    ] == [1, 1]
    dragged = titles(left)[0]
    drag(left, [0], right, QPoint(20, 20))
    until(split.save.isEnabled)
    assert dragged in titles(right)
    split.names[1].clear()
    qtbot.keyClicks(split.names[1], "Side B")
    side_b = titles(right)
    split.save.click()

    # Everything is exported.
    command(window, "Export All Playlists…")
    export = dialog(qtbot, window, ExportDialog)
    export.form.folder.setText(str(tmp_path / "out"))
    until(export.export.isEnabled)
    export.export.click()
    until(lambda: "Exported 7 playlists" in window.toast.text())
    lines = (tmp_path / "out/Side B.m3u8").read_text("utf-8").splitlines()
    assert [(tmp_path / "out" / line).resolve(strict=True).stem[3:] for line in lines[2::2]] == side_b

    # After a restart it is all there, and nothing is offered again.
    before = {each.name: stems(library, each.name) for each in playlists.every(library)}
    opened = window.playlist_id
    window.close()
    window = Application(tmp_path / "library.db").window
    library = window.session.library
    with qtbot.waitSignal(
        window.session.working, timeout=PATIENCE, check_params_cb=lambda *news: news == ("scan", Status())
    ):
        pass
    assert {each.name: stems(library, each.name) for each in playlists.every(library)} == before
    assert (len(before["Overgrown"]), window.playlist_id) == (12, opened)
    assert "playlist file" not in window.banner.text
    window.close()
