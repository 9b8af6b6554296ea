"""The columns that a list of songs can have."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any, NamedTuple

from sidecut.library.playlists import Reference
from sidecut.library.tracks import Track
from sidecut.phrases import camelot, clock, key_name


class Row(NamedTuple):
    position: int  # in the list as it is stored, whatever the sorting and the search
    track_id: int  # 0 for an entry that matches no track
    track: Track | None
    reference: Reference | None


RowText = Callable[[Row], str]


def _nothing(row: Row) -> str:
    return ""


@dataclass(frozen=True)
class Column:
    key: str
    heading: str
    width: int
    text: RowText = _nothing
    number: bool = False  # right-aligned
    flexible: bool = False  # shares the width that is left
    sortable: bool = False  # by `library.search`, under its key
    names_playlist: bool = False
    icon: RowText = _nothing  # drawn in place of the text
    under: RowText = _nothing  # a second line
    strong: Callable[[Row], bool] = lambda _: False
    act: Callable[[Row], None] | None = None  # what a double click does, if not play the song


def title(row: Row) -> str:
    return row.track.name if row.track else row.reference.label if row.reference else ""


def _tag(key: str, heading: str, width: int, spell: Callable[[Any], str] = str, **kind: Any) -> Column:
    def text(row: Row) -> str:
        value = row.track and getattr(row.track, key)
        return spell(value) if value else ""

    return Column(key, heading, width, text, sortable=True, **kind)


def _day(time: int) -> str:
    return str(date(1970, 1, 1) + timedelta(seconds=time))


def _descriptor(key: str, heading: str, width: int, spell: Callable[[float], str], **kind: Any) -> Column:
    def text(row: Row) -> str:
        value = row.track.descriptors.get(key) if row.track else None
        return "" if value is None else spell(value)

    return Column(key, heading, width, text, sortable=True, **kind)


POSITION = Column("position", "#", 52, lambda row: str(row.position + 1), number=True)
TITLE = Column("title", "Title", 300, title, flexible=True, sortable=True)
STANDARD = (
    TITLE,
    _tag("artist", "Artist", 170, flexible=True),
    _tag("album", "Album", 170, flexible=True),
    _tag("album_artist", "Album artist", 150, flexible=True),
    _tag("composer", "Composer", 140, flexible=True),
    _tag("genre", "Genre", 120, flexible=True),
    _tag("year", "Year", 62, number=True),
    _tag("disc", "Disc", 56, number=True),
    _tag("number", "Track", 62, number=True),
    _descriptor("tempo", "Tempo", 74, "{:.0f}".format, number=True),
    _descriptor("key", "Key", 82, key_name),
    replace(_descriptor("key", "Camelot", 82, camelot, number=True), key="camelot"),
    _descriptor("loudness", "Loudness", 88, "{:.0f} dB".format, number=True),
    _descriptor("brightness", "Brightness", 94, lambda hertz: f"{hertz / 1000:.1f} kHz", number=True),
    _tag("rating", "Rating", 92, lambda stars: "★" * int(stars) + "½" * (stars % 1 >= 0.5)),
    _tag("plays", "Plays", 62, "{:,}".format, number=True),
    _tag("added", "Added", 96, _day),
    _tag("last_played", "Last played", 100, _day),
    _tag("duration", "Time", 66, clock, number=True),
)


def standard(*keys: str) -> list[Column]:
    return [column for column in STANDARD if column.key in keys]
