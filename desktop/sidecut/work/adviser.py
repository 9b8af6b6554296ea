"""Everything that Sidecut proposes. The command line calls it directly, and the window in a child process.

The adviser only reads the library. It keeps the song space and the fitted methods between questions, and
tells from the library's revisions when they are stale.
"""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sidecut.errors import SidecutError
from sidecut.library import opinions, playlists, settings
from sidecut.library.database import Library
from sidecut.taste import atlas, mix, order, propose, similar, split, suggest
from sidecut.taste.songs import Rows
from sidecut.taste.suggest import picks
from sidecut.taste.suggest.method import Fitted, in_any
from sidecut.work.advice import Atlas, Draft, Flow, Homes, Misfit, Sides, Suggestion, Suggestions
from sidecut.work.catalogue import Catalogue
from sidecut.work.progress import Progress

_RELOAD_SHARE = 0.03  # of its time that the adviser may spend reading in a running scan or analysis
_HOMES_AT_ONCE = 10_000


class Adviser:
    def __init__(self, path: Path) -> None:
        self._library = Library(path)
        self._revisions: Mapping[Any, int] = {}
        self._good_until = 0.0
        self._splitter: tuple[object, list[int], split.Splitter] | None = None
        self._atlas: Atlas | None = None
        self._load()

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
        self._refresh()
        ids, members, fitted = self._fit(method, also=playlist_id)
        allowed = self._unsorted() if unsorted else self._allowed
        space, index = self._catalogue.space, ids.index(playlist_id)
        found = picks.suggestions(space, fitted, members, index, allowed=allowed, count=count)
        songs = [Suggestion(int(self._catalogue.ids[pick.row]), pick.score, pick.why) for pick in found]
        return Suggestions(songs, fitted.exact)

    def homes(self, count: int, *, method: str = "") -> Homes:
        """The `count` best playlists for each song that is in none."""
        self._refresh()
        ids, members, fitted = self._fit(method)
        rows = np.flatnonzero(self._unsorted())
        best = np.zeros((len(rows), min(count, len(ids))), np.intp)
        chances = np.zeros(best.shape, np.float32)
        for start in range(0, len(rows) if ids else 0, _HOMES_AT_ONCE):
            block = slice(start, start + _HOMES_AT_ONCE)
            every = fitted.probabilities(rows[block])
            best[block] = np.argsort(-every, axis=1, kind="stable")[:, :count]
            chances[block] = np.take_along_axis(every, best[block], axis=1)
        copies = self._catalogue.space.copies
        there = np.zeros(len(rows), bool)
        for column, own in enumerate(members):
            there |= (best[:, 0] == column) & np.isin(copies[rows], copies[own])
        return Homes(self._catalogue.ids[rows], np.array(ids, np.int64)[best], chances, copies[rows], there)

    def misfits(self) -> list[Misfit]:
        self._refresh()
        ids, members, fitted = self._fit("")
        return [
            Misfit(
                int(self._catalogue.ids[each.row]),
                ids[each.playlist],
                each.score,
                None if each.better is None else ids[each.better],
                each.better_score,
            )
            for each in picks.misfits(self._catalogue.space, fitted, members)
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
    ) -> Sides:
        """Two sides of these tracks. `pins` holds some of them, by id, on side 0 or 1."""
        method = method or settings.load(self._library).split_method
        question = tuple(track_ids), method, aspect
        if self._splitter is None or self._splitter[0] != question:
            rows = self._rows(list(dict.fromkeys(track_ids)))
            # A playlist that holds all these songs is the one being split, or no different from it.
            others = [own for own in self._taught().values() if not np.isin(rows, own).all()]
            prepared = split.prepare(
                self._catalogue.space, rows, playlists=others, method=method, aspect=aspect
            )
            self._splitter = question, self._catalogue.track_ids(rows), prepared
        _, ids, splitter = self._splitter
        pinned = {index: pins[track_id] for index, track_id in enumerate(ids) if pins and track_id in pins}
        found = splitter.arrange(pinned, even=even, cut=cut)
        per_song = found.sides.tolist(), found.positions.tolist(), found.doubtful.tolist()
        return Sides(ids, *per_song, found.cut, found.names, found.explanation, found.real)

    def similar(self, track_id: int, count: int) -> list[Suggestion]:
        (row,) = self._rows([track_id], all_needed=True)
        rows, scores = similar.nearest(self._catalogue.space, row, allowed=self._allowed, count=count)
        return list(map(Suggestion, self._catalogue.track_ids(rows), scores.tolist()))

    def propose(self, count: int) -> list[Draft]:
        self._refresh()
        found = propose.propose(self._catalogue.space, allowed=self._allowed, count=count)
        return [Draft(each.name, self._catalogue.track_ids(each.rows), each.why) for each in found]

    def mix(self, liked: Sequence[int], disliked: Sequence[int], length: int) -> list[int]:
        seeds = self._rows(list(dict.fromkeys(liked)), all_needed=True)
        space, unwanted = self._catalogue.space, self._catalogue.rows(disliked)
        rows = mix.mix(space, seeds, disliked=unwanted, allowed=self._allowed, length=length)
        return self._catalogue.track_ids(rows)

    def path(self, start: int, end: int, length: int) -> list[int]:
        first, last = self._rows([start, end], all_needed=True)
        rows = mix.path(self._catalogue.space, first, last, allowed=self._allowed, length=length)
        return self._catalogue.track_ids(rows)

    def order(self, playlist_id: int) -> Flow:
        """A smoother order. Entries that match no track keep their places."""
        entries = playlists.entries(self._library, playlist_id)
        songs = {position: entry.track_id for position, entry in enumerate(entries) if entry.track_id}
        rows = self._rows(list(songs.values()), all_needed=True)
        found = order.order(self._catalogue.space, rows)
        source = dict(zip(songs, np.array(list(songs), int)[found.order].tolist(), strict=True))
        positions = [source.get(position, position) for position in range(len(entries))]
        return Flow(positions, found.before.tolist(), found.after.tolist())

    def atlas(self) -> Atlas:
        self._refresh()
        if self._atlas is None:
            self._atlas = Atlas(self._catalogue.ids, atlas.layout(self._catalogue.space))
        return self._atlas

    def evaluate(self, *, progress: Progress) -> list[dict[str, Any]]:
        """One row for each method of each task, cross-validated on the user's playlists."""
        from sidecut.taste.split.evaluation import evaluate as evaluate_splits
        from sidecut.taste.suggest.evaluation import evaluate as evaluate_suggestions

        self._refresh()
        space, members = self._catalogue.space, list(self._taught().values())
        reports: dict[str, Sequence[Any]] = {
            "suggest": evaluate_suggestions(space, members, progress=lambda done, of: progress(done, 2 * of)),
            "split": evaluate_splits(space, members, progress=lambda done, of: progress(of + done, 2 * of)),
        }
        return [{"task": task, **asdict(report)} for task, rows in reports.items() for report in rows]

    def _load(self) -> None:
        started = time.monotonic()
        self._fitted: dict[str, tuple[object, Fitted]] = {}
        self._splitter = self._atlas = None
        vars(self).pop("_catalogue", None)  # two of a large library would not fit the memory allowed
        self._songs_seen: list[int | None] = []
        seen = self._song_revisions()
        self._catalogue = Catalogue(self._library)
        self._songs_seen = seen
        self._revisions = {}
        self._good_until = started + (time.monotonic() - started) / _RELOAD_SHARE

    def _song_revisions(self) -> list[int | None]:
        revisions = self._library.revisions()
        return [revisions.get("tracks"), revisions.get("sounds"), revisions.get("models")]

    def _refresh(self) -> None:
        if time.monotonic() > self._good_until and self._song_revisions() != self._songs_seen:
            self._load()
        library, rows, seen = self._library, self._catalogue.rows, self._revisions
        with library.snapshot():
            self._revisions = {"loaded": 1, **library.revisions()}
            if not seen or seen.get("playlists") != self._revisions.get("playlists"):
                self._playlists = playlists.every(library)
                members, dismissed = playlists.members(library), opinions.dismissed(library)
                self._members = {each.id: np.sort(rows(members[each.id])) for each in self._playlists}
                self._dismissed = {each.id: rows(dismissed[each.id]) for each in self._playlists}
            if not seen or seen.get("opinions") != self._revisions.get("opinions"):
                self._allowed = self._catalogue.offerable(opinions.exclusions(library))

    def _rows(self, track_ids: Sequence[int], *, all_needed: bool = False) -> Rows:
        """The rows of tracks that the user has named, which may be newer than the catalogue."""
        if len(self._catalogue.rows(track_ids)) < len(track_ids):
            self.catch_up()
        self._refresh()
        rows = self._catalogue.rows(track_ids)
        if all_needed and len(rows) < len(track_ids):
            raise SidecutError("That song is no longer in the library")
        return rows

    def _taught(self) -> dict[int, Rows]:
        return {each.id: self._members[each.id] for each in self._playlists if each.learn}

    def _unsorted(self) -> NDArray[np.bool_]:
        return self._allowed & ~in_any(list(self._members.values()), len(self._allowed))

    def _fit(self, method: str, *, also: int | None = None) -> tuple[list[int], list[Rows], Fitted]:
        """A method fitted on the playlists to learn from, and `also` on that one."""
        method = method or settings.load(self._library).suggest_method
        if method not in suggest.METHODS:
            raise SidecutError(f"There is no method “{method}”; choose from {', '.join(suggest.METHODS)}")
        taught = self._taught()
        if also is not None:
            taught[also] = self._members[playlists.get(self._library, also).id]
        ids, members = list(taught), list(taught.values())
        question = self._revisions.get("playlists"), ids
        answered, fitted = self._fitted.get(method, (None, None))
        if fitted is None or answered != question or not fitted.exact:
            dismissed = [self._dismissed[playlist_id] for playlist_id in ids]
            fit = suggest.METHODS[method].fit
            fitted = fit(self._catalogue.space, members, dismissed=dismissed, previous=fitted)
            self._fitted[method] = question, fitted
        return ids, members, fitted
