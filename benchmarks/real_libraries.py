"""People's own playlists, without audio, as Sidecut would see them after a scan.

A library is gzipped JSON: `songs` (title, artist, album, year, genres), `playlists` (lists of song
numbers) and `artist_terms` (what a fetch would find for each artist).
"""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sidecut import names
from sidecut.taste.songs import DESCRIPTORS, Collection, Rows, Song


@dataclass(frozen=True)
class RealLibrary:
    name: str
    collection: Collection
    playlists: list[Rows]


def load(file: Path) -> RealLibrary:
    data = json.loads(gzip.decompress(file.read_bytes()))
    songs = [
        Song(
            title=song["title"],
            artists=names.artists_in(song["artist"]),
            album=song["album"],
            year=song["year"] or None,
            duration=0.1,
            terms=names.terms_in(song["genres"] + data["artist_terms"].get(song["artist"], [])),
        )
        for song in data["songs"]
    ]
    nothing = np.zeros((len(songs), 0), np.float32)
    collection = Collection(
        songs,
        descriptors=np.full((len(songs), len(DESCRIPTORS)), np.nan, np.float32),
        sound=nothing,
        hubness=np.zeros(len(songs), np.float32),
        ivectors=nothing,
        word_vectors=nothing,
    )
    playlists = [np.array(list(dict.fromkeys(rows)), np.intp) for rows in data["playlists"]]
    return RealLibrary(file.name.partition(".")[0], collection, playlists)


def load_all(folder: Path) -> list[RealLibrary]:
    """Every `*.json.gz` library in `folder`, by name."""
    return [load(file) for file in sorted(folder.glob("*.json.gz"))]
