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
from sidecut.taste.suggest import edits, ridge, stacker
from sidecut.taste.suggest.kernel import kernel_of
from sidecut.taste.suggest.method import Fitted, highest, in_any, membership, sample, without_dismissed
from sidecut.taste.suggest.pu_prior import chance_of_home
from sidecut.taste.suggest.ridge import Ridge
from sidecut.taste.suggest.stacker import Stacker
from sidecut.taste.suggest.stacker_features import Census, StackerFeatures, take_census

_PAIRS_AT_ONCE = 60_000
_TRAINING_PAIRS = 500_000
#: A song is trained on against its likeliest playlists, and a few of the others stand in for them all.
_LIKELY_PLAYLISTS = 24
_UNLIKELY_PLAYLISTS = 8
#: Two playlists are taken to share as many songs as predicted, with the weight of this many.
_PRIOR_OVERLAP = 1.0
#: The stacker has few examples of a new playlist, so its suggestions lean on the ridge alone: by half at this
#: size. Chosen on five people's libraries, where 5 to 40 do about as well.
_SONGS_TO_TRUST = 15


@dataclass(frozen=True, eq=False)
class Blend:
    space: SongSpace
    solved: Ridge  # the last exact scores
    current: Ridge  # the same, or nudged after an edit
    places: Rows  # where each current playlist is in `solved` and `model`, or `edits.NEW`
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
        return without_dismissed(self, found, rows, self.dismissed)

    def shortlist(self, index: int, candidates: Rows) -> tuple[Rows, Floats]:
        company = _company(self.current, index)
        rows = np.sort(candidates[highest((self.current.scores[index] * company)[candidates])])
        column = slice(index, index + 1)
        evidence = StackerFeatures(self.space, self.current.playlists[column], self.census)
        stacked = logit(np.clip(self._chances(evidence, rows, column)[:, 0], 1e-7, 1 - 1e-6))
        plain = logit(np.clip(self.current.scores[index][rows], 1e-4, 0.97))
        size = len(self.current.playlists[index])
        trust = size / (size + _SONGS_TO_TRUST)
        chances = views.dense(expit(trust * stacked + (1 - trust) * plain + np.log(company[rows])))
        return rows, without_dismissed(self, chances[:, None], rows, self.dismissed[column])[:, 0]

    def likeness(self, rows: Rows, columns: Rows) -> Floats:
        return self.current.kernel.likeness(rows, columns)

    @cached_property
    def _evidence(self) -> StackerFeatures:
        return StackerFeatures(self.space, self.current.playlists, self.census)

    def _chances(self, evidence: StackerFeatures, rows: Rows, columns: slice) -> Floats:
        rivals = self.current.of(rows)
        scores = rivals[:, columns]
        correction = self.model.correction(evidence.features(rows, scores, rivals), self.places[columns])
        chances: Floats = expit(_guess(scores) + correction)
        chances *= np.where(self.census.is_sorted[rows], 1, self.homes[rows])[:, None]
        chances[:, [not len(members) for members in self.current.playlists[columns]]] = 0
        return chances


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
        unchanged = last is not None and edits.same_lists(last.current.playlists, playlists)
        if last and unchanged and (last.exact or not edits.same_lists(last.dismissed, dismissed)):
            return replace(last, dismissed=dismissed)
        census = take_census(space, in_any(playlists, len(space)))
        if last and not unchanged:
            places = edits.origins(last.solved.playlists, playlists)
            if nudged := ridge.nudge(last.solved, playlists, places):
                return replace(last, current=nudged, places=places, census=census, dismissed=dismissed)
        solved = ridge.solve(kernel_of(space), playlists, last.solved if last else None)
        homes = chance_of_home(space, census.is_sorted)
        # One playlist more, which has no examples, is what `edits.NEW` finds.
        model = stacker.train(_examples(space, solved, census), playlists=len(playlists) + 1)
        return Blend(space, solved, solved, np.arange(len(playlists)), census, model, homes, dismissed)


def _company(scored: Ridge, index: int) -> Floats:
    """What the playlists that each song is in already say for one more: a factor on the odds, 1 if in none.

    It is how many songs those playlists share with this one, against how many their content predicts.
    """
    members = membership(scored.playlists, len(scored.areas))
    shared = members @ views.dense(in_any([scored.playlists[index]], len(scored.areas)))
    expected = members @ np.clip(scored.scores[index], 0, 1)
    lifts = np.log((shared + _PRIOR_OVERLAP) / (expected + _PRIOR_OVERLAP))
    return views.dense(np.exp(np.clip(lifts @ members, -10, 10)))


def _guess(scores: Floats) -> Floats:
    """Log odds from ridge scores, which are probabilities already but for their ends."""
    rounded = np.logaddexp(np.float32(0), 30 * scores - 1) / 30
    return views.dense(logit(np.clip(rounded, 0.002, 0.95)))


def _examples(space: SongSpace, solved: Ridge, census: Census) -> stacker.Examples:
    playlists = solved.playlists
    rows = np.union1d(np.flatnonzero(census.is_sorted), ridge.background(len(space)))
    rows = sample(rows, _TRAINING_PAIRS // max(len(playlists), 1))
    scores = solved.of(rows)
    labels = views.dense(membership(playlists, len(space)).T.tocsr()[rows])
    features = StackerFeatures(space, playlists, census).features(rows, scores, scores)
    ranked = np.argsort(-scores - 10 * labels, axis=1)
    likely, rest = ranked[:, :_LIKELY_PLAYLISTS], ranked[:, _LIKELY_PLAYLISTS:]
    unlikely = np.random.default_rng(0).permuted(rest, axis=1)[:, :_UNLIKELY_PLAYLISTS]
    columns = np.hstack([likely, unlikely])
    weights = np.ones(columns.shape, np.float32)
    weights[:, _LIKELY_PLAYLISTS:] = max(rest.shape[1] / _UNLIKELY_PLAYLISTS, 1)
    weights[~census.is_sorted[rows]] *= ridge.BACKGROUND_WEIGHT
    pairs = np.arange(len(rows))[:, None], columns
    return stacker.Examples(features[pairs], columns, _guess(scores[pairs]), labels[pairs], weights)
