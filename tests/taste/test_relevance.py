import numpy as np

from sidecut.taste.relevance import Sources, relevance, vocabulary
from sidecut.taste.songs import Song
from tests.taste.scenes import only_tags


def test_a_genre_can_speak_against_a_mood():
    kinds = [("disco", "soft rock"), ("soft rock",), ("mellow",)]
    space = only_tags([Song(terms=terms) for terms in kinds for _ in range(20)])
    sources = Sources(lambda _: np.zeros(0, int), lambda _: np.zeros(len(vocabulary(space))), {})
    scores = relevance(space, "calm", frozenset(), sources).scores[::20]
    assert scores.argsort().tolist() == [0, 1, 2]
