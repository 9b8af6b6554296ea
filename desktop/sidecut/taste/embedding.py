"""Songs as short dense vectors, in which songs can be alike without sharing a single tag."""

from collections.abc import Callable
from functools import wraps
from weakref import WeakKeyDictionary

import numpy as np

from sidecut.taste import views
from sidecut.taste.songs import Floats
from sidecut.taste.space import SongSpace
from sidecut.taste.views import Matrix

DIMENSIONS = 64


def _once(build: Callable[[SongSpace], Floats]) -> Callable[[SongSpace], Floats]:
    """Keep what `build` returns for as long as the space lives."""
    built: WeakKeyDictionary[SongSpace, Floats] = WeakKeyDictionary()

    @wraps(build)
    def cached(space: SongSpace) -> Floats:
        if space not in built:
            built[space] = build(space)
        return built[space]

    return cached


@_once
def themes(space: SongSpace) -> Floats:
    """The style of a song's people and album together, so that a song with no terms often has one."""
    company = views.side_by_side([(1, space.people.matrix), (1, space.albums.matrix)])
    # Its own terms count too, or one artist's waltzes and polkas could not be told apart.
    return views.dense(views.unit_rows(views.pooled(space.style, company) + 0.5 * space.style))


@_once
def wording(space: SongSpace) -> Floats:
    """The themes of the songs whose titles use the same words, such as "Dub Mix" or "Sonata"."""
    words = views.side_by_side([(1, space.title_words.matrix), (1, space.album_words.matrix)])
    return views.dense(views.pooled(themes(space), words))


@_once
def points(space: SongSpace) -> Floats:
    """Unit rows of at most `DIMENSIONS` that sum up sound and tags; zero for a song with neither."""
    random = np.random.default_rng(0)
    parts = [
        (1.0, themes(space)),
        (1.0, space.sound),
        (0.25, space.descriptors),
        (0.2, views.leading(space.years, 16)),
        # A random direction for each artist and album holds their songs together when nothing else does.
        *((0.1, _sketch(bag.matrix, random)) for bag in (space.artists, space.albums)),
    ]
    return views.dense(views.unit_rows(views.leading(views.side_by_side(parts), DIMENSIONS)))


def _sketch(matrix: Matrix, random: np.random.Generator) -> Matrix:
    return views.unit_rows(matrix @ random.standard_normal((matrix.shape[1], 24), np.float32))
