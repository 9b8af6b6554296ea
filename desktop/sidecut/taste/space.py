"""The songs of a library as points: every view of them, and how alike two songs are."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sidecut import names
from sidecut.taste import spelling, views
from sidecut.taste.duplicates import find_duplicates
from sidecut.taste.songs import Collection, Floats, Rows, Song
from sidecut.taste.views import Bag, Matrix

#: Years outside these are typing errors.
_YEARS = range(1500, 2100)


class SongSpace:
    """Views of one collection, each built when first used. See `views` for what a view is."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection

    def __len__(self) -> int:
        return len(self.collection.songs)

    @cached_property
    def artists(self) -> Bag:
        return views.bag([song.artists for song in self.collection.songs], _folded)

    @cached_property
    def people(self) -> Bag:
        """Artists, guests and remixers."""
        return views.bag([spelling.people(song) for song in self.collection.songs], _folded)

    @cached_property
    def artist_words(self) -> Bag:
        return views.bag([" ".join(song.artists) for song in self.collection.songs], names.words, rarity=1)

    @cached_property
    def album_words(self) -> Bag:
        return views.bag([song.album for song in self.collection.songs], names.words, rarity=1)

    @cached_property
    def albums(self) -> Bag:
        return views.bag([_album(song) for song in self.collection.songs], _album_tokens)

    @cached_property
    def terms(self) -> Bag:
        return views.bag([song.terms for song in self.collection.songs], iter, rarity=1)

    @cached_property
    def term_words(self) -> Bag:
        """The words of the terms, by which "indie rock" is near "indie pop"."""
        return views.bag([" ".join(song.terms) for song in self.collection.songs], names.words, rarity=1)

    @cached_property
    def title_words(self) -> Bag:
        return views.bag([song.title for song in self.collection.songs], names.words, rarity=1)

    @cached_property
    def year_numbers(self) -> Floats:
        """Each song's year, or NaN."""
        years = [song.year if song.year and song.year in _YEARS else np.nan for song in self.collection.songs]
        return np.array(years, np.float32)

    @cached_property
    def years(self) -> Matrix:
        return views.soft_bins(self.year_numbers / 2, overlap=5)

    @cached_property
    def release_years(self) -> Matrix:
        """The very year, for playlists such as "Best of 2019"."""
        return views.soft_bins(self.year_numbers, overlap=1)

    @cached_property
    def dated_terms(self) -> Matrix:
        """Year × terms: the rock of 1970 is not the rock of 2010."""
        return views.crossed(self.terms.matrix, views.soft_bins(self.year_numbers / 8, overlap=1))

    @cached_property
    def dated_artists(self) -> Matrix:
        """Year × artists: the periods of a career."""
        return views.crossed(self.artists.matrix, views.soft_bins(self.year_numbers / 3, overlap=1))

    @cached_property
    def habits(self) -> Bag:
        return views.bag([tuple(spelling.habits(song)) for song in self.collection.songs], iter)

    @cached_property
    def style(self) -> Floats:
        """The terms in a few dimensions, where terms that keep the same company are near each other."""
        both = views.side_by_side([(0.5, self.terms.matrix), (0.5, self.term_words.matrix)])
        return views.dense(views.unit_rows(views.leading(both, 48)))

    @cached_property
    def artist_style(self) -> Floats:
        """The style of everything by a song's people, which an untagged song borrows."""
        return views.centred(views.pooled(self.style, self.people.matrix))

    @cached_property
    def artist_spelling(self) -> Floats:
        """The look of all the titles by a song's people: mostly their language."""
        letters = views.leading(spelling.trigrams(self.collection.songs), 48)
        return views.centred(views.pooled(letters, self.people.matrix))

    @cached_property
    def analysed(self) -> NDArray[np.bool_]:
        return views.squared_norms(self.collection.sound) > 0

    @cached_property
    def tagged(self) -> NDArray[np.bool_]:
        """Whether each song has any tag to go by."""
        tags = (
            (song.title, song.artists, song.album, song.terms, song.year) for song in self.collection.songs
        )
        return np.fromiter(map(any, tags), bool)

    @cached_property
    def known(self) -> NDArray[np.bool_]:
        """Whether anything is known of each song. A silent file with no tags is like nothing."""
        return self.tagged | self.analysed

    @property
    def sound(self) -> Floats:
        return self.collection.sound

    @cached_property
    def descriptor_scores(self) -> Floats:
        """`Collection.descriptors` in standard deviations from the library's mean; 0 where unknown."""
        return views.standard_scores(self.collection.descriptors)

    @cached_property
    def descriptors(self) -> Matrix:
        return views.unit_rows(self.descriptor_scores)

    @cached_property
    def word_vectors(self) -> Matrix:
        """Centred, because averages of word vectors all point much the same way."""
        return views.centred(views.leading(self.collection.word_vectors, 48))

    @cached_property
    def duplicate_groups(self) -> Rows:
        """Equal numbers, each below `len(self)`, for copies of one song."""
        return find_duplicates(self.collection.songs)

    def first_occurrences(self, rows: Rows) -> Rows:
        """The places in `rows` of the first copy of each song, in order."""
        return np.sort(np.unique(self.duplicate_groups[rows], return_index=True)[1])

    def without_duplicates(self, rows: Rows) -> Rows:
        return rows[self.first_occurrences(rows)]

    def similarity(self, rows: Rows, columns: Rows | None = None) -> Floats:
        """How alike songs are by sound and tags, of shape (rows, columns): 1 for the same, 0 for unrelated.

        This is the cosine over all views side by side, so a song is judged on the views that it has.
        """
        others = slice(None) if columns is None else columns
        total = np.zeros((len(rows), len(self._lengths[others])), np.float32)
        for weight, view in self._blend:
            total += weight * views.dense((view if columns is None else view[columns]) @ view[rows].T).T
        return total / self._lengths[rows, None] / self._lengths[others]

    def sound_similarity(self, rows: Rows, columns: Rows | None = None) -> Floats:
        """How alike songs sound, corrected for hubs, of shape (rows, columns). 0 unless both are analysed."""
        others = slice(None) if columns is None else columns
        hubness = self.collection.hubness
        corrected = self.sound[rows] @ self.sound[others].T - (hubness[rows, None] + hubness[others]) / 2
        return np.asarray(corrected * (self.analysed[rows, None] & self.analysed[others]), dtype=np.float32)

    @cached_property
    def _blend(self) -> list[tuple[float, Matrix]]:
        return [
            (1.0, self.artists.matrix),
            (0.5, self.albums.matrix),
            (1.0, self.terms.matrix),
            (1.0, self.term_words.matrix),
            (0.25, self.title_words.matrix),
            (0.5, self.years),
            (0.5, self.dated_terms),
            (0.5, self.word_vectors),
            (2.0, self.sound),
            (0.5, self.descriptors),
        ]

    @cached_property
    def _lengths(self) -> Floats:
        squares = np.sum([weight * views.squared_norms(view) for weight, view in self._blend], axis=0)
        return np.asarray(np.sqrt(np.where(squares > 0, squares, 1)), dtype=np.float32)


def _folded(spellings: tuple[str, ...]) -> list[str]:
    return [names.fold(name) for name in spellings]


def _album(song: Song) -> tuple[str, str]:
    """An album's title and owner, so that not every "Greatest Hits" is one album."""
    return song.album, song.album_artist or (song.artists[0] if song.artists else "")


def _album_tokens(album: tuple[str, str]) -> list[str]:
    """The title counts by itself too: a compilation often has no album artist to hold it together."""
    title, owner = map(names.fold, album)
    return [] if names.is_placeholder(title) else [title, f"{title}\0{owner}"]
