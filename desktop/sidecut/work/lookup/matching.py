"""Matching the library's artists to MusicBrainz artists, from cached look-ups alone."""

from collections.abc import Collection, Iterable

from sidecut import names
from sidecut.library import lookup_cache, terms
from sidecut.library.database import Library
from sidecut.library.lookup_cache import LookupType
from sidecut.online.records import Artist
from sidecut.words.namesakes import Candidate, disambiguate
from sidecut.work.lookup.local_artists import LocalArtist, LocalArtists


def namesakes_of(library: Library, keys: Iterable[str]) -> dict[str, list[Artist]]:
    """The artists that MusicBrainz has under each of these folded names, for those that have any."""
    cached = lookup_cache.get(library, LookupType.NAMESAKES, keys)
    return {key: [Artist(*artist) for artist in artists] for key, artists in cached.items() if artists}


def album_lists_needed(library: Library, local: LocalArtists, keys: Iterable[str]) -> list[str]:
    """The ids of the namesakes whose album lists it takes to match these artists."""
    picks, needed = terms.namesakes(library), []
    for key, namesakes in namesakes_of(library, (key for key in keys if key not in picks)).items():
        candidates = _candidates(local.by_key[key], namesakes)
        if _match(local, key, candidates, albums={}) is None:
            needed += [artist.id for artist in candidates]
    return needed


def update_matches(library: Library, local: LocalArtists, keys: Collection[str]) -> None:
    """Match these artists again, and store the matches that have changed.

    While the album lists to check a match are missing, the stored one stays, so its songs keep their terms.
    """
    before = lookup_cache.get(library, LookupType.MATCH, keys)
    matches: dict[str, str | None] = dict.fromkeys(keys)
    namesakes = namesakes_of(library, keys)
    ids = [artist.id for found in namesakes.values() for artist in found]
    albums = {id_: titles or [] for id_, titles in lookup_cache.get(library, LookupType.ALBUMS, ids).items()}
    for key, found in namesakes.items():
        candidates = _candidates(local.by_key[key], found)
        match = _match(local, key, candidates, albums)
        if match is None and any(artist.id == before.get(key) for artist in candidates):
            match = before[key]
        matches[key] = match or None
    changed = {key: id_ for key, id_ in matches.items() if id_ != before.get(key)}
    lookup_cache.store(library, LookupType.MATCH, changed)


def unambiguous_names(library: Library, keys: Collection[str]) -> set[str]:
    """The names that no other artist is known to have. Last.fm mixes all namesakes' tags on one page."""
    namesakes, picks = namesakes_of(library, keys), terms.namesakes(library)
    chosen = lookup_cache.get(library, LookupType.MATCH, keys) | picks
    return {
        key
        for key in keys
        if picks.get(key) != "" and all(artist.id == chosen.get(key) for artist in namesakes.get(key, ()))
    }


def _candidates(artist: LocalArtist, namesakes: list[Artist]) -> list[Artist]:
    """The namesakes whose ids are in the artist's files, or else all."""
    ids = artist.ids_in_files
    return [namesake for namesake in namesakes if namesake.id in ids] or namesakes


def _match(
    local: LocalArtists, key: str, candidates: list[Artist], albums: dict[str, list[str]]
) -> str | None:
    """The matching id, "" for no match, or None if `albums` lacks a list that is needed."""
    artist = local.by_key[key]
    ids = {candidate.id for candidate in candidates}
    if len(in_files := ids & artist.ids_in_files) == 1:
        return in_files.pop()
    if len(own_ids := {credit.ids[0] for credit in artist.credits if len(credit.ids) == 1}) == 1:
        return own_ids.pop()  # an id that the search did not find
    options = [Candidate(each.id, albums.get(each.id), names.terms_in(each.tags)) for each in candidates]
    return disambiguate(options, local.evidence(key))
