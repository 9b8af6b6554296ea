"""Looking the library up online.

A run first fetches every artist's tags, in rounds, starting with the artists in playlists. The slower
look-ups follow: Wikipedia on artists, terms and songs, and Last.fm on songs. Each response is cached as it
arrives, so a run that was stopped resumes where it was.
"""

import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain

from sidecut import names
from sidecut.library import lookup_cache, playlists, settings, terms, tracks
from sidecut.library.database import Library
from sidecut.library.lookup_cache import LookupType
from sidecut.library.tracks import Track
from sidecut.online import listenbrainz, musicbrainz, wikidata, wikipedia
from sidecut.online.client import Session
from sidecut.online.lastfm import LastFm
from sidecut.work.lookup import artists, credits, matching
from sidecut.work.lookup.cached_requests import CachedRequests, batches, one_per_request
from sidecut.work.lookup.local_artists import LocalArtist, LocalArtists
from sidecut.work.process.progress import Progress, unwatched

_ROUND = 150  # artists or songs; the tracks' terms are updated after each round
_MAX_TERMS = 1500  # that are looked up in Wikipedia

_log = logging.getLogger(__name__)


def fetch(library: Library, *, progress: Progress = unwatched) -> dict[str, int]:
    """Look up whatever is new or stale, and return counts. The caller must have the user's consent.

    `found`, `not_found` and `failed` count this run's look-ups; the failed ones are tried again next time.
    `undecided` counts the artists who have namesakes but no match, for the user to pick from. A service that
    becomes unavailable is logged as a warning. If no service answers at all, `SidecutError` is raised.
    """
    options = settings.load(library)
    done = total = 0
    with Session(contact=options.contact, progress=lambda: progress(done, total)) as session:
        run = _Run(library, session, options)
        steps = run.steps()
        total = len(steps)
        for step in steps:
            progress(done, total)
            step()
            done += 1
    run.requests.raise_if_nothing_answered()
    for error in session.errors:
        _log.warning(error)
    progress(done, total)
    return {
        **run.artist_counts(),
        "requests": sum(service.requests for service in session.services),
        "found": run.requests.found,
        "not_found": run.requests.not_found,
        "failed": run.requests.failed,
    }


class _Run:
    def __init__(self, library: Library, session: Session, options: settings.Settings) -> None:
        self.requests = CachedRequests(library, session)
        self._library = library
        self._options = options
        self._musicbrainz = musicbrainz.MusicBrainz(session, options.musicbrainz_url)
        self._listenbrainz = listenbrainz.ListenBrainz(session, options.listenbrainz_url)
        self._wikidata = wikidata.Wikidata(session, options.wikidata_url)
        self._wikipedia = wikipedia.Wikipedia(session, options.wikipedia_url)
        self._lastfm = LastFm(session, options.lastfm_url, key=options.lastfm_key)
        self._in_playlists = set(chain.from_iterable(playlists.members(library).values()))
        self._tracks = sorted(tracks.every(library), key=lambda track: track.id not in self._in_playlists)
        self._local = LocalArtists(library, self._tracks)
        self._found = terms.found(library)

    def steps(self) -> list[Callable[[], None]]:
        rounds = list(batches(self._local.credited, _ROUND))
        steps: list[Callable[[], None]] = [partial(self._fetch_artists, keys) for keys in rounds]
        if self._options.lastfm_key:
            steps += [partial(self._fetch_lastfm_artist_tags, keys) for keys in rounds]
        steps += [partial(self._fetch_artist_articles, keys) for keys in rounds]
        steps.append(self._fetch_term_articles)
        if self._options.look_up_titles:
            in_playlists = self._tracks[: len(self._in_playlists)]
            steps += [partial(self._fetch_song_articles, some) for some in batches(in_playlists, _ROUND)]
        if self._options.lastfm_key:
            steps += [partial(self._fetch_lastfm_song_tags, some) for some in batches(self._tracks, _ROUND)]
        return steps

    def artist_counts(self) -> dict[str, int]:
        """A joint credit that is split counts as its parts."""
        every = self._local.by_key
        split = credits.parts_of(self._library, _credits(every))
        ids = self._resolve({key: each for key, each in every.items() if each.credits.keys() - split.keys()})
        unmatched = {key for key in ids if not ids[key]} - terms.namesakes(self._library).keys()
        return {
            "artists": len(ids),
            "identified": sum(map(bool, ids.values())),
            "undecided": len(matching.namesakes_of(self._library, unmatched)),
        }

    def _fetch_artists(self, keys: Sequence[str]) -> None:
        """Search for the names, fetch what it takes to match them, and give their tracks the terms."""
        local = {key: self._local.by_key[key] for key in keys}
        try:
            self._search({credit.key: credit.name for credit in _credits(local) if not credit.ids})
            self._search(credits.part_names(self._library, _credits(local)))
            local = self._local.with_parts(keys)
            self._fetch_artists_by_id(local)
            self.requests.update(
                LookupType.ALBUMS,
                matching.album_lists_needed(self._library, self._local, local),
                (self._listenbrainz.albums, listenbrainz.IDS_PER_REQUEST),
                one_per_request(self._musicbrainz.albums),
            )
        finally:  # a run that is cancelled still applies what it has fetched
            local = self._local.with_parts(keys)
            matching.update_matches(self._library, self._local, local)
            self._update_terms(local)

    def _search(self, name_by_key: Mapping[str, str]) -> None:
        def request(keys: Sequence[str]) -> dict[str, object]:
            found = self._musicbrainz.namesakes([name_by_key[key] for key in keys])
            return {key: found[name_by_key[key]] for key in keys}

        self.requests.update(LookupType.NAMESAKES, name_by_key, (request, musicbrainz.NAMES_PER_REQUEST))

    def _fetch_artists_by_id(self, local: Mapping[str, LocalArtist]) -> None:
        """Fetch the tags for ids from files and picks, unless the search for the name has brought them."""
        namesakes = matching.namesakes_of(self._library, local)
        searched = {key: {artist.id for artist in found} for key, found in namesakes.items()}
        resolved = self._resolve(local)
        self.requests.update(
            LookupType.ARTIST,
            [id_ for key, ids in resolved.items() for id_ in ids if id_ not in searched.get(key, ())],
            (self._listenbrainz.artists, listenbrainz.IDS_PER_REQUEST),
            (self._musicbrainz.artists, musicbrainz.IDS_PER_REQUEST),
        )

    def _fetch_lastfm_artist_tags(self, keys: Sequence[str]) -> None:
        local = self._local.with_parts(keys)
        unambiguous = matching.unambiguous_names(self._library, local)
        source = one_per_request(lambda key: self._lastfm.artist_tags(local[key].name))
        self.requests.update(LookupType.ARTIST_TAGS, [key for key in local if key in unambiguous], source)
        self._update_terms(local)

    def _fetch_artist_articles(self, keys: Sequence[str]) -> None:
        """From MusicBrainz id to Wikidata id to title to article. A bare name would find the wrong page."""
        ids = list(chain.from_iterable(self._resolve(self._local.with_parts(keys)).values()))
        self.requests.update(
            LookupType.ENTITY,
            ids,
            (self._listenbrainz.entities, listenbrainz.IDS_PER_REQUEST),
            one_per_request(lambda id_: self._musicbrainz.look_up(id_)[1]),
        )
        entities = self._cached(LookupType.ENTITY, ids)
        self.requests.update(LookupType.PAGE, entities, (self._wikidata.pages, wikidata.IDS_PER_REQUEST))
        source = (self._wikipedia.articles, wikipedia.TITLES_PER_REQUEST)
        self.requests.update(LookupType.ARTIST_ARTICLE, self._cached(LookupType.PAGE, entities), source)

    def _fetch_term_articles(self) -> None:
        """Only genres and public tags are sent: a grouping or a term that the user typed may be private."""
        genres = Counter(chain.from_iterable(sorted(each.genres) for each in self._local.by_key.values()))
        lists = {tuple(listed) for found in self._found.values() for listed in found.by_source.values()}
        tags = Counter(chain.from_iterable(sorted(lists)))
        wanted = [term for term, count in (genres + tags).most_common() if count > 1 or term in genres]
        source = (self._wikipedia.term_articles, wikipedia.TITLES_PER_REQUEST)
        self.requests.update(LookupType.TERM_ARTICLE, wanted[:_MAX_TERMS], source)

    def _fetch_song_articles(self, some: Sequence[Track]) -> None:
        songs = _songs(some)

        def request(keys: Sequence[str]) -> dict[str, object]:
            return dict(zip(keys, self._wikipedia.song_articles([songs[key] for key in keys]), strict=True))

        self.requests.update(LookupType.SONG_ARTICLE, songs, (request, wikipedia.TITLES_PER_REQUEST))

    def _fetch_lastfm_song_tags(self, some: Sequence[Track]) -> None:
        songs = _songs(some)
        source = one_per_request(lambda key: self._lastfm.song_tags(*songs[key]))
        self.requests.update(LookupType.SONG_TAGS, songs, source)
        artists.update_terms(self._library, some, self._found)

    def _update_terms(self, local: Mapping[str, LocalArtist]) -> None:
        some = [track for artist in local.values() for track in artist.tracks.values()]
        artists.update_terms(self._library, some, self._found)

    def _resolve(self, local: Mapping[str, LocalArtist]) -> dict[str, list[str]]:
        """The MusicBrainz ids of each artist."""
        picks = terms.namesakes(self._library)
        matches = lookup_cache.get(self._library, LookupType.MATCH, local)
        return {
            key: [id_ for credit in artist.credits for id_ in credit.resolve(picks, matches)]
            for key, artist in local.items()
        }

    def _cached(self, kind: LookupType, keys: Sequence[str]) -> list[str]:
        cached = lookup_cache.get(self._library, kind, keys)
        return [cached[key] for key in keys if cached.get(key)]


def _credits(local: Mapping[str, LocalArtist]) -> list[credits.Credit]:
    return [credit for artist in local.values() for credit in artist.credits]


def _songs(some: Sequence[Track]) -> dict[str, tuple[str, str]]:
    """The lead artist and the title to look up, by song key."""
    return {
        key: (credits.credits_of(track)[0].name, _without_edition(track.name))
        for track in some
        if (key := credits.song_key(track))
    }


def _without_edition(title: str) -> str:
    """`title` without a suffix such as "(2011 Remaster)", and otherwise in its own spelling."""
    bare = names.bare_title(title)
    starts = (title[:end].strip() for end in range(len(title)) if title.startswith(("(", "[", " - "), end))
    return next((start for start in starts if names.bare_title(start) == bare), title)
