import pytest

from sidecut.errors import SidecutError
from sidecut.library import backups, files, playlists, search, terms, tracks
from sidecut.library.database import Library
from sidecut.library.edits import editing
from tests.music import make_playlist, scan, shelve, song, stems


def test_one_playlist_comes_back_beside_todays(library):
    ids = shelve(library, {"a.mp3": {}, "b.mp3": {}})
    playlist = make_playlist(library, "P", ids)
    backup = backups.take(library)
    with editing(library, "Empty") as edit:
        playlists.fill(edit, playlist.id, [])
    files.forget(library, ids[1:])
    with editing(library, "Restore") as edit:
        backups.restore_playlist(edit, backup, "P")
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
        with editing(rebuilt, "Restore") as edit:
            backups.restore_playlist(edit, backups.take(library), "P")
        assert stems(rebuilt, "P") == ["x", None]


def test_an_open_library_is_not_replaced(library):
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
