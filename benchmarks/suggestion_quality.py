"""How well suggestions find songs that were taken out of real playlists.

    python -m benchmarks.suggestion_quality playlists LIBRARIES [--method M] [--folds N]
    python -m benchmarks.suggestion_quality calibration LIBRARIES
    python -m benchmarks.suggestion_quality misfits LIBRARIES
    python -m benchmarks.suggestion_quality sound CLIPS

LIBRARIES is a folder that `real_libraries` can read. CLIPS is a folder of audio, with a table of the same
name (file, artist, genre) beside it. docs/suggestions.md explains each figure.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks.real_libraries import RealLibrary, load_all
from sidecut.taste.space import SongSpace
from sidecut.taste.suggest import METHODS, Method
from sidecut.taste.suggest.method import in_any, membership
from sidecut.taste.suggest.picks import misfits, suggestions

FOLDS = 5
SURE = 0.8
Figures = dict[str, float]


def labels_of(library: RealLibrary) -> np.ndarray:
    return membership(library.playlists, len(library.collection.songs)).T.toarray() > 0


def without(labels: np.ndarray, hidden: np.ndarray) -> list[np.ndarray]:
    return [np.flatnonzero(column & ~hidden) for column in labels.T]


def playlists(library: RealLibrary, method: Method, folds: int) -> Iterator[Figures]:
    """Take a fifth of the songs out of every playlist, and see whether they find their way back."""
    space, labels = SongSpace(library.collection), labels_of(library)
    artists = np.array(["\0".join(song.artists).casefold() for song in library.collection.songs])
    for fold in range(folds):
        hidden = np.arange(len(space)) % FOLDS == fold
        lists = without(labels, hidden)
        fitted = method.fit(space, lists)
        scores, truth = fitted.probabilities(np.flatnonzero(hidden)), labels[hidden]
        hits = np.take_along_axis(truth, np.argsort(-scores, axis=1, kind="stable"), axis=1)
        found = []
        for index in np.flatnonzero(truth.any(axis=0)):
            picks = suggestions(space, fitted, lists, index, allowed=hidden, count=10)
            found.append(sum(labels[pick.row, index] for pick in picks) / min(10, truth[:, index].sum()))
        sure = scores.max(axis=1) >= SURE
        yield {
            "ap": average_precision_score(truth.ravel(), scores.ravel()),
            "top1": hits[:, 0].mean(),
            "top3": hits[:, :3].any(axis=1).mean(),
            "new_artist_top3": hits[~np.isin(artists[hidden], artists[~hidden]), :3].any(axis=1).mean(),
            "suggest_at_10": np.mean(found),
            "sure": sure.mean(),
            "sure_right": hits[sure, 0].mean() if sure.any() else np.nan,
        }


def calibration(library: RealLibrary, method: Method, folds: int) -> Iterator[Figures]:
    """Also withhold two thirds of the playlists, so that most unsorted songs have no home."""
    space, labels = SongSpace(library.collection), labels_of(library)
    for fold in range(folds):
        kept = labels[:, np.random.default_rng(fold).permutation(labels.shape[1])[::3]]
        lists = without(kept, np.arange(len(space)) % FOLDS == fold)
        unsorted = np.flatnonzero(~in_any(lists, len(space)))
        scores, truth = method.fit(space, lists).probabilities(unsorted), kept[unsorted]
        sure, has_home = scores.max(axis=1) >= SURE, truth.any(axis=1)
        right = truth[np.arange(len(truth)), scores.argmax(axis=1)]
        yield {
            "homeless_sure": sure[~has_home].mean(),
            "homed_sure": sure[has_home].mean(),
            "sure_right": right[sure].mean() if sure.any() else np.nan,
            "ap": average_precision_score(truth.ravel(), scores.ravel()),
        }


def intruders(library: RealLibrary, method: Method, folds: int) -> Iterator[Figures]:
    """Slip one song from elsewhere into each playlist, and see whether it is called a misfit."""
    space, labels = SongSpace(library.collection), labels_of(library)
    for fold in range(folds):
        random = np.random.default_rng(fold)
        planted = [(random.choice(np.flatnonzero(~column)), index) for index, column in enumerate(labels.T)]
        moved = in_any([np.array([row for row, _ in planted])], len(space))
        lists = [np.append(rows, row) for rows, (row, _) in zip(without(labels, moved), planted, strict=True)]
        found = misfits(space, method.fit(space, lists), lists)
        caught = [misfit for misfit in found if (misfit.row, misfit.playlist) in planted]
        homes = [labels[misfit.row, misfit.better] for misfit in caught if misfit.better is not None]
        yield {
            "caught": len(caught) / len(planted),
            "better_right": np.mean(homes) if homes else np.nan,
            "others_flagged": (len(found) - len(caught)) / labels.sum(),
        }


def mean(rows: list[Figures]) -> Figures:
    return {key: float(np.nanmean([row[key] for row in rows])) for key in rows[0]}


def show(name: str, figures: Figures) -> None:
    print(f"{name:24}", "  ".join(f"{key} {value:.3f}" for key, value in figures.items()), flush=True)


def main() -> None:
    tasks = {"playlists": playlists, "calibration": calibration, "misfits": intruders}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--method", choices=METHODS, default="default")
    parser.add_argument("--folds", type=int, choices=range(1, FOLDS + 1), default=FOLDS)
    args = parser.parse_args()
    rows = []
    for library in load_all(args.folder):
        rows.append(mean(list(tasks[args.task](library, METHODS[args.method], args.folds))))
        show(library.name, rows[-1])
    show("mean", mean(rows))


if __name__ == "__main__":
    main()
