"""Everything that Sidecut proposes. The command line calls it directly, and the window in a child process.

The recommender only reads the library. It keeps its `ModelCache` between questions, until that is stale.
"""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from sidecut.errors import SidecutError
from sidecut.library import playlists, settings
from sidecut.library.database import Library
from sidecut.taste import mix, order, propose, similar, split, suggest
from sidecut.taste.songs import Rows
from sidecut.taste.suggest import ranking
from sidecut.work.process.progress import Progress
from sidecut.work.recommend.model_cache import ModelCache
from sidecut.work.recommend.results import (
    BestPlaylists,
    Draft,
    Flow,
    MapLayout,
    Misfit,
    Sides,
    Suggestion,
    Suggestions,
)

_RELOAD_SHARE = 0.03  # of its time that the recommender may spend reading in a running scan or analysis
_HOMES_AT_ONCE = 10_000


class Recommender:
    def __init__(self, path: Path) -> None:
        self._library = Library(path)
        self._cache: ModelCache | None = None
        self._good_until = 0.0
        self._splitter: tuple[object, list[int], split.Splitter] | None = None

    def close(self) -> None:
        self._library.close()

    def catch_up(self) -> None:
        """Take in every change to the songs at the next question, whatever it costs."""
        self._good_until = 0.0

    def methods(self) -> dict[str, dict[str, str]]:
        """The label of each method of each task."""
        tables: dict[str, Mapping[str, Any]] = {"suggest": suggest.METHODS, "split": split.METHODS}
        return {task: {key: method.label for key, method in table.items()} for task, table in tables.items()}

    def suggest(
        self, playlist_id: int, count: int, *, unsorted: bool = False, method: str = ""
    ) -> Suggestions:
        known = self._known()
        fitted = known.fitted_method(method, also=playlist_id)
        allowed = known.unsorted if unsorted else known.allowed
        found = ranking.suggestions(known.space, fitted, playlist_id, allowed=allowed, count=count)
        songs = [Suggestion(int(known.catalogue.ids[each.row]), each.score, each.why) for each in found]
        return Suggestions(songs, fitted.exact)

    def homes(self, count: int, *, method: str = "") -> BestPlaylists:
        """The `count` best playlists for each song that is in none."""
        known = self._known()
        fitted = known.fitted_method(method)
        ids = list(fitted.playlists)
        rows = np.flatnonzero(known.unsorted)
        best = np.zeros((len(rows), min(count, len(ids))), np.intp)
        chances = np.zeros(best.shape, np.float32)
        for start in range(0, len(rows) if ids else 0, _HOMES_AT_ONCE):
            block = slice(start, start + _HOMES_AT_ONCE)
            every = fitted.probabilities(rows[block])
            best[block] = np.argsort(-every, axis=1, kind="stable")[:, :count]
            chances[block] = np.take_along_axis(every, best[block], axis=1)
        groups = known.space.duplicate_groups
        there = np.zeros(len(rows), bool)
        for column, own in enumerate(fitted.playlists.values()):
            there |= (best[:, 0] == column) & np.isin(groups[rows], groups[own])
        return BestPlaylists(
            known.catalogue.ids[rows], np.array(ids, np.int64)[best], chances, groups[rows], there
        )

    def misfits(self) -> list[Misfit]:
        known = self._known()
        fitted = known.fitted_method()
        return [
            Misfit(
                int(known.catalogue.ids[each.row]),
                each.playlist_id,
                each.score,
                each.better,
                each.better_score,
            )
            for each in ranking.misfits(known.space, fitted)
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
        question = tuple(track_ids), method, aspect
        if self._splitter is None or self._splitter[0] != question:
            known, rows = self._knowing(list(dict.fromkeys(track_ids)))
            # A playlist that holds all these songs is the one being split, or no different from it.
            others = [own for own in known.taught.values() if not np.isin(rows, own).all()]
            prepared = split.prepare(known.space, rows, playlists=others, method=method, aspect=aspect)
            self._splitter = question, known.catalogue.track_ids(rows), prepared
        _, ids, splitter = self._splitter
        pinned = {index: pins[track_id] for index, track_id in enumerate(ids) if pins and track_id in pins}
        found = splitter.oriented(np.flatnonzero(np.isin(ids, first_side))).arrange(
            pinned, even=even, cut=cut
        )
        per_song = found.sides.tolist(), found.positions.tolist(), found.doubtful.tolist()
        unheard = int((~splitter.space.analysed[splitter.rows]).sum())
        caveat = f" Sidecut has not heard {unheard:,} of these songs." if unheard > len(ids) / 5 else ""
        return Sides(ids, *per_song, found.cut, found.names, found.explanation + caveat, found.real)

    def similar(self, track_id: int, count: int) -> list[Suggestion]:
        known, (row,) = self._knowing([track_id])
        rows, scores = similar.nearest(known.space, row, allowed=known.allowed, count=count)
        return list(map(Suggestion, known.catalogue.track_ids(rows), scores.tolist()))

    def propose(self, count: int) -> list[Draft]:
        known = self._known()
        found = propose.propose(known.space, allowed=known.allowed, count=count)
        return [Draft(each.name, known.catalogue.track_ids(each.rows), each.why) for each in found]

    def mix(self, liked: Sequence[int], disliked: Sequence[int], length: int) -> list[int]:
        known, seeds = self._knowing(list(dict.fromkeys(liked)))
        space, unwanted = known.space, known.catalogue.rows(disliked)
        rows = mix.mix(space, seeds, disliked=unwanted, allowed=known.allowed, length=length)
        return known.catalogue.track_ids(rows)

    def path(self, start: int, end: int, length: int) -> list[int]:
        known, (first, last) = self._knowing([start, end])
        rows = mix.path(known.space, first, last, allowed=known.allowed, length=length)
        return known.catalogue.track_ids(rows)

    def order(self, playlist_id: int) -> Flow:
        """A smoother order. Entries that match no track keep their places."""
        entries = playlists.entries(self._library, playlist_id)
        songs = {position: entry.track_id for position, entry in enumerate(entries) if entry.track_id}
        known, rows = self._knowing(list(songs.values()))
        found = order.order(known.space, rows)
        source = dict(zip(songs, np.array(list(songs), int)[found.order].tolist(), strict=True))
        positions = [source.get(position, position) for position in range(len(entries))]
        return Flow(positions, found.before.tolist(), found.after.tolist())

    def atlas(self) -> MapLayout:
        known = self._known()
        return MapLayout(known.catalogue.ids, known.layout)

    def evaluate(self, *, progress: Progress) -> list[dict[str, Any]]:
        """One row for each method of each task, cross-validated on the user's playlists."""
        from sidecut.taste.split.evaluation import evaluate as evaluate_splits
        from sidecut.taste.suggest.evaluation import evaluate as evaluate_suggestions

        known = self._known()
        space, members = known.space, list(known.taught.values())
        reports: dict[str, Sequence[Any]] = {
            "suggest": evaluate_suggestions(space, members, progress=lambda done, of: progress(done, 2 * of)),
            "split": evaluate_splits(space, members, progress=lambda done, of: progress(of + done, 2 * of)),
        }
        return [{"task": task, **asdict(report)} for task, rows in reports.items() for report in rows]

    def _known(self) -> ModelCache:
        started = time.monotonic()
        if self._cache and (started < self._good_until or not self._cache.songs_have_changed):
            self._cache.follow_edits()
        else:
            self._cache = self._splitter = None  # first, so that a large library is never held twice
            self._cache = ModelCache(self._library)
            self._good_until = started + (time.monotonic() - started) / _RELOAD_SHARE
        return self._cache

    def _knowing(self, track_ids: Sequence[int]) -> tuple[ModelCache, Rows]:
        """The rows of tracks that the user has named, which may be newer than what is known."""
        if len(self._known().catalogue.rows(track_ids)) < len(track_ids):
            self.catch_up()
        known = self._known()
        if len(rows := known.catalogue.rows(track_ids)) < len(track_ids):
            raise SidecutError("Some of those songs are no longer in the library")
        return known, rows
