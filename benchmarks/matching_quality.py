"""How well songs are matched by name between people's real libraries.

    python -m benchmarks.matching_quality LIBRARIES [--list]

LIBRARIES is a folder as for `benchmarks.real_libraries`. They have no lengths, so names alone decide.

Songs of two libraries are a likely pair if artist, title and album are much alike. A likely pair that is not
matched may be a miss, and a match between two titles of one album may be a confusion. --list prints them
all, to be read.
"""

import argparse
from collections import defaultdict
from itertools import combinations
from pathlib import Path

from rapidfuzz import fuzz, utils

from benchmarks.real_libraries import load_all
from sidecut.same_song import SongName, is_same_song


def closeness(one: str, other: str) -> float:
    return fuzz.token_set_ratio(one, other, processor=utils.default_process)


def likely_pairs(ours: list[SongName], theirs: list[SongName]) -> list[tuple[SongName, SongName]]:
    def first_word(title: str) -> str:
        return next((word for word in utils.default_process(title).split() if len(word) > 3), title)

    by_word = defaultdict(list)
    for song in theirs:
        by_word[first_word(song.title)].append(song)
    pairs = []
    for song in ours:
        alike = [
            other
            for other in by_word[first_word(song.title)]
            if closeness(song.artist, other.artist) >= 80
            and closeness(song.title, other.title) >= 80
            and (not (song.album and other.album) or closeness(song.album, other.album) >= 80)
        ]
        if alike:
            pairs.append((song, max(alike, key=lambda other: fuzz.ratio(song.title, other.title))))
    return pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("libraries", type=Path)
    parser.add_argument("--list", action="store_true")
    options = parser.parse_args()
    libraries = [
        [SongName("; ".join(song.artists), song.title, song.album) for song in library.collection.songs]
        for library in load_all(options.libraries)
    ]
    pairs = {pair for both in combinations(libraries, 2) for pair in likely_pairs(*both)}
    respelled = {pair for pair in pairs if pair[0][:2] != pair[1][:2]}
    albums = defaultdict(set)
    for song in (song for library in libraries for song in library if song.album):
        albums[song.artist, song.album].add(song)
    neighbours = [pair for songs in albums.values() for pair in combinations(sorted(songs), 2)]
    print(f"{len(pairs)} likely pairs, {len(respelled)} respelled; {len(neighbours)} pairs within albums")
    for name, found in (
        ("likely pairs not matched", [pair for pair in respelled if not is_same_song(*pair)]),
        ("pairs matched within albums", [pair for pair in neighbours if is_same_song(*pair)]),
    ):
        print(f"{len(found)} {name}")
        for one, other in sorted(found) if options.list else ():
            print(f"    {one.artist} - {one.title}  |  {other.artist} - {other.title}")


if __name__ == "__main__":
    main()
