"""The default method: kernel ridge, corrected and calibrated on the user's own playlists.

`ridge` scores every song for every playlist as if the song were left out. `evidence` adds what each view
says by itself. Because all of that is held out, `stacker` can learn from the sorted songs how far to trust
what, and its answer is a probability. `homes` then lowers it for songs unlike any that were ever sorted,
and dismissals for songs like those that were turned down.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from sidecut.taste import views
from sidecut.taste.songs import DESCRIPTORS, Floats, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.suggest import ridge, stacker
from sidecut.taste.suggest.evidence import Census, Evidence, take_census
from sidecut.taste.suggest.homes import chance_of_home
from sidecut.taste.suggest.kernel import kernel_of
from sidecut.taste.suggest.method import (
    Fitted,
    highest,
    in_any,
    membership,
    same_lists,
    sample,
    without_dismissed,
)
from sidecut.taste.suggest.ridge import Ridge
from sidecut.taste.suggest.stacker import Stacker

_PAIRS_AT_ONCE = 100_000
_TRAINING_PAIRS = 500_000
#: Most pairs of song and playlist are plainly wrong. This share of them stands in for all in training.
_EASY_SHARE = 0.15
_EASY_SCORE = 0.05


@dataclass(frozen=True, eq=False)
class Blend:
    space: SongSpace
    solved: Ridge  # the last exact scores
    current: Ridge  # the same, or nudged after an edit
    census: Census
    model: Stacker
    homes: Floats
    dismissed: Sequence[Rows]
    senses = frozenset({"term", "artist", "year", *DESCRIPTORS})

    @property
    def exact(self) -> bool:
        return self.current is self.solved

    def probabilities(self, rows: Rows) -> Floats:
        found = np.zeros((len(rows), len(self.current.playlists)), np.float32)
        if found.size:
            step = max(1, _PAIRS_AT_ONCE // found.shape[1])
            for start in range(0, len(rows), step):
                chunk = slice(start, start + step)
                found[chunk] = self._chances(self._evidence, rows[chunk], slice(None))
        return found

    def shortlist(self, index: int, candidates: Rows) -> tuple[Rows, Floats]:
        rows = np.sort(candidates[highest(self.current.scores[index][candidates])])
        column = slice(index, index + 1)
        evidence = Evidence(self.space, self.current.playlists[column], self.census)
        return rows, self._chances(evidence, rows, column)[:, 0]

    def likeness(self, rows: Rows, columns: Rows) -> Floats:
        return self.current.kernel.cosines(rows, columns)

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self.space, self.current.playlists, self.census)

    def _chances(self, evidence: Evidence, rows: Rows, columns: slice) -> Floats:
        rivals = self.current.of(rows)
        scores = rivals[:, columns]
        features = evidence.features(rows, scores, rivals)
        correction = self.model.correction(features.reshape(len(features), scores.size))
        chances = expit(_guess(scores) + correction.reshape(scores.shape))
        chances *= np.where(self.census.is_sorted[rows], 1, self.homes[rows])[:, None]
        chances[:, [not len(members) for members in self.current.playlists[columns]]] = 0
        return without_dismissed(self, chances, rows, self.dismissed[columns])


class Default:
    label = "Sound, tags and your playlists"

    def fit(
        self,
        space: SongSpace,
        playlists: Sequence[Rows],
        *,
        dismissed: Sequence[Rows] = (),
        previous: Fitted | None = None,
    ) -> Blend:
        playlists = [np.sort(np.asarray(members, np.intp)) for members in playlists]
        dismissed = list(dismissed)
        last = previous if isinstance(previous, Blend) and previous.space is space else None
        unchanged = last is not None and same_lists(last.current.playlists, playlists)
        if last and unchanged and (last.exact or not same_lists(last.dismissed, dismissed)):
            return replace(last, dismissed=dismissed)
        census = take_census(space, in_any(playlists, len(space)))
        if last and not unchanged and (nudged := ridge.nudge(last.solved, playlists)):
            return replace(last, current=nudged, census=census, dismissed=dismissed)
        solved = ridge.solve(kernel_of(space), playlists, last.solved if last else None)
        best = np.zeros(len(space), np.float32)
        for column in solved.scores:
            np.maximum(best, column, out=best)
        homes = chance_of_home(space, census.is_sorted, best)
        return Blend(space, solved, solved, census, _train(space, solved, census), homes, dismissed)


def _guess(scores: Floats) -> Floats:
    """Log odds from ridge scores, which are probabilities already but for their ends."""
    rounded = np.logaddexp(np.float32(0), 30 * scores - 1) / 30
    return views.dense(logit(np.clip(rounded, 0.002, 0.95)))


def _train(space: SongSpace, solved: Ridge, census: Census) -> Stacker:
    playlists = solved.playlists
    rows = np.union1d(np.flatnonzero(census.is_sorted), ridge.background(len(space)))
    rows = sample(rows, _TRAINING_PAIRS // max(len(playlists), 1))
    scores = solved.of(rows)
    labels = views.dense(membership(playlists, len(space)).T.tocsr()[rows])
    features = Evidence(space, playlists, census).features(rows, scores, scores)
    chance = np.where((labels > 0) | (scores > _EASY_SCORE), 1, _EASY_SHARE)
    kept = np.random.default_rng(0).random(chance.shape) < chance
    weights = np.where(census.is_sorted[rows, None], 1, ridge.BACKGROUND_WEIGHT) / chance
    return stacker.train(features[:, kept], _guess(scores[kept]), labels[kept], views.dense(weights[kept]))
