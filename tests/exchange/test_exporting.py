import errno
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from mediafile import MediaFile

from sidecut.errors import SidecutError
from sidecut.exchange import exporting
from sidecut.library import files, playlist_files, playlists
from sidecut.library.database import Library
from sidecut.library.destinations import Options
from sidecut.library.playlists import Entry, Reference
from tests.music import export, import_files, make_playlist, scan, shelve, song, stems


@pytest.fixture
def playlist(library, tmp_path):
    ids = shelve(
        library, {"Å/a.mp3": {"title": "One\nTwo", "artist": "X", "duration": 61.4}}, str(tmp_path / "m")
    )
    return make_playlist(library, "P", ids)


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ({}, "#EXTM3U\n#EXTINF:61,X - One Two\n../m/Å/a.mp3\n"),
        ({"preset": "windows"}, "\ufeff#EXTM3U\r\n#EXTINF:61,X - One Two\r\n..\\m\\Å\\a.mp3\r\n"),
        ({"preset": "server", "root": "/srv/"}, "#EXTM3U\n#EXTINF:61,X - One Two\n/srv/Å/a.mp3\n"),
    ],
)
def test_what_is_written(library, playlist, tmp_path, style, expected):
    (sheet,) = export(library, tmp_path / "out", **style)
    assert sheet.path.read_bytes() == expected.encode()


hostile = st.text(
    st.sampled_from("aAé#%+ \\:\n\r\u2028\ufeff.,*中\udce9") | st.characters(), min_size=1, max_size=8
)


@given(st.lists(hostile, min_size=1, max_size=4, unique=True), st.lists(hostile, min_size=1, max_size=3))
@example(["#1", "%41", "A", " a", "c:x", "http:"], ["CON", "../up", "rock", "ROCK", "a/b", "a:b"])
def test_export_then_import_gives_the_same_playlists(file_names, names):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "music")
        safe = (
            name.replace("/", "-").replace("\0", "-").encode(errors="surrogateescape") for name in file_names
        )
        songs = {f"{os.fsdecode(name)}.mp3": {"title": name.decode(errors="replace")} for name in safe}
        with Library(Path(scratch, "a.db")) as here, Library(Path(scratch, "b.db")) as there:
            ids = shelve(here, songs, str(folder))
            shelve(there, songs, str(folder))
            lists = [
                make_playlist(here, f"{name}_" * name.isspace() or name, ids[n:] + ids)
                for n, name in enumerate(names)
            ]
            sheets = export(here, folder)
            assert len({path.name.lower() for path in folder.iterdir()}) == len(lists)
            for sheet, report in zip(
                sheets, import_files(there, *(each.path for each in sheets)), strict=True
            ):
                assert playlists.entries(there, report.playlist.id) == playlists.entries(
                    here, sheet.playlist.id
                )


def test_a_foreign_or_edited_file_is_replaced_only_on_the_users_word(library, playlist, tmp_path):
    (sheet,) = export(library, tmp_path)
    export(library, tmp_path, crlf=True)
    sheet.path.write_text("edited")
    with pytest.raises(SidecutError, match="edited since"):
        export(library, tmp_path)
    assert sheet.path.read_text() == "edited"
    export(library, tmp_path, overwrite=True)
    assert sheet.path.read_text("utf-8").startswith("#EXTM3U")


def test_a_full_disk_leaves_the_earlier_file_whole_and_still_ours(library, playlist, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (sheet,) = export(library, tmp_path / "out")
    before = sheet.path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(OSError, match="No space"):
            export(library, tmp_path / "out", crlf=True)
    assert [path.read_bytes() for path in (tmp_path / "out").iterdir()] == [before]
    assert export(library, tmp_path / "out", bom=True)


def test_what_cannot_be_written_is_reported_and_a_stream_stays(library, tmp_path):
    ids = shelve(library, {"gone.mp3": {}})
    files.set_state(library, ids, "missing")
    make_playlist(
        library, "P", [*ids, Entry(None, Reference("x.mp3")), Entry(None, Reference("http://a.example/"))]
    )
    (sheet,) = export(library, tmp_path)
    assert sheet.left_out == ["gone: the file is missing", "x.mp3: not in the library"]
    assert sheet.path.read_text().endswith("http://a.example/\n")


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names to begin with")
def test_a_stick_gets_safe_names_mp3s_and_only_what_is_new(library, tmp_path):
    original = song(tmp_path / "m/What?/a: b.flac", title="Jóga").read_bytes()
    song(tmp_path / "m/c.mp3")
    scan(library, tmp_path / "m")
    make_playlist(library, "P", [1, 2])
    (sheet,) = export(library, tmp_path / "stick", convert="mp3")
    lines = sheet.path.read_text("utf-8").splitlines()[2::2]
    assert lines == ["Music/c.mp3", "Music/What_/a_ b.mp3"]
    converted = MediaFile(tmp_path / "stick" / lines[1])
    assert (converted.type, converted.title, round(converted.length)) == ("mp3", "Jóga", 1)
    assert exporting.plan(library, [1], tmp_path / "stick", Options(convert="mp3")).due == []
    assert (tmp_path / "m/What?/a: b.flac").read_bytes() == original


def test_another_song_of_the_same_name_on_the_stick_is_neither_used_nor_replaced(library, tmp_path):
    ours, theirs = (
        song(tmp_path / "m/a.wav"),
        song(tmp_path / "stick/Music/a.wav", sound="other").read_bytes(),
    )
    scan(library, tmp_path / "m")
    make_playlist(library, "P", [1])
    for _ in range(2):
        (sheet,) = export(library, tmp_path / "stick", copy=True)
        assert sheet.path.read_text().endswith("Music/a (2).wav\n")
    assert [path.read_bytes() for path in sorted(tmp_path.glob("stick/Music/a*"))] == [
        ours.read_bytes(),
        theirs,
    ]


def test_a_file_stays_with_the_playlist_that_has_it(library, tmp_path):
    make_playlist(library, "Rock?", [])
    export(library, tmp_path)
    make_playlist(library, "Rock_", [])
    assert [sheet.path.stem for sheet in export(library, tmp_path)] == ["Rock_", "Rock_ (2)"]


def test_sidecuts_own_export_is_neither_offered_nor_doubled(library, tmp_path):
    song(tmp_path / "m/a.flac")
    scan(library, tmp_path / "m")
    make_playlist(library, "P", [1])
    (sheet,) = export(library, tmp_path / "m")
    scan(library)
    assert playlist_files.on_offer(library) == []
    import_files(library, sheet.path)
    assert (len(playlists.every(library)), stems(library, "P")) == (1, ["a"])


def test_importing_an_unedited_export_keeps_the_songs_that_it_left_out(library, tmp_path):
    make_playlist(library, "P", ids := shelve(library, {"a.mp3": {}, "b.mp3": {}}))
    files.set_state(library, ids[:1], "missing")
    (sheet,) = export(library, tmp_path)
    import_files(library, sheet.path)
    assert stems(library, "P") == ["a", "b"]


@pytest.mark.skipif(os.name == "nt", reason="there VLC takes a whole path")
@pytest.mark.parametrize(
    ("options", "line"),
    [({}, "file://{}/%231%20a.mp3"), ({"preset": "car"}, "./#1 a.mp3"), ({"root": "/srv"}, "/srv/#1 a.mp3")],
)
def test_only_this_computer_gets_urls(library, tmp_path, options, line):
    make_playlist(library, "P", shelve(library, {"#1 a.mp3": {}}, str(tmp_path)))
    (sheet,) = export(library, tmp_path, **options)
    assert sheet.path.read_text().splitlines()[-1] == line.format(tmp_path)


def test_a_song_from_outside_the_music_folders_is_not_on_the_server(library, tmp_path):
    scan(library, song(tmp_path / "dropped.flac"))
    make_playlist(library, "P", [1])
    (sheet,) = export(library, tmp_path / "out", preset="server", root="/srv/music")
    assert (sheet.path.read_text(), len(sheet.left_out)) == ("#EXTM3U\n", 1)


def test_songs_that_are_out_of_reach_leave_a_good_playlist_as_it_is(library, tmp_path):
    for name in "ab":
        song(tmp_path / f"m/{name}.flac")
    scan(library, tmp_path / "m")
    make_playlist(library, "P", [1, 2])
    (sheet,) = export(library, tmp_path / "out")
    before = sheet.path.read_bytes()
    (tmp_path / "m").rename(tmp_path / "unplugged")
    scan(library)
    export(library, tmp_path / "out")
    with pytest.raises(SidecutError, match="left as they were"):
        export(library, tmp_path / "out", copy=True)
    assert sheet.path.read_bytes() == before
