"""Who is credited on the library's tracks, and which MusicBrainz artist each name stands for."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from sidecut import names
from sidecut.library import lookup_cache
from sidecut.library.database import Library
from sidecut.library.lookup_cache import LookupType
from sidecut.library.tracks import Track
from sidecut.online import records
from sidecut.online.records import Artist
from sidecut.words.namesakes import Candidate, decide, telling_albums


class Credit(NamedTuple):
    """One name on a track."""

    name: str
    key: str  # the folded name
    ids: tuple[str, ...]  # from the file; several if the name is a joint one, such as "A & B"

    def meant(self, picks: Mapping[str, str], verdicts: Mapping[str, str | None]) -> tuple[str, ...]:
        """The ids that this name stands for. The user's pick outranks the file, and the file a verdict."""
        if self.key not in picks and self.ids:
            return self.ids
        chosen = picks.get(self.key, verdicts.get(self.key))
        return (chosen,) if chosen else ()


@dataclass(slots=True)
class Act:
    """Everything that the library has under one artist's name."""

    credits: dict[Credit, None] = field(default_factory=dict)  # an ordered set
    tracks: list[Track] = field(default_factory=list)

    @property
    def name(self) -> str:
        return next(iter(self.credits)).name

    @property
    def albums(self) -> set[str]:
        return telling_albums(self.name, {track.album for track in self.tracks if track.album})

    @property
    def genres(self) -> set[str]:
        """Only the files' own, since terms that were found for a namesake would vouch for that namesake."""
        return set(names.terms_in({track.genre for track in self.tracks if track.genre}))

    @property
    def ids(self) -> set[str]:
        """Every id in its files, those of its guests too."""
        return {
            id_ for text in {track.artist_ids for track in self.tracks} for id_ in records.artist_ids(text)
        }


def credits_of(track: Track) -> tuple[Credit, ...]:
    return _credits(track.artist or "", track.artist_ids)


@lru_cache(maxsize=65_536)
def _credits(artist: str, id_text: str) -> tuple[Credit, ...]:
    named, ids = names.artists_in(artist), records.artist_ids(id_text)
    if len(named) == 1:
        return (Credit(named[0], names.fold(named[0]), tuple(ids)),)
    paired = len(named) == len(ids)
    return tuple(Credit(name, names.fold(name), (ids[i],) if paired else ()) for i, name in enumerate(named))


def song_key(track: Track) -> str:
    """Equal for all editions of a song; empty if its title or artist is unknown."""
    credits, title = credits_of(track), records.printable(track.title or "")
    return f"{credits[0].key}\n{names.bare_title(title)}" if credits and title else ""


def acts_in(tracks: Iterable[Track]) -> dict[str, Act]:
    """The acts by folded name, in the order of their first tracks."""
    acts: dict[str, Act] = defaultdict(Act)
    for track in tracks:
        for credit in credits_of(track):
            acts[credit.key].credits[credit] = None
            acts[credit.key].tracks.append(track)
    return dict(acts)


def namesakes_of(library: Library, keys: Iterable[str]) -> dict[str, list[Artist]]:
    """The artists that MusicBrainz has under each of these folded names, for those that have any."""
    stored = lookup_cache.get(library, LookupType.NAMESAKES, keys)
    return {key: [Artist(*artist) for artist in artists] for key, artists in stored.items() if artists}


def in_doubt(act: Act, namesakes: Sequence[Artist]) -> bool:
    """Whether it takes albums or genres to tell which of `namesakes` the act is."""
    return len(_plausible(act, namesakes)) > 1


def judge(library: Library, acts: Mapping[str, Act]) -> dict[str, str | None]:
    """The id that the stored answers point to for each act. It is kept, so that `about` need not judge."""
    namesakes = {key: _plausible(acts[key], found) for key, found in namesakes_of(library, acts).items()}
    verdicts: dict[str, str | None] = dict.fromkeys(acts)
    for key, artists in namesakes.items():
        verdicts[key] = artists[0].id if len(artists) == 1 else _choose(library, acts[key], artists) or None
    before = lookup_cache.get(library, LookupType.MATCH, acts)
    lookup_cache.store(
        library, LookupType.MATCH, {key: id_ for key, id_ in verdicts.items() if id_ != before.get(key)}
    )
    return verdicts


def _plausible(act: Act, namesakes: Sequence[Artist]) -> Sequence[Artist]:
    ids = act.ids
    return [artist for artist in namesakes if artist.id in ids] or namesakes


def _choose(library: Library, act: Act, artists: Sequence[Artist]) -> str:
    owned = act.albums
    albums = lookup_cache.get(library, LookupType.ALBUMS, [artist.id for artist in artists]) if owned else {}
    if owned and len(albums) < len(artists):
        return ""  # the namesake that has not been heard yet may be the right one
    candidates = [
        Candidate(
            artist.id, telling_albums(act.name, albums.get(artist.id) or ()), names.terms_in(artist.tags)
        )
        for artist in artists
    ]
    return decide(candidates, albums=owned, genres=act.genres)
