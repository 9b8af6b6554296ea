"""Terms for tracks and summaries of artists, from cached look-ups. Nothing here uses the network."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple
from urllib.parse import quote

from sidecut.library import lookup_cache, terms, tracks
from sidecut.library.database import Library
from sidecut.library.lookup_cache import LookupType
from sidecut.library.terms import Found
from sidecut.library.tracks import Track
from sidecut.online.records import Article, Artist
from sidecut.words.tags import descriptive
from sidecut.work.lookup import matching
from sidecut.work.lookup.credits import Credit, credits_of, parts_of, song_key
from sidecut.work.lookup.local_artists import LocalArtists

MUSICBRAINZ = "MusicBrainz"
LASTFM = "Last.fm"

_ARTICLE_ADDRESS = "https://en.wikipedia.org/wiki/"
_ARTICLE_CREDIT = "From Wikipedia, under CC BY-SA 4.0"
_TRACKS_PER_WRITE = 300


class Namesake(NamedTuple):
    id: str
    name: str
    description: str


class About(NamedTuple):
    """What Details shows of one artist, as plain text. A field that is not known is empty."""

    name: str
    summary: str
    link: str
    credit: str
    artist_id: str
    namesakes: list[Namesake]  # all with this name, including the chosen one and any that was refused


def about(library: Library, track: Track) -> list[About]:
    """One entry for each artist of the track. A joint credit that is split has one for each part."""
    parts = parts_of(library, credits_of(track))
    credits = {part.key: part for credit in credits_of(track) for part in parts.get(credit, [credit])}
    picks, matches = terms.namesakes(library), lookup_cache.get(library, LookupType.MATCH, credits)
    namesakes = matching.namesakes_of(library, credits)
    entries = []
    for key, credit in credits.items():
        artist_id = next(iter(credit.resolve(picks, matches)), "")
        choices = [Namesake(id_, name, text) for id_, name, text, _ in namesakes.get(key, [])]
        entries.append(About(credit.name, *_summary(library, artist_id), artist_id, choices))
    return entries


def apply_stored(library: Library) -> None:
    """Match every artist again, and update every track's found terms from the cache and the user's picks."""
    if not lookup_cache.is_empty(library):
        every = tracks.every(library)
        local = LocalArtists(library, every)
        matching.update_matches(library, local, local.by_key)
        update_terms(library, every, terms.found(library))


def update_terms(library: Library, some: Sequence[Track], stored: dict[int, Found]) -> None:
    """Write these tracks' found terms where they differ from `stored`, and update `stored` to match."""
    by_credit = _terms_by_credit(library, {credit for track in some for credit in credits_of(track)})
    has_song_tags = lookup_cache.count(library, LookupType.SONG_TAGS)
    keys = {track.id: song_key(track) for track in some} if has_song_tags else {}
    song_tags = lookup_cache.get(library, LookupType.SONG_TAGS, set(keys.values()))
    by_credits = {
        credits: _merged([by_credit[credit] for credit in credits]) for credits in set(map(credits_of, some))
    }
    changed = {}
    for track in some:
        credits = credits_of(track)
        found = by_credits[credits]
        if tags := song_tags.get(keys.get(track.id, "")):
            found = _merged([Found({LASTFM: descriptive(tags, artist=credits[0].name)}), found])
        if found != stored.get(track.id, Found({})):
            changed[track.id] = found
    ids = list(changed)
    for start in range(0, len(ids), _TRACKS_PER_WRITE):
        terms.store_found(library, {id_: changed[id_] for id_ in ids[start : start + _TRACKS_PER_WRITE]})
    stored.update(changed)


def _terms_by_credit(library: Library, credits: set[Credit]) -> dict[Credit, Found]:
    """The terms of each credit. One that is split gets its parts', and Last.fm's for the whole name."""
    parts = parts_of(library, credits)
    every = credits.union(*parts.values())
    from_musicbrainz = _musicbrainz_terms(library, every - parts.keys())
    unambiguous = matching.unambiguous_names(library, {credit.key for credit in every})
    tags = lookup_cache.get(library, LookupType.ARTIST_TAGS, unambiguous)
    found = {}
    for credit in every:
        from_lastfm = Found({LASTFM: descriptive(tags.get(credit.key) or (), artist=credit.name)})
        found[credit] = _merged([*from_musicbrainz.get(credit, ()), from_lastfm])
    return found | {whole: _merged(found[each] for each in [*its, whole]) for whole, its in parts.items()}


def _musicbrainz_terms(library: Library, credits: set[Credit]) -> dict[Credit, list[Found]]:
    """The terms and popularity of each artist that a credit resolves to."""
    keys = {credit.key for credit in credits}
    picks, matches = terms.namesakes(library), lookup_cache.get(library, LookupType.MATCH, keys)
    resolved = {credit: credit.resolve(picks, matches) for credit in credits}
    namesakes = matching.namesakes_of(library, keys)
    by_id = lookup_cache.get(library, LookupType.ARTIST, set(chain.from_iterable(resolved.values())))
    result = {}
    for credit, ids in resolved.items():
        searched = {artist.id: artist for artist in namesakes.get(credit.key, ())}
        artists = [searched.get(id_) or (by_id.get(id_) and Artist(*by_id[id_])) for id_ in ids]
        result[credit] = [
            Found({MUSICBRAINZ: descriptive(artist.tags, artist=artist.name)}, sum(artist.tags.values()))
            for artist in artists
            if artist
        ]
    return result


def _merged(parts: Iterable[Found]) -> Found:
    """All the terms, and the popularity of the first part that has one: the lead artist's."""
    by_source: dict[str, list[str]] = {}
    popularity = None
    for part in parts:
        popularity = part.popularity if popularity is None else popularity
        for source, found in part.by_source.items():
            if found:
                by_source[source] = list(dict.fromkeys([*by_source.get(source, ()), *found]))
    return Found(by_source, popularity)


def _summary(library: Library, artist_id: str) -> tuple[str, str, str]:
    """The first paragraph of the artist's Wikipedia article, its URL and its attribution."""
    entity = lookup_cache.get(library, LookupType.ENTITY, [artist_id]).get(artist_id)
    page = entity and lookup_cache.get(library, LookupType.PAGE, [entity]).get(entity)
    body = page and lookup_cache.get(library, LookupType.ARTIST_ARTICLE, [page]).get(page)
    if not body:
        return "", "", ""
    title, text = Article(*body)
    return text.partition("\n")[0], _ARTICLE_ADDRESS + quote(title.replace(" ", "_")), _ARTICLE_CREDIT
