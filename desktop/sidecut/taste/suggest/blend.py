"""The default method: kernel ridge, corrected and calibrated on the user's own playlists.

`ridge` scores every song for every playlist as if the song were left out. `evidence` adds what each view
says by itself. Because all of that is held out, `stacker` can learn from the sorted songs how far to trust
what, and its answer is a probability. `homes` then lowers it for songs unlike any that were ever sorted,
and dismissals for songs like those that were turned down.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from sidecut.taste import views
from sidecut.taste.rows import in_any, membership, sample
from sidecut.taste.songs import DESCRIPTORS, Floats, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.suggest import edits, ridge, stacker
from sidecut.taste.suggest.kernel import kernel_of
from sidecut.taste.suggest.method import NO_DISMISSALS, Fitted, Playlists, highest, without_dismissed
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
    census: Census
    model: Stacker
    homes: Floats
    dismissed: Playlists
    senses = frozenset({"term", "artist", "year", *DESCRIPTORS})

    @property
    def playlists(self) -> Playlists:
        return self.current.playlists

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
        return without_dismissed(self, found, rows, self.playlists, self.dismissed)

    def shortlist(self, playlist_id: int, candidates: Rows) -> tuple[Rows, Floats]:
        company = _company(self.current, playlist_id)
        rows = np.sort(candidates[highest((self.current.scores[playlist_id] * company)[candidates])])
        index = list(self.playlists).index(playlist_id)
        column = slice(index, index + 1)
        evidence = StackerFeatures(self.space, [self.playlists[playlist_id]], self.census)
        stacked = logit(np.clip(self._chances(evidence, rows, column)[:, 0], 1e-7, 1 - 1e-6))
        plain = logit(np.clip(self.current.scores[playlist_id][rows], 1e-4, 0.97))
        size = len(self.current.playlists[playlist_id])
        trust = size / (size + _SONGS_TO_TRUST)
        chances = views.dense(expit(trust * stacked + (1 - trust) * plain + np.log(company[rows])))
        return rows, without_dismissed(self, chances[:, None], rows, [playlist_id], self.dismissed)[:, 0]

    def likeness(self, rows: Rows, columns: Rows) -> Floats:
        return self.current.kernel.likeness(rows, columns)

    @cached_property
    def _evidence(self) -> StackerFeatures:
        return StackerFeatures(self.space, list(self.playlists.values()), self.census)

    def _chances(self, evidence: StackerFeatures, rows: Rows, columns: slice) -> Floats:
        rivals = self.current.of(rows)
        scores = rivals[:, columns]
        ids, trained = (
            list(self.playlists)[columns],
            {key: at for at, key in enumerate(self.solved.playlists)},
        )
        places = np.array([trained.get(key, len(trained)) for key in ids], np.intp)
        correction = self.model.correction(evidence.features(rows, scores, rivals), places)
        chances: Floats = expit(_guess(scores) + correction)
        chances *= np.where(self.census.is_sorted[rows], 1, self.homes[rows])[:, None]
        chances[:, [not len(self.playlists[key]) for key in ids]] = 0
        return chances


class Default:
    label = "Sound, tags and your playlists"

    def fit(
        self,
        space: SongSpace,
        playlists: Playlists,
        *,
        dismissed: Playlists = NO_DISMISSALS,
        previous: Fitted | None = None,
    ) -> Blend:
        playlists = {key: np.sort(np.asarray(members, np.intp)) for key, members in playlists.items()}
        dismissed = dict(dismissed)
        last = previous if isinstance(previous, Blend) and previous.space is space else None
        unchanged = last is not None and edits.unchanged(last.current.playlists, playlists)
        if last and unchanged and (last.exact or not edits.unchanged(last.dismissed, dismissed)):
            return replace(last, dismissed=dismissed)
        census = take_census(space, in_any(playlists.values(), len(space)))
        if last and not unchanged and (nudged := ridge.nudge(last.solved, playlists)):
            return replace(last, current=nudged, census=census, dismissed=dismissed)
        solved = ridge.solve(kernel_of(space), playlists, last.solved if last else None)
        homes = chance_of_home(space, census.is_sorted)
        # One spare row of weights, which no example trains, serves playlists that are made later.
        model = stacker.train(_examples(space, solved, census), playlists=len(playlists) + 1)
        return Blend(space, solved, solved, census, model, homes, dismissed)


def _company(scored: Ridge, playlist_id: int) -> Floats:
    """What the playlists that each song is in already say for one more: a factor on the odds, 1 if in none.

    It is how many songs those playlists share with this one, against how many their content predicts.
    """
    members = membership(scored.playlists.values(), len(scored.areas))
    shared = members @ views.dense(in_any([scored.playlists[playlist_id]], len(scored.areas)))
    expected = members @ np.clip(scored.scores[playlist_id], 0, 1)
    lifts = np.log((shared + _PRIOR_OVERLAP) / (expected + _PRIOR_OVERLAP))
    return views.dense(np.exp(np.clip(lifts @ members, -10, 10)))


def _guess(scores: Floats) -> Floats:
    """Log odds from ridge scores, which are probabilities already but for their ends."""
    rounded = np.logaddexp(np.float32(0), 30 * scores - 1) / 30
    return views.dense(logit(np.clip(rounded, 0.002, 0.95)))


def _examples(space: SongSpace, solved: Ridge, census: Census) -> stacker.Examples:
    playlists = list(solved.playlists.values())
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
