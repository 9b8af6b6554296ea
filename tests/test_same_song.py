"""One notion of the same song, as the matcher and the search for duplicates each apply it."""

from pathlib import Path

import pytest

from sidecut import names
from sidecut.exchange.matching import Matcher
from sidecut.library import tracks
from sidecut.library.playlists import Reference
from sidecut.taste.duplicates import find_duplicates
from sidecut.taste.songs import Song
from tests.music import shelve

LINES = Path(__file__).with_name("song_pairs.txt").read_text("utf-8").splitlines()
PAIRS = [line for line in LINES if line.startswith(("=", "x"))]


def sides(pair):
    for side in pair[1:].split("||"):
        artist, title, album, seconds = (*map(str.strip, side.split("|")), "", "")[:4]
        yield artist, title, album, float(seconds or 0)


@pytest.mark.parametrize("pair", PAIRS, ids=ascii)
def test_matching_and_duplicates_agree_with_the_label(library, pair):
    both = list(sides(pair))
    shelve(
        library,
        {
            f"{n}.mp3": dict(zip(("artist", "title", "album", "duration"), side, strict=True))
            for n, side in enumerate(both)
        },
    )
    for track, (artist, title, album, seconds) in zip(tracks.every(library), reversed(both), strict=True):
        found = Matcher([track]).match(Reference("", title, artist, album, seconds or None))
        assert bool(found) == pair.startswith("=")
    songs = [
        Song(title, names.artists_in(artist), album, duration=length) for artist, title, album, length in both
    ]
    assert (len(set(find_duplicates(songs))) == 1) == pair.startswith("=")
