"""How well suggestions find songs that were taken out of real playlists.

    python -m benchmarks.suggestion_quality playlists LIBRARIES [--method M] [--folds N]
    python -m benchmarks.suggestion_quality calibration|backlog|triage|additions|beginnings LIBRARIES
    python -m benchmarks.suggestion_quality misfits|constants LIBRARIES
    python -m benchmarks.suggestion_quality sound CLIPS

LIBRARIES is a folder that `real_libraries` can read. CLIPS is a folder of audio, with a table of the same
name (file, artist, genre) beside it. docs/suggestions.md explains each figure.
"""

import argparse
import csv
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks.real_libraries import RealLibrary, load_all
from benchmarks.sound_quality import analyse_folder
from sidecut.sound import checkpoint, model, musicnn, tagger
from sidecut.taste.rows import in_any, membership
from sidecut.taste.songs import DESCRIPTORS, Collection, Song
from sidecut.taste.space import SongSpace
from sidecut.taste.suggest import METHODS, Method, kernel, stacker
from sidecut.taste.suggest.misfits import misfits
from sidecut.taste.suggest.ranking import suggestions
from sidecut.words import corpus, vectors
from sidecut.work.ingest import tagger_weights

FOLDS = 5
SURE = 0.8
Figures = dict[str, float]


def with_word_vectors(library: RealLibrary) -> RealLibrary:
    """Word vectors as they are before anything is fetched: trained on the library's own tags."""
    songs = library.collection.songs
    fields = [(song.title, "; ".join(song.artists), song.album, "\n".join(song.terms)) for song in songs]
    labels = corpus.Labels(*zip(*fields, strict=True))
    means = vectors.song_means(vectors.train(corpus.song_sentences(labels), []), labels)
    return replace(library, collection=replace(library.collection, word_vectors=means))


def labels_of(library: RealLibrary) -> np.ndarray:
    return membership(library.playlists, len(library.collection.songs)).T.toarray() > 0


def without(labels: np.ndarray, hidden: np.ndarray) -> dict[int, np.ndarray]:
    return dict(enumerate(map(np.flatnonzero, (labels & ~hidden[:, None]).T)))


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
            picks = suggestions(space, fitted, index, allowed=hidden, count=10)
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
    """Also withhold two thirds of the playlists, so that most unsorted songs suit none."""
    space, labels = SongSpace(library.collection), labels_of(library)
    for fold in range(folds):
        kept = labels[:, np.random.default_rng(fold).permutation(labels.shape[1])[::3]]
        lists = without(kept, np.arange(len(space)) % FOLDS == fold)
        unsorted = np.flatnonzero(~in_any(lists.values(), len(space)))
        scores, truth = method.fit(space, lists).probabilities(unsorted), kept[unsorted]
        sure, suits_one = scores.max(axis=1) >= SURE, truth.any(axis=1)
        right = truth[np.arange(len(truth)), scores.argmax(axis=1)]
        yield {
            "gap": abs(scores.max(axis=1).mean() - right.mean()),
            "withheld_sure": sure[~suits_one].mean(),
            "kept_sure": sure[suits_one].mean(),
            "sure_right": right[sure].mean() if sure.any() else np.nan,
            "ap": average_precision_score(truth.ravel(), scores.ravel()),
        }


def backlog(library: RealLibrary, method: Method, folds: int) -> Iterator[Figures]:
    """Leave only a fifth of the songs in their playlists."""
    space, labels = SongSpace(library.collection), labels_of(library)
    for fold in range(folds):
        hidden = np.arange(len(space)) % FOLDS != fold
        scores = method.fit(space, without(labels, hidden)).probabilities(np.flatnonzero(hidden))
        right = labels[hidden][np.arange(len(scores)), scores.argmax(axis=1)]
        sure = scores.max(axis=1) >= SURE
        yield {"gap": abs(scores.max(axis=1).mean() - right.mean()), "sure_right": right[sure].mean()}


def triage(library: RealLibrary, method: Method, folds: int) -> Iterator[Figures]:
    """Hide a twelfth of the songs, file the surest rightly three times over, and watch the others."""
    space, labels = SongSpace(library.collection), labels_of(library)
    for fold in range(folds):
        hidden, rounds = np.arange(len(space)) % 12 == fold, []
        filed = min(15, hidden.sum() // 20)
        for _ in range(4):
            rounds.append(method.fit(space, without(labels, hidden)).probabilities(np.arange(len(space))))
            hidden[np.argsort(-rounds[-1].max(axis=1) * hidden)[:filed]] = False
        scores = np.array(rounds)[:, hidden]
        confidence = scores.max(axis=2).mean(axis=1)
        right = labels[hidden][np.arange(hidden.sum()), scores.argmax(axis=2)].mean(axis=1)
        yield {"gap": np.abs(confidence - right).max(), "jump": np.abs(np.diff(confidence)).max()}


def additions(library: RealLibrary, method: Method, folds: int) -> Iterator[Figures]:
    """Take a fifth of each playlist's songs out of that one only, and suggest from the whole library."""
    space, labels = SongSpace(library.collection), labels_of(library)
    for fold in range(folds):
        hidden = labels & (np.random.default_rng(0).integers(FOLDS, size=labels.shape) == fold)
        lists = dict(enumerate(map(np.flatnonzero, (labels & ~hidden).T)))
        fitted, found, right = method.fit(space, lists), [], {False: [], True: []}
        for index in np.flatnonzero(hidden.any(axis=0)):
            picks = suggestions(space, fitted, index, allowed=np.ones(len(space), bool), count=10)
            found.append(sum(hidden[pick.row, index] for pick in picks) / min(10, hidden[:, index].sum()))
            for pick in picks:
                right[pick.is_weak].append(hidden[pick.row, index])
        yield {
            "suggest_at_10": np.mean(found),
            "strong_right": np.mean(right[False]),
            "weak_right": np.mean(right[True]) if right[True] else np.nan,
            "weak": len(right[True]) / sum(map(len, right.values())),
        }


def beginnings(library: RealLibrary, method: Method, folds: int) -> Iterator[Figures]:
    """Cut a quarter of the playlists down to a few songs, and suggest from the whole library."""
    space, labels = SongSpace(library.collection), labels_of(library)
    random, everything = np.random.default_rng(1), np.ones(len(space), bool)
    for _ in range(folds):
        figures = {}
        for size in (1, 3, 8):
            cut = random.permutation(labels.shape[1])[: labels.shape[1] // 4]
            lists = {
                n: random.permutation(rows)[:size] if n in cut else rows
                for n, rows in enumerate(library.playlists)
            }
            fitted = method.fit(space, lists)
            offered = {n: suggestions(space, fitted, n, allowed=everything, count=10) for n in cut}
            right = [sum(labels[pick.row, n] for pick in picks) / 10 for n, picks in offered.items()]
            figures[f"from_{size}"] = np.mean(right)
        yield figures


def intruders(library: RealLibrary, method: Method, folds: int) -> Iterator[Figures]:
    """Slip one song from elsewhere into each playlist, and see whether it is called a misfit."""
    space, labels = SongSpace(library.collection), labels_of(library)
    for fold in range(folds):
        random = np.random.default_rng(fold)
        planted = [(random.choice(np.flatnonzero(~column)), index) for index, column in enumerate(labels.T)]
        moved = in_any([np.array([row for row, _ in planted])], len(space))
        lists = {n: np.append(rows, planted[n][0]) for n, rows in without(labels, moved).items()}
        found = misfits(space, method.fit(space, lists))
        caught = [misfit for misfit in found if (misfit.row, misfit.playlist_id) in planted]
        better = [labels[misfit.row, misfit.better] for misfit in caught if misfit.better is not None]
        yield {
            "caught": len(caught) / len(planted),
            "better_right": np.mean(better) if better else np.nan,
            "others_flagged": (len(found) - len(caught)) / labels.sum(),
        }


def constants(libraries: list[RealLibrary], folds: int, *, draws: int = 10) -> None:
    """Scale every tuned constant at random by ½ to 2, and choose a draw without each library in turn."""
    random = np.random.default_rng(0)
    tuned = [(weights, list(weights)) for weights in kernel.WEIGHTS.values()]
    tuned += [(vars(stacker), ["PRIOR_PRECISION", "PLAYLIST_SCALE", "RANKING_WEIGHT"])]
    shipped = [(table, name, table[name]) for table, names in tuned for name in names]
    results = []
    for draw in range(draws):
        for table, name, value in shipped:
            table[name] = value * 2 ** random.uniform(-1, 1)
        results.append([mean(list(playlists(library, METHODS["default"], folds))) for library in libraries])
        show(f"draw {draw}", mean(results[-1]))
    merit = np.array([[figures["ap"] + figures["top3"] for figures in row] for row in results])
    chosen = (merit.sum(axis=1, keepdims=True) - merit).argmax(axis=0)
    show("chosen without it", mean([results[draw][place] for place, draw in enumerate(chosen)]))


def analysed_clips(folder: Path) -> tuple[Collection, np.ndarray, np.ndarray]:
    """The clips as untagged songs, with each one's artist and genre."""
    with folder.with_suffix(".csv").open(encoding="utf-8") as table:
        known = {row["file"]: (row["artist"], row["genre"]) for row in csv.DictReader(table)}
    analyses = analyse_folder(folder)
    analysed = list(analyses.values())
    embedded = model.embed(model.fit(analysed), analysed)
    descriptors = np.array(
        [[song.descriptors[name] for name in DESCRIPTORS] for song in analysed], np.float32
    )
    arrays = (
        descriptors,
        embedded.sound,
        embedded.hubness,
        embedded.ivectors,
        np.zeros((len(analysed), 0), np.float32),
    )
    artists, genres = np.array([known[path.name] for path in analyses]).T
    network = musicnn.Network(checkpoint.read_arrays(*tagger_weights.read(tagger_weights.find())))
    tagged = np.array([tagger.tag(str(path), network, tagger.mel_bank())[1] for path in analyses])
    return Collection([Song()] * len(analysed), *arrays, tagger_embeddings=tagged), artists, genres


def sound(clips: Collection, artists: np.ndarray, genres: np.ndarray) -> dict[str, Figures]:
    """Genres as playlists, with no artist on both sides of a fold, over five draws of folds and tags.

    A genre tag would be the answer itself, so the tags are made worse: half of the artists have none, and
    a quarter of the rest have one drawn at random.
    """
    kinds, artist_of = np.unique(genres), np.unique(artists, return_inverse=True)[1]
    labels = genres[:, None] == kinds
    results: dict[str, list[Figures]] = {}
    for seed in range(5):
        random = np.random.default_rng(seed)
        luck, wrong, folds = (
            draw(len(artists))[artist_of] for draw in (random.random, *[random.permutation] * 2)
        )
        tags = np.where(luck < 0.375, genres, kinds[wrong % len(kinds)])
        songs = [
            Song(artists=(str(artist),), terms=(str(tag),) if lucky < 0.5 else ())
            for artist, tag, lucky in zip(artists, tags, luck, strict=True)
        ]
        tagged, nobody = replace(clips, songs=songs), np.zeros(len(songs), bool)
        trials = {
            "tags": ("default", analysed_only(tagged, nobody)),
            "sound": ("default", clips),
            "both": ("default", tagged),
            "both, half analysed": ("default", analysed_only(tagged, random.random(len(songs)) < 0.5)),
            "network on i-vectors": ("network-sound", clips),
        }
        for name, (method, collection) in trials.items():
            space, scores = SongSpace(collection), np.zeros(labels.shape)
            for hidden in (folds % FOLDS == fold for fold in range(FOLDS)):
                fitted = METHODS[method].fit(space, without(labels, hidden))
                scores[hidden] = fitted.probabilities(np.flatnonzero(hidden))
            ap = average_precision_score(labels.ravel(), scores.ravel())
            results.setdefault(name, []).append(
                {"ap": ap, "top1": np.mean(kinds[scores.argmax(axis=1)] == genres)}
            )
    return {name: mean(rows) for name, rows in results.items()}


def analysed_only(collection: Collection, done: np.ndarray) -> Collection:
    descriptors = np.where(done[:, None], collection.descriptors, np.nan)
    sound, tagged = (each * done[:, None] for each in (collection.sound, collection.tagger_embeddings))
    return replace(collection, descriptors=descriptors, sound=sound, tagger_embeddings=tagged)


def mean(rows: list[Figures]) -> Figures:
    return {key: float(np.nanmean([row[key] for row in rows])) for key in rows[0]}


def show(name: str, figures: Figures) -> None:
    print(f"{name:24}", "  ".join(f"{key} {value:.3f}" for key, value in figures.items()), flush=True)


def main() -> None:
    tasks = {"playlists": playlists, "calibration": calibration, "additions": additions, "misfits": intruders}
    tasks |= {"beginnings": beginnings, "backlog": backlog, "triage": triage}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=[*tasks, "constants", "sound"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--method", choices=METHODS, default="default")
    parser.add_argument("--folds", type=int, choices=range(1, FOLDS + 1), default=FOLDS)
    args = parser.parse_args()
    if args.task == "sound":
        for name, figures in sound(*analysed_clips(args.folder)).items():
            show(name, figures)
        return
    libraries = load_all(args.folder)
    if args.method != "default":
        libraries = list(map(with_word_vectors, libraries))
    if args.task == "constants":
        constants(libraries, args.folds)
        return
    rows = []
    for library in libraries:
        rows.append(mean(list(tasks[args.task](library, METHODS[args.method], args.folds))))
        show(library.name, rows[-1])
    show("mean", mean(rows))


if __name__ == "__main__":
    main()
