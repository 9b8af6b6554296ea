"""Table 1 of Vall et al. (2016) on the user's own playlists, by balanced 5-fold cross-validation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sidecut.errors import SidecutError
from sidecut.taste import matrices
from sidecut.taste.rows import in_any, membership, sample
from sidecut.taste.songs import Floats, Mask, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.suggest import METHODS

FOLDS = 5
CHANCE = "chance"
#: The fewest songs and artists of a playlist that takes part: the paper's rule, then looser ones.
_RULES = ((19, 5), (10, 2), (FOLDS, 0))
_ENOUGH_PLAYLISTS = 3
_MOST_PLAYLISTS = 60
_MOST_SONGS = 4000
_CURVE_POINTS = 100
_NOTES = {"default": "The default's training figures are held out too."}


@dataclass(frozen=True, slots=True)
class Report:
    """Losses are mean binary cross-entropy. Each figure is the mean over folds; the curve pools them."""

    method: str
    train_loss: float | None = None
    valid_loss: float | None = None
    train_ap: float | None = None
    valid_ap: float | None = None
    precision: tuple[float, ...] = ()
    recall: tuple[float, ...] = ()
    note: str = ""


def evaluate(
    space: SongSpace,
    playlists: Sequence[Rows],
    *,
    methods: Sequence[str] | None = None,
    progress: Callable[[int, int], None],
) -> list[Report]:
    """A report for each method and then for chance, whose note says what was tested.

    As in the paper, only songs in the tested playlists take part. `progress` gets (done, total).
    """
    space, labels, scope = _test_set(space, playlists)
    folds = balanced_folds(labels)
    names = [*(METHODS if methods is None else methods), CHANCE]
    reports = []
    for place, name in enumerate(names):
        predictions = []
        try:
            for fold in range(FOLDS):
                progress(place * FOLDS + fold, len(names) * FOLDS)
                predictions.append(_predict(name, space, labels, folds == fold))
        except SidecutError as error:
            reports.append(Report(name, note=str(error)))
        else:
            reports.append(
                _report(name, labels, folds, predictions, scope if name == CHANCE else _NOTES.get(name, ""))
            )
    progress(len(names) * FOLDS, len(names) * FOLDS)
    return reports


def balanced_folds(labels: Floats) -> Rows:
    """Each song's fold, so that every playlist is spread evenly. `labels` has shape (songs, playlists)."""
    folds = np.zeros(len(labels), np.intp)
    held = np.zeros((FOLDS, labels.shape[1]))
    totals = np.zeros(FOLDS)
    shuffled = np.random.default_rng(0).permutation(len(labels))
    # Songs in several playlists go first, which leaves the others free to even things out.
    for song in shuffled[np.argsort(-labels[shuffled].sum(axis=1), kind="stable")]:
        folds[song] = fold = np.lexsort((totals, held @ labels[song]))[0]
        held[fold] += labels[song]
        totals[fold] += 1
    return folds


def _test_set(space: SongSpace, playlists: Sequence[Rows]) -> tuple[SongSpace, Floats, str]:
    """The songs to test on, their labels, and a sentence that describes them."""
    artists = [np.unique(space.artists.first[members]).size for members in playlists]
    for fewest_songs, fewest_artists in _RULES:
        places = np.flatnonzero(
            [len(m) >= fewest_songs and a >= fewest_artists for m, a in zip(playlists, artists, strict=True)]
        )
        if len(places) >= _ENOUGH_PLAYLISTS:
            break
    if len(places) < 2:
        raise SidecutError(f"Evaluating takes two playlists of {FOLDS} songs or more.")
    kept = [playlists[place] for place in sample(places, _MOST_PLAYLISTS)]
    rows = sample(np.flatnonzero(in_any(kept, len(space))), _MOST_SONGS)
    labels = matrices.dense(membership(kept, len(space))[:, rows].T)
    rule = f"{fewest_songs} songs" + (f" and {fewest_artists} artists" if fewest_artists else "")
    return (
        SongSpace(space.collection.subset(rows)),
        labels,
        f"Tested on {len(rows):,} songs in {len(kept)} playlists of at least {rule}.",
    )


def _predict(name: str, space: SongSpace, labels: Floats, hidden: Mask) -> Floats:
    if name == CHANCE:
        return np.full_like(labels, labels[~hidden].mean())
    playlists = {index: np.flatnonzero(column * ~hidden) for index, column in enumerate(labels.T)}
    return METHODS[name].fit(space, playlists).probabilities(np.arange(len(space)))


def _report(name: str, labels: Floats, folds: Rows, predictions: Sequence[Floats], note: str) -> Report:
    from sklearn.metrics import average_precision_score, precision_recall_curve

    losses, precisions = np.zeros((2, FOLDS, 2))
    pooled = np.zeros_like(labels)
    for fold, prediction in enumerate(predictions):
        pooled[folds == fold] = prediction[folds == fold]
        for side, rows in enumerate((folds != fold, folds == fold)):
            truth, predicted = labels[rows].ravel(), prediction[rows].ravel()
            # A method that has no vector for a song says 0, which would make the loss infinite.
            losses[fold, side] = -np.log(np.maximum(np.where(truth, predicted, 1 - predicted), 1e-4)).mean()
            precisions[fold, side] = average_precision_score(truth, predicted)
    precision, recall, _ = (curve[::-1] for curve in precision_recall_curve(labels.ravel(), pooled.ravel()))
    recalls = np.linspace(0, 1, _CURVE_POINTS + 1)[1:]
    curve = precision[np.searchsorted(recall, recalls)]
    (train_loss, valid_loss), (train_ap, valid_ap) = (
        losses.mean(axis=0).tolist(),
        precisions.mean(axis=0).tolist(),
    )
    return Report(
        name, train_loss, valid_loss, train_ap, valid_ap, tuple(curve.tolist()), tuple(recalls.tolist()), note
    )
