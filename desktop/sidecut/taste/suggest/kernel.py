"""How alike two songs are for the purpose of sharing a playlist."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from sidecut.taste import views
from sidecut.taste.songs import Floats, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.views import Matrix

W = dict(
    artist=0.14,
    people=0.18,
    album=0.64,
    ay=0.34,
    aw=0.27,
    aname=0.17,
    title=0.04,
    terms=0.1,
    y1=0.02,
    wide=0.19,
    year=0.06,
    pyear=0.09,
    style=0.13,
    astyle=0.2,
    spell=0.02,
    habit=0.04,
    wv=0.1,
    sound=1.0,
    desc=0.1,
    p_style=1.0,
    p_spell=1.0,
    p_year=0.25,
    p_habit=0.25,
    p_sound=1.0,
    sy=0.3,
    p2=0.15,
    p2y=0.25,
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

        near = dots(self.profile)
        near *= near
        total = dots(self.style)
        total += W["p2y"] * near
        total *= dots(self.era)
        total += W["p2"] * near
        total += dots(self.traits)
        total += dots(self.names)
        return total

    def cosines(self, rows: Rows, columns: Rows) -> Floats:
        return self.between(rows, columns) / self._lengths(rows)[:, None] / self._lengths(columns)

    def _lengths(self, rows: Rows) -> Floats:
        names, traits, profile, style, era = (
            views.squared_norms(view[rows])
            for view in (self.names, self.traits, self.profile, self.style, self.era)
        )
        squares = names + traits + W["p2"] * profile**2 + era * (style + W["p2y"] * profile**2)
        return np.sqrt(np.maximum(squares, 1e-6))


_KERNELS: WeakKeyDictionary[SongSpace, Kernel] = WeakKeyDictionary()


def kernel_of(space: SongSpace) -> Kernel:
    if space not in _KERNELS:
        _KERNELS[space] = _build(space)
    return _KERNELS[space]


def _build(space: SongSpace) -> Kernel:
    era = views.leading(space.years, 16)
    artist_era = views.pooled(era, space.people.matrix)
    habits = views.leading(space.habits.matrix, 16)
    names = [
        (W["artist"], space.artists.matrix),
        (W["people"], space.people.matrix),
        (W["aname"], space.artist_words.matrix),
        (W["ay"], space.dated_artists),
        (W["album"], space.albums.matrix),
        (W["aw"], space.album_words.matrix),
        (W["title"], space.title_words.matrix),
        (W["terms"], space.terms.matrix),
    ]
    traits = [
        (W["wide"], views.leading(views.soft_bins(space.year_numbers / 5, overlap=8), 8)),
        (W["year"], era),
        (W["pyear"], artist_era),
        (W["style"], space.style),
        (W["astyle"], space.artist_style),
        (W["habit"], habits),
        (W["wv"], space.word_vectors),
        (W["sound"], space.sound),
        (W["desc"], space.descriptors),
    ]
    profile = [
        (W["p_style"], space.artist_style),
        (W["p_spell"], space.artist_spelling),
        (W["p_year"], artist_era),
        (W["p_habit"], views.pooled(habits, space.people.matrix)),
    ]
    return Kernel(
        views.side_by_side(names),
        views.side_by_side(traits),
        views.centred(views.leading(views.side_by_side(profile), 64)),
        space.style * np.float32(W["sy"] ** 0.5),
        era,
    )
