"""The song space: a library's songs as feature matrices, called views.

A view has a row for each song, of length about 1, or of zeros where it knows nothing about the song. The dot
product of two rows is the songs' similarity in that respect. `VIEWS` declares every view, and each task
(suggesting, splitting, finding similar songs, the embedding) has its own `Weights` for them, by name.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from typing import Any, Protocol, TypeVar

import numpy as np

from sidecut import names
from sidecut.taste import matrices, text_features
from sidecut.taste.matrices import Bag, Matrix, centred, feature_cross, soft_bins, unit_rows
from sidecut.taste.rows import in_any
from sidecut.taste.songs import DESCRIPTORS, Collection, Floats, Mask, Rows, Song

#: How much each view counts, by its name in `VIEWS`.
Weights = Mapping[str, float]
Built = TypeVar("Built")

#: Years outside these are typing errors.
_YEARS = range(1500, 2100)


class Store(Protocol):
    """Where values computed from one collection outlast the process. `packing` lists their kinds."""

    def get(self, name: str) -> Any:
        """None if it has no such value."""

    def put(self, name: str, value: object) -> None: ...


class NoStore:
    def get(self, name: str) -> Any:
        return None

    def put(self, name: str, value: object) -> None:
        pass


def kept(store: Store, name: str, build: Callable[[], Built]) -> Built:
    """The value of this name in `store`, where it is put first if need be."""
    value: Built | None = store.get(name)
    if value is None:
        store.put(name, value := build())
    return value


def _fact(build: Callable[["SongSpace"], Built]) -> cached_property[Built]:
    """A property that is computed once, and kept."""
    return cached_property(lambda space: kept(space.store, build.__name__, lambda: build(space)))


class SongSpace:
    """The views of one collection, and the facts about its songs. Each is computed when first used."""

    def __init__(self, collection: Collection, store: Store | None = None) -> None:
        self.collection, self.store = collection, store or NoStore()
        self._views: dict[str, Matrix] = {}
        self._built: dict[Callable[[SongSpace], Any], Any] = {}

    def __len__(self) -> int:
        return len(self.collection.songs)

    def view(self, name: str) -> Matrix:
        """The matrix of shape (songs, columns) that `VIEWS` declares under `name`."""
        if name not in self._views:
            view, build = VIEWS[name], partial(self._computed, VIEWS[name])
            is_kept = not (view.temporary or view.alias)
            self._views[name] = kept(self.store, f"view {name}", build) if is_kept else build()
        return self._views[name]

    def _computed(self, view: "View") -> Matrix:
        matrix = self.view(view.source) if isinstance(view.source, str) else view.source(self)
        if view.width:
            matrix = matrices.truncated_svd(matrix, view.width)
        if view.by_artist:
            matrix = matrices.pooled(matrix, self.view("credits"))
        return view.normalise(matrix) if view.normalise else matrix

    def combined(self, weights: Weights) -> Matrix:
        """The views side by side, so that its dot products are the weighted sum of theirs."""
        return matrices.weighted_hstack((weight, self.view(name)) for name, weight in weights.items())

    def cached(self, build: Callable[["SongSpace"], Built]) -> Built:
        """`build(self)`, computed once for these songs, and kept. The temporary views are freed afterwards.

        Its name is the key, so a lambda or a local function is not kept. It must not read plays or ratings.
        """
        if build not in self._built:
            key = f"{build.__module__}.{build.__qualname__}"
            self._built[build] = build(self) if "<" in key else kept(self.store, key, lambda: build(self))
            self.free_temporary_views()
        built: Built = self._built[build]
        return built

    def free_temporary_views(self) -> None:
        self._views = {name: matrix for name, matrix in self._views.items() if not VIEWS[name].temporary}

    @_fact
    def artists(self) -> Bag:
        return matrices.bag([song.artists for song in self.collection.songs], text_features.folded)

    @_fact
    def albums(self) -> Bag:
        return matrices.bag(
            [*map(text_features.album_key, self.collection.songs)], text_features.album_tokens
        )

    @_fact
    def years(self) -> Floats:
        """Each song's year, or NaN."""
        years = [song.year if song.year and song.year in _YEARS else np.nan for song in self.collection.songs]
        return np.array(years, np.float32)

    @_fact
    def descriptor_scores(self) -> Floats:
        """`Collection.descriptors` as z-scores within ±3. Unknown is 0, as is the key, which is no scale."""
        scores = matrices.dense(matrices.standard_scores(self.collection.descriptors, limit=3))
        scores[:, DESCRIPTORS.index("key")] = 0
        return scores

    @_fact
    def analysed(self) -> Mask:
        return matrices.squared_norms(self.collection.sound) > 0

    @_fact
    def tagged(self) -> Mask:
        """Whether each song has any tag to go by."""
        tags = (
            (song.title, song.artists, song.album, song.terms, song.year) for song in self.collection.songs
        )
        return np.fromiter(map(any, tags), bool)

    @cached_property
    def known(self) -> Mask:
        """Whether each song is tagged or analysed. One that is neither is similar to nothing."""
        return self.tagged | self.analysed

    @_fact
    def duplicate_groups(self) -> Rows:
        """A number below `len(self)` for each song, equal for duplicates."""
        from sidecut.taste.duplicates import conversions, find_duplicates  # slow to import

        return find_duplicates(self.collection.songs, conversions(self.collection))

    def duplicates_of(self, rows: Rows) -> Mask:
        """Whether each song is one of `rows`, or a duplicate of one."""
        return in_any([self.duplicate_groups[rows]], len(self))[self.duplicate_groups]

    def first_occurrences(self, rows: Rows) -> Rows:
        """The ascending indices into `rows` of the songs that duplicate no earlier one."""
        return np.sort(np.unique(self.duplicate_groups[rows], return_index=True)[1])

    def without_duplicates(self, rows: Rows) -> Rows:
        return rows[self.first_occurrences(rows)]


@dataclass(frozen=True, slots=True)
class View:
    """How a view is computed: from `source`, by the steps below in their order."""

    source: Callable[[SongSpace], Matrix] | str  # a function, or the name of another view
    _: KW_ONLY
    width: int | None = None  # reduce to at most this many dense columns, by truncated SVD
    by_artist: bool = False  # replace each song by the mean of all songs by its credited artists
    normalise: Callable[[Matrix], Matrix] | None = None
    temporary: bool = False  # only needed inside `SongSpace.cached`, so not worth its memory afterwards
    alias: bool = False  # the source is kept already, so the view is not


def _bag(
    value: Callable[[Song], Hashable], tokens: Callable[[Any], Iterable[str]] = iter, *, idf: bool = False
) -> Callable[[SongSpace], Matrix]:
    return lambda space: matrices.bag([*map(value, space.collection.songs)], tokens, idf=idf).matrix


def _words(text: Callable[[Song], str]) -> Callable[[SongSpace], Matrix]:
    return _bag(text, names.words, idf=True)


def _year_bins(*, step: int, overlap: int) -> Callable[[SongSpace], Matrix]:
    """Similarity falls to 0 at `step * overlap` years apart."""
    return lambda space: soft_bins(space.years / step, overlap=overlap)


def _by_period(name: str, *, years: int) -> Callable[[SongSpace], Matrix]:
    return lambda space: feature_cross(space.view(name), soft_bins(space.years / years, overlap=1))


def _mixture(weights: Weights) -> Callable[[SongSpace], Matrix]:
    return lambda space: space.combined(weights)


def _context_topics(space: SongSpace) -> Matrix:
    """The topics of a song's artists and album, so that a song with no terms often has some."""
    topics, groups = space.view("topics"), space.combined({"credits": 1, "album": 1})
    # Its own terms count too, or one artist's waltzes and polkas could not be told apart.
    return matrices.pooled(topics, groups) + 0.5 * topics


def _title_topics(space: SongSpace) -> Matrix:
    """The topics of the songs whose titles use the same words, such as "Dub Mix" or "Sonata"."""
    return matrices.pooled(space.view("context topics"), space.combined({"title words": 1, "album words": 1}))


def _tagger_embeddings(space: SongSpace) -> Matrix:
    embeddings = space.collection.tagger_embeddings
    return np.zeros((len(space), 0), np.float32) if embeddings is None else embeddings


def _album_size(space: SongSpace) -> Matrix:
    """How many of the album's songs the library has, which tells whole albums from single tracks."""
    albums = space.view("album")
    return matrices.dense(soft_bins(np.log2(np.maximum(albums @ albums.sum(axis=0), 1)), overlap=2))


def _hashed_names(space: SongSpace) -> Matrix:
    """Random projections of artist and album, 24 columns and length 1 each: their identity, but dense."""
    random = np.random.default_rng(0)
    bags = space.view("artist"), space.view("album")
    return np.hstack(
        [unit_rows(bag @ random.standard_normal((bag.shape[1], 24), np.float32)) for bag in bags]
    )


_ARTIST_PROFILE = {
    "artist topics": 1.0,
    "artist language": 1.0,
    "artist sound": 1.0,
    "artist years": 0.25,
    "artist formatting": 0.25,
}

VIEWS: dict[str, View] = {
    # Sparse bags of words
    "artist": View(lambda space: space.artists.matrix, alias=True),
    "album": View(lambda space: space.albums.matrix, alias=True),
    "credits": View(_bag(text_features.credited_artists, text_features.folded)),
    "terms": View(_bag(lambda song: song.terms, idf=True)),
    "first terms": View(_bag(lambda song: song.terms[:2]), temporary=True),
    "formatting": View(_bag(lambda song: tuple(text_features.formatting(song)))),
    "artist words": View(_words(lambda song: " ".join(song.artists)), temporary=True),
    "album words": View(_words(lambda song: song.album)),
    "title words": View(_words(lambda song: song.title)),
    "term words": View(_words(lambda song: " ".join(song.terms))),  # "indie rock" is near "indie pop"
    # Time
    "year": View(_year_bins(step=2, overlap=5)),
    "exact year": View(_year_bins(step=1, overlap=1)),  # for playlists such as "Best of 2019"
    "within 3 years": View(_year_bins(step=1, overlap=3), width=32, temporary=True),
    "within 10 years": View("year", width=16, temporary=True),
    "within 40 years": View(_year_bins(step=5, overlap=8), width=8, temporary=True),
    "terms by period": View(_by_period("terms", years=8)),  # the rock of 1970 is not the rock of 2010
    "artist by period": View(_by_period("artist", years=3)),
    # Meaning. Topics are a latent semantic analysis of the terms: those that occur together are near.
    "topics": View(
        _mixture({"terms": 0.5, "term words": 0.5}), width=48, normalise=unit_rows, temporary=True
    ),
    "no terms": View(
        lambda space: matrices.dense(~space.view("topics").any(axis=1, keepdims=True)), temporary=True
    ),
    "context topics": View(_context_topics, normalise=unit_rows, temporary=True),
    "title topics": View(_title_topics),
    # Centred, because means of word vectors all point much the same way.
    "word vectors": View(lambda space: space.collection.word_vectors, width=48, normalise=centred),
    # Audio
    "sound": View(lambda space: space.collection.sound, alias=True),
    "tagger": View(_tagger_embeddings, width=64, normalise=matrices.whitened),
    "descriptors": View(lambda space: space.descriptor_scores, normalise=unit_rows),
    # Pooled by artist, so that an untagged or unanalysed song borrows from the artist's others
    "artist terms": View("terms", by_artist=True, temporary=True),
    "artist album words": View("album words", by_artist=True, temporary=True),
    "artist years": View("within 10 years", by_artist=True, temporary=True),
    "artist sound": View("sound", width=24, by_artist=True, temporary=True),
    "artist formatting": View("dense formatting", by_artist=True, temporary=True),
    "artist topics": View("topics", by_artist=True, normalise=centred),
    "artist language": View(
        lambda space: text_features.trigrams(space.collection.songs),
        width=48,
        by_artist=True,
        normalise=centred,
    ),
    "broad artist topics": View("artist topics", width=10, normalise=centred, temporary=True),
    "artist profile": View(_mixture(_ARTIST_PROFILE), width=64, normalise=centred, temporary=True),
    # Other
    "dense formatting": View("formatting", width=16, temporary=True),
    "album size": View(_album_size, temporary=True),
    "hashed names": View(_hashed_names, temporary=True),
    "constant": View(lambda space: np.ones((len(space), 1), np.float32), temporary=True),
}
