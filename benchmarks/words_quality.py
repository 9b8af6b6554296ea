"""What fetched terms and word vectors add to suggestions, how well artists are matched, and the costs.

    python -m benchmarks.words_quality suggestions LIBRARIES WIKIPEDIA [--method M ...] [--folds N]
    python -m benchmarks.words_quality namesakes LIBRARIES WIKIPEDIA
    python -m benchmarks.words_quality requests LIBRARIES WIKIPEDIA
    python -m benchmarks.words_quality speed LIBRARIES WIKIPEDIA

LIBRARIES is a folder that `real_libraries` can read. WIKIPEDIA is gzipped JSON lines, each an article's
`kind`, `title`, `name` and `text`. Both are served by the tests' stand-in: nothing leaves the machine.
"""

import argparse
import gzip
import json
import random
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from benchmarks import real_libraries
from benchmarks.real_libraries import RealLibrary
from benchmarks.suggestion_quality import FOLDS, mean, playlists, show
from sidecut import names
from sidecut.library import lookup_cache, settings, tracks
from sidecut.library.database import Library
from sidecut.library.files import Tags
from sidecut.library.lookup_cache import LookupType
from sidecut.taste.suggest import METHODS
from sidecut.work.ingest import word_vectors
from sidecut.work.lookup import artists
from sidecut.work.lookup.fetching import fetch
from tests.online.catalogue import Band, Catalogue
from tests.online.shelves import shelve
from tests.online.standin import SERVICES, Reply, StandIn, stand_in

SHOWN = ("ap", "top3", "new_artist_top3")
LISTED = 0.8  # the assumed share of an artist's own albums that MusicBrainz has under a matching title


def read(file: Path) -> dict:
    return json.loads(gzip.decompress(file.read_bytes()))


def catalogue_for(data: dict, articles: list[dict]) -> Catalogue:
    """The library's artists with their `artist_terms` as tags, and every article."""
    pages = {names.fold(page["name"]): page["title"] for page in articles if page["kind"] == "artist"}
    credited = {name: [] for song in data["songs"] for name in names.artists_in(song["artist"])}
    bands = {
        names.fold(name): Band(name, {tag: len(tags) - rank for rank, tag in enumerate(tags)})
        for name, tags in (credited | data["artist_terms"]).items()
    }
    for key, band in bands.items():
        band.page = pages.get(key, "")
    return Catalogue(list(bands.values()), {page["title"]: page["text"] for page in articles})


def tags_of(song: dict) -> Tags:
    return Tags(
        title=song["title"], artist=song["artist"], album=song["album"], genre="; ".join(song["genres"])
    )


@contextmanager
def served(songs: list[Tags], catalogue: Catalogue) -> Iterator[tuple[Library, StandIn]]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Library(Path(folder) / "library.db") as library,
        stand_in(catalogue) as services,
    ):
        settings.save(library, services.settings)
        shelve(library, *songs)
        yield library, services
        assert not services.breaches


def stages(file: Path, articles: list[dict]) -> Iterator[tuple[str, RealLibrary]]:
    """One library as it is before and after each step."""
    data, real = read(file), real_libraries.load(file)
    with served(list(map(tags_of, data["songs"])), catalogue_for(data, articles)) as (library, services):

        def as_it_is(*, with_vectors: bool) -> RealLibrary:
            every = tracks.every(library)
            pairs = zip(real.collection.songs, every, strict=True)
            collection = replace(real.collection, songs=[replace(s, terms=tuple(t.terms)) for s, t in pairs])
            if with_vectors:
                word_vectors.learn(library)
                collection = replace(collection, word_vectors=word_vectors.song_vectors(library, every))
            return replace(real, collection=collection)

        yield "own tags", as_it_is(with_vectors=False)
        yield "own tags, vectors", as_it_is(with_vectors=True)
        services.sabotage = lambda request: Reply(403) if request.service == "wikipedia" else None
        fetch(library)
        yield "fetched", as_it_is(with_vectors=False)
        yield "fetched, vectors", as_it_is(with_vectors=True)
        services.sabotage = lambda request: None
        fetch(library)
        yield "fetched, text, vectors", as_it_is(with_vectors=True)


def suggestions(files: list[Path], articles: list[dict], args: argparse.Namespace) -> None:
    rows = defaultdict(list)
    for file in files:
        for stage, real in stages(file, articles):
            # Every other method sees nothing but vectors.
            for method in args.method if "vectors" in stage else {"default"} & set(args.method):
                figures = mean(list(playlists(real, METHODS[method], args.folds)))
                rows[method, stage].append({key: figures[key] for key in SHOWN})
                show(f"{real.name:10} {method:10} {stage:24}", rows[method, stage][-1])
    for (method, stage), figures in rows.items():
        show(f"{'mean':10} {method:10} {stage:24}", mean(figures))


def album_artists(data: dict) -> dict[str, str]:
    """Each album's one lead artist, or "Various Artists"."""
    leads = defaultdict(set)
    for song in data["songs"]:
        leads[song["album"]].update(names.artists_in(song["artist"])[:1])
    return {album: its.pop() if len(its) == 1 else "Various Artists" for album, its in leads.items() if album}


def true_artists(data: dict, chance: random.Random) -> list[Band]:
    """The artists that have tags, with most of their albums, and one more that the library lacks.

    Tags that are among an artist's genres in the files are left out, since the two may have one source.
    """
    genres, albums = defaultdict(set), defaultdict(list)
    for song in data["songs"]:
        for name in names.artists_in(song["artist"]):
            genres[names.fold(name)].update(names.terms_in(song["genres"]))
    for album, name in album_artists(data).items():
        if chance.random() < LISTED:
            albums[names.fold(name)].append(album)
    return [
        Band(name, dict.fromkeys(terms, 1), (*albums[key], "Not in the Library"))
        for key, (name, tags) in {names.fold(item[0]): item for item in data["artist_terms"].items()}.items()
        if key in genres and (terms := [term for term in names.terms_in(tags) if term not in genres[key]])
    ]


def refused(songs: list[Tags], bands: list[Band]) -> set[str]:
    """The names of those bands that are not attached, when each is the only one of its name."""
    with served(songs, Catalogue(bands)) as (library, services):
        services.sabotage = lambda request: Reply(403) if request.service.startswith("wiki") else None
        fetch(library)
        matches = lookup_cache.get(library, LookupType.MATCH, [names.fold(band.name) for band in bands])
    return {band.name for band in bands if matches.get(names.fold(band.name)) != band.id}


def namesakes(files: list[Path], articles: list[dict], args: argparse.Namespace) -> None:
    """How often a sole namesake is refused: the right one, and one with a random other's tags and albums."""
    chance, libraries = random.Random(0), {file.name.partition(".")[0]: read(file) for file in files}
    right = {name: true_artists(data, chance) for name, data in libraries.items()}
    everyone = [band for bands in right.values() for band in bands]
    counts = defaultdict(Counter)
    for name, data in libraries.items():
        wrong = [
            replace(chance.choice([other for other in everyone if other.name != band.name]), name=band.name)
            for band in right[name]
        ]
        songs, owners = list(map(tags_of, data["songs"])), album_artists(data)
        cases = {
            "as tagged": songs,
            "with album artists": [replace(tags, album_artist=owners.get(tags.album)) for tags in songs],
            "without albums": [replace(tags, album=None) for tags in songs],
        }
        for case, tagged in cases.items():
            lost, caught = refused(tagged, right[name]), refused(tagged, wrong)
            for row in name, "all":
                counts[row, case].update(artists=len(wrong), lost=len(lost), caught=len(caught))
    for (name, case), count in sorted(counts.items()):
        shares = {"right_lost": count["lost"], "wrong_refused": count["caught"]}
        label = f"{name:10} {case:20} {count['artists']:5} artists"
        show(label, {key: number / count["artists"] for key, number in shares.items()})


def requests(files: list[Path], articles: list[dict], args: argparse.Namespace) -> None:
    """1,000 artists of the largest library. The stand-in's clock counts waiting, and no time for answers."""
    data = max(map(read, files), key=lambda data: len(data["songs"]))
    chance, whole = random.Random(0), catalogue_for(data, articles)
    bands = chance.sample(whole.bands, 1000)
    bands = [replace(band, albums=(f"Record {number}",)) for number, band in enumerate(bands)]
    by_name = [Tags(artist=band.name, album=band.albums[0], album_artist=band.name) for band in bands]
    # The real catalogue is far larger: many a name is shared, or is part of hundreds of longer ones.
    rivals = [Band(band.name, description=f"rival {n}") for band in bands[::3] for n in range(3)]
    longer = [Band(f"{band.name} {n}") for i, band in enumerate(bands) for n in range(3 if i % 7 else 120)]
    cases = {
        "ids in the files": (
            [replace(t, artist_ids=b.id) for t, b in zip(by_name, bands, strict=True)],
            bands,
        ),
        "names, all distinct": (by_name, bands),
        "names, no contact": (by_name, bands),
        "names, crowded": (by_name, bands + rivals + longer),
    }
    for case, (songs, known) in cases.items():
        with served(songs, replace(whole, bands=known)) as (library, services):
            if "no contact" in case:
                settings.save(library, replace(services.settings, contact=""))
            counts = fetch(library)
            text_begins = services.asked("wikidata")[0].at
            print(
                f"{case:20} identified {counts['identified']}",
                *(f"{service} {len(services.asked(service))}" for service in SERVICES),
                f"seconds to tags {text_begins:.0f}, to the end {services.clock.now:.0f}",
                f"second run {fetch(library)['requests']}",
                sep="  ",
            )


def speed(files: list[Path], articles: list[dict], args: argparse.Namespace) -> None:
    """The largest library, repeated under new titles and albums until it has 100,000 songs."""
    data = max(map(read, files), key=lambda data: len(data["songs"]))
    songs = [
        replace(tags, title=f"{tags.title} {turn}", album=f"{tags.album} {turn // 8}")
        for turn in range(args.songs // len(data["songs"]) + 1)
        for tags in map(tags_of, data["songs"])
    ]
    with served(songs[: args.songs], catalogue_for(data, articles)) as (library, _):
        fetch(library)
        every = tracks.every(library)
        jobs = {
            "apply_stored": lambda: artists.apply_stored(library),
            "about": lambda: artists.about(library, every[0]),
            "learn": lambda: word_vectors.learn(library),
            "is_stale": lambda: word_vectors.is_stale(library),
            "song_vectors": lambda: word_vectors.song_vectors(library, every),
        }
        for name, job in jobs.items():
            started = time.perf_counter()
            job()
            print(f"{name:14}{time.perf_counter() - started:8.3f} s")


def main() -> None:
    tasks = {"suggestions": suggestions, "namesakes": namesakes, "requests": requests, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("libraries", type=Path)
    parser.add_argument("wikipedia", type=Path)
    parser.add_argument("--method", choices=METHODS, nargs="+", default=["default"])
    parser.add_argument("--folds", type=int, choices=range(1, FOLDS + 1), default=FOLDS)
    parser.add_argument("--songs", type=int, default=100_000, help="for `speed`")
    args = parser.parse_args()
    articles = [json.loads(line) for line in gzip.decompress(args.wikipedia.read_bytes()).splitlines()]
    tasks[args.task](sorted(args.libraries.glob("*.json.gz")), articles, args)


if __name__ == "__main__":
    main()
