from dataclasses import replace

import pytest

from sidecut.errors import SidecutError
from sidecut.library import backups, files, playlists, search, settings, terms, tracks
from sidecut.library.database import Library, backup_folder
from sidecut.library.edits import editing
from tests.music import import_files, make_playlist, restore, retag, scan, shelve, song, stems


def test_one_playlist_comes_back_beside_todays(library):
    ids = shelve(library, {"a.mp3": {}, "b.mp3": {}})
    playlist = make_playlist(library, "P", ids)
    backup = backups.take(library)
    with editing(library, "Empty") as edit:
        playlists.fill(edit, playlist.id, [])
    files.forget(library, ids[1:])
    restore(library, backup, "P")
    assert (stems(library, "P"), stems(library, "P (2)")) == ([], ["a", None])


def test_everything_comes_back_after_damage(library, tmp_path):
    for name in "abc":
        song(tmp_path / "music" / f"{name}.flac")
    scan(library, tmp_path / "music")
    make_playlist(library, "P", [3, 1])
    with editing(library, "Term") as edit:
        terms.correct(edit, 1, "mine", keep=True)
    backups.keep_up(library)
    library.close()
    library.path.write_bytes(b"damaged" * 1000)
    aside = backups.restore_all(library.path, backups.listed(library.path)[0])
    with Library(library.path) as restored:
        scan(restored)
        assert (stems(restored, "P"), tracks.count(restored)) == (["c", "a"], 3)
        assert search.matching(restored, "mine").tolist() == [1]
    assert aside.read_bytes().startswith(b"damaged")


def test_a_playlist_comes_back_with_its_own_songs_in_a_rebuilt_library(library, tmp_path):
    make_playlist(library, "P", shelve(library, {"x.mp3": {}, "y.mp3": {}}))
    with Library(tmp_path / "rebuilt.db") as rebuilt:
        shelve(rebuilt, {"a.mp3": {}, "b.mp3": {}, "x.mp3": {}})
        restore(rebuilt, backups.take(library), "P")
        assert stems(rebuilt, "P") == ["x", None]


def test_an_open_library_is_not_replaced(library):
    make_playlist(library, "P", [])
    with pytest.raises(SidecutError, match="open elsewhere"):
        backups.restore_all(library.path, backups.take(library))


def test_a_burst_of_backups_pushes_out_no_older_one(library):
    backups.keep_up(library)
    assert backups.listed(library.path) == []
    make_playlist(library, "A", [])
    backups.keep_up(library)
    backups.keep_up(library)
    (first,) = backups.listed(library.path)
    old = first.rename(first.with_name("2020-01-01 12.00.00.000000.db"))
    for _ in range(9):
        backups.take(library)
    assert len(backups.listed(library.path)) <= 5
    assert old.exists()


def test_a_playlist_comes_back_with_songs_that_were_retagged_and_swapped_since(library, tmp_path):
    a, b = (song(tmp_path / f"m/{name}.flac", title=name) for name in "ab")
    scan(library, tmp_path / "m")
    make_playlist(library, "P", [1])
    backup = backups.take(library)
    retag(a.rename(a.with_stem("c")), title="c")
    retag(b.rename(a), title="a")
    with Library(tmp_path / "rebuilt.db") as rebuilt:
        for each in (library, rebuilt):
            scan(each, tmp_path / "m")
            assert stems(each, restore(each, backup, "P").name) == ["c"]


def test_plays_push_out_no_backup(library):
    make_playlist(library, "P", shelve(library, {"a.mp3": {}}))
    backups.keep_up(library)
    before = backups.listed(library.path)
    for _ in range(3):
        tracks.count_play(library, 1)
        backups.keep_up(library)
    assert backups.listed(library.path) == before


def test_the_first_edit_after_a_restore_is_backed_up(library):
    for name in "AB":
        make_playlist(library, name, [])
        backups.keep_up(library)
    library.close()
    backups.restore_all(library.path, backups.listed(library.path)[1])
    with Library(library.path) as restored:
        make_playlist(restored, "C", [])
        backups.keep_up(restored)
    assert [each.name for each, _ in backups.contents(backups.listed(library.path)[0])] == ["A", "C"]


@pytest.mark.parametrize("share_left", [0, 0.5])
def test_an_empty_or_damaged_backup_replaces_nothing(library, share_left):
    make_playlist(library, "P", [])
    content = (backup := backups.take(library)).read_bytes()
    backup.write_bytes(content[: int(len(content) * share_left)])
    library.close()
    with pytest.raises(SidecutError, match="damaged or empty"):
        backups.restore_all(library.path, backup)
    with Library(library.path) as kept:
        assert playlists.named(kept, "P")


def test_a_stray_file_among_the_backups_is_ignored_and_kept(library, tmp_path):
    backup_folder(library.path).mkdir()
    (stray := backup_folder(library.path) / "my copy.db").write_text("mine")
    (tmp_path / "P.m3u").write_text("a.mp3")
    import_files(library, tmp_path / "P.m3u")
    backups.keep_up(library)
    assert (len(backups.listed(library.path)), stray.read_text()) == (1, "mine")


def test_the_lastfm_key_is_in_no_backup_and_outlives_a_restore(library):
    settings.save(library, replace(settings.load(library), lastfm_key="0123secret"))
    backup = backups.take(library)
    assert b"0123secret" not in backup.read_bytes()
    library.close()
    backups.restore_all(library.path, backup)
    with Library(library.path) as restored:
        assert settings.load(restored).lastfm_key == "0123secret"
