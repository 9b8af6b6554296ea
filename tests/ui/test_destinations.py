import pytest
from PySide6.QtWidgets import QMessageBox

from sidecut.library import destinations, playlists
from sidecut.ui.dialogs.destination import DestinationDialog
from sidecut.ui.dialogs.export import ExportDialog
from sidecut.ui.services.session import Place
from sidecut.ui.shell.sidebar_rows import COUNT
from sidecut.ui.songs import dragging
from sidecut.ui.widgets.parts import choose
from tests.music import stems
from tests.ui.driving import PATIENCE, click, command, dialog, drop, press


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)


def test_a_phone_stays_in_step_both_ways(qtbot, until, window, tmp_path):
    def there():
        return file.read_text("utf-8").splitlines()[2::2] if file.exists() else []

    session, sidebar, phone = window.session, window.sidebar, tmp_path / "phone"
    library, file = session.library, phone / "Campfire.m3u"
    campfire, songs = playlists.named(library, "Campfire"), stems(library, "Campfire")
    session.change_settings(online=False)
    session.start()
    session.pause(True)

    # It starts with no playlist, and takes one by drag.
    command(window, "New Destination…")
    new = dialog(qtbot, window, DestinationDialog)
    new.form.folder.setText(str(phone))
    new.every.setChecked(False)
    for item in new.items:
        item.setCheckState(0, item.checkState(0).Unchecked)
    press(new, "Save and Sync")
    until(lambda: not window.findChildren(DestinationDialog))
    row = sidebar.item(Place("destination", 1))
    drop(
        dragging.pack_playlists(library, [campfire.id]),
        sidebar.viewport(),
        sidebar.visualItemRect(row).center(),
    )
    until(lambda: len(there()) == len(songs) and row.data(0, COUNT) == "in step")
    assert [path.name for path in phone.glob("*.m3u")] == ["Campfire.m3u"]

    # An edit that was made while it was away comes in when it is back, as one undo step.
    lines, away = there(), phone.rename(tmp_path / "away")
    until(lambda: row.data(0, COUNT) == "away")
    (away / file.name).write_text("\n".join(lines[2:]), "utf-8")
    away.rename(phone)
    until(lambda: "Merged the edits to “Campfire” from phone" in window.toast.text())
    assert stems(library, "Campfire") == songs[2:]
    session.undo()
    until(lambda: there() == lines)

    # Only a conflict asks.
    destinations.set_paused(library, 1, True)
    with session.edit("Move") as edit:
        playlists.move(edit, campfire.id, [1], to=0)
    file.write_text("\n".join(reversed(lines)), "utf-8")
    click(sidebar, sidebar.visualItemRect(row))
    press(dialog(qtbot, window, DestinationDialog), "Save and Sync")
    until(
        lambda: (
            "reordered both here and at phone" in window.banner.text
            and not window.findChildren(DestinationDialog)
        )
    )
    press(window.banner, "Take Its Order")
    assert stems(library, "Campfire") == songs[::-1]

    click(sidebar, sidebar.visualItemRect(row))
    press(dialog(qtbot, window, DestinationDialog), "Forget…")
    press(dialog(qtbot, window, QMessageBox), "Forget")
    assert (destinations.every(library), file.exists()) == ([], True)


def test_an_export_remembers_its_settings(qtbot, until, window, tmp_path):
    window.session.go("playlist", playlists.named(window.session.library, "Campfire").id)
    command(window, "Export…")
    first = dialog(qtbot, window, ExportDialog)
    first.form.folder.setText(str(tmp_path / "stick"))
    choose(first.form.preset, "car")
    choose(first.form.songs, "opus")
    choose(first.form.quality, 64)
    chosen = first.form.chosen()
    until(first.export.isEnabled)
    first.export.click()
    until(lambda: "Exported 1 playlist" in window.toast.text())
    assert (tmp_path / "stick/Campfire.m3u").read_text("utf-8").endswith(".opus\n")
    command(window, "Export…")
    assert dialog(qtbot, window, ExportDialog).form.chosen() == chosen
