import pytest

from sidecut.exchange import importing
from sidecut.exchange.merging import merge
from sidecut.library import playlists
from sidecut.library.edits import editing
from sidecut.library.playlists import Entry
from tests.music import import_files, scan, shelve, song, stems


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("123", "123", "3145", "3145"),
        ("123", "139", "123", "139"),
        ("123", "139", "1243", "1439"),
        ("123", "321", "213", "321"),
        ("123", "1239", "321", "3219"),
        ("12", "123", "123", "123"),
        ("11", "11", "1", "1"),
    ],
)
def test_merging_keeps_both_sides_changes(base, ours, theirs, merged):
    lists = ([Entry(int(digit)) for digit in each] for each in (base, ours, theirs))
    assert "".join(str(entry.track_id) for entry in merge(*lists)) == merged


def test_importing_again_brings_changes_and_keeps_edits_and_picks(library, tmp_path):
    ids = shelve(library, {f"{name}.mp3": {} for name in "abcde"})
    (path := tmp_path / "P.m3u").write_text("a.mp3\nb.mp3\nlost.mp3\nhttp://radio.example/live\na.mp3")
    ((playlist, matched, unmatched),) = import_files(library, path)
    assert (matched, stems(library, "P")) == (3, ["a", "b", None, None, "a"])
    with editing(library, "Edit") as edit:
        playlists.resolve(edit, playlist.id, {unmatched[0]: ids[4]})
        playlists.remove(edit, playlist.id, [1])
        playlists.update(edit, playlist._replace(name="Mine"))
    path.write_text(f"c.mp3\n{path.read_text()}")
    import_files(library, path)
    path.write_text("")
    import_files(library, path)
    assert len(playlists.every(library)) == 1
    assert stems(library, "Mine") == ["c", "a", "e", None, "a"]


def test_offers_tell_an_album_from_a_playlist_and_a_deleted_one_stays_away(library, tmp_path):
    for name, album in {"a": "One", "b": "One", "c": "Two"}.items():
        song(tmp_path / f"m/{name}.flac", album=album)
    for name, text in {"album": "a.flac\nb.flac", "mix": "a.flac\nc.flac", "empty": ""}.items():
        (tmp_path / f"m/{name}.m3u").write_text(text)
    scan(library, tmp_path / "m")
    assert {offer.path.stem: offer.is_album for offer in importing.offers(library)} == {
        "album": True,
        "mix": False,
    }
    (report,) = import_files(library, tmp_path / "m/mix.m3u")
    with editing(library, "Delete") as edit:
        playlists.delete(edit, report.playlist.id)
    scan(library)
    assert [offer.path.stem for offer in importing.offers(library)] == ["album"]
