"""Playlists and their entries. Every change goes through an `Edit`, so every change can be undone."""

import json
import time
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, Self

from sidecut import names
from sidecut.errors import SidecutError
from sidecut.library import smart_songs, tracks
from sidecut.library.database import MANY, Library, many
from sidecut.library.edits import Edit, Scope
from sidecut.library.tracks import NOT_FORGOTTEN, Track

#: How long a song that left a playlist is not offered for it.
_REMOVAL_SECONDS = 30 * 24 * 3600


class Reference(NamedTuple):
    """How a playlist file names a song."""

    location: str = ""  # a path or an address, as written
    title: str = ""  # with no artist, this may be "Artist - Title"
    artist: str = ""
    album: str = ""
    duration: float | None = None
    base: str = ""  # the folder that a relative location starts from
    forgotten_id: int | None = None  # the track that had the entry, and has it again if its file comes back

    @property
    def label(self) -> str:
        text = " - ".join(filter(None, [self.artist, self.title])) or self.location
        return " ".join(text.encode(errors="replace").decode().split())

    @classmethod
    def to(cls, track: Track) -> Self:
        return cls(track.path, track.title or "", track.artist or "", track.album or "", track.duration)


class Entry(NamedTuple):
    """A place in a playlist. The reference is kept if the track was not found at first, or still is not."""

    track_id: int | None
    reference: Reference | None = None

    @property
    def song(self) -> Hashable:
        """Equal for two entries of one song."""
        return self.track_id or (self.reference and (self.reference.forgotten_id or self.reference[:3]))


class Playlist(NamedTuple):
    id: int
    name: str
    folder: str = ""  # nested folders are joined by "/"
    learn: bool = True  # whether suggestions for other playlists learn from this one
    rule: str = ""  # of a smart playlist: the text that finds its songs
    conditions: str = ""  # a text that every song suggested for it must fit
    apart: bool = False  # whether its songs are kept out of suggestions for the rest, and of mixes


def every(library: Library) -> list[Playlist]:
    return _select(library, "ORDER BY id")


def by_name(library: Library) -> list[Playlist]:
    return sorted(every(library), key=lambda each: names.natural_order(each.name))


def get(library: Library, playlist_id: int) -> Playlist:
    for playlist in _select(library, "WHERE id = ?", playlist_id):
        return playlist
    raise SidecutError("That playlist no longer exists")


def _select(library: Library, clause: str, *parameters: object) -> list[Playlist]:
    rows = library.read(f"SELECT {', '.join(Playlist._fields)} FROM playlists {clause}", parameters)
    return [Playlist(id_, name, folder, bool(learn), *rest) for id_, name, folder, learn, *rest in rows]


def is_smart(library: Library, playlist_id: int) -> bool:
    return bool(library.value("SELECT rule FROM playlists WHERE id = ?", [playlist_id]))


def named(library: Library, name: str) -> Playlist:
    known = every(library)
    alike = [playlist for playlist in known if playlist.name.casefold() == name.casefold()]
    for playlist in alike:
        if playlist.name == name or len(alike) == 1:
            return playlist
    raise SidecutError(f"There is no playlist named “{name}”")


def entries(library: Library, playlist_id: int) -> list[Entry]:
    """A playlist's entries, in order. That of a forgotten track reads as unmatched."""
    if is_smart(library, playlist_id):
        return list(map(Entry, smart_songs.of(library, playlist_id)))
    rows = library.read(
        """SELECT track_id, reference, state = 'forgotten' FROM entries LEFT JOIN tracks ON id = track_id
           WHERE playlist_id = ? ORDER BY position""",
        [playlist_id],
    )
    forgotten = tracks.by_id(library, [track_id for track_id, _, is_forgotten in rows if is_forgotten])
    return [
        Entry(None, Reference.to(forgotten[track_id])._replace(forgotten_id=track_id))
        if is_forgotten
        else Entry(track_id, text and Reference(*json.loads(text)))
        for track_id, text, is_forgotten in rows
    ]


def track_ids(content: Iterable[Entry]) -> list[int]:
    return [entry.track_id for entry in content if entry.track_id]


def members(library: Library) -> dict[int, list[int]]:
    """The distinct tracks of each playlist but the smart ones, in no set order."""
    rows = library.read(
        f"""SELECT playlist_id, json_group_array(DISTINCT track_id) FROM entries
           WHERE track_id IS NOT NULL AND track_id {NOT_FORGOTTEN} GROUP BY playlist_id"""
    )
    return defaultdict(list, {playlist_id: json.loads(ids) for playlist_id, ids in rows})


def sizes(library: Library) -> dict[int, int]:
    last = "SELECT max(position) + 1 FROM entries WHERE playlist_id = id"
    smart = "SELECT json_array_length(track_ids) FROM smart_songs WHERE playlist_id = id AND rule != ''"
    return dict(library.read(f"SELECT id, coalesce(({last}), ({smart}), 0) FROM playlists"))


def holding(library: Library, track_ids: Iterable[int]) -> list[Playlist]:
    return _select(
        library, f"WHERE id IN (SELECT playlist_id FROM entries WHERE track_id IN {MANY})", many(track_ids)
    )


def parents(library: Library) -> dict[int, int]:
    """For each saved half of a split, the playlist that it came from, or its nearest ancestor left."""
    return dict(library.read("SELECT playlist_id, parent_id FROM halves JOIN playlists ON id = parent_id"))


def set_parent(edit: Edit, playlist_id: int, parent_id: int | None) -> None:
    rows = [(playlist_id, parent_id)] if parent_id else []
    edit.replace(Scope("halves", "playlist_id", playlist_id, "playlists", guarded=False), rows)


def lately_removed(library: Library) -> dict[int, list[int]]:
    """The tracks that have left each playlist in the last days."""
    sql = "SELECT playlist_id, track_id FROM removals WHERE time > ?"
    rows = library.read(sql, [time.time() - _REMOVAL_SECONDS])
    current = tracks.current_ids(library, {track_id for _, track_id in rows})
    found = defaultdict(list)
    for playlist_id, track_id in rows:
        found[playlist_id].append(current[track_id])
    return found


def with_unmatched(library: Library) -> list[int]:
    return library.column("SELECT DISTINCT playlist_id FROM entries WHERE track_id IS NULL")


def create(
    edit: Edit, name: str, content: Iterable[Entry] = (), *, folder: str = "", learn: bool = True
) -> Playlist:
    """Add a playlist. A name that is taken gets a number."""
    return create_like(edit, Playlist(0, name, folder, learn), content)


def create_like(edit: Edit, model: Playlist, content: Iterable[Entry] = ()) -> Playlist:
    """Add a playlist with the name and choices of `model`, whose id does not count."""
    last_id = edit.library.value("SELECT seq FROM sqlite_sequence WHERE name = 'playlists'") or 0
    playlist = update(edit, model._replace(id=last_id + 1))
    if not playlist.rule:
        fill(edit, playlist.id, content)
    return playlist


def update(edit: Edit, playlist: Playlist) -> Playlist:
    """Store all of a playlist but its entries. A smart one is never learned from."""
    wanted = " ".join(playlist.name.encode(errors="replace").decode().split())
    if not wanted:
        raise SidecutError("A playlist needs a name")
    taken = set(edit.library.column("SELECT name FROM playlists WHERE id != ?", [playlist.id]))
    playlist = playlist._replace(name=next(name for name in names.numbered(wanted) if name not in taken))
    rule, conditions = (
        text.encode(errors="replace").decode().strip() for text in (playlist.rule, playlist.conditions)
    )
    playlist = playlist._replace(learn=playlist.learn and not rule, rule=rule, conditions=conditions)
    edit.replace(Scope("playlists", "id", playlist.id, "playlists"), [playlist])
    return playlist


def set_words(edit: Edit, playlist: Playlist, text: str) -> Playlist:
    """Set the conditions, or a smart playlist's rule. With no rule, it keeps the songs that it has now."""
    if not playlist.rule:
        return update(edit, playlist._replace(conditions=text))
    content = entries(edit.library, playlist.id)
    playlist = update(edit, playlist._replace(rule=text, learn=True))
    if not playlist.rule:
        fill(edit, playlist.id, content)
    return playlist


def delete(edit: Edit, playlist_id: int) -> None:
    parent_of = parents(edit.library)
    for half in [half for half, parent in parent_of.items() if parent == playlist_id]:
        set_parent(edit, half, parent_of.get(playlist_id))
    for table in ("entries", "dismissals", "confirmations", "removals", "halves"):
        edit.replace(Scope(table, "playlist_id", playlist_id, "playlists"), [])
    edit.replace(Scope("playlists", "id", playlist_id, "playlists"), [])


def fill(edit: Edit, playlist_id: int, content: Iterable[Entry]) -> None:
    """Replace all of a playlist's entries."""
    if is_smart(edit.library, playlist_id):
        raise SidecutError("A smart playlist follows its rule. Change that, or make it an ordinary playlist.")
    stored = [
        (track_id or ref.forgotten_id, None)
        if ref and ref.forgotten_id
        else (track_id, ref and json.dumps(ref))
        for track_id, ref in content
    ]
    current = tracks.current_ids(edit.library, {track_id for track_id, _ in stored if track_id})
    rows = [
        (playlist_id, at, track_id and current[track_id], ref) for at, (track_id, ref) in enumerate(stored)
    ]
    _note_removals(edit, playlist_id, set(current.values()))
    edit.replace(Scope("entries", "playlist_id", playlist_id, "playlists"), rows)


def _note_removals(edit: Edit, playlist_id: int, staying: set[int]) -> None:
    sql = "SELECT track_id FROM entries WHERE playlist_id = ? AND track_id NOTNULL"
    leaving, now = set(edit.library.column(sql, [playlist_id])) - staying, int(time.time())
    scope = Scope("removals", "playlist_id", playlist_id, "playlists", guarded=False)
    noted = scope.rows(edit.library)
    rows = {row for row in noted if row[1] not in staying and row[2] > now - _REMOVAL_SECONDS}
    if (rows := rows | {(playlist_id, track_id, now) for track_id in leaving}) != noted:
        edit.replace(scope, list(rows))


def resolve(edit: Edit, playlist_id: int, meant: Mapping[Reference, int]) -> None:
    """Give unmatched entries the tracks that their references mean."""
    content = entries(edit.library, playlist_id)
    fill(
        edit,
        playlist_id,
        [Entry(track_id or (ref and meant.get(ref)) or None, ref) for track_id, ref in content],
    )


def without_doubles(present: Iterable[Entry], arriving: Iterable[Entry]) -> list[Entry]:
    """Those of `arriving` that are not in `present`, each once."""
    seen = {entry.song for entry in present}
    fresh = []
    for entry in arriving:
        if entry.song not in seen:
            seen.add(entry.song)
            fresh.append(entry)
    return fresh


def insert(
    edit: Edit, playlist_id: int, arriving: Sequence[Entry], *, at: int | None = None, doubles: bool = False
) -> int:
    """Add entries before position `at`, or at the end, and return how many were added."""
    content = entries(edit.library, playlist_id)
    fresh = list(arriving) if doubles else without_doubles(content, arriving)
    at = len(content) if at is None else at
    fill(edit, playlist_id, content[:at] + fresh + content[at:])
    return len(fresh)


def remove(edit: Edit, playlist_id: int, positions: Collection[int]) -> None:
    leaving = set(positions)
    content = entries(edit.library, playlist_id)
    fill(edit, playlist_id, [entry for position, entry in enumerate(content) if position not in leaving])


def move(edit: Edit, playlist_id: int, positions: Sequence[int], *, to: int) -> int:
    """Gather the entries at `positions` before the one now at `to`, and return where they start."""
    content = entries(edit.library, playlist_id)
    moving = set(positions)
    staying = [entry for position, entry in enumerate(content) if position not in moving]
    start = to - sum(position < to for position in moving)
    fill(edit, playlist_id, staying[:start] + [content[position] for position in positions] + staying[start:])
    return start


def merge(edit: Edit, playlist_id: int, *, into: int) -> int:
    """Move a playlist's songs to another and delete it. Returns how many were new there."""
    added = insert(edit, into, entries(edit.library, playlist_id))
    delete(edit, playlist_id)
    return added


def substitute(edit: Edit, instead: Mapping[int, int]) -> int:
    """In all playlists, put each track's value in its place, and return how many playlists changed.

    An entry goes if that would bring a second copy into its playlist.
    """
    changing = holding(edit.library, [old for old, new in instead.items() if old != new])
    for playlist in changing:
        content = entries(edit.library, playlist.id)
        held = track_ids(content)
        heirs = {instead.get(old, old): old for old in reversed(held)} | {old: old for old in held}
        staying = []
        for entry in content:
            if not (old := entry.track_id) or (new := instead.get(old, old)) == old:
                staying.append(entry)
            elif heirs[new] == old:
                staying.append(Entry(new))
        fill(edit, playlist.id, staying)
    return len(changing)


def divide(content: Sequence[Entry], second_side: Collection[int]) -> tuple[list[Entry], list[Entry]]:
    """Deal every entry to one of two sides, in order. An unmatched entry follows the song before it."""
    sides: tuple[list[Entry], list[Entry]] = [], []
    second = False
    for entry in content:
        if entry.track_id is not None:
            second = entry.track_id in second_side
        sides[second].append(entry)
    return sides
