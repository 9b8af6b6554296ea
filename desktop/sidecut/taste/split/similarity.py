"""The similarities between the songs of one list, which the default split cuts."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from sidecut.taste import matrices
from sidecut.taste.matrices import Matrix
from sidecut.taste.rows import membership, sample
from sidecut.taste.songs import Floats, Mask, Rows
from sidecut.taste.space import SongSpace, Weights

#: From indices into the list, to every song's similarity to each of those: shape (songs, indices).
Similarity = Callable[[Rows], Floats]

# These two were tuned on five people's playlists, merged in pairs.
WORD_WEIGHTS = {
    "context topics": 0.8,
    "title topics": 0.45,
    "credits": 0.5,
    "title words": 0.3,
    "artist language": 0.55,
    "formatting": 0.18,
    "year": 0.33,
}
_PLAYLIST_WEIGHTS = {"membership": 1.05, "affinity": 0.33}
#: Chosen so that two genres differ about as much by sound as two playlists do by their words.
_SOUND_WEIGHT = 2.5
#: Where the tagger has heard both songs. Timbre alone can part files by their encoding.
_TAGGER_SHARE = 0.85
#: Only for spreading pins. In the cut itself, so much weight would make a side of one album.
NAME_WEIGHTS = {"credits": 1.5, "album": 1.0}
#: A song's affinity for a playlist is the playlist's share of the song's tokens in these views.
AFFINITY_VIEWS = ("credits", "album", "terms", "term words")

#: The power that turns a cosine of sound into a similarity, chosen on the Emotify clips and game soundtracks.
_SHARPNESS = 4
#: A playlist with this share of the list, such as the one that it was split from, tells nothing about it.
_NEARLY_ALL = 0.9


def summed(*parts: Similarity) -> Similarity:
    return lambda columns: np.asarray(sum(part(columns) for part in parts))


def of_words(space: SongSpace, rows: Rows) -> Similarity:
    views = {name: space.view(name)[rows] for name in WORD_WEIGHTS}
    # Songs with no tags at all have the same formatting, which must not make them similar.
    views["formatting"] = matrices.scale_rows(views["formatting"], space.tagged[rows].astype(float))
    return _dot_products(views, WORD_WEIGHTS)


def of_names(space: SongSpace, rows: Rows) -> Similarity:
    return _dot_products({name: space.view(name)[rows] for name in NAME_WEIGHTS}, NAME_WEIGHTS)


def of_sound(space: SongSpace, rows: Rows, *, imputed: Mask) -> Similarity:
    """Unanalysed songs among `imputed` get the mean similarity, or they would make a side of their own."""
    analysed = space.analysed[rows]
    sound, tagger = space.view("sound")[rows], space.view("tagger")[rows]
    heard = tagger.any(axis=1)

    def between(these: Rows | slice, those: Rows) -> Floats:
        # Hubs need no correction here: the cut divides by each song's total similarity.
        cosines = sound[these] @ sound[those].T
        cosines += (
            _TAGGER_SHARE * (tagger[these] @ tagger[those].T - cosines) * (heard[these, None] & heard[those])
        )
        return np.asarray(_SOUND_WEIGHT * ((1 + cosines) / 2) ** _SHARPNESS)

    by_row = rows.argsort()  # so that the sample does not depend on the list's order
    some = by_row[sample(np.flatnonzero(analysed[by_row]), 100)]
    mean = between(some, some)[~np.eye(len(some), dtype=bool)].mean() if len(some) > 1 else 0
    counted = analysed | imputed

    def similarity(columns: Rows) -> Floats:
        filled = np.where(analysed[:, None] & analysed[columns], between(slice(None), columns), mean)
        return matrices.dense(filled * (counted[:, None] & counted[columns]))

    return similarity


def of_playlists(space: SongSpace, playlists: Sequence[Rows]) -> Callable[[Rows], Similarity]:
    """Songs are similar if the same other playlists hold them, or hold their artists, album and terms."""
    members = membership(playlists, len(space))
    sizes = np.asarray(members.sum(axis=1)).clip(1)
    shares = []
    for view in map(space.view, AFFINITY_VIEWS):
        counts = members @ view
        # The 2 shrinks what is known from only a song or two.
        shares.append((view, matrices.scale_rows(counts.T, 1 / (counts.sum(axis=0) + 2))))

    def similarity(rows: Rows) -> Similarity:
        holds = matrices.dense(members[:, rows].T)
        informative = holds.mean(axis=0) < _NEARLY_ALL
        affinity = sum(matrices.dense(view[rows] @ share) for view, share in shares) * informative
        affinity -= affinity.sum(axis=1, keepdims=True) * sizes * informative / max(sizes @ informative, 1)
        views = {"membership": holds * informative, "affinity": affinity / sizes**0.5}
        return _dot_products(
            {name: matrices.unit_rows(view) for name, view in views.items()}, _PLAYLIST_WEIGHTS
        )

    return similarity


def _dot_products(views: Mapping[str, Matrix], weights: Weights) -> Similarity:
    def similarity(columns: Rows) -> Floats:
        total = np.zeros((next(iter(views.values())).shape[0], len(columns)), np.float32)
        for name, view in views.items():
            total += matrices.dense(view @ (weights[name] * view[columns]).T)
        return total

    return similarity
