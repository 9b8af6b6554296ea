"""How alike two songs are, for the purpose of sharing a playlist."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from sidecut.taste import views
from sidecut.taste.rows import sample
from sidecut.taste.songs import Floats, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.views import Matrix

#: Each view's variance, where a label's noise has 1. Rounded from a fit of the leave-one-out error on five
#: people's libraries; those of sound were tried on 200 clips. See docs/suggestions.md.
WEIGHTS = {
    # names
    "artist": 0.05,
    "people": 0.15,
    "artist words": 0.1,
    "artist's period": 0.1,
    "artist's terms": 0.15,
    "artist's album words": 0.2,
    "album": 0.5,
    "album words": 0.2,
    "title words": 0.03,
    "first terms": 0.08,
    # traits
    "decade": 0.5,
    "artist's years": 0.2,
    "artist's style": 0.1,
    "artist's sound": 0.2,
    "album size": 0.5,
    "habits": 0.03,
    "word vectors": 0.1,
    "sound": 1.0,
    "descriptors": 0.1,
    # what counts for more within an era
    "profile": 0.35,
    "style": 0.2,
    "broad style": 0.2,
    "no terms": 0.2,
    # the era
    "any time": 0.25,
    "same decade": 0.3,
    "within ten years": 0.5,
    "within three years": 0.4,
}


@dataclass(frozen=True, slots=True)
class Kernel:
    """names + traits + era × (style + profile²), where each word is the dot product of two songs' rows."""

    names: Matrix  # sparse
    traits: Floats
    era: Floats
    style: Floats
    profile: Floats  # the same for all songs by the same people
    usual: float = 0.0  # the cosine of two songs that have nothing to do with each other

    def between(self, rows: Rows, columns: Rows) -> Floats:
        def dots(view: Matrix) -> Floats:
            return views.dense(view[rows] @ view[columns].T)

        total = dots(self.profile)
        total *= total
        total += dots(self.style)
        total *= dots(self.era)
        total += dots(self.traits)
        total += dots(self.names)
        return total

    def combined(self, rows: Rows, weights: Floats) -> Floats:
        """The linear terms of `between(every song, rows) @ weights`, in one pass however many rows."""
        return views.dense(sum(view @ (weights @ view[rows]) for view in (self.names, self.traits)))

    def likeness(self, rows: Rows, columns: Rows) -> Floats:
        """`between`, scaled to 1 for the same song and about 0 for unrelated ones."""
        cosines = self.between(rows, columns) / self._lengths(rows)[:, None] / self._lengths(columns)
        return views.dense((cosines - self.usual) / max(1 - self.usual, 0.01))

    def _lengths(self, rows: Rows) -> Floats:
        parts = (self.names, self.traits, self.era, self.style, self.profile)
        names, traits, era, style, profile = (views.squared_norms(view[rows]) for view in parts)
        return views.dense(np.sqrt(names + traits + era * (style + profile**2)))


_KERNELS: WeakKeyDictionary[SongSpace, Kernel] = WeakKeyDictionary()


def kernel_of(space: SongSpace) -> Kernel:
    """The kernel over a space, which is built once and lives as long as the space does."""
    if space not in _KERNELS:
        kernel, rows = _build(space), sample(np.arange(len(space)), 200)
        pairs = kernel.likeness(rows, rows)[np.triu_indices(len(rows), 1)]
        _KERNELS[space] = replace(kernel, usual=float(np.median(pairs)) if len(pairs) else 0.0)
    return _KERNELS[space]


def _build(space: SongSpace) -> Kernel:
    def by_artist(view: Matrix) -> Matrix:
        return views.pooled(view, space.people.matrix)

    years = views.leading(space.years, 16)
    decades = views.leading(views.soft_bins(space.year_numbers / 5, overlap=8), 8)
    habits = views.leading(space.habits.matrix, 16)
    artist_years, artist_sound = by_artist(years), by_artist(views.leading(space.sound, 24))
    # A whole album on the shelf is another kind of thing than a stray track.
    album_sizes = np.maximum(space.albums.matrix @ space.albums.matrix.sum(axis=0), 1)
    names = {
        "artist": space.artists.matrix,
        "people": space.people.matrix,
        "artist words": space.artist_words.matrix,
        "artist's period": space.dated_artists,
        "artist's terms": by_artist(space.terms.matrix),
        "artist's album words": by_artist(space.album_words.matrix),
        "album": space.albums.matrix,
        "album words": space.album_words.matrix,
        "title words": space.title_words.matrix,
        "first terms": views.bag([song.terms[:2] for song in space.collection.songs], iter).matrix,
    }
    traits = {
        "decade": decades,
        "artist's years": artist_years,
        "artist's style": space.artist_style,
        "artist's sound": artist_sound,
        "album size": views.dense(views.soft_bins(np.log2(album_sizes), overlap=2)),
        "habits": habits,
        "word vectors": space.word_vectors,
        "sound": space.sound,
        "descriptors": space.descriptors,
    }
    era = {
        "any time": np.ones((len(space), 1), np.float32),
        "same decade": decades,
        "within ten years": years,
        "within three years": views.leading(views.soft_bins(space.year_numbers, overlap=3), 32),
    }
    style = {
        "style": space.style,
        "broad style": views.centred(views.leading(space.artist_style, 10)),
        "no terms": views.dense(~space.style.any(axis=1, keepdims=True)),
    }
    major = [(1.0, view) for view in (space.artist_style, space.artist_spelling, artist_sound)]
    minor = [(0.25, view) for view in (artist_years, by_artist(habits))]
    profile = views.centred(views.leading(views.side_by_side(major + minor), 64))
    return Kernel(
        _weighted(names),
        _weighted(traits),
        _weighted(era),
        _weighted(style),
        profile * WEIGHTS["profile"] ** 0.25,
    )


def _weighted(named: dict[str, Matrix]) -> Matrix:
    return views.side_by_side([(WEIGHTS[name], view) for name, view in named.items()])
