import os
import plistlib
from datetime import datetime

import pytest

from sidecut.errors import SidecutError
from sidecut.exchange import parsed, reading, song_lists
from sidecut.exchange.formats import is_playlist
from sidecut.library import playlists, tracks
from sidecut.library.playlists import Entry, Reference
from tests.music import import_files, make_playlist, shelve, stems

M3U = "#EXTM3U\n#EXTINF:200,Björk - Jóga\nBjörk/Jóga.mp3\n\n#EXTINF\nCafé Tacvba/Déjate caer.mp3  \n"
FORMS = {
    "utf8.m3u": M3U.encode(),
    "bom.m3u8": M3U.encode("utf-8-sig"),
    "utf16.m3u": M3U.encode("utf-16"),
    "windows.m3u8": M3U.replace("\n", "\r\n").replace("/", "\\").encode("cp1252"),
    "mac.m3u": M3U.replace("\n", "\r").encode(),
    "bare.txt": "Björk/Jóga.mp3\nCafé Tacvba/Déjate caer.mp3".encode(),
    "list.pls": "[PlayList]\nfile2=D:\\Déjate caer.mp3\nFile1=D:\\Björk\\Jóga.mp3\nLength1=-1\n".encode(),
    "list.xspf": """<?xml version="1.0"?><playlist xmlns="http://xspf.org/ns/0/"><trackList>
        <track><location>file:///x/Bj%C3%B6rk/J%C3%B3ga.mp3</location></track>
        <track><title>Déjate caer</title><creator>Café Tacvba</creator></track>
        </trackList></playlist>""".encode(),
    "list.wpl": """<?wpl version="1.0"?><smil><body><seq><media src="..\\Björk\\Jóga.mp3"/>
        <media src="Déjate caer.mp3"/></seq></body></smil>""".encode("utf-16"),
    "exportify.csv": """"Track URI","Track Name","Artist Name(s)","Duration (ms)"
spotify:track:1,"Jóga - 2011 Remaster","Björk,Someone",201000
spotify:track:2,Déjate caer,Café Tacvba,"300,000"
""".encode(),
    "sheet.csv": """My list;;\n\nARTIST;title;Time
Björk;Jóga;3:20\n;;\nCafe Tacvba;Dejate Caer;05:00:00\n""".encode("cp1252"),
    "milliseconds.m3u": "#EXTINF:200000,Björk - Jóga\n1.mp3\nDéjate caer.mp3".encode(),
    "typed.txt": "Songs I like\n1. Björk – Jóga (3:20)\n2) Déjate caer - Café Tacvba\n".encode(),
    "turkish.csv": "Parça Adı,Sanatçı Adı\nJóga,Björk\nDéjate caer,Café Tacvba".encode(),
    "takeout.csv": """Video ID,Song Title,Artist Name 1,Artist Name 2
x,J&#243;ga,Björk,Someone\ny,Déjate caer,Café Tacvba,""".encode(),
    "notes.csv": 'Title,Note,Artist\nJóga,"two\nlines, ""quoted""",Björk\nDéjate caer,,Café Tacvba'.encode(),
    "itunes.txt": "Name\tArtist\tTime\tKind\rJóga\tBjörk\t200\t\rDéjate caer\tCafé Tacvba\t300\t".encode(
        "utf-16"
    ),
}
SEVERAL = {
    "library.csv": """Track name,Artist name,Playlist name,Type
Jóga,Björk,Calm,Playlist\nJóga,Björk,Run,Playlist\nDéjate caer,Café Tacvba,Calm,Playlist
Post,Björk,Albums,Album""",
    "Playlist1.json": """{"playlists": [
        {"name": "Calm", "description": "see https://a.example/x.mp3", "items": [
            {"track": {"trackName": "Jóga", "artistName": "Björk", "albumName": null}},
            {"track": null, "localTrack": {"uri": "spotify:local:Caf%C3%A9+Tacvba::D%C3%A9jate+caer:300"}}]},
        {"name": "Run", "items": [{"track": {"trackName": "Jóga", "artistName": "Björk"}}]}]}""",
    "playlists.xml": """<rhythmdb-playlists><playlist name="Top" type="automatic"><conjunction/></playlist>
        <playlist name="Calm" type="static"><location>file:///x/J%C3%B3ga.mp3</location>
        <location>file:///x/D%C3%A9jate%20caer.mp3</location></playlist>
        <playlist name="Run" type="static"><location>file:///x/J%C3%B3ga.mp3</location></playlist>
        <playlist name="Play Queue" type="queue"/></rhythmdb-playlists>""",
    "collection.nml": """<NML><COLLECTION><ENTRY TITLE="Jóga" ARTIST="Björk">
        <LOCATION VOLUME="HD" DIR="/:x/:" FILE="7.mp3"/><INFO PLAYTIME="200" IMPORT_DATE="2020/1/2"/></ENTRY>
        </COLLECTION><PLAYLISTS><NODE TYPE="FOLDER" NAME="$ROOT"><SUBNODES>
        <NODE TYPE="PLAYLIST" NAME="Calm"><PLAYLIST><ENTRY><PRIMARYKEY KEY="HD/:x/:7.mp3"/></ENTRY>
        <ENTRY><PRIMARYKEY KEY="D:/:y/:Déjate caer.mp3"/></ENTRY></PLAYLIST></NODE>
        <NODE TYPE="PLAYLIST" NAME="_LOOPS"><PLAYLIST/></NODE>
        <NODE TYPE="FOLDER" NAME="Sport"><SUBNODES><NODE TYPE="PLAYLIST" NAME="Run">
        <PLAYLIST><ENTRY><PRIMARYKEY KEY="HD/:x/:7.mp3"/></ENTRY></PLAYLIST></NODE></SUBNODES></NODE>
        </SUBNODES></NODE></PLAYLISTS></NML>""",
}


@pytest.fixture(autouse=True)
def _songs(library):
    songs = {
        "Björk/Jóga.mp3": {"artist": "Björk", "title": "Jóga", "duration": 200},
        "Café Tacvba/Déjate caer.mp3": {"artist": "Café Tacvba", "title": "Déjate caer", "duration": 300},
    }
    shelve(library, songs)


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_playlist(library, tmp_path, name):
    (path := tmp_path / name).write_bytes(FORMS[name])
    import_files(library, path)
    assert stems(library, path.stem) == ["Jóga", "Déjate caer"]


@pytest.mark.parametrize("name", SEVERAL)
def test_a_file_of_several_playlists_is_offered_and_gives_each(library, tmp_path, name):
    (path := tmp_path / name).write_text(SEVERAL[name], "utf-8")
    assert is_playlist(os.fsencode(path))
    import_files(library, path)
    found = {each.name: stems(library, each.name) for each in playlists.every(library)}
    assert found == {"Calm": ["Jóga", "Déjate caer"], "Run": ["Jóga"]}


def test_an_itunes_library_brings_the_users_lists_with_their_folders_and_history(library, tmp_path):
    songs = [
        {
            "Track ID": 1,
            "Location": "file://localhost/G:/Bj%C3%B6rk/J%C3%B3ga.mp3",
            "Play Count": 7,
            "Rating": 80,
        },
        {"Track ID": 2, "Name": "Déjate caer", "Artist": "Café Tacvba", "Date Added": datetime(1969, 12, 31)},
    ]
    items = {"Playlist Items": [{"Track ID": 2}, {"Track ID": 1}]}
    lists = [
        {"Name": "Library", "Master": True, **items},
        {"Name": "Music", "Distinguished Kind": 4, **items},
        {"Name": "Moods", "Folder": True, "Playlist Persistent ID": "F", **items},
        {"Name": "Calm", "Playlist Persistent ID": "A", "Parent Persistent ID": "F", **items},
        {"Name": "Calm", "Playlist Persistent ID": "B", "Smart Info": b"", **items},
    ]
    content = {"Tracks": {str(song["Track ID"]): song for song in songs}, "Playlists": lists}
    (path := tmp_path / "Library.xml").write_bytes(plistlib.dumps(content))
    import_files(library, path)
    import_files(library, path)
    assert [each[1:4] for each in playlists.every(library)] == [
        ("Calm", "Moods", True),
        ("Calm (2)", "", False),
    ]
    assert stems(library, "Calm") == ["Déjate caer", "Jóga"]
    assert [(t.plays, t.rating, t.added) for t in tracks.every(library)] == [(7, 4, 0), (None, None, -86_400)]


def test_a_stray_quotation_mark_swallows_no_row(library, tmp_path):
    (path := tmp_path / "List.txt").write_text('Name\tArtist\n"Heroes\tBowie\nJóga\tBjörk\n', "utf-8")
    import_files(library, path)
    assert stems(library, "List") == [None, "Jóga"]


def test_an_unescaped_quotation_mark_shifts_no_column():
    rows = [
        "Shazam Library",
        "Index,Title,Artist",
        '1,"Dusk (12" Mix, Long)","Fenn"',
        '2,"Sun, Rising","Marl"',
    ]
    (playlist,) = reading.parse("\n".join(rows)).playlists
    assert [each.label for each in playlist.references] == [
        'Fenn - Dusk (12" Mix, Long)',
        "Marl - Sun, Rising",
    ]


def test_pasted_lines_are_matched_and_what_is_lacking_can_be_listed(library):
    pasted = song_lists.entries_in(library, "Björk - Jóga\nDr. Fenn - Mr. Low Sun")
    others = (Reference("D:\\Marl\\Tides\\03 Old Pier.mp3"), Reference("http://radio.example/"))
    make_playlist(library, "P", [*pasted, *(Entry(None, each) for each in others)])
    assert stems(library, "P") == ["Jóga", None, None, None]
    assert song_lists.to_get(library, [1]) == ["Dr. Fenn - Mr. Low Sun", "Marl - Old Pier"]


@pytest.mark.parametrize("line", ["a.mp3\n", "A - B\n", "Artist,Title\nA,B\n"])
def test_too_many_entries_are_refused(monkeypatch, line):
    monkeypatch.setattr(parsed, "MOST_ENTRIES", 10)
    with pytest.raises(SidecutError, match="at most 10 entries"):
        reading.parse(line * 11)


def test_a_rekordbox_collection(library, tmp_path):
    (path := tmp_path / "rekordbox.xml").write_text(
        """<DJ_PLAYLISTS><COLLECTION>
        <TRACK TrackID="9" Location="file://localhost/C:/J%C3%B3ga.mp3" Rating="255"/></COLLECTION>
        <PLAYLISTS><NODE Type="0" Name="ROOT"><NODE Type="0" Name="Gigs">
        <NODE Type="1" Name="Friday"><TRACK Key="9"/></NODE></NODE></NODE></PLAYLISTS></DJ_PLAYLISTS>"""
    )
    (report,) = import_files(library, path)
    assert (report.playlist.folder, stems(library, "Friday"), tracks.every(library)[0].rating) == (
        "Gigs",
        ["Jóga"],
        5,
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.fpl", bytes.fromhex("e1a09c91f83c7742852c3bcc1401d3f2"), "foobar2000"),
        ("a.xspf", b'<!DOCTYPE p [<!ENTITY a "aa">]><playlist>&a;</playlist>', "entities"),
        ("a.xml", b'<!DOCTYPE plist [<!ENTITY a "aa">]><plist><string>&a;</string></plist>', "entit"),
        ("a.xspf", b"<playlist><trackList><track>", "cut off"),
        ("a.xml", b"<?xml version='1.0'?><recipe/>", "not a playlist"),
        ("a.csv", b"one,two\nthree,four\n", "Artist and Title"),
        ("a.m3u", b'{\n"link": "https://a.example/a.mp3"\n}', "JSON, but not a playlist"),
        ("a.txt", b"Ripped with care.\nSee https://a.example\nand the file info.nfo", "not a playlist"),
        ("a.m3u", bytes(range(256)) * 4, "not a playlist"),
    ],
)
def test_what_cannot_be_read_says_why(tmp_path, name, content, cause):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(SidecutError, match=cause):
        reading.read(path)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (path := tmp_path / "huge.m3u").open("wb") as file:
        file.truncate(reading.MOST_BYTES + 1)
    with pytest.raises(SidecutError, match="256 MB"):
        reading.read(path)
