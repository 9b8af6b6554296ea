"""Importing playlist files: `prepare` does the slow reading and matching, and `store` makes the edit."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sidecut.errors import SidecutError
from sidecut.exchange import reading
from sidecut.exchange.matching import Matcher
from sidecut.exchange.merging import merge
from sidecut.exchange.parsed import ParsedPlaylist
from sidecut.library import playlist_files, playlists, tracks
from sidecut.library.database import Library
from sidecut.library.edits import Edit, editing
from sidecut.library.playlists import Entry, Playlist, Reference
from sidecut.library.tracks import History, Track

_MOST_OF_AN_ALBUM = 0.8


class MatchedPlaylist(NamedTuple):
    path: Path
    key: str  # which of the file's playlists this is
    listed: ParsedPlaylist
    entries: list[Entry]  # each with its reference, matched or not


@dataclass
class Prepared:
    arrivals: list[MatchedPlaylist] = field(default_factory=list)
    histories: dict[int, History] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)


class Report(NamedTuple):
    playlist: Playlist
    matched: int
    unmatched: list[Reference]


class Offer(NamedTuple):
    """A playlist file that a scan found."""

    path: Path
    songs: int
    matched: int
    is_album: bool


def prepare(library: Library, paths: Iterable[Path], matcher: Matcher | None = None) -> Prepared:
    match = cache((matcher or Matcher(tracks.every(library))).match)
    prepared = Prepared()
    for path in dict.fromkeys(Path(os.path.abspath(each)) for each in paths):
        try:
            contents = reading.read(path)
        except SidecutError as error:
            prepared.errors.append(str(error))
            continue
        seen: Counter[str] = Counter()
        for listed in contents.playlists:
            key = listed.key or f"{listed.folder}/{listed.name}"
            seen[key] += 1
            entries = [Entry(match(reference), reference) for reference in listed.references]
            prepared.arrivals.append(MatchedPlaylist(path, f"{key}#{seen[key]}", listed, entries))
        for reference, history in contents.histories:
            if track_id := match(reference._replace(base=str(path.parent))):
                prepared.histories[track_id] = history
    return prepared


def store(edit: Edit, prepared: Prepared) -> list[Report]:
    if prepared.histories:
        tracks.merge_history(edit.library, prepared.histories)
    playlist_files.set_answered(edit.library, {os.fsencode(arrival.path) for arrival in prepared.arrivals})
    return [_store(edit, arrival) for arrival in prepared.arrivals]


def offers(library: Library) -> list[Offer]:
    """The playlist files in the music folders that the user has not been asked about."""
    paths = [Path(os.fsdecode(path)) for path in playlist_files.on_offer(library)]
    known = {track.id: track for track in tracks.every(library)} if paths else {}
    matcher = Matcher(list(known.values()))
    album_sizes = Counter(map(_album, known.values()))
    found, useless = [], []
    for path in paths:
        prepared = prepare(library, [path], matcher)
        songs = [known[e.track_id] for arrival in prepared.arrivals for e in arrival.entries if e.track_id]
        albums = set(map(_album, songs))
        is_album = len(albums) == 1 and len(songs) >= _MOST_OF_AN_ALBUM * album_sizes[albums.pop()]
        if total := sum(len(arrival.entries) for arrival in prepared.arrivals):
            found.append(Offer(path, total, len(songs), is_album))
        else:
            useless.append(os.fsencode(path))
    playlist_files.set_answered(library, useless)
    return found


def match_late_arrivals(library: Library) -> None:
    """Give unmatched entries the tracks that have arrived since."""
    if waiting := playlists.with_unmatched(library):
        matcher = Matcher(tracks.every(library))
        for playlist_id in waiting:
            unmatched = {e.reference for e in playlists.entries(library, playlist_id) if not e.track_id}
            found = {each: id_ for each in unmatched if each and (id_ := matcher.match(each))}
            if found:
                with editing(library, "Match") as edit:
                    playlists.resolve(edit, playlist_id, found)


def _store(edit: Edit, arrival: MatchedPlaylist) -> Report:
    library, path, listed = edit.library, os.fsencode(arrival.path), arrival.listed
    theirs = arrival.entries
    source = os.path.realpath(path)
    if last := playlist_files.last_import(library, source, arrival.key):
        playlist = playlists.get(library, last.playlist_id)
        ours = playlists.entries(library, playlist.id)
        existing = tracks.by_id(library, playlists.track_ids([*theirs, *last.entries, *ours]))
        # A reference means what it has been taken to mean so far: by the user, if they picked.
        meant = {
            e.reference: e.track_id
            for e in (*theirs, *last.entries, *ours)
            if e.reference and e.track_id and e.track_id in existing
        }
        base, ours, theirs = (playlists.resolved(each, meant) for each in (last.entries, ours, theirs))
        if not theirs:  # what a failed export leaves, far more often than what someone meant
            return Report(playlist, 0, [])
        playlists.fill(edit, playlist.id, merge(base, ours, _lean(theirs)))
    elif exported := _exported_from(library, path, theirs):
        return Report(exported, len(theirs), [])
    else:
        playlist = playlists.create(
            edit, listed.name, _lean(theirs), folder=listed.folder, learn=not listed.smart
        )
    playlist_files.record_import(edit, playlist.id, source, arrival.key, theirs)
    unmatched = [entry.reference for entry in theirs if entry.reference and not entry.track_id]
    return Report(playlist, len(theirs) - len(unmatched), unmatched)


def _album(track: Track) -> tuple[str | None, str]:
    """An album's title and folder. The discs of one album often have a folder each."""
    folder = os.path.dirname(track.path)
    return track.album, os.path.dirname(folder) if track.album and track.disc else folder


def _lean(entries: Sequence[Entry]) -> list[Entry]:
    return [Entry(entry.track_id) if entry.track_id else entry for entry in entries]


def _exported_from(library: Library, path: bytes, entries: Sequence[Entry]) -> Playlist | None:
    """The playlist of which this file is a faithful export, if any."""
    authors = {export.playlist_id for export in playlist_files.exports(library, path)}
    for playlist in playlists.every(library) if authors else ():
        if playlist.id in authors:
            own = playlists.track_ids(playlists.entries(library, playlist.id))
            known = tracks.by_id(library, own)
            if [each for each in own if known[each].state != "missing"] == playlists.track_ids(entries):
                return playlist
    return None
