"""How alike two songs are for the purpose of sharing a playlist."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from sidecut.taste import views
from sidecut.taste.songs import Floats, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.views import Matrix

W = dict(
    artist=0.05,
    people=0.08,
    album=0.5,
    ay=0.1,
    aw=0.2,
    aname=0.1,
    title=0.03,
    pterms=0.15,
    paw=0.2,
    hop=0.1,
    first=0.08,
    wide=0.5,
    pyear=0.2,
    astyle=0.1,
    habit=0.03,
    wv=0.1,
    sound=1.0,
    desc=0.1,
    asize=0.5,
    size=0.03,
    p_style=1.0,
    p_spell=1.0,
    p_year=0.25,
    p_habit=0.25,
    t_one=0.25,
    t_wide=0.3,
    t_year=0.5,
    t_y3=0.4,
    p2=0.35,
    sy=0.2,
    s12=0.2,
    no=0.2,
)


@dataclass(frozen=True, slots=True)
class Kernel:
    """names·names + traits·traits + profile² + era × (style + profile²), each a dot product of two songs."""

    names: Matrix
    traits: Floats
    profile: Floats
    style: Floats
    era: Floats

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
        """About `between(everything, rows) @ weights`, in one pass: the terms that are linear."""
        return views.dense(sum(view @ (weights @ view[rows]) for view in (self.names, self.traits)))

    def cosines(self, rows: Rows, columns: Rows) -> Floats:
        return self.between(rows, columns) / self._lengths(rows)[:, None] / self._lengths(columns)

    def _lengths(self, rows: Rows) -> Floats:
        names, traits, profile, style, era = (
            views.squared_norms(view[rows])
            for view in (self.names, self.traits, self.profile, self.style, self.era)
        )
        squares = names + traits + era * (style + profile**2)
        return np.sqrt(np.maximum(squares, 1e-6))


_KERNELS: WeakKeyDictionary[SongSpace, Kernel] = WeakKeyDictionary()


def kernel_of(space: SongSpace) -> Kernel:
    if space not in _KERNELS:
        _KERNELS[space] = _build(space)
    return _KERNELS[space]


def _build(space: SongSpace) -> Kernel:
    people = space.people.matrix
    years = views.leading(space.years, 16)
    decades = views.leading(views.soft_bins(space.year_numbers / 5, overlap=8), 8)
    artist_years = views.pooled(years, people)
    habits = views.leading(space.habits.matrix, 16)
    size = lambda m: views.dense(views.soft_bins(np.log2(np.maximum(m @ m.sum(0), 1)), overlap=2))
    names = [
        (W["artist"], space.artists.matrix),
        (W["people"], people),
        (W["aname"], space.artist_words.matrix),
        (W["ay"], space.dated_artists),
        (W["album"], space.albums.matrix),
        (W["aw"], space.album_words.matrix),
        (W["title"], space.title_words.matrix),
        (W["pterms"], views.pooled(space.terms.matrix, people)),
        (W["paw"], views.pooled(space.album_words.matrix, people)),
        (W["hop"], views.pooled(views.pooled(people, space.albums.matrix), people)),
        (W["first"], views.bag([x.terms[:2] for x in space.collection.songs], iter).matrix),
    ]
    traits = [
        (W["wide"], decades),
        (W["pyear"], artist_years),
        (W["astyle"], space.artist_style),
        (W["habit"], habits),
        (W["asize"], size(space.albums.matrix)),
        (W["size"], size(space.artists.matrix)),
        (W["wv"], space.word_vectors),
        (W["sound"], space.sound),
        (W["desc"], space.descriptors),
    ]
    profile = [
        (W["p_style"], space.artist_style),
        (W["p_spell"], space.artist_spelling),
        (W["p_year"], artist_years),
        (W["p_habit"], views.pooled(habits, people)),
    ]
    style = [
        (W["sy"], space.style),
        (W["s12"], views.centred(views.leading(space.artist_style, 10))),
        (W["no"], (~space.style.any(axis=1, keepdims=True)).astype(np.float32)),
    ]
    era = [
        (W["t_one"], np.ones((len(space), 1), np.float32)),
        (W["t_wide"], decades),
        (W["t_year"], years),
        (W["t_y3"], views.leading(views.soft_bins(space.year_numbers, overlap=3), 32)),
    ]
    return Kernel(
        views.side_by_side(names),
        views.side_by_side(traits),
        views.centred(views.leading(views.side_by_side(profile), 64)) * np.float32(W["p2"] ** 0.25),
        views.side_by_side(style),
        views.side_by_side(era),
    )
