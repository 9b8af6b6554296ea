"""Everything that Sidecut proposes. The command line calls it directly, and the window in a child process.

The recommender makes no edit. It follows edits at each question, and other changes to the songs when
it is told to, since fitting them takes seconds in a large library.
"""

import gc
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any

import numpy as np

from sidecut import names
from sidecut.errors import SidecutError
from sidecut.library import feedback, playlists, settings, tracks
from sidecut.library.database import Library
from sidecut.taste import holiday, mix, order, relevance, similar, split, suggest
from sidecut.taste.songs import Rows
from sidecut.taste.split.ways import ways
from sidecut.taste.suggest import families, ranking
from sidecut.taste.suggest.misfits import misfits
from sidecut.work import smart_playlists
from sidecut.work.process.progress import Progress
from sidecut.work.recommend import generations, playlist_words, proposing
from sidecut.work.recommend.model_cache import ModelCache
from sidecut.work.recommend.results import (
    BestPlaylists,
    Draft,
    Flow,
    MapLayout,
    Misfit,
    Ranking,
    Sides,
    Suggestion,
    Suggestions,
    Way,
)

_SONGS_AT_ONCE = 10_000
_MOST_FOR_WAYS = 5000  # songs; trying every aspect on more would hold up the user's first drag


class Recommender:
    def __init__(self, path: Path, *, allow_outdated: bool = False) -> None:
        """With `allow_outdated`, it answers from the latest kept fits until another process renews them."""
        gc.set_threshold(100_000)  # loading the songs makes many objects and no garbage
        self._library, self._allow_outdated = Library(path), allow_outdated
        self._library.spare_memory()
        self._cache: ModelCache | None = None

    def close(self) -> None:
        self._drop()
        self._library.close()

    def keep(self) -> None:
        """Publish what has been fitted, for the next start."""
        if self._cache:
            self._cache.catalogue.store.publish()

    def prepare(self) -> None:
        """Compute what the usual questions need."""
        cache = self._loaded()
        cache.open_to(cache.space.without_duplicates(np.zeros(0, np.intp)))  # duplicates and holiday music
        cache.fitted_method("default")  # the only one that is kept
        relevance.prepare(cache.space)

    def drop_stale_songs(self) -> float | None:
        """If the songs have changed, load them at the next question. Returns about how long that takes.

        None means that the answers stay as they are, until another process has fitted the songs anew.
        """
        if not (self._cache and self._cache.is_stale):
            return 0.0
        self.keep()
        latest = generations.renewable(self._library) if self._allow_outdated else None
        if latest == self._cache.catalogue.store.stamp:
            return None
        songs, self._cache = len(self._cache.space), None
        return 0.0 if latest else songs / generations.SONGS_A_SECOND

    def methods(self) -> dict[str, dict[str, str]]:
        """The label of each method of each task."""
        tables: dict[str, Mapping[str, Any]] = {"suggest": suggest.METHODS, "split": split.METHODS}
        return {task: {key: method.label for key, method in table.items()} for task, table in tables.items()}

    def suggest(
        self, playlist_id: int, count: int, *, unsorted: bool = False, method: str = ""
    ) -> Suggestions:
        if (playlist := playlists.get(self._library, playlist_id)).rule:
            raise SidecutError(f"“{playlist.name}” is a smart playlist, so it follows its rule")
        cache = self._knowing(playlists.track_ids(playlists.entries(self._library, playlist_id)), share=0.5)
        allowed = (cache.unsorted if unsorted else cache.allowed) & playlist_words.obeying(
            self._library, cache, playlist
        )
        allowed &= ~cache.barred(playlist_id)
        fitted = cache.fitted_method(method, also=playlist_id)  # last, which keeps the peak of memory low
        found = ranking.suggestions(cache.space, fitted, playlist_id, allowed=allowed, count=count)
        songs = [Suggestion(int(cache.catalogue.ids[each.row]), each.score, each.why) for each in found]
        weak = frozenset(song.track_id for song, each in zip(songs, found, strict=True) if each.is_weak)
        members = fitted.playlists[playlist_id]
        songs = playlist_words.with_name(
            self._library, cache, playlist, members, songs, allowed=allowed, count=count
        )
        return Suggestions(songs, fitted.exact, weak)

    def rank(self, words: str) -> Ranking:
        """Holiday songs and those kept apart are left out, unless the words are about them."""
        cache = self._loaded()
        found = cache.word_ranker.rank(words)
        rows = cache.catalogue.rows(found.track_ids.tolist())
        everywhere = settings.load(self._library).holiday_everywhere or bool(holiday.is_named(words))
        return found.only(cache.reserves.open_to(rows[found.fits], with_holiday=everywhere)[rows])

    def refresh_smart_playlists(self) -> None:
        self.drop_stale_songs()
        cache = self._loaded()
        outdated = cache.catalogue.store.stamp if cache.is_stale else None
        smart_playlists.refresh(self._library, self.rank, outdated=outdated)

    def best_playlists(self, count: int, *, method: str = "") -> BestPlaylists:
        """The `count` best playlists for each song that is in none."""
        cache = self._loaded()
        fitted = cache.fitted_method(method)
        ids = list(fitted.playlists)
        rows = np.flatnonzero(cache.unsorted)
        best = np.zeros((len(rows), min(count, len(ids))), np.intp)
        chances = np.zeros(best.shape, np.float32)
        strict = {
            ids.index(each.id): playlist_words.obeying(self._library, cache, each)
            for each in playlists.every(self._library)
            if each.id in ids
        }
        for key in cache.removed.keys() & ids:
            strict[ids.index(key)] &= ~cache.space.duplicates_of(cache.removed[key])
        for start in range(0, len(rows) if ids else 0, _SONGS_AT_ONCE):
            block = slice(start, start + _SONGS_AT_ONCE)
            every = fitted.probabilities(rows[block])
            for column, obeys in strict.items():
                every[:, column] *= obeys[rows[block]]
            families.choose_generation(every, ids, cache.parents)
            best[block] = np.argsort(-every, axis=1, kind="stable")[:, :count]
            chances[block] = np.take_along_axis(every, best[block], axis=1)
        groups = cache.space.duplicate_groups
        there = np.zeros(len(rows), bool)
        for column, own in enumerate(fitted.playlists.values()):
            there |= (best[:, 0] == column) & np.isin(groups[rows], groups[own])
        return BestPlaylists(
            cache.catalogue.ids[rows], np.array(ids, np.int64)[best], chances, groups[rows], there
        )

    def misfits(self) -> list[Misfit]:
        """Songs that are probably in the wrong playlist, but for those that the user says belong."""
        cache = self._loaded()
        held, confirmed = playlists.members(self._library), feedback.confirmed(self._library)
        found = [
            Misfit(int(cache.catalogue.ids[each.row]), *astuple(each)[1:])
            for each in misfits(cache.space, cache.fitted_method())
        ]
        return [
            each
            for each in found
            # A parent is learned with its halves' songs, which it need not hold.
            if each.track_id in held[each.playlist_id] and each.track_id not in confirmed[each.playlist_id]
        ]

    def split(
        self,
        track_ids: Sequence[int],
        *,
        method: str = "",
        aspect: str = "overall",
        pins: Mapping[int, int] | None = None,
        even: bool = False,
        cut: float | None = None,
        first_side: Sequence[int] = (),
    ) -> Sides:
        """Two sides of these tracks. `pins` holds some of them, by id, on side 0 or 1.

        `first_side` has tracks that were on side 0 before, so that the sides never trade places.
        """
        method = method or settings.load(self._library).split_method
        ids = list(dict.fromkeys(track_ids))
        splitter = self._cache_with(ids)[0].splitter(ids, method, aspect)
        pinned = {index: pins[track_id] for index, track_id in enumerate(ids) if pins and track_id in pins}
        found = splitter.oriented(np.flatnonzero(np.isin(ids, first_side))).arrange(
            pinned, even=even, cut=cut
        )
        per_song = found.sides.tolist(), found.positions.tolist(), found.doubtful.tolist()
        unheard = int((~splitter.space.analysed[splitter.rows]).sum())
        caveat = f" Sidecut has not heard {unheard:,} of these songs." if unheard > len(ids) / 5 else ""
        return Sides(
            ids, *per_song, found.cut, found.names, found.explanation + caveat, found.real, found.traits
        )

    def ways(self, track_ids: Sequence[int], *, method: str = "") -> list[Way]:
        """The best two or three ways to split these tracks, unless one is clearly it."""
        method = method or settings.load(self._library).split_method
        ids = list(dict.fromkeys(track_ids))
        if len(ids) > _MOST_FOR_WAYS:
            return []
        cache = self._cache_with(ids)[0]
        found = ways(lambda aspect: cache.splitter(ids, method, aspect).arrange())
        return [
            Way(aspect, each.names, (int((each.sides == 0).sum()), int(each.sides.sum())))
            for aspect, each in found.items()
        ]

    def similar(self, track_id: int, count: int) -> list[Suggestion]:
        cache, (row,) = self._cache_with([track_id])
        allowed = cache.allowed & cache.open_to(np.array([row]))
        rows, scores = similar.nearest(
            cache.space, row, profiles=cache.profiles, allowed=allowed, count=count
        )
        return list(map(Suggestion, cache.catalogue.track_ids(rows), scores.tolist()))

    def propose(self, count: int, shown: Sequence[Draft] = ()) -> list[Draft]:
        """New playlists, of other songs than those `shown` before."""
        return proposing.proposals(self._library, self._loaded(), count, shown)

    def mix(self, liked: Sequence[int], disliked: Sequence[int], length: int) -> list[int]:
        cache, seeds = self._cache_with(list(dict.fromkeys(liked)))
        space, unwanted = cache.space, cache.catalogue.rows(disliked)
        allowed = cache.allowed & cache.open_to(seeds)
        rows = mix.mix(
            space, seeds, profiles=cache.profiles, disliked=unwanted, allowed=allowed, length=length
        )
        return cache.catalogue.track_ids(rows)

    def path(self, start: int, end: int, length: int) -> list[int]:
        cache, ends = self._cache_with([start, end])
        allowed = cache.allowed & cache.open_to(ends)
        rows = mix.path(cache.space, *ends, profiles=cache.profiles, allowed=allowed, length=length)
        return cache.catalogue.track_ids(rows)

    def order(self, playlist_id: int) -> Flow:
        """A smoother order. Entries that match no track keep their places."""
        entries = playlists.entries(self._library, playlist_id)
        songs = {position: entry.track_id for position, entry in enumerate(entries) if entry.track_id}
        cache, rows = self._cache_with(list(songs.values()))
        found = order.order(cache.space, rows)
        source = dict(zip(songs, np.array(list(songs), int)[found.order].tolist(), strict=True))
        positions = [source.get(position, position) for position in range(len(entries))]
        return Flow(positions, found.before.tolist(), found.after.tolist(), found.summary)

    def likely_playlists(self, track_ids: Sequence[int]) -> dict[int, float]:
        """For each playlist that is learned from, the mean chance that these songs belong in it."""
        cache = self._loaded()
        rows, fitted = cache.catalogue.rows(track_ids[:_SONGS_AT_ONCE]), cache.fitted_method()
        if not (len(rows) and fitted.playlists):
            return {}
        return dict(zip(fitted.playlists, fitted.probabilities(rows).mean(axis=0).tolist(), strict=True))

    def duplicates(self) -> list[list[int]]:
        """The tracks of each song that the library has more than once, with the best copy first."""
        cache = self._loaded()
        groups = cache.space.duplicate_groups
        repeated = np.flatnonzero(np.bincount(groups)[groups] > 1)
        ids = cache.catalogue.track_ids(repeated)
        known = tracks.by_id(self._library, ids)
        songs = defaultdict(list)
        for group, track_id in zip(groups[repeated].tolist(), ids, strict=True):
            if track_id in known and known[track_id].state in ("present", "offline"):
                songs[group].append(known[track_id])
        ranked = [
            sorted(each, key=lambda copy: copy.quality, reverse=True) for each in songs.values() if each[1:]
        ]
        ranked.sort(
            key=lambda copies: min(
                (not copy.artist, names.fold(f"{copy.artist} {copy.name}")) for copy in copies
            )
        )
        return [[copy.id for copy in copies] for copies in ranked]

    def map_layout(self) -> MapLayout:
        return self._loaded().layout

    def evaluate(self, *, progress: Progress) -> list[dict[str, Any]]:
        """One row for each method of each task, cross-validated on the user's playlists."""
        from sidecut.taste.split.evaluation import evaluate as evaluate_splits
        from sidecut.taste.suggest.evaluation import evaluate as evaluate_suggestions

        cache = self._loaded()
        space, members = cache.space, list(cache.training_playlists.values())
        reports: dict[str, Sequence[Any]] = {
            "suggest": evaluate_suggestions(space, members, progress=lambda done, of: progress(done, 2 * of)),
            "split": evaluate_splits(space, members, progress=lambda done, of: progress(of + done, 2 * of)),
        }
        return [{"task": task, **asdict(report)} for task, rows in reports.items() for report in rows]

    def _drop(self) -> None:
        self.keep()
        self._cache = None

    def _loaded(self) -> ModelCache:
        if self._cache:
            self._cache.follow_edits()
        else:
            self._cache = ModelCache(self._library, allow_outdated=self._allow_outdated)
        return self._cache

    def _knowing(self, track_ids: Sequence[int], *, share: float = 1.0) -> ModelCache:
        """The cache, made anew if it is too old to know this share of the tracks."""
        cache = self._loaded()
        if len(cache.catalogue.rows(track_ids)) < share * len(track_ids) and cache.is_stale:
            self._drop()
            cache = self._cache = ModelCache(self._library, allow_outdated=False)
        return cache

    def _cache_with(self, track_ids: Sequence[int]) -> tuple[ModelCache, Rows]:
        """The cache and the rows of tracks that the user has named."""
        cache = self._knowing(track_ids)
        if len(rows := cache.catalogue.rows(track_ids)) < len(track_ids):
            raise SidecutError("Some of those songs are no longer in the library")
        return cache, rows
