"""What the user keeps out of suggestions and proposals."""

from sidecut.ui.dialogs.settings import SettingsDialog
from tests.ui.driving import command, dialog, press, settle


def suggested(visit):
    return visit("playlist", "Campfire").suggestions.songs.shown.tolist()


def test_a_playlists_songs_are_kept_out_of_the_rest_until_that_is_undone(window, visit):
    its_songs = set(visit("playlist", "Night Run").table.songs.ids.tolist())
    command(window, "Keep These Songs Out of the Rest")
    assert its_songs.isdisjoint(suggested(visit))
    window.session.undo()
    assert not its_songs.isdisjoint(suggested(visit))


def test_a_setting_lets_holiday_music_back_in(qtbot, window, visit):
    first = suggested(visit)[0]
    with window.session.library.writing("tracks") as db:
        db.execute("UPDATE tracks SET title = 'Jingle Bells' WHERE id = ?", [first])
    window.session.look_for_changes()
    assert first not in suggested(visit)
    command(window, "Settings…")
    (settings := dialog(qtbot, window, SettingsDialog)).holiday.setChecked(False)
    press(settings, "Save")
    assert first in suggested(visit)


def test_looking_again_proposes_other_songs_until_none_are_left(qtbot, window, visit):
    def proposed():
        settle(qtbot, window)
        return {track_id for draft in window.page.drafts for track_id in draft.track_ids}

    visit("proposed")
    seen = first = proposed()
    assert first
    while True:
        press(window.page, "Look Again")
        if (songs := proposed()) == first:
            break
        assert songs
        assert not songs & seen
        seen = seen | songs
    assert "here are the first again" in window.toast.text()
