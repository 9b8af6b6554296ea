"""Suggestions: which songs belong in which playlists. `METHODS` lists every method."""

from sidecut.taste.songs import Floats
from sidecut.taste.suggest import centroid
from sidecut.taste.suggest.default import DefaultMethod
from sidecut.taste.suggest.method import Fitted, Method
from sidecut.taste.suggest.vector_method import VectorMethod

__all__ = ["METHODS", "Fitted", "Method"]


def _network(training: Floats, labels: Floats, vectors: Floats) -> Floats:
    from sidecut.taste.suggest.network import learn  # loads PyTorch

    return learn(training, labels, vectors)


METHODS: dict[str, Method] = {
    "default": DefaultMethod(),
    "network-sound": VectorMethod("Network of Vall et al., on i-vectors", _network, sound=True),
    "network-words": VectorMethod("Network of Vall et al., on word vectors", _network, words=True),
    "network-both": VectorMethod("Network of Vall et al., on both", _network, sound=True, words=True),
    "centroid": VectorMethod("Nearest playlist centre, on word vectors", centroid.learn, words=True),
}
