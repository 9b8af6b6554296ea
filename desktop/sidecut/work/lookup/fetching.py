"""Looking the library up online.

First come the tags of every artist, a round at a time, starting with those in playlists. Then comes the
slower rest: Wikipedia on artists, terms and songs, and Last.fm on songs. Every answer is stored as it arrives
and nothing is asked that is stored, so a run that was stopped carries on where it was.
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
from sidecut.work.lookup import artists, credits
from sidecut.work.lookup.cached_requests import CachedRequests, batches, one_per_request
from sidecut.work.lookup.credits import Act
from sidecut.work.process.progress import Progress, unwatched

_ROUND = 150  # artists or songs from one delivery of terms to the next
_MOST_TERMS = 1500  # that are looked up in Wikipedia

_log = logging.getLogger(__name__)


def fetch(library: Library, *, progress: Progress = unwatched) -> dict[str, int]:
    """Look up whatever is new or stale. The caller has the user's consent.

    Of the counts, `found`, `not_found` and `failed` are this run's look-ups; what failed is asked again next
    time. `undecided` artists have namesakes for the user to pick from. Each service that had to be given up
    on is logged as a warning, and if none answered at all, that is a `SidecutError`.
    """
    chosen = settings.load(library)
    done = total = 0
    with Session(contact=chosen.contact, progress=lambda: progress(done, total)) as session:
        run = _Run(library, session, chosen)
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
    def __init__(self, library: Library, session: Session, chosen: settings.Settings) -> None:
        self.requests = CachedRequests(library, session)
        self._library = library
        self._chosen = chosen
        self._musicbrainz = musicbrainz.MusicBrainz(session, chosen.musicbrainz_url)
        self._listenbrainz = listenbrainz.ListenBrainz(session, chosen.listenbrainz_url)
        self._wikidata = wikidata.Wikidata(session, chosen.wikidata_url)
        self._wikipedia = wikipedia.Wikipedia(session, chosen.wikipedia_url)
        self._lastfm = LastFm(session, chosen.lastfm_url, key=chosen.lastfm_key)
        self._listed = set(chain.from_iterable(playlists.members(library).values()))
        self._tracks = sorted(tracks.every(library), key=lambda track: track.id not in self._listed)
        self._acts = credits.acts_in(self._tracks)
        self._found = terms.found(library)

    def steps(self) -> list[Callable[[], None]]:
        rounds = [{key: self._acts[key] for key in keys} for keys in batches(list(self._acts), _ROUND)]
        steps: list[Callable[[], None]] = [partial(self._tag_artists, acts) for acts in rounds]
        if self._chosen.lastfm_key:
            steps += [partial(self._tag_artists_by_name, acts) for acts in rounds]
        steps += [partial(self._read_on_artists, acts) for acts in rounds]
        steps.append(self._read_on_terms)
        if self._chosen.look_up_titles:
            listed = self._tracks[: len(self._listed)]
            steps += [partial(self._read_on_songs, some) for some in batches(listed, _ROUND)]
        if self._chosen.lastfm_key:
            steps += [partial(self._tag_songs, some) for some in batches(self._tracks, _ROUND)]
        return steps

    def artist_counts(self) -> dict[str, int]:
        meant = self._meant(self._acts)
        unknown = {key for key, ids in meant.items() if not ids} - terms.namesakes(self._library).keys()
        return {
            "artists": len(meant),
            "identified": sum(map(bool, meant.values())),
            "undecided": len(credits.namesakes_of(self._library, unknown)),
        }

    def _tag_artists(self, acts: Mapping[str, Act]) -> None:
        picks = terms.namesakes(self._library)
        unnamed = [key for key, act in acts.items() if not all(credit.ids for credit in act.credits)]

        def search(keys: Sequence[str]) -> dict[str, object]:
            found = self._musicbrainz.namesakes([acts[key].name for key in keys])
            return {key: found[acts[key].name] for key in keys}

        try:
            self.requests.update(LookupType.NAMESAKES, unnamed, (search, musicbrainz.NAMES_PER_REQUEST))
            namesakes = credits.namesakes_of(self._library, acts)
            searched = {key: {artist.id for artist in found} for key, found in namesakes.items()}
            self.requests.update(
                LookupType.ARTIST,
                [
                    id_
                    for key, ids in self._meant(acts).items()
                    for id_ in ids
                    if id_ not in searched.get(key, ())
                ],
                (self._listenbrainz.artists, listenbrainz.IDS_PER_REQUEST),
                (self._musicbrainz.artists, musicbrainz.IDS_PER_REQUEST),
            )
            doubtful = [
                artist.id
                for key, found in namesakes.items()
                if key not in picks and credits.in_doubt(acts[key], found) and acts[key].albums
                for artist in found
            ]
            self.requests.update(
                LookupType.ALBUMS,
                doubtful,
                (self._listenbrainz.albums, listenbrainz.IDS_PER_REQUEST),
                one_per_request(self._musicbrainz.albums),
            )
        finally:
            credits.judge(self._library, acts)
            self._deliver(acts)

    def _tag_artists_by_name(self, acts: Mapping[str, Act]) -> None:
        namesakes, picks = credits.namesakes_of(self._library, acts), terms.namesakes(self._library)
        keys = [key for key in acts if artists.is_one_artist(key, namesakes, picks)]
        self.requests.update(
            LookupType.ARTIST_TAGS,
            keys,
            one_per_request(lambda key: self._lastfm.artist_tags(acts[key].name)),
        )
        self._deliver(acts)

    def _read_on_artists(self, acts: Mapping[str, Act]) -> None:
        ids = list(chain.from_iterable(self._meant(acts).values()))
        self.requests.update(
            LookupType.ENTITY,
            ids,
            (self._listenbrainz.entities, listenbrainz.IDS_PER_REQUEST),
            one_per_request(lambda id_: self._musicbrainz.look_up(id_)[1]),
        )
        entities = self._stored(LookupType.ENTITY, ids)
        self.requests.update(LookupType.PAGE, entities, (self._wikidata.pages, wikidata.IDS_PER_REQUEST))
        pages = self._stored(LookupType.PAGE, entities)
        self.requests.update(
            LookupType.ARTIST_ARTICLE, pages, (self._wikipedia.articles, wikipedia.TITLES_PER_REQUEST)
        )

    def _read_on_terms(self) -> None:
        """Only genres and public tags are sent: a grouping or a term that the user typed may be private."""
        genres = Counter(chain.from_iterable(sorted(act.genres) for act in self._acts.values()))
        lists = {tuple(listed) for found in self._found.values() for listed in found.by_source.values()}
        tags = Counter(chain.from_iterable(sorted(lists)))
        wanted = [term for term, acts in (genres + tags).most_common() if acts > 1 or term in genres]
        source = (self._wikipedia.term_articles, wikipedia.TITLES_PER_REQUEST)
        self.requests.update(LookupType.TERM_ARTICLE, wanted[:_MOST_TERMS], source)

    def _read_on_songs(self, some: Sequence[Track]) -> None:
        songs = _songs(some)

        def read(keys: Sequence[str]) -> dict[str, object]:
            return dict(zip(keys, self._wikipedia.song_articles([songs[key] for key in keys]), strict=True))

        self.requests.update(LookupType.SONG_ARTICLE, songs, (read, wikipedia.TITLES_PER_REQUEST))

    def _tag_songs(self, some: Sequence[Track]) -> None:
        songs = _songs(some)
        self.requests.update(
            LookupType.SONG_TAGS, songs, one_per_request(lambda key: self._lastfm.song_tags(*songs[key]))
        )
        artists.apply(self._library, some, self._found)

    def _deliver(self, acts: Mapping[str, Act]) -> None:
        artists.apply(self._library, [track for act in acts.values() for track in act.tracks], self._found)

    def _meant(self, acts: Mapping[str, Act]) -> dict[str, list[str]]:
        picks, verdicts = (
            terms.namesakes(self._library),
            lookup_cache.get(self._library, LookupType.MATCH, acts),
        )
        return {
            key: [id_ for credit in act.credits for id_ in credit.meant(picks, verdicts)]
            for key, act in acts.items()
        }

    def _stored(self, kind: LookupType, keys: Sequence[str]) -> list[str]:
        stored = lookup_cache.get(self._library, kind, keys)
        return [stored[key] for key in keys if stored.get(key)]


def _songs(some: Sequence[Track]) -> dict[str, tuple[str, str]]:
    """The lead artist and the title to ask for, by song key."""
    return {
        key: (credits.credits_of(track)[0].name, _without_edition(track.name))
        for track in some
        if (key := credits.song_key(track))
    }


def _without_edition(title: str) -> str:
    """The shortest start of `title`, in its own spelling, that is the same song."""
    bare = names.bare_title(title)
    starts = (title[:end].strip() for end in range(len(title)) if title.startswith(("(", "[", " - "), end))
    return next((start for start in starts if names.bare_title(start) == bare), title)
