"""How well splits recover real playlists, and real recordings by sound alone. See docs/splits.md.

python -m benchmarks.split_quality even|natural|divide|drags|sides LIBRARIES
python -m benchmarks.split_quality even|natural|divide|drags ANALYSED.db LABELS.json
python -m benchmarks.split_quality clips CLIPS.csv
python -m benchmarks.split_quality folders FOLDER FOLDER...
"""

import argparse
import contextlib
import csv
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.real_libraries import RealLibrary, load_all
from sidecut.errors import SidecutError
from sidecut.library import tracks
from sidecut.library.database import Library
from sidecut.sound import analysis, model
from sidecut.taste.songs import DESCRIPTORS, Collection, Rows, Song
from sidecut.taste.space import SongSpace
from sidecut.taste.split import METHODS, Splitter, prepare
from sidecut.taste.split.evaluation import mean_loss, random_loss
from sidecut.taste.split.pairs import merged_pairs
from sidecut.work.recommend.catalogue import Catalogue

Figures = dict[str, float]
#: AllMusic's genres, as against its moods, of which there are enough clips.
GENRES = "Pop/Rock,Jazz,Electronic,International,Vocal,Rap,R&B,Blues,Country,Latin,New Age,Folk"


@dataclass(frozen=True)
class Mixture:
    """Songs of two playlists, shuffled, with the side of each and the playlists that they are not from."""

    rows: Rows
    truth: np.ndarray
    others: list[Rows]

    def misplaced(self, sides: np.ndarray) -> int:
        return int(min((sides != self.truth).sum(), (sides == self.truth).sum()))

    def splitters(self, space: SongSpace) -> Iterator[tuple[str, Splitter]]:
        yield "alone", prepare(space, self.rows, playlists=[])
        yield "with playlists", prepare(space, self.rows, playlists=self.others)


def mixture(playlists: list[Rows], pair: Sequence[int], songs: Sequence[Rows], random) -> Mixture:
    truth = np.repeat([0, 1], [len(side) for side in songs])
    shuffled = random.permutation(len(truth))
    others = [rows for index, rows in enumerate(playlists) if index not in pair]
    return Mixture(np.concatenate(songs)[shuffled], truth[shuffled], others)


def disjoint_mixtures(playlists: list[Rows], seed: int) -> Iterator[Mixture]:
    """10 to 20 songs from each of two playlists, until the library is used up."""
    random = np.random.default_rng(seed)
    used = np.zeros(0, np.intp)
    for a, b in random.permutation(list(combinations(range(len(playlists)), 2))):
        own = [np.setdiff1d(playlists[i], np.r_[playlists[j], used]) for i, j in ((a, b), (b, a))]
        if (size := min(20, *map(len, own))) >= 10:
            songs = [random.choice(rows, size, replace=False) for rows in own]
            used = np.r_[used, *songs]
            yield mixture(playlists, (a, b), songs, np.random.default_rng(len(used)))


def sized_mixtures(playlists: list[Rows], sizes: tuple[int, int], count: int) -> Iterator[Mixture]:
    random = np.random.default_rng(0)
    pairs = random.permutation([(a, b) for a in range(len(playlists)) for b in range(len(playlists))])
    owns = (
        ((a, b), [np.setdiff1d(playlists[i], playlists[j]) for i, j in ((a, b), (b, a))]) for a, b in pairs
    )
    large = ((pair, own) for pair, own in owns if len(own[0]) >= sizes[0] and len(own[1]) >= sizes[1])
    for pair, own in islice(large, count):
        songs = [random.choice(rows, size, replace=False) for rows, size in zip(own, sizes, strict=True)]
        yield mixture(playlists, pair, songs, random)


def even(space: SongSpace, playlists: list[Rows]) -> Iterator[Figures]:
    for seed in range(5):
        mixtures = list(disjoint_mixtures(playlists, seed))
        for mixed in mixtures:
            merged = [other.rows for other in mixtures if other is not mixed]
            splitters = [
                *mixed.splitters(space),
                ("with merged lists", prepare(space, mixed.rows, playlists=merged)),
            ]
            yield {
                name: mixed.misplaced(each.arrange(even=True).sides) / len(mixed.rows)
                for name, each in splitters
            }


def natural(space: SongSpace, playlists: list[Rows]) -> Iterator[Figures]:
    for label, sizes in (("40+10", (40, 10)), ("25+25", (25, 25))):
        for mixed in sized_mixtures(playlists, sizes, 100):
            for name, splitter in mixed.splitters(space):
                for cut in ("natural", "even"):
                    yield {
                        f"{label} {name}, {cut}": mixed.misplaced(splitter.arrange(even=cut == "even").sides)
                    }


def divide(space: SongSpace, playlists: list[Rows]) -> Iterator[Figures]:
    """How often "no real divide" is said."""
    random = np.random.default_rng(0)
    singles = [
        mixture(playlists, [index], [random.permutation(rows)[:50], rows[:0]], random)
        for index, rows in enumerate(playlists)
    ]
    for label, lists in (("mixtures", sized_mixtures(playlists, (25, 25), 100)), ("single", singles)):
        for mixed in lists:
            yield {f"{label} {name}": not splitter.axis.real for name, splitter in mixed.splitters(space)}


def drags(space: SongSpace, playlists: list[Rows]) -> Iterator[Figures]:
    """Drag one wrong song at random until none is left. Without rearranging, each needs its own drag."""
    random = np.random.default_rng(0)
    for size, count in ((20, 40), (80, 10)):
        for mixed in sized_mixtures(playlists, (size, size), count):
            splitter = prepare(space, mixed.rows, playlists=mixed.others)
            sides, pins = splitter.arrange().sides, {}
            truth = mixed.truth if (sides == mixed.truth).mean() >= 0.5 else 1 - mixed.truth
            at_first = (sides != truth).sum()
            while len(wrong := np.flatnonzero(sides != truth)):
                song = int(random.choice(wrong))
                pins[song] = int(truth[song])
                sides = splitter.arrange(pins).sides
            yield {f"{size}+{size} still": at_first, f"{size}+{size} rearranging": len(pins)}


def sides(space: SongSpace, playlists: list[Rows]) -> Iterator[Figures]:
    """Split each playlist as it is."""
    has_terms = np.array([bool(song.terms) for song in space.collection.songs])
    for index, rows in enumerate(playlists):
        split = prepare(space, rows, playlists=playlists[:index] + playlists[index + 1 :]).arrange()
        shares = [has_terms[rows[split.sides == side]].mean() for side in (0, 1)]
        yield {
            "by tagging": abs(shares[0] - shares[1]) > 0.7,
            "names that give examples": np.mean(
                [each.endswith((" others", " more")) for each in split.names]
            ),
            "names with no word": np.mean([each.startswith(("Like “", "Side ")) for each in split.names]),
        }


def labelled_library(path: Path, labels: Path) -> RealLibrary:
    """An analysed library with a playlist for each genre. `labels` has `{file's name: {"labels": [...]}}`."""
    truth = json.loads(labels.read_text(encoding="utf-8"))
    with Library(path) as library:
        catalogue = Catalogue(library)
        own = [truth[Path(track.path).name]["labels"] for track in tracks.every(library)]
        collection = catalogue.space.collection
    groups = [np.flatnonzero([genre in each for each in own]) for genre in GENRES.split(",")]
    return RealLibrary("audio", collection, groups)


def means(rows: Iterator[Figures]) -> Figures:
    columns: dict[str, list[float]] = {}
    for row in rows:
        for key, value in row.items():
            columns.setdefault(key, []).append(value)
    return {key: round(float(np.mean(values)), 3) for key, values in columns.items()}


def analysed_library(groups: dict[str, list[Path]]) -> RealLibrary:
    """A library of untagged songs with one playlist for each group. Jingles under 30 s are left out."""
    songs, analysed, labels = [], [], []
    for label, files in enumerate(groups.values()):
        for file in files:
            with contextlib.suppress(SidecutError):
                if (duration := soundfile.info(file).duration) >= 30:
                    analysed.append(analysis.analyse(str(file)))
                    songs.append(Song(duration=duration))
                    labels.append(label)
    embedded = model.embed(model.fit(analysed), analysed)
    descriptors = np.array(
        [[song.descriptors[name] for name in DESCRIPTORS] for song in analysed], np.float32
    )
    no_words = np.zeros((len(songs), 0), np.float32)
    collection = Collection(songs, descriptors, embedded.sound, embedded.hubness, embedded.ivectors, no_words)
    return RealLibrary("audio", collection, [np.flatnonzero(np.equal(labels, n)) for n in range(len(groups))])


def by_ear(library: RealLibrary) -> None:
    """Every two groups, up to 20 songs from each, ten times over.

    A method learns from the other groups. With a leak, the paper's learn from the very songs of the test too.
    """
    space, groups = SongSpace(library.collection), library.playlists
    tests = {
        pair: merged_pairs([groups[index] for index in pair], count=10, side=20)
        for pair in combinations(range(len(groups)), 2)
    }
    every_test = [songs for pairs in tests.values() for songs in pairs]
    print("random", round(random_loss(every_test), 3))
    for key, method in METHODS.items():
        if key == "default":
            print("default, no playlists", round(mean_loss(method.learn(space, []), every_test), 3))
        if len(groups) < 4:
            break
        losses = [
            mean_loss(method.learn(space, [rows for n, rows in enumerate(groups) if n not in pair]), pairs)
            for pair, pairs in tests.items()
        ]
        leak = "" if key == "default" else f"leak {mean_loss(method.learn(space, groups), every_test):.3f}"
        print(key, round(np.mean(losses), 3), leak, flush=True)


def main() -> None:
    tasks = {"even": even, "natural": natural, "divide": divide, "drags": drags, "sides": sides}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=[*tasks, "clips", "folders"])
    parser.add_argument("paths", type=Path, nargs="+")
    args = parser.parse_args()
    if args.task in tasks:
        results = []
        for library in [labelled_library(*args.paths)] if args.paths[1:] else load_all(args.paths[0]):
            results.append(means(tasks[args.task](SongSpace(library.collection), library.playlists)))
            print(library.name, results[-1], flush=True)
        print("mean", means(iter(results)))
    else:
        by_ear(analysed_library(genres(args.paths[0]) if args.task == "clips" else folders(args.paths)))


def genres(table: Path) -> dict[str, list[Path]]:
    """The clips that a table of `file` and `genre` lists. They lie in the folder of the table's name."""
    groups: dict[str, list[Path]] = {}
    for row in csv.DictReader(table.read_text(encoding="utf-8").splitlines()):
        groups.setdefault(row["genre"], []).append(table.with_suffix("") / row["file"])
    return groups


def folders(paths: Sequence[Path]) -> dict[str, list[Path]]:
    suffixes = {".flac", ".mp3", ".ogg", ".opus"}
    return {str(path): sorted(file for file in path.iterdir() if file.suffix in suffixes) for path in paths}


if __name__ == "__main__":
    main()
