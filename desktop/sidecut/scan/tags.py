"""What a file's tags say, tidied."""

import re

from mutagen.id3 import TCON

from sidecut import names
from sidecut.library.files import Tags
from sidecut.scan.containers import RawTags

# Each tag's keys in ID3, MP4, ASF, and Vorbis, APE or FFmpeg. The first key that has a value wins.
_TITLE = ("tit2", "©nam", "title")
_ARTIST = ("tpe1", "©art", "artist", "author", "artists")
_ALBUM = ("talb", "©alb", "wm/albumtitle", "album")
_ALBUM_ARTIST = ("tpe2", "aart", "wm/albumartist", "albumartist", "album artist", "album_artist")
_COMPOSER = ("tcom", "©wrt", "wm/composer", "composer")
_GENRE = ("tcon", "©gen", "wm/genre", "genre")
_DATE = ("tdrc", "©day", "wm/year", "date", "year", "tdor", "originaldate")
_DISC = ("tpos", "disk", "wm/partofset", "discnumber", "disc")
_NUMBER = ("trck", "trkn", "wm/tracknumber", "tracknumber", "track")
_PLAYS = ("pcnt", "fmps_playcount", "playcount", "play_count")
_ARTIST_IDS = ("musicbrainz artist id", "musicbrainz/artist id", "musicbrainz_artistid")
_DESCRIPTIONS = (
    ("tmoo", "wm/mood", "mood"),
    ("style",),
    ("tit1", "grp1", "©grp", "wm/contentgroupdescription", "grouping"),
)

_YEAR = re.compile(r"(?<!\d)(1\d{3}|20\d\d)(?=(\d{4})?(?!\d))")
_NUMERAL = re.compile(r"\d{1,9}(\.\d+)?", re.ASCII)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_NUMBERED_GENRE = re.compile(r"\s*(\(\d+\)|\d{1,3}$)")
_LONGEST = 500  # characters of one value


def tidy(duration: float, raw: RawTags) -> Tags:
    year = _YEAR.search(" ".join(_values(raw, _DATE)))
    return Tags(
        duration=duration,
        title=next(iter(_values(raw, _TITLE)), None),
        artist=_joined(_values(raw, _ARTIST)),
        album=_joined(_values(raw, _ALBUM)[:1]),
        album_artist="; ".join(_values(raw, _ALBUM_ARTIST)) or None,
        composer=_joined(_values(raw, _COMPOSER)),
        genre=_joined(_genres(raw)),
        year=int(year[1]) if year else None,
        disc=int(_number(raw, _DISC)) or None,
        number=int(_number(raw, _NUMBER)) or None,
        rating=_stars(raw) or None,
        plays=int(_number(raw, _PLAYS)) or None,
        artist_ids=" ".join(_UUID.findall(" ".join(_values(raw, _ARTIST_IDS)).lower())),
        descriptions=tuple(value for keys in _DESCRIPTIONS for value in _values(raw, keys)),
    )


def _values(raw: RawTags, keys: tuple[str, ...]) -> list[str]:
    for key in keys:
        if key in raw:
            parts = "\0".join(raw[key]).replace("\ufeff", "").split("\0")
            if values := [" ".join(part[:_LONGEST].split()) for part in parts if part.strip()]:
                return list(dict.fromkeys(values))
    return []


def _joined(values: list[str]) -> str | None:
    return "; ".join(value for value in values if not names.is_placeholder(value)) or None


def _genres(raw: RawTags) -> list[str]:
    genres: dict[str, str] = {}
    for part in ";".join(_values(raw, _GENRE)).split(";"):
        # ID3's numbers, as in "(17)", turn up in every format.
        for genre in TCON(text=[part.strip()]).genres if _NUMBERED_GENRE.match(part) else [part.strip()]:
            genres.setdefault(names.term(genre), genre)
    return list(genres.values())


def _number(raw: RawTags, keys: tuple[str, ...]) -> float:
    numerals = (_NUMERAL.search(value) for value in _values(raw, keys))
    return max((float(numeral[0]) for numeral in numerals if numeral), default=0.0)


def _stars(raw: RawTags) -> float:
    if byte := _number(raw, ("popm",)):  # players write 1, 64, 128, 196 and 255
        return min(5, 1 + (byte + 32) // 64)
    if share := _number(raw, ("fmps_rating",)):
        return min(5, 5 * share)
    rating = _number(raw, ("rating", "rate", "wm/shareduserrating"))  # out of 5, or of 100
    return rating if rating <= 5 else min(5, round(rating / 10) / 2)
