"""Importing playlist files: `prepare` does the slow reading and matching, and `store` makes the edit."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from sidecut.errors import SidecutError
from sidecut.exchange import copies_folder, merging, reading
from sidecut.exchange.exporting import stamp_of, unedited_export
from sidecut.exchange.matching import Matcher
from sidecut.exchange.parsed import ParsedPlaylist, key_in_file
from sidecut.library import feedback, playlist_files, playlists, tracks
from sidecut.library.database import Library
from sidecut.library.edits import Edit, editing
from sidecut.library.playlist_files import MergeBase
from sidecut.library.playlists import Entry, Playlist, Reference
from sidecut.library.tracks import History, Track

_MOST_OF_AN_ALBUM = 0.8


class MatchedPlaylist(NamedTuple):
    path: Path
    key: str  # which of the file's playlists this is
    parsed: ParsedPlaylist
    entries: list[Entry]  # each with its reference, matched or not
    exported_from: int | None  # the playlist of which the file is Sidecut's own unedited export


@dataclass
class Prepared:
    playlists: list[MatchedPlaylist] = field(default_factory=list)
    histories: dict[int, History] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    stamps: dict[Path, str | None] = field(default_factory=dict)  # of each file, before it was read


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
    match = cache((matcher or Matcher(tracks.every(library, forgotten=True))).match)
    copies_in = cache(partial(_copied_tracks, library))
    prepared = Prepared()
    for path in dict.fromkeys(Path(os.path.abspath(each)) for each in paths):
        prepared.stamps[path] = stamp_of(path)
        try:
            contents = reading.read(path)
        except SidecutError as error:
            prepared.errors.append(str(error))
            continue
        export = unedited_export(library, path)
        seen: Counter[str] = Counter()
        for parsed in contents.playlists:
            seen[key_in_file(parsed)] += 1
            key = key_in_file(parsed, seen[key_in_file(parsed)])
            entries = [
                Entry(copies_in(path.parent)(ref.location) or match(ref), ref) for ref in parsed.references
            ]
            prepared.playlists.append(
                MatchedPlaylist(path, key, parsed, entries, export and export.playlist_id)
            )
        for reference, history in contents.histories:
            if track_id := match(reference._replace(base=str(path.parent))):
                prepared.histories[track_id] = history
    return prepared


def store(edit: Edit, prepared: Prepared) -> list[Report]:
    feedback.merge_histories(edit, prepared.histories)
    reports = []
    for path, in_file in groupby(prepared.playlists, key=lambda each: os.fsencode(each.path)):
        source, bases = os.path.realpath(path), {}
        for matched in in_file:
            base = playlist_files.merge_base(edit.library, source, matched.key)
            bases[matched.key] = stored = _store(edit, matched, base)
            reports.append(_report(edit.library, stored if matched.entries else stored._replace(entries=[])))
        playlist_files.set_merge_bases(edit, source, bases)
        playlist_files.set_answered(edit.library, [path])
        playlist_files.set_stamp(edit.library, source, prepared.stamps[Path(os.fsdecode(path))] or "?")
    return reports


def offers(library: Library) -> list[Offer]:
    """The playlist files in the music folders that the user has not been asked about."""
    paths = [Path(os.fsdecode(path)) for path in playlist_files.on_offer(library)]
    known = {track.id: track for track in tracks.every(library)} if paths else {}
    matcher = Matcher(list(known.values()))
    album_sizes = Counter(map(_album, known.values()))
    found, useless = [], []
    for path in paths:
        prepared = prepare(library, [path], matcher)
        songs = [known[e.track_id] for each in prepared.playlists for e in each.entries if e.track_id]
        albums = set(map(_album, songs))
        is_album = len(albums) == 1 and len(songs) >= _MOST_OF_AN_ALBUM * album_sizes[albums.pop()]
        if total := sum(len(each.entries) for each in prepared.playlists):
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
            found = {
                each: id_
                for each in unmatched
                if each and not each.forgotten_id and (id_ := matcher.match(each))
            }
            if found:
                with editing(library, "Match") as edit:
                    playlists.resolve(edit, playlist_id, found)


def _copied_tracks(library: Library, folder: Path) -> Callable[[str], int | None]:
    """What gives the track for a line that names one of the copies in `folder`."""
    find = copies_folder.finder(library, folder)

    def track_id(location: str) -> int | None:
        if not (record := find(location)) or tracks.id_at(library, os.path.normpath(folder / location)):
            return None
        return record.track_id if tracks.uids(library, [record.track_id]) else None

    return track_id


def _store(edit: Edit, matched: MatchedPlaylist, base: MergeBase | None) -> MergeBase:
    """Make or update the playlist, and return the base for the next import."""
    if any(playlist.id == matched.exported_from for playlist in playlists.every(edit.library)):
        return base or MergeBase(matched.exported_from or 0, matched.entries)
    if base is None:
        name, folder, learn = matched.parsed.name, matched.parsed.folder, not matched.parsed.smart
        playlist = playlists.create(edit, name, merging.lean(matched.entries), folder=folder, learn=learn)
        return MergeBase(playlist.id, matched.entries)
    if not matched.entries:  # what a failed export leaves, far more often than what someone meant
        return base
    ours = playlists.entries(edit.library, base.playlist_id)
    before, ours, theirs = merging.align(base.entries, ours, matched.entries)
    playlists.fill(edit, base.playlist_id, merging.merge(before, ours, merging.lean(theirs)))
    return MergeBase(base.playlist_id, theirs)


def _report(library: Library, stored: MergeBase) -> Report:
    absent = {None, *tracks.in_state(library, "forgotten")}
    unmatched = [reference for track_id, reference in stored.entries if reference and track_id in absent]
    return Report(playlists.get(library, stored.playlist_id), len(stored.entries) - len(unmatched), unmatched)


def _album(track: Track) -> tuple[str | None, str]:
    """An album's title and folder. The discs of one album often have a folder each."""
    folder = os.path.dirname(track.path)
    return track.album, os.path.dirname(folder) if track.album and track.disc else folder
