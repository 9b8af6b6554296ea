"""The user's word on songs: dismissals from a playlist, exclusions from all suggestions, and ratings."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote_to_bytes

from sidecut import paths
from sidecut.errors import UsageError
from sidecut.library import tracks
from sidecut.library.database import Library
from sidecut.library.edits import Edit, Scope
from sidecut.library.tracks import History


class Exclusion(NamedTuple):
    kind: Literal["folder", "term", "track"]
    value: str  # a percent-encoded path, a term, or a track's id


def folder_exclusion(folder: str | bytes) -> Exclusion:
    return Exclusion("folder", quote(os.fsencode(folder)))


def folder_prefix(value: str) -> bytes:
    """What the paths in an excluded folder start with."""
    return paths.prefix(unquote_to_bytes(value))


def excluded_folders(library: Library) -> dict[bytes, Exclusion]:
    return {unquote_to_bytes(each.value): each for each in exclusions(library) if each.kind == "folder"}


def exclusions(library: Library) -> list[Exclusion]:
    rows = library.read(
        """SELECT kind, value FROM exclusions
           UNION ALL SELECT 'track', CAST(id AS TEXT) FROM tracks WHERE excluded"""
    )
    return sorted(map(Exclusion._make, rows))


def set_excluded(edit: Edit, changed: Iterable[Exclusion], *, excluded: bool) -> None:
    named = set(changed)
    edit.set_values("excluded", {int(value): excluded for kind, value in named if kind == "track"})
    for kind in {each.kind for each in named} - {"track"}:
        scope = Scope("exclusions", "kind", kind, "feedback")
        now = scope.rows(edit.library)
        edit.replace(scope, [row for row in (now | named if excluded else now - named) if row[0] == kind])


def dismissed(library: Library) -> dict[int, list[int]]:
    """The tracks dismissed from each playlist."""
    return _by_playlist(library, "dismissals")


def confirmed(library: Library) -> dict[int, list[int]]:
    """The tracks that the user says belong in each playlist, however unlike the rest they are."""
    return _by_playlist(library, "confirmations")


def _by_playlist(library: Library, table: str) -> dict[int, list[int]]:
    found = defaultdict(list)
    for playlist_id, track_id in library.read(f"SELECT playlist_id, track_id FROM {table}"):
        found[playlist_id].append(track_id)
    return found


def confirm(edit: Edit, playlist_id: int, track_id: int) -> None:
    scope = Scope("confirmations", "playlist_id", playlist_id, "playlists")
    edit.replace(scope, [*scope.rows(edit.library), (playlist_id, track_id)])


def set_dismissed(edit: Edit, playlist_id: int, track_ids: Iterable[int]) -> None:
    rows = [(playlist_id, track_id) for track_id in track_ids]
    edit.replace(Scope("dismissals", "playlist_id", playlist_id, "playlists"), rows)


def dismiss(edit: Edit, playlist_id: int, track_ids: Iterable[int]) -> None:
    set_dismissed(edit, playlist_id, [*dismissed(edit.library)[playlist_id], *track_ids])


def rate(edit: Edit, track_ids: Iterable[int], stars: float) -> None:
    """0 clears. No scan or import overrules this."""
    if stars not in (half / 2 for half in range(11)):
        raise UsageError("A rating is from 0.5 to 5 stars, in halves; 0 clears it")
    ids = list(track_ids)
    edit.set_values("rating", dict.fromkeys(ids, stars or None))
    edit.set_values("rated", dict.fromkeys(ids, True))


def merge_histories(edit: Edit, histories: Mapping[int, History]) -> None:
    """Take another player's ratings, the higher play count and the earlier date. Repeating is safe."""
    pairs = [(track, histories[id_]) for id_, track in tracks.by_id(edit.library, histories).items()]
    edit.set_values(
        "rating", {ours.id: theirs.rating for ours, theirs in pairs if theirs.rating and not ours.rated}
    )
    edit.set_values(
        "last_played",
        {
            ours.id: max(ours.last_played or 0, theirs.last_played)
            for ours, theirs in pairs
            if theirs.last_played
        },
    )
    edit.set_values(
        "plays", {ours.id: max(ours.plays or 0, theirs.plays) for ours, theirs in pairs if theirs.plays}
    )
    edit.set_values(
        "added", {ours.id: min(ours.added, theirs.added) for ours, theirs in pairs if theirs.added}
    )
