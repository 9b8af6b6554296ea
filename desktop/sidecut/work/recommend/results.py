"""The recommender's results, in track and playlist ids. Reading them loads no model."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sidecut.library.topics import Topic

#: What the recommender follows at each question, since that is quick.
EDIT_TOPICS: frozenset[Topic] = frozenset({"playlists", "feedback", "settings"})
#: What it reads only when it loads the songs, which takes seconds in a large library.
SONG_TOPICS: frozenset[Topic] = frozenset({"tracks", "terms", "models"})

#: Below this probability for its best playlist, a song fits none.
GOOD_FIT = 0.2
#: The least chance at which a playlist is shown as a home for a song.
WORTH_NAMING = 0.01


class Suggestion(NamedTuple):
    track_id: int
    score: float
    why: str = ""


class Suggestions(NamedTuple):
    songs: list[Suggestion]
    exact: bool  # if not, asking again gives a better answer
    weak: frozenset[int] = frozenset()  # the tracks among them that are only weak guesses


class BestPlaylists(NamedTuple):
    """The best playlists for some songs. The matrices have a row for each song, best playlist first."""

    track_ids: NDArray[np.int64]
    playlist_ids: NDArray[np.int64]
    chances: NDArray[np.float32]
    songs: NDArray[np.intp]  # equal for copies of one song
    already_there: NDArray[np.bool_]  # whether its best playlist has a copy of the song


class Misfit(NamedTuple):
    track_id: int
    playlist_id: int
    chance: float
    better_id: int | None
    better_chance: float
    why: str


class Draft(NamedTuple):
    """A playlist that the user has not kept yet."""

    name: str
    track_ids: list[int]
    why: str = ""


class Sides(NamedTuple):
    """A split. Each list has an item for each track; see `taste.split.result.Split`."""

    track_ids: list[int]
    sides: list[int]
    positions: list[float]
    doubtful: list[bool]
    cut: float
    names: tuple[str, str]
    explanation: str
    real: bool
    traits: tuple[tuple[str, str], ...] = ()

    def side(self, side: int) -> list[int]:
        return [track_id for track_id, own in zip(self.track_ids, self.sides, strict=True) if own == side]


class Way(NamedTuple):
    """One of several ways to split the same songs."""

    aspect: str
    names: tuple[str, str]
    sizes: tuple[int, int]


class Flow(NamedTuple):
    """A smoother order for a playlist, with the roughness of each step from one song to the next."""

    positions: list[int]  # where each entry is now
    before: list[float]
    after: list[float]
    summary: str  # what changes, as far as it was measured


class MapLayout(NamedTuple):
    track_ids: NDArray[np.int64]
    points: NDArray[np.float32]
    regions: dict[int, str]  # each one's name, by the index of the point at its centre; the largest first
    unplaced: int  # songs that have neither tags nor an analysis


class Ranking(NamedTuple):
    """The songs that have anything to do with some words, best first; see `taste.relevance`."""

    track_ids: NDArray[np.int64]
    scores: NDArray[np.float32]
    fits: NDArray[np.bool_]
    near: NDArray[np.bool_]
    songs: NDArray[np.intp]  # equal for duplicates
    describes: bool

    def only(self, kept: NDArray[np.bool_]) -> "Ranking":
        return Ranking._make([*(array[kept] for array in self[:-1]), self.describes])
