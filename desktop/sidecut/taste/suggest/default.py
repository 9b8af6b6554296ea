"""The default method: kernel ridge regression, stacked with a small network that calibrates it.

1. `ridge` scores every song for every playlist, a member as if it had been left out.
2. `stacker_features` adds what each view says by itself, also leave-one-out.
3. `stacker` learns from the sorted songs to correct the ridge's log odds. Its output is a probability.
4. `pu_prior` lowers that for unsorted songs that are unlike any sorted one.
5. Dismissals lower it for songs like those that the user turned down.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy.special import expit, logit

from sidecut.taste import matrices
from sidecut.taste.rows import in_any, membership, sample
from sidecut.taste.songs import DESCRIPTORS, Floats, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.suggest import edits, pu_prior, ridge, stacker
from sidecut.taste.suggest.kernel import Kernel, kernel_of
from sidecut.taste.suggest.method import NO_DISMISSALS, Fitted, Playlists, apply_dismissals, highest
from sidecut.taste.suggest.ridge import Ridge
from sidecut.taste.suggest.stacker import Stacker
from sidecut.taste.suggest.stacker_features import SortedSongs, StackerFeatures
from sidecut.taste.threads import in_threads

# Pairs of song and playlist, bounded for memory.
_PAIRS_AT_ONCE = 60_000
_TRAINING_PAIRS = 500_000
#: Negative sampling: a song is trained against its likeliest playlists and a weighted sample of the rest.
_LIKELY_PLAYLISTS = 24
_UNLIKELY_PLAYLISTS = 8
#: Additive smoothing of the overlap of two playlists, in songs.
_PRIOR_OVERLAP = 1.0
#: The stacker has few examples of a short playlist, so its suggestions lean on the ridge alone: by half at
#: this size. Chosen on five people's libraries, where 5 to 40 do about as well.
_SONGS_TO_TRUST = 15
_STORED = "default method"
#: From this many sorted songs, the stacker and the prior stay as they are until more than a few have changed.
MANY_SORTED, _FEW_CHANGES = 10_000, 8


@dataclass(frozen=True, eq=False)
class StackedRidge:
    """The default method's `Fitted`."""

    space: SongSpace
    solved: Ridge  # the last exact scores
    current: Ridge  # the same, or an approximate update after an edit
    sorted_songs: SortedSongs
    model: Stacker
    prior: Floats  # for each song, from `pu_prior`
    trained_on: Playlists  # those of `model` and `prior`
    dismissed: Playlists
    trait_kinds = frozenset({"term", "artist", "year", *DESCRIPTORS})

    @property
    def playlists(self) -> Playlists:
        return self.current.playlists

    @property
    def exact(self) -> bool:
        return self.current is self.solved

    def probabilities(self, rows: Rows) -> Floats:
        found = np.zeros((len(rows), len(self.playlists)), np.float32)
        if found.size:
            step = max(1, _PAIRS_AT_ONCE // found.shape[1])
            chunks = [slice(start, start + step) for start in range(0, len(rows), step)]
            predict = partial(self._predict, self._features, columns=slice(None))
            for chunk, part in zip(chunks, in_threads(predict, map(rows.__getitem__, chunks)), strict=True):
                found[chunk] = part
        return apply_dismissals(self, found, rows, self.playlists)

    def shortlist(self, playlist_id: int, candidates: Rows) -> tuple[Rows, Floats]:
        members, scores = self.playlists[playlist_id], self.current.scores[playlist_id]
        lift = _overlap_lift(self.playlists, members, scores)
        rows = np.sort(candidates[highest((scores * lift)[candidates])])
        column = list(self.playlists).index(playlist_id)
        features = StackerFeatures(self.space, [members], self.sorted_songs)
        stacked = logit(
            np.clip(self._predict(features, rows, slice(column, column + 1))[:, 0], 1e-7, 1 - 1e-6)
        )
        plain = logit(np.clip(scores[rows], 1e-4, 0.97))
        trust = len(members) / (len(members) + _SONGS_TO_TRUST)
        found = matrices.dense(expit(trust * stacked + (1 - trust) * plain + np.log(lift[rows])))
        return rows, apply_dismissals(self, found[:, None], rows, [playlist_id])[:, 0]

    def similarity(self, rows: Rows, columns: Rows) -> Floats:
        return self.current.kernel.similarity(rows, columns)

    @cached_property
    def _features(self) -> StackerFeatures:
        return StackerFeatures(self.space, self.playlists.values(), self.sorted_songs)

    def _predict(self, features: StackerFeatures, rows: Rows, columns: slice) -> Floats:
        """Probabilities of shape (rows, columns), given the `features` of just those playlists."""
        ids, all_scores = list(self.playlists)[columns], self.current.of(rows)
        scores = all_scores[:, columns]
        trained = {key: index for index, key in enumerate(self.solved.playlists)}
        weight_rows = np.array([trained.get(key, len(trained)) for key in ids], np.intp)
        correction = self.model.correction(features.features(rows, scores, all_scores), weight_rows)
        found: Floats = expit(_log_odds(scores) + correction)
        found *= np.where(self.sorted_songs.mask[rows], 1, self.prior[rows])[:, None]
        found[:, [not len(self.playlists[key]) for key in ids]] = 0
        return found


@dataclass(frozen=True, slots=True)
class _Stored:
    """The last whole fit, from which the next process goes on. It holds the playlists that it is true for."""

    partitions: Rows
    playlists: Playlists
    scores: Mapping[int, Floats]
    model: Stacker
    prior: Floats


class DefaultMethod:
    label = "Sound, tags and your playlists"
    words = False

    def fit(
        self,
        space: SongSpace,
        playlists: Playlists,
        *,
        dismissed: Playlists = NO_DISMISSALS,
        previous: Fitted | None = None,
    ) -> StackedRidge:
        playlists = {key: np.sort(np.asarray(members, np.intp)) for key, members in playlists.items()}
        dismissed = dict(dismissed)
        last = previous if isinstance(previous, StackedRidge) and previous.space is space else None
        unchanged = last is not None and edits.unchanged(last.playlists, playlists)
        # A new dismissal is answered at once, even while the exact fit after an edit is still due.
        if last and unchanged and (last.exact or not edits.unchanged(last.dismissed, dismissed)):
            return replace(last, dismissed=dismissed)
        kernel = kernel_of(space)
        sorted_songs = SortedSongs.of(space, in_any(playlists.values(), len(space)))
        if last and not unchanged and (updated := ridge.approximate_update(last.solved, playlists)):
            return replace(last, current=updated, sorted_songs=sorted_songs, dismissed=dismissed)
        base = last or _restored(space, kernel, sorted_songs)
        if base and not last and edits.unchanged(base.playlists, playlists):
            return replace(base, dismissed=dismissed)
        solved = ridge.solve(kernel, playlists, base.solved if base else None)
        if base and sorted_songs.mask.sum() >= MANY_SORTED and list(base.trained_on) == list(playlists):
            changed = sum(map(len, edits.changes(base.trained_on, playlists).values()))
            if changed <= _FEW_CHANGES:
                return replace(
                    base, solved=solved, current=solved, sorted_songs=sorted_songs, dismissed=dismissed
                )
        prior = pu_prior.estimate(space, sorted_songs.mask)
        # One spare row of weights stays zero. Playlists made after this fit use it until the next.
        model = stacker.train(_examples(space, solved, sorted_songs), playlists=len(playlists) + 1)
        space.store.put(_STORED, _Stored(solved.partitions, playlists, solved.scores, model, prior))
        return StackedRidge(space, solved, solved, sorted_songs, model, prior, playlists, dismissed)


def _restored(space: SongSpace, kernel: Kernel, sorted_songs: SortedSongs) -> StackedRidge | None:
    if not (stored := space.store.get(_STORED)):
        return None
    solved = Ridge(kernel, stored.partitions, stored.playlists, stored.scores)
    return StackedRidge(space, solved, solved, sorted_songs, stored.model, stored.prior, stored.playlists, {})


def _overlap_lift(playlists: Playlists, members: Rows, scores: Floats) -> Floats:
    """For each song, a factor on its odds of joining `members`, from the playlists that hold it already.

    Each of them contributes the number of songs that it shares with `members`, over the number that the
    ridge's `scores` predict. A song in no playlist gets 1.
    """
    held = membership(playlists.values(), len(scores))
    shared = held @ matrices.dense(in_any([members], len(scores)))
    expected = held @ np.clip(scores, 0, 1)
    lifts = np.log((shared + _PRIOR_OVERLAP) / (expected + _PRIOR_OVERLAP))
    return matrices.dense(np.exp(np.clip(lifts @ held, -10, 10)))


def _log_odds(scores: Floats) -> Floats:
    """Ridge scores are roughly probabilities, but can leave 0 to 1. A softplus and a clip bound them."""
    positive = np.logaddexp(np.float32(0), 30 * scores - 1) / 30
    return matrices.dense(logit(np.clip(positive, 0.002, 0.95)))


def _examples(space: SongSpace, solved: Ridge, sorted_songs: SortedSongs) -> stacker.Examples:
    playlists = solved.playlists.values()
    rows = np.union1d(np.flatnonzero(sorted_songs.mask), ridge.background(len(space)))
    rows = sample(rows, _TRAINING_PAIRS // max(len(playlists), 1))
    scores = solved.of(rows)
    labels = matrices.dense(membership(playlists, len(space)).T.tocsr()[rows])
    ranked = np.argsort(-scores - 10 * labels, axis=1)  # a song's own playlists first
    likely, rest = ranked[:, :_LIKELY_PLAYLISTS], ranked[:, _LIKELY_PLAYLISTS:]
    unlikely = np.random.default_rng(0).permuted(rest, axis=1)[:, :_UNLIKELY_PLAYLISTS]
    columns = np.hstack([likely, unlikely])
    weights = np.ones(columns.shape, np.float32)
    weights[:, _LIKELY_PLAYLISTS:] = max(rest.shape[1] / _UNLIKELY_PLAYLISTS, 1)
    weights[~sorted_songs.mask[rows]] *= ridge.BACKGROUND_WEIGHT
    pairs = np.arange(len(rows))[:, None], columns
    source, chunks = StackerFeatures(space, playlists, sorted_songs), []
    for chunk in np.array_split(np.arange(len(rows)), 1 + 3 * scores.size // _PAIRS_AT_ONCE):
        every = source.features(rows[chunk], scores[chunk], scores[chunk])
        chunks.append(every[np.arange(len(chunk))[:, None], columns[chunk]])
    return stacker.Examples(np.concatenate(chunks), columns, _log_odds(scores[pairs]), labels[pairs], weights)
