"""What a file's tags say, tidied."""

import re
from pathlib import PurePath

from mutagen.id3 import TCON

from sidecut import names
from sidecut.keys import parse_key
from sidecut.library.files import Tags
from sidecut.scan import ratings
from sidecut.scan.containers import RawTags

#: Raise this when files are to be read again for what is new here.
VERSION = 2

# Each tag's keys in ID3, MP4, ASF, and Vorbis, APE or FFmpeg. The first key that has a value wins.
_TITLE = ("tit2", "©nam", "title")
_ARTIST = ("tpe1", "©art", "artist", "author", "artists")
_ALBUM = ("talb", "©alb", "wm/albumtitle", "album")
_ALBUM_ARTIST = ("tpe2", "aart", "wm/albumartist", "albumartist", "album artist", "album_artist")
_COMPOSER = ("tcom", "©wrt", "wm/composer", "composer")
_GENRE = ("tcon", "©gen", "wm/genre", "genre")
_DATE = ("tdrc", "©day", "wm/year", "date", "year")
_ORIGINAL_DATE = (
    *("tdor", "originaldate", "originalyear", "original date", "original year", "original_year", "origyear"),
    *("wm/originalreleasetime", "wm/originalreleaseyear"),
)
_ARTISTS = ("artists", "wm/artists")  # one value for each, where the credit joins them
_DISC = ("tpos", "disk", "wm/partofset", "discnumber", "disc")
_NUMBER = ("trck", "trkn", "wm/tracknumber", "tracknumber", "track")
_PLAYS = ("pcnt", "fmps_playcount", "playcount", "play_count")
_ARTIST_IDS = ("musicbrainz artist id", "musicbrainz/artist id", "musicbrainz_artistid")
_MOOD = ("tmoo", "wm/mood", "mood")
_GROUPING = ("grp1", "©grp", "wm/contentgroupdescription", "grouping", "tit1")  # iTunes has the work in TIT1
_TEMPO = ("tbpm", "tmpo", "wm/beatsperminute", "bpm", "tempo")
_KEY = ("tkey", "wm/initialkey", "initialkey", "initial_key", "initial key", "key")

_TEMPOS = (20, 400)  # beats a minute
_OPUS_REFERENCE = 5  # dB by which R128 gains aim lower than ReplayGain
_SPOKEN = re.compile(
    r"(audio ?books?|podcasts?|hor(buch|bucher|spiel|spiele)|livres? audio|audiolibr[oi]s?|luisterboek(en)?"
    r"|ljudbok|аудиокниг[аи]|подкасты?|books & spoken|audio theatre)"
)
_SPOKEN_KINDS = ("2", "21")  # of iTunes: audiobook, podcast

_YEAR = re.compile(r"(?<!\d)(1\d{3}|20\d\d)(?=(\d{4})?(?!\d))")
_NUMERAL = re.compile(r"(^-)?\d{1,9}([.,]\d+)?", re.ASCII)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_NUMBERED_GENRE = re.compile(r"\s*(\(\d+\)|\d{1,3}$)")
_LONGEST = 500  # characters of one value


def tidy(duration: float, raw: RawTags, path: str = "") -> Tags:
    artist_ids = _UUID.findall(" ".join(_values(raw, _ARTIST_IDS)).lower())
    artist, genres = _joined(_artists(raw, len(artist_ids))), _genres(raw)
    grouping = _GROUPING[:-1] if "mvnm" in raw else _GROUPING
    return Tags(
        duration=duration,
        title=next(iter(_values(raw, _TITLE)), None),
        artist=artist,
        album=_joined(_values(raw, _ALBUM)[:1]),
        album_artist="; ".join(_values(raw, _ALBUM_ARTIST)) or None,
        composer=_joined(_values(raw, _COMPOSER)),
        genre=_joined(genres),
        year=_year(raw),
        disc=int(_number(raw, _DISC)) or None,
        number=int(_number(raw, _NUMBER)) or None,
        rating=ratings.stars({key: _positive(raw, key) for key in raw if "rat" in key or key == "popm"}),
        plays=int(_number(raw, _PLAYS)) or None,
        artist_ids=" ".join(artist_ids),
        descriptions=tuple(value for keys in (_MOOD, ("style",), grouping) for value in _values(raw, keys)),
        has_cue_sheet=any("TRACK 02" in text.upper() for text in raw.get("cuesheet", ())),
        tag_tempo=tempo if _TEMPOS[0] <= (tempo := _number(raw, _TEMPO)) <= _TEMPOS[1] else None,
        tag_key=next(map(parse_key, _values(raw, _KEY)), None),
        gain=_gain(raw),
        spoken=_is_spoken(raw, genres, path, artist or ""),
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


def _artists(raw: RawTags, ids: int) -> list[str]:
    credit, each = _values(raw, _ARTIST), _values(raw, _ARTISTS)
    if len(each) == 1 and (each != credit or ids > 1):  # ID3v2.3 joins values with a slash, as in AC/DC
        each = each[0].split("/") if each[0].count("/") + 1 == ids or each[0] not in credit[0] else each
    return each if len(each) > len(names.artists_in("; ".join(credit))) else credit


def _year(raw: RawTags) -> int | None:
    """That of the first release: a reissue belongs to the era of its music."""
    found = (_YEAR.search(" ".join(_values(raw, (key,)))) for key in _ORIGINAL_DATE if key in raw)
    years = (*found, _YEAR.search(" ".join(_values(raw, _DATE))))
    return min((int(year[1]) for year in years if year), default=None)


def _gain(raw: RawTags) -> float | None:
    for decibels in _numbers(raw, ("replaygain_track_gain", "replaygain_album_gain")):
        return decibels
    return next((value / 256 + _OPUS_REFERENCE for value in _numbers(raw, ("r128_track_gain",))), None)


def _is_spoken(raw: RawTags, genres: list[str], path: str, artist: str) -> bool:
    if path.lower().endswith(".m4b") or raw.get("pcst") == ["True"] or "tgid" in raw:
        return True
    if any(kind in _SPOKEN_KINDS for kind in _values(raw, ("stik", "media_type", "itunesmediatype"))):
        return True
    folders = {names.fold(folder) for folder in PurePath(path).parts[-4:-1]} - {names.fold(artist)}
    return any(map(_SPOKEN.fullmatch, (*names.terms_in(genres), *folders)))


def _numbers(raw: RawTags, keys: tuple[str, ...]) -> list[float]:
    numerals = (_NUMERAL.search(value) for value in _values(raw, keys))
    return [float(numeral[0].replace(",", ".")) for numeral in numerals if numeral]


def _positive(raw: RawTags, key: str) -> list[float]:
    return [number for number in _numbers(raw, (key,)) if number > 0]


def _number(raw: RawTags, keys: tuple[str, ...]) -> float:
    return max([0.0, *_numbers(raw, keys)])
