"""The input of `taste`: a library's songs as records and arrays. A song is identified by its row."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]

#: The columns of `Collection.descriptors`. Loudness is in dB, rolloff and brightness in Hz, tempo in
#: beats a minute; keys 0 to 11 are C to B major, and 12 to 23 are C to B minor.
DESCRIPTORS = (
    "loudness",
    "loudness_start",
    "loudness_end",
    "loudness_high",
    "loudness_low",
    "loudness_variance",
    "rolloff_high",
    "rolloff_mid",
    "rolloff_low",
    "brightness",
    "tempo",
    "tempo_variation",
    "pulse",
    "key",
)


@dataclass(frozen=True, slots=True)
class Song:
    title: str = ""  # empty when the file has no title tag
    artists: tuple[str, ...] = ()
    album: str = ""
    album_artist: str = ""
    year: int | None = None
    duration: float = 0.0
    terms: tuple[str, ...] = ()  # genres and descriptive tags, spelled by `names.term`
    heard: tuple[str, ...] = ()  # further terms, which only the tagger says; they name, and are in no view
    plays: int | None = None
    rating: float | None = None  # 0 to 5 stars
    popularity: int | None = None  # votes on the artist's tags
    recording: int | None = None  # equal for files that hold the very same audio
    file_name: str = ""  # what an untitled song is called in reasons; nothing is learned from it

    @property
    def all_terms(self) -> tuple[str, ...]:
        return self.terms + self.heard


@dataclass(frozen=True)
class Collection:
    """Every song, with one row each in every array. An array of no columns is a feature that no song has."""

    songs: Sequence[Song]
    descriptors: Floats  # NaN where a song is not analysed, or has no beat
    sound: Floats  # unit rows whose dot product is similarity by ear; zero where not analysed
    hubness: Floats  # the corrected similarity is `sound[i] @ sound[j] - (hubness[i] + hubness[j]) / 2`
    ivectors: Floats  # unit rows; zero where not analysed
    word_vectors: Floats  # the mean of a song's terms' vectors; zero where it has none
    word_vectors_obstacle: str = ""  # why none can be trained, if that is not for lack of words
    tagger_embeddings: Floats | None = None  # zero where the tagger has not heard a song

    def subset(self, rows: Rows) -> "Collection":
        whole = {field.name: getattr(self, field.name) for field in fields(self)}
        part: dict[str, Any] = {k: v[rows] if isinstance(v, np.ndarray) else v for k, v in whole.items()}
        part["songs"] = [self.songs[row] for row in rows]
        return Collection(**part)
