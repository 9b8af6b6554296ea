"""How alike the songs of one list are, in the eyes of the default split.

The weights of the views of words and playlists were tuned on five people's playlists, merged in pairs.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from sidecut.taste import embedding, views
from sidecut.taste.rows import membership, sample
from sidecut.taste.songs import Floats, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.views import Matrix

#: From indices into the list, to how alike every song of the list is to each of those: (songs, indices).
Likeness = Callable[[Rows], Floats]

#: With this weight, two genres differ about as much by sound as two playlists do by their words.
_SOUND = 2.5
#: The power that turns a cosine into likeness, chosen on the Emotify clips and on game soundtracks.
_SHARPNESS = 4
#: A playlist with this share of the list, such as the one that it was split from, tells nothing about it.
_NEARLY_ALL = 0.9


def together(*parts: Likeness) -> Likeness:
    return lambda columns: np.asarray(sum(part(columns) for part in parts))


def of_words(space: SongSpace, rows: Rows) -> Likeness:
    """Genre and other terms, the wording and language of the titles, and the years."""
    return _of_views(
        (0.8, embedding.themes(space)[rows]),
        (0.65, embedding.wording(space)[rows]),
        (0.2, space.word_vectors[rows]),
        (0.3, space.title_words.matrix[rows]),
        (0.55, space.artist_spelling[rows]),
        (0.25, views.scale_rows(space.habits.matrix[rows], space.tagged[rows].astype(float))),
        (0.33, space.years[rows]),
    )


def of_sound(space: SongSpace, rows: Rows, *, guessed: NDArray[np.bool_]) -> Likeness:
    """Likeness by ear. Unanalysed songs among `guessed` get the usual amount, or they would make a side."""
    sound, analysed = space.sound[rows], space.analysed[rows]

    def by_ear(these: Floats, those: Floats) -> Floats:
        # Hubs need no correction here: the cut divides by each song's total likeness.
        return np.asarray(_SOUND * ((1 + these @ those.T) / 2) ** _SHARPNESS)

    some = space.sound[sample(np.sort(rows[analysed]), 100)]
    usual = by_ear(some, some)[~np.eye(len(some), dtype=bool)].mean() if len(some) > 1 else 0
    counted = analysed | guessed

    def likeness(columns: Rows) -> Floats:
        heard = np.where(analysed[:, None] & analysed[columns], by_ear(sound, sound[columns]), usual)
        return np.asarray(heard * (counted[:, None] & counted[columns]), dtype=np.float32)

    return likeness


def of_names(space: SongSpace, rows: Rows) -> Likeness:
    """The very artist and album, which carry pins well. As a divide, they would only find an album."""
    return _of_views((2.0, space.people.matrix[rows]), (1.0, space.albums.matrix[rows]))


def of_playlists(space: SongSpace, playlists: Sequence[Rows]) -> Callable[[Rows], Likeness]:
    """Which other playlists hold each song, and which of them favour its people, album and terms."""
    members = membership(playlists, len(space))
    sizes = np.asarray(members.sum(axis=1)).clip(1)
    leanings = []
    for bag in (space.people, space.albums, space.terms, space.term_words):
        held = members @ bag.matrix
        # The 2 shrinks what is known from only a song or two.
        leanings.append((bag.matrix, views.scale_rows(held.T, 1 / (held.sum(axis=0) + 2))))

    def likeness(rows: Rows) -> Likeness:
        holds = views.dense(members[:, rows].T)
        telling = holds.mean(axis=0) < _NEARLY_ALL
        favour = sum(views.dense(tokens[rows] @ leaning) for tokens, leaning in leanings) * telling
        favour -= favour.sum(axis=1, keepdims=True) * sizes * telling / max(sizes @ telling, 1)
        return _of_views(
            (0.8, views.unit_rows(holds * telling)), (0.25, views.unit_rows(favour / sizes**0.5))
        )

    return likeness


def _of_views(*weighted: tuple[float, Matrix]) -> Likeness:
    def likeness(columns: Rows) -> Floats:
        total = np.zeros((weighted[0][1].shape[0], len(columns)), np.float32)
        for weight, view in weighted:
            total += views.dense(view @ (weight * view[columns]).T)
        return total

    return likeness
