"""Word vectors, and songs as the mean of their terms' vectors: section 2.2 of Vall et al. (2016)."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sidecut import names
from sidecut.words.corpus import Labels, Sentence, album_tokens, artist_tokens, term_tokens

DIMENSIONS = 200

_MOST_TOKENS = 40_000  # 8 MB when stored
_TRAINING_TOKENS = 3_000_000  # over all passes, unless the fewest passes take more
_FEWEST_PASSES, _MOST_PASSES = 6, 40
_WINDOW = 10
# Eight times word2vec's own, which suits billions of words. On three people's libraries, 0.1 to 0.4 did well.
_LEARNING_RATE = 0.2
_SCALE = 127  # of a unit vector stored as int8


@dataclass(frozen=True, slots=True)
class WordVectors:
    tokens: list[str]
    vectors: NDArray[np.int8]  # (tokens, DIMENSIONS), each of length `_SCALE`

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {"tokens": np.frombuffer("\n".join(self.tokens).encode(), np.uint8), "vectors": self.vectors}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(arrays["tokens"].tobytes().decode().split("\n"), arrays["vectors"])


def train(songs: Sequence[Sentence], articles: Sequence[Sentence]) -> WordVectors | None:
    """Continuous bag-of-words vectors (Mikolov et al., 2013), or None if too few tokens occur twice."""
    in_songs = Counter(chain.from_iterable(songs))
    counts = in_songs + Counter(chain.from_iterable(articles))
    repeated = [token for token, count in counts.most_common() if count > 1]
    kept = sorted(repeated, key=lambda token: token not in in_songs)[:_MOST_TOKENS]
    if len(kept) < 2:
        return None

    from gensim.models import Word2Vec

    # One worker, because several would update the vectors in an order that differs from run to run.
    model = Word2Vec(vector_size=DIMENSIONS, window=_WINDOW, alpha=_LEARNING_RATE, min_count=1, workers=1)
    model.build_vocab_from_freq({token: counts[token] for token in kept})
    sentences = [*songs, *articles]
    random.Random(0).shuffle(sentences)
    passes = min(max(_TRAINING_TOKENS // counts.total(), _FEWEST_PASSES), _MOST_PASSES)
    model.train(sentences, total_examples=len(sentences), epochs=passes)
    # On a small corpus all vectors lean one way, which says nothing about any of them.
    tokens = list(model.wv.index_to_key)
    vectors = model.wv.vectors - np.average(model.wv.vectors, axis=0, weights=[counts[t] for t in tokens])
    vectors *= _SCALE / np.linalg.norm(vectors, axis=1, keepdims=True)
    return WordVectors(tokens, np.rint(vectors).astype(np.int8))


def song_means(model: WordVectors, labels: Labels) -> NDArray[np.float32]:
    """The mean vector of each song's tokens, (songs, DIMENSIONS). It is zero if none has a vector."""
    columns = {token: column for column, token in enumerate(model.tokens)}

    def terms_or_their_words(lines: str) -> Sentence:
        return [part for term in term_tokens(lines) for part in ([term] if term in columns else term.split())]

    counts = (
        _counts(labels.titles, names.words, columns)
        + _counts(labels.credits, artist_tokens, columns)
        + _counts(labels.albums, album_tokens, columns)
        + _counts(labels.terms, terms_or_their_words, columns)
    )
    counts.data /= np.repeat(counts.sum(axis=1) * _SCALE, np.diff(counts.indptr))
    return np.asarray(counts @ model.vectors.astype(np.float32), np.float32)


def _counts(texts: Sequence[str], tokenise: Callable[[str], Sentence], columns: Mapping[str, int]) -> Any:
    """Sparse (texts, columns) counts. Each distinct text is tokenised once: a whole album shares most."""
    distinct: dict[str, int] = {}
    rows = np.array([distinct.setdefault(text, len(distinct)) for text in texts], np.intp)
    found: list[int] = []
    ends = [0]
    for text in distinct:
        found += [columns[token] for token in tokenise(text) if token in columns]
        ends.append(len(found))
    cells = (np.ones(len(found), np.float32), np.array(found, np.int32), np.array(ends, np.int32))
    return sparse.csr_array(cells, (len(distinct), len(columns)))[rows]
