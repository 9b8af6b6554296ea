"""Learning the library's word vectors, and giving each song its own."""

from collections.abc import Sequence
from importlib.util import find_spec
from platform import python_version

import numpy as np
from numpy.typing import NDArray

from sidecut.library import lookup_cache, models, settings
from sidecut.library.database import Library
from sidecut.library.lookup_cache import LookupType
from sidecut.library.tracks import Track, count, every
from sidecut.online.records import Article
from sidecut.words import corpus, vectors

_NAME = "words"
_VERSION = "1"
_FRUITLESS = "words_fruitless"  # remembers the state of the library that had too few words
_OUTGROWN = 0.1  # the change in songs and answers, as a share, that is worth training again for
_TEACHING = (
    *lookup_cache.ARTICLES,
    LookupType.NAMESAKES,
    LookupType.ARTIST,
    LookupType.ARTIST_TAGS,
    LookupType.SONG_TAGS,
)


def obstacle() -> str:
    """Why word vectors cannot be trained in this installation; empty if they can."""
    if find_spec("gensim"):
        return ""
    return f"Word vectors need gensim, which is not installed for Python {python_version()}"


def is_stale(library: Library) -> bool:
    """Whether the library has songs but no word vectors, or has changed much since they were learnt."""
    if obstacle() or not count(library) or settings.recall(library, _FRUITLESS) == _state(library):
        return False
    model = models.serving(library, _NAME)
    if model is None or model.version != _VERSION:
        return True
    return abs(_basis(library) - model.basis) > _OUTGROWN * model.basis


def learn(library: Library) -> bool:
    """Train word vectors and put them into service. False if the library has too few words to train on."""
    with library.snapshot():
        state, basis, labels = _state(library), _basis(library), _labels(every(library))
        texts = (
            Article(*body).text
            for kind in lookup_cache.ARTICLES
            for body in lookup_cache.found(library, kind)
        )
        articles = corpus.article_sentences(texts, labels)
    trained = vectors.train(corpus.song_sentences(labels), articles)
    if trained is None:
        settings.remember(library, _FRUITLESS, state)
        return False
    with library.writing():
        model = models.stage(library, _NAME, trained.to_arrays(), version=_VERSION, basis=basis)
        models.serve(library, _NAME, model)
    return True


def serving(library: Library) -> vectors.WordVectors | None:
    with library.snapshot():
        model = models.serving(library, _NAME)
        return model and vectors.WordVectors.from_arrays(models.arrays(library, model))


def song_vectors(library: Library, tracks: Sequence[Track]) -> NDArray[np.float32]:
    """One row a track: the mean of its terms' vectors, or zeros. It has no columns until `learn` has run."""
    trained = serving(library)
    return vectors.song_means(trained, _labels(tracks)) if trained else np.zeros((len(tracks), 0), np.float32)


def _basis(library: Library) -> int:
    return count(library) + sum(lookup_cache.count(library, kind) for kind in _TEACHING)


def _state(library: Library) -> list[int]:
    return [library.revisions().get("tracks", 0), _basis(library)]


def _labels(tracks: Sequence[Track]) -> corpus.Labels:
    return corpus.Labels(
        titles=[track.title or "" for track in tracks],
        credits=[track.artist or "" for track in tracks],
        albums=[track.album or "" for track in tracks],
        terms=[track.written_lines for track in tracks],
    )
