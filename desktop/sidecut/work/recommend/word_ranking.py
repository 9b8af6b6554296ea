"""Ranking the library by words, from the song space and from what only the library file holds."""

from functools import cached_property

import numpy as np

from sidecut.library import conditions, taggings
from sidecut.library.database import Library
from sidecut.query.parsing import FILLERS
from sidecut.sound.vocabulary import TAGS
from sidecut.taste import matrices, relevance
from sidecut.taste.songs import Floats, Rows
from sidecut.words import corpus
from sidecut.work.ingest import word_vectors
from sidecut.work.recommend.catalogue import Catalogue
from sidecut.work.recommend.results import Ranking


class WordRanker:
    def __init__(self, library: Library, catalogue: Catalogue) -> None:
        self._library, self._catalogue = library, catalogue

    def rank(self, text: str) -> Ranking:
        sources = relevance.Sources(self._named, self._cosines, self._tags)
        scores, fits, near, describes = relevance.relevance(self._catalogue.space, text, FILLERS, sources)
        rows = np.flatnonzero((scores > 0) | fits)
        rows = rows[np.argsort(-scores[rows], kind="stable")]
        ids, songs = self._catalogue.ids, self._catalogue.space.duplicate_groups
        return Ranking(ids[rows], scores[rows], fits[rows], near[rows], songs[rows], describes)

    def _named(self, phrase: str) -> Rows:
        return self._catalogue.rows(conditions.with_words(self._library, phrase))

    def _cosines(self, phrase: str) -> Floats:
        by_token, of_terms = self._vectors
        known = [
            by_token[each]
            for each in ([phrase] if phrase in by_token else phrase.split())
            if each in by_token
        ]
        if not known:
            return np.zeros(len(of_terms), np.float32)
        return matrices.dense(of_terms @ matrices.unit_rows(np.mean(known, axis=0, keepdims=True))[0])

    @cached_property
    def _vectors(self) -> tuple[dict[str, Floats], Floats]:
        """Each token's word vector, and the unit vectors of the library's terms."""
        terms = relevance.vocabulary(self._catalogue.space)
        if not (trained := word_vectors.serving(self._library)):
            return {}, np.zeros((len(terms), 0), np.float32)
        by_token = dict(zip(trained.tokens, vectors := matrices.dense(trained.vectors), strict=True))
        of_terms = [by_token.get(corpus.token(term), 0 * vectors[0]) for term in terms]
        return by_token, matrices.unit_rows(
            np.array(of_terms, np.float32).reshape(len(terms), vectors.shape[1])
        )

    @cached_property
    def _tags(self) -> dict[str, Floats]:
        ids, probabilities = taggings.probabilities(self._library, self._catalogue.ids)
        if not len(ids):
            return {}
        table = np.zeros((len(TAGS), len(self._catalogue.ids)), np.float32)
        table[:, self._catalogue.rows(ids)] = matrices.standard_scores(np.sqrt(probabilities), limit=20).T
        return dict(zip(TAGS, table, strict=True))
