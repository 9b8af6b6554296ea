"""The library's tracks grouped by artist name, with the evidence that they give about each artist."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from sidecut import names
from sidecut.library.database import Library
from sidecut.library.tracks import Track
from sidecut.online import records
from sidecut.words.namesakes import Evidence
from sidecut.work.lookup.credits import Credit, credits_of, parts_of

_SONGS_OF_AN_ALBUM = 3  # by one artist, which a single or a compilation seldom has
_NOT_AN_OWN_ALBUM = re.compile(
    r"\b(?:single|ep|soundtrack|ost|motion picture|cast|hits|best|collection|compilation|sampler|vol|volume"
    r"|mix|remixes|live|bootleg)\b",
    re.IGNORECASE,
)


@dataclass(slots=True)
class LocalArtist:
    """Everything that the library has under one artist's name."""

    credits: dict[Credit, None] = field(default_factory=dict)  # an ordered set
    tracks: dict[int, Track] = field(default_factory=dict)  # by id

    @property
    def name(self) -> str:
        return next(iter(self.credits)).name

    @property
    def genres(self) -> set[str]:
        """Only the files' own. Terms that were fetched for a namesake would vouch for that namesake."""
        return set(names.terms_in({track.genre for track in self.tracks.values() if track.genre}))

    @property
    def ids_in_files(self) -> set[str]:
        """Every MusicBrainz id in its files, including those of the other artists on them."""
        texts = {track.artist_ids for track in self.tracks.values()}
        return {id_ for text in texts for id_ in records.artist_ids(text)}


class LocalArtists:
    """The artists of some tracks, by folded name, in the order of their first tracks."""

    def __init__(self, library: Library, tracks: Sequence[Track]) -> None:
        self.by_key: dict[str, LocalArtist] = {}
        self._library = library
        leads: dict[str | None, set[str]] = defaultdict(set)
        for track in tracks:
            for credit in (credits := credits_of(track)):
                self._add(credit, track)
            leads[track.album].update(credit.key for credit in credits[:1])
        self._compilations = {album for album, keys in leads.items() if len(keys) > 1}
        self.credited = list(self.by_key)  # the keys of the names as the files have them
        self.with_parts(self.credited)

    def with_parts(self, keys: Iterable[str]) -> dict[str, LocalArtist]:
        """These artists, and the parts of their joint credits. Parts that are new get the credits' tracks."""
        artists = {key: self.by_key[key] for key in keys}
        credits = [credit for artist in artists.values() for credit in artist.credits]
        for whole, parts in parts_of(self._library, credits).items():
            tracks = [track for track in self.by_key[whole.key].tracks.values() if whole in credits_of(track)]
            for part in parts:
                for track in tracks:
                    artists[part.key] = self._add(part, track)
        return artists

    def evidence(self, key: str) -> Evidence:
        artist = self.by_key[key]
        by_album = defaultdict(list)
        for track in artist.tracks.values():
            if track.album:
                by_album[track.album].append(track)
        albums = {album: self._ownership(key, album, tracks) for album, tracks in by_album.items()}
        songs = {track.title for track in artist.tracks.values() if track.title}
        return Evidence(artist.name, albums, songs, artist.genres)

    def _ownership(self, key: str, album: str, tracks: Sequence[Track]) -> float:
        """The confidence, from 0 to 1, that `album` is a regular album by this artist.

        MusicBrainz can be expected to list those. It often lacks a single or a live recording, and lists a
        compilation or a guest appearance under someone else.
        """
        if album in self._compilations or _NOT_AN_OWN_ALBUM.search(album):
            return 0
        if len(tracks) < _SONGS_OF_AN_ALBUM and any(
            names.bare_title(track.name).startswith(names.bare_title(album)) for track in tracks
        ):
            return 0  # a single
        if album_artists := {names.fold(track.album_artist) for track in tracks if track.album_artist}:
            return float(album_artists == {key})
        return min(1, sum(credits_of(track)[0].key == key for track in tracks) / _SONGS_OF_AN_ALBUM)

    def _add(self, credit: Credit, track: Track) -> LocalArtist:
        artist = self.by_key.get(credit.key) or self.by_key.setdefault(credit.key, LocalArtist())
        artist.credits[credit] = None
        artist.tracks[track.id] = track
        return artist
