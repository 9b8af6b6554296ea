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
_SOUND_COLUMNS = ("tempo", "key", "loudness", "brightness")


class Sort(NamedTuple):
    column: str
    descending: bool = False


def searchable(text: str) -> list[str]:
    return names.words(text if text.isascii() else _UNSPACED.sub(r" \1 ", text))


def every(library: Library) -> Ids:
    return np.sort(_ids(library, f"SELECT id FROM tracks WHERE id {NOT_FORGOTTEN}"))


def unsorted_count(library: Library) -> int:
    listed = f"SELECT DISTINCT track_id FROM entries WHERE track_id IS NOT NULL AND track_id {NOT_FORGOTTEN}"
    return tracks.count(library) - int(library.value(f"SELECT count(*) FROM ({listed})"))


def unsorted(library: Library) -> Ids:
    listed = _ids(library, "SELECT track_id AS id FROM entries WHERE track_id IS NOT NULL")
    ids = every(library)
    return ids[~np.isin(ids, listed)]


def matching(library: Library, text: str) -> Ids:
    """Tracks that have, among their tags and terms, a word that starts with each word of `text`."""
    if query := " ".join(f'"{word}"*' for word in searchable(text)):
        return _ids(library, "SELECT rowid AS id FROM search(?)", [query])
    sql = """SELECT id FROM tracks WHERE instr(artist_key, :text)
             UNION ALL SELECT id FROM tracks WHERE instr(title_key, :text)"""  # for names such as "!!!"
    return _ids(library, sql, {"text": text.strip()})


def arrange(library: Library, ids: Ids, *, text: str = "", sort: Sort | None = None) -> Ids:
    """The positions in `ids` of the tracks that match `text`, in the order of `sort`. Blanks come last."""
    positions = np.flatnonzero(np.isin(ids, matching(library, text))) if text.strip() else np.arange(len(ids))
    if sort is None or not len(positions):
        return positions
    order = _ORDERS.get(sort.column, sort.column)
    # Without LIMIT, SQLite may drop the order of a subquery.
    sql = f"{_values_of(order.split(',')[0])} ORDER BY {order} LIMIT -1"
    ranked = _ids(library, sql)[:: -1 if sort.descending else 1]
    rank = np.full(max(ranked.max(initial=0), ids.max()) + 1, len(ranked))
    rank[ranked] = np.arange(len(ranked))
    return positions[np.argsort(rank[ids[positions]], kind="stable")]


def total_duration(library: Library, ids: Ids) -> float:
    sql = "SELECT total(duration) FROM json_each(?) AS each JOIN tracks ON tracks.id = each.value"
    return float(library.value(sql, [many(ids.tolist())]))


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


def _values_of(column: str) -> str:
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


def _ids(library: Library, sql: str, parameters: Parameters = ()) -> Ids:
    """One string crosses from SQLite instead of a row for each track, which is several times as fast."""
    text = library.value(f"SELECT group_concat(id) FROM ({sql})", parameters)
    return np.fromstring(text or "", dtype=np.int64, sep=",")
