"""Finding, filtering and sorting tracks. Results are arrays of ids, read from indexes alone."""

import os
import re
from collections import defaultdict
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sidecut import names
from sidecut.library import tracks
from sidecut.library.database import Library, Parameters, many
from sidecut.library.tracks import NOT_FORGOTTEN

Ids = NDArray[np.int64]
Facet = Literal["artist", "album", "genre", "folder"]

# Scripts that put no spaces between words are indexed letter by letter.
_UNSPACED = re.compile("([\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff])")
_ORDERS = {
    "title": "title_key",
    "artist": "artist_key, album_key, disc, number",
    "album": "album_key, album_artist_key, disc, number",
    "album_artist": "album_artist_key, album_key, disc, number",
    "composer": "composer_key",
    "genre": "genre_key",
}
_MOST_LOOKED_UP = 10_000  # tracks; for more it is quicker to read a whole index
_SOUND_COLUMNS = ("tempo", "key", "loudness", "brightness")


class Sort(NamedTuple):
    column: str
    descending: bool = False


def searchable(text: str) -> list[str]:
    """Its words. The dot is the one between a song's title and its artist, as Sidecut shows them."""
    return names.words(text if text.isascii() else _UNSPACED.sub(r" \1 ", text.replace(" · ", " ")))


def every(library: Library) -> Ids:
    return np.sort(ids_of(library, f"SELECT id FROM tracks WHERE id {NOT_FORGOTTEN}"))


def playable(library: Library, ids: Ids) -> Ids:
    """Without the missing songs, audiobooks and podcasts."""
    return ids[~np.isin(ids, tracks.not_to_offer(library))]


def unsorted_count(library: Library) -> int:
    listed = f"SELECT DISTINCT track_id FROM entries WHERE track_id IS NOT NULL AND track_id {NOT_FORGOTTEN}"
    return tracks.count(library) - int(library.value(f"SELECT count(*) FROM ({listed})"))


def unsorted(library: Library) -> Ids:
    listed = ids_of(library, "SELECT track_id AS id FROM entries WHERE track_id IS NOT NULL")
    ids = every(library)
    return ids[~np.isin(ids, listed)]


def all_of(words: list[str]) -> str:
    """The full-text query for tracks that have all these `searchable` words."""
    return " ".join(f'"{word}"' for word in words)


def having(library: Library, words: list[str]) -> Ids:
    """Tracks that have each of these `searchable` words, whole, among their tags and terms."""
    return ids_of(library, "SELECT rowid AS id FROM search(?)", [all_of(words)])


def called(library: Library, name: str) -> Ids:
    """Tracks with this very title or artist."""
    sql = "SELECT id FROM tracks WHERE title_key = :name UNION SELECT id FROM tracks WHERE artist_key = :name"
    return ids_of(library, sql, {"name": names.fold(name)})


def any_called(library: Library, ids: Ids, text: str) -> bool:
    """Whether the words of `text` match one of these tracks without the help of its terms."""
    starts = [f" {word}" for word in searchable(text)]
    tests = " AND ".join(["instr(' ' || words, ?)"] * len(starts)) or "1"
    sql = f"SELECT 1 FROM json_each(?) JOIN tracks ON tracks.id = value WHERE {tests} LIMIT 1"
    return bool(library.value(sql, [many(ids[:_MOST_LOOKED_UP].tolist()), *starts]))


def matching(library: Library, text: str) -> Ids:
    """Tracks that have, among their tags and terms, a word that starts with each word of `text`."""
    if query := " ".join(f'"{word}"*' for word in searchable(text)):
        return ids_of(library, "SELECT rowid AS id FROM search(?)", [query])
    sql = """SELECT id FROM tracks WHERE instr(artist_key, :text)
             UNION ALL SELECT id FROM tracks WHERE instr(title_key, :text)"""  # for names such as "!!!"
    return ids_of(library, sql, {"text": text.strip()})


def arrange(library: Library, ids: Ids, *, found: Ids | None = None, sort: Sort | None = None) -> Ids:
    """The positions in `ids` of the tracks that were `found`, in that order or `sort`'s. Blanks come last."""
    positions = np.arange(len(ids))
    if found is not None:
        positions = _in_order_of(found, ids, np.flatnonzero(np.isin(ids, found)))
    if sort is None or not len(positions):
        return positions
    return _in_order_of(_sorted_by(library, sort.column)[:: -1 if sort.descending else 1], ids, positions)


def _sorted_by(library: Library, column: str) -> Ids:
    if column == "camelot":  # round the circle of fifths, each minor key before its relative major
        keys = sorted(range(24), key=lambda key: (7 * (key + 3 * (key >= 12) + 1) % 12, key < 12))
        sql = f"SELECT id FROM ({values_of('key')}) WHERE key = ?"
        return np.concatenate([ids_of(library, sql, [key]) for key in keys])
    order = _ORDERS.get(column, column)
    # Without LIMIT, SQLite may drop the order of a subquery.
    return ids_of(library, f"{values_of(order.split(',')[0])} ORDER BY {order} LIMIT -1")


def _in_order_of(ranked: Ids, ids: Ids, positions: Ids) -> Ids:
    rank = np.full(max(ranked.max(initial=0), ids.max(initial=0)) + 1, len(ranked))
    rank[ranked] = np.arange(len(ranked))
    return positions[np.argsort(rank[ids[positions]], kind="stable")]


def durations(library: Library, ids: Ids) -> NDArray[np.float64]:
    """The length of each of these tracks; 0 for an id that is none."""
    if len(ids) < _MOST_LOOKED_UP:
        sql = """SELECT coalesce(duration, 0) FROM json_each(?) AS each
                 LEFT JOIN tracks ON tracks.id = each.value ORDER BY each.key"""
        return np.array(library.column(sql, [many(ids.tolist())]), np.float64)
    packed = ids_of(library, "SELECT id << 32 | CAST(duration * 100 AS INTEGER) AS id FROM tracks")
    by_id = np.zeros(max(packed.max(initial=0) >> 32, ids.max()) + 1)
    by_id[packed >> 32] = (packed & 0xFFFF_FFFF) / 100
    return by_id[ids]


class Groups(NamedTuple):
    """Named sets of tracks, held in two arrays because there may be tens of thousands."""

    labels: list[str]
    starts: Ids
    ids: Ids

    def members(self, index: int) -> Ids:
        return np.unique(self.ids[self.starts[index] : self.starts[index + 1]])


def groups(library: Library, facet: Facet) -> Groups:
    """The library by artist, album, genre or folder, in order of name. A song may be in several groups."""
    column = {"folder": "path", "album": "album || coalesce(' · ' || album_artist, '')"}.get(facet, facet)
    roots = [os.path.dirname(root) for root in library.column("SELECT path FROM roots")]
    members = defaultdict(list)
    for track_id, value in library.read(f"SELECT id, {column} FROM tracks WHERE state != 'forgotten'"):
        members[os.path.dirname(value) if facet == "folder" else value or ""].append(track_id)
    spelling = names.term if facet == "genre" else names.fold
    found: dict[str, tuple[str, list[int]]] = {}
    for value, ids in members.items():
        for label in _labels(facet, value, roots) or [""]:
            found.setdefault(spelling(label), (label or f"No {facet}", []))[1].extend(ids)
    ordered = [found[key] for key in sorted(found, key=lambda key: (not key, key))]
    return Groups(
        [label for label, _ in ordered],
        np.cumsum([0, *(len(ids) for _, ids in ordered)]),
        np.array([track_id for _, ids in ordered for track_id in ids], np.int64),
    )


def values_of(column: str) -> str:
    """A query for the `id` and the `column` of the tracks that have a value in it."""
    if column not in _SOUND_COLUMNS:
        return f"SELECT id, {column} FROM tracks WHERE {column} IS NOT NULL"
    measured = f"SELECT track_id AS id, {column} FROM sounds WHERE {column} IS NOT NULL"
    if column not in ("tempo", "key"):
        return measured
    tagged = f"FROM tracks WHERE tag_{column} IS NOT NULL"
    return f"{measured} AND track_id NOT IN (SELECT id {tagged}) UNION ALL SELECT id, tag_{column} {tagged}"


def _labels(facet: Facet, value: str | bytes, roots: list[bytes]) -> list[str]:
    if isinstance(value, bytes):
        inside = min((value.removeprefix(root) for root in roots), key=len)
        parts = inside.decode(errors="replace").strip(os.sep).split(os.sep)
        return [os.sep.join(parts[: depth + 1]) for depth in range(len(parts))]
    if facet == "artist":
        return list(names.artists_in(value))
    return value.split("; ") if facet == "genre" else [value]


def ids_of(library: Library, sql: str, parameters: Parameters = ()) -> Ids:
    """One string crosses from SQLite instead of a row for each track, which is several times as fast."""
    text = library.value(f"SELECT group_concat(id) FROM ({sql})", parameters)
    return np.fromstring(text or "", dtype=np.int64, sep=",")
