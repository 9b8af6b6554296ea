"""Telling Christmas music, which is like an artist's other songs in every respect and belongs with none."""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from sidecut import names
from sidecut.taste.rows import in_any
from sidecut.taste.songs import Mask, Rows
from sidecut.taste.space import SongSpace

# All as `names.words` spells them. "Santa", "Noel", "Natal" and "holiday" alone are too often something else.
_SEASON = (
    r"christmas(?! island| mr lawrence)\w*|x ?mas|yule\w*|santa claus\w*"
    r"|weihnacht\w*|navidad\w*|navideno\w*|villancicos?"
    r"|(?:de|joyeux|papa|pere|first) noel|(?:buon|di|babbo|a) natale|(?:feliz|de) natal|kerst(?:mis|lied\w*)"
    r"|god jul|joulu\w*|koled[ay]|рождеств\w*|c?hanukk?ah?|happy holidays|holiday (?:album|classics|songs)"
)
_CAROLS = (
    r"jingle bells?|sleigh (?:ride|bells)|silent night|stille nacht|holy night|winter wonderland|let it snow"
    r"|santa (?:baby|tell me)|santas|rudolph|frosty the snowman|little drummer boy|deck the halls?|mistletoe"
    r"|silver bells|away in a manger|hark the herald|come all ye faithful|adeste fideles|god rest ye"
    r"|little town of bethlehem|we three kings|good king wenceslas|carol of the bells|tannenbaum|reindeer"
    r"|most wonderful time of the year|baby its cold outside|auld lang syne|little saint nick|mele kalikimaka"
    r"|what child is this|angels we have heard|upon a midnight clear|fairytale of new york|holly and the ivy"
    r"|home for the holidays|marys boy child|o come o come|in the bleak midwinter|mr grinch"
)
_IN_NAME = re.compile(rf"\b(?:{_SEASON})\b|クリスマス|圣诞|聖誕|크리스마스")
_IN_TITLE = re.compile(rf"{_IN_NAME.pattern}|\b(?:{_CAROLS})\b")
_GENRES = frozenset({"holiday", "holidays", "holiday music", "noel", "natale", "carols"})


@lru_cache(maxsize=65_536)
def is_named(text: str) -> bool:
    """Whether the name of an album, a playlist or a genre is about the season."""
    return _IN_NAME.search(" ".join(names.words(text))) is not None


def songs(space: SongSpace, playlists: Iterable[tuple[str, Rows]]) -> Mask:
    """Which songs are holiday music: by their tags, or by being only in playlists of it, given with names."""
    tagged = space.cached(_by_tags)
    festive: list[Rows] = []
    others: list[Rows] = []
    for name, rows in playlists:
        # A name alone does not do: "Christmas party" may be a list of dance music.
        least = 0.2 if is_named(name) else 0.5
        (festive if len(rows) and tagged[rows].mean() >= least else others).append(rows)
    return tagged | (in_any(festive, len(space)) & ~in_any(others, len(space)))


def _by_tags(space: SongSpace) -> Mask:
    every, artists = space.collection.songs, space.artists.first
    titles = (" ".join(names.words(song.title or song.file_name)) for song in every)
    named = np.fromiter((_IN_TITLE.search(title) is not None for title in titles), bool, len(every))
    named |= np.fromiter((is_named(song.album) for song in every), bool, len(every))
    # An artist with one Christmas album has the term on every song. So it counts only as the file's own
    # genre: first, and either with no other or not on all of the artist's songs.
    first = np.fromiter((any(map(_is_genre, song.terms[:1])) for song in every), bool, len(every))
    for row in np.flatnonzero(first).tolist():
        named[row] |= every[row].terms[0] == "holiday" or all(map(_is_genre, every[row].terms))
    return np.asarray(named | (first & np.isin(artists, artists[~first])))


def _is_genre(term: str) -> bool:
    return term in _GENRES or is_named(term)
