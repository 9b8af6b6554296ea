"""What the stored answers say of artists and their songs. Nothing here uses the network."""

from collections.abc import Iterable, Mapping, Sequence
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
from sidecut.work.lookup.credits import Credit, acts_in, credits_of, judge, namesakes_of, song_key

MUSICBRAINZ = "MusicBrainz"
LASTFM = "Last.fm"

_ARTICLE_ADDRESS = "https://en.wikipedia.org/wiki/"
_ARTICLE_CREDIT = "From Wikipedia, under CC BY-SA 4.0"
_TRACKS_A_WRITE = 300


class Namesake(NamedTuple):
    id: str
    name: str
    description: str


class About(NamedTuple):
    """Plain text, never markup. What is not known is empty."""

    name: str
    summary: str
    link: str
    credit: str
    artist_id: str
    namesakes: list[Namesake]  # all who have this name, the chosen one too


def about(library: Library, track: Track) -> list[About]:
    """One entry for each artist of the track."""
    credits = credits_of(track)
    keys = [credit.key for credit in credits]
    picks, verdicts = terms.namesakes(library), lookup_cache.get(library, LookupType.MATCH, keys)
    namesakes = namesakes_of(library, keys)
    entries = []
    for credit in credits:
        artist_id = next(iter(credit.meant(picks, verdicts)), "")
        choices = [Namesake(id_, name, text) for id_, name, text, _ in namesakes.get(credit.key, [])]
        entries.append(About(credit.name, *_summary(library, artist_id), artist_id, choices))
    return entries


def apply_stored(library: Library) -> None:
    """Bring every track's found terms into line with the stored answers and the user's picks."""
    if not lookup_cache.is_empty(library):
        every = tracks.every(library)
        judge(library, acts_in(every))
        apply(library, every, terms.found(library))


def apply(library: Library, some: Sequence[Track], stored: dict[int, Found]) -> None:
    """Give these tracks their found terms, where those differ from `stored`, which is kept up to date."""
    by_credit = _found_for(library, {credit for track in some for credit in credits_of(track)})
    keys = (
        {track.id: song_key(track) for track in some}
        if lookup_cache.count(library, LookupType.SONG_TAGS)
        else {}
    )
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
    for start in range(0, len(ids), _TRACKS_A_WRITE):
        terms.store_found(library, {id_: changed[id_] for id_ in ids[start : start + _TRACKS_A_WRITE]})
    stored.update(changed)


def is_one_artist(key: str, namesakes: Mapping[str, Sequence[Artist]], picks: Mapping[str, str]) -> bool:
    """Whether tags that go by name alone can be trusted: Last.fm has one page for all namesakes."""
    return len(namesakes.get(key, ())) < 2 and picks.get(key) != ""


def _found_for(library: Library, credits: set[Credit]) -> dict[Credit, Found]:
    keys = {credit.key for credit in credits}
    picks, verdicts = terms.namesakes(library), lookup_cache.get(library, LookupType.MATCH, keys)
    meant = {credit: credit.meant(picks, verdicts) for credit in credits}
    namesakes, by_name = namesakes_of(library, keys), lookup_cache.get(library, LookupType.ARTIST_TAGS, keys)
    by_id = lookup_cache.get(library, LookupType.ARTIST, set(chain.from_iterable(meant.values())))
    result = {}
    for credit, ids in meant.items():
        searched = {artist.id: artist for artist in namesakes.get(credit.key, ())}
        artists = [searched.get(id_) or (by_id.get(id_) and Artist(*by_id[id_])) for id_ in ids]
        parts = [
            Found({MUSICBRAINZ: descriptive(artist.tags, artist=artist.name)}, sum(artist.tags.values()))
            for artist in artists
            if artist
        ]
        if is_one_artist(credit.key, namesakes, picks):
            parts.append(Found({LASTFM: descriptive(by_name.get(credit.key) or (), artist=credit.name)}))
        result[credit] = _merged(parts)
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
    """The first paragraph on an artist, its address and its credit."""
    entity = lookup_cache.get(library, LookupType.ENTITY, [artist_id]).get(artist_id)
    page = entity and lookup_cache.get(library, LookupType.PAGE, [entity]).get(entity)
    body = page and lookup_cache.get(library, LookupType.ARTIST_ARTICLE, [page]).get(page)
    if not body:
        return "", "", ""
    title, text = Article(*body)
    return text.partition("\n")[0], _ARTICLE_ADDRESS + quote(title.replace(" ", "_")), _ARTICLE_CREDIT
