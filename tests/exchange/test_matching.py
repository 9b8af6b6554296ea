import unicodedata

import pytest

from sidecut.exchange.matching import Matcher
from sidecut.library import tracks
from sidecut.library.playlists import Reference
from tests.music import shelve

SONGS = {
    "A/One/01 Intro.flac": {"artist": "A", "title": "Intro", "album": "One", "duration": 60},
    "B/Two/01 Intro.flac": {"artist": "B", "title": "Intro", "album": "Two", "duration": 90},
    "C/100%25 + #1.mp3": {},
    "C/100% + #1.mp3": {},
    "Röyksopp/Été éternel.mp3": {},
    "ЖУК/Песня.mp3": {},
    "Q/Album/Fly.mp3": {"artist": "The Queens", "title": "Fly", "album": "Album", "duration": 200},
    "Q/Best/Fly.mp3": {
        "artist": "The Queens",
        "title": "Fly",
        "album": "Best",
        "duration": 200,
        "bitrate": 320,
    },
    "V/1/01 Allegro.mp3": {"artist": "V", "title": "Allegro", "duration": 200},
    "V/2/01 Allegro.mp3": {"artist": "V", "title": "Allegro", "duration": 300},
    "H/Home.mp3": {"artist": "H", "title": "Home", "duration": 100},
    "Z/Greatest Hits/CD1/01.mp3": {},
    "N/Nobody - Untagged.mp3": {},
}


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        (Reference("..\\A\\One\\01 Intro.flac", base="/music/B"), "A/One/01 Intro.flac"),
        (Reference("D:\\Music\\B\\Two\\01 Intro.mp3"), "B/Two/01 Intro.flac"),
        (Reference("\\\\nas\\share\\one\\01 INTRO.flac"), "A/One/01 Intro.flac"),
        (Reference("/music/C/100%25 + #1.mp3"), "C/100%25 + #1.mp3"),
        (Reference("file:///music/C/100%25%20+%20%231.mp3"), "C/100% + #1.mp3"),
        (Reference("R%C3%B6yksopp/%C3%89t%C3%A9%20%C3%A9ternel.mp3", base="/x"), "Röyksopp/Été éternel.mp3"),
        (Reference(unicodedata.normalize("NFD", "/Users/x/Été éternel.mp3")), "Röyksopp/Été éternel.mp3"),
        (Reference("/x/Йtй йternel.mp3"), "Röyksopp/Été éternel.mp3"),
        (Reference("/x/жук/ПЕСНЯ.MP3"), "ЖУК/Песня.mp3"),
        (Reference("/x/7.mp3", "Intro - B"), "B/Two/01 Intro.flac"),
        (Reference("/x/01 Intro.flac", "A - Intro"), "A/One/01 Intro.flac"),
        (Reference("", "Fly", "Queens", "Best"), "Q/Best/Fly.mp3"),
        (Reference("", "Untagged", "Nobody"), "N/Nobody - Untagged.mp3"),
        (Reference("D:/Z/Greatest Hits/CD1/01.mp3"), "Z/Greatest Hits/CD1/01.mp3"),
        (Reference("D:/Other/Greatest Hits/CD1/01.mp3"), None),
        (Reference("/x/Home.mp3", "Someone Else - Home", duration=100), None),
        (Reference("/x/Fly.mp3"), "Q/Best/Fly.mp3"),
        (Reference("", "Fly", "The Queens"), "Q/Best/Fly.mp3"),
        (Reference("", "Fly", "The Queens", "Album (Deluxe Edition)"), "Q/Album/Fly.mp3"),
        (Reference("/music/H/Home.mp3", "A - Intro", duration=60), "A/One/01 Intro.flac"),
        (Reference("/music/H/Home.mp3", "H - Home", duration=60), "H/Home.mp3"),
        (Reference("", "Allegro", "V"), None),
        (Reference("", "Allegro", "V", duration=300), "V/2/01 Allegro.mp3"),
        (Reference("/x/V/3/01 Allegro.mp3"), None),
        (Reference("/x/Other/01 Intro.flac"), None),
        (Reference("/x/Home.mp3", "Someone Else - Home", duration=250), None),
        (Reference("", "Home", "H", duration=400), None),
        (Reference("http://radio.example/H/Home.mp3"), None),
    ],
)
def test_which_track_an_entry_means(library, reference, expected):
    names = dict(zip(shelve(library, SONGS), SONGS, strict=True))
    assert names.get(Matcher(tracks.every(library)).match(reference)) == expected


def test_among_thousands_of_one_name_each_is_found_by_its_folder_or_its_artist(library):
    songs = {f"{n}/Album/Track 01.mp3": {"artist": f"Band {n}", "title": "Track 01"} for n in range(2_000)}
    ids = shelve(library, songs)
    match = Matcher(tracks.every(library)).match
    assert [match(Reference(f"D:/{name}")) for name in songs] == ids
    assert [match(Reference("", "Track 01", tags["artist"])) for tags in songs.values()] == ids
