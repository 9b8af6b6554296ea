"""One short dense vector for each song, in which songs can be similar without sharing a single tag."""

from sidecut.taste import matrices
from sidecut.taste.songs import Floats
from sidecut.taste.space import SongSpace

DIMENSIONS = 64
#: Not tuned. The hashed names hold an artist's or album's songs together when nothing else does.
WEIGHTS = {
    "context topics": 1.0,
    "sound": 1.0,
    "tagger": 0.4,
    "descriptors": 0.25,
    "within 10 years": 0.2,
    "hashed names": 0.1,
}


def points(space: SongSpace) -> Floats:
    """Unit rows of shape (songs, at most `DIMENSIONS`); zero for a song with neither sound nor tags."""
    return space.cached(_build)


def _build(space: SongSpace) -> Floats:
    return matrices.dense(matrices.unit_rows(matrices.truncated_svd(space.combined(WEIGHTS), DIMENSIONS)))
