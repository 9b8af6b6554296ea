"""musicnn's tags, and the words that Sidecut says because of them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sidecut.sound.arrays import Floats

#: The network's outputs in order, spelled by `names.term`: the commonest tags that Last.fm's listeners gave.
TAGS = (
    *("rock", "pop", "alternative", "indie", "electronic", "female vocalists", "dance", "00s"),
    *("alternative rock", "jazz", "beautiful", "metal", "chillout", "male vocalists", "classic rock", "soul"),
    *("indie rock", "mellow", "electronica", "80s", "folk", "90s", "chill", "instrumental", "punk", "oldies"),
    *("blues", "hard rock", "ambient", "acoustic", "experimental", "female vocalist", "guitar", "hip hop"),
    *("70s", "party", "country", "easy listening", "sexy", "catchy", "funk", "electro", "heavy metal"),
    *("progressive rock", "60s", "rnb", "indie pop", "sad", "house", "happy"),
)


class Rule(NamedTuple):
    """A word is said where the weighted sum of some tags' probabilities reaches the threshold."""

    weights: Mapping[str, float]
    threshold: float


# Listeners give a song few of the tags that are true of it, and moods more rarely than genres, so a word is
# right well below a probability of a half. The thresholds are round numbers, checked on labelled clips.
# At no threshold were "sad", "happy" and "folk" more often right than wrong, so they have no rule.
GENRES = {
    **{tag: Rule({tag: 1}, 0.25) for tag in ("rock", "pop", "indie", "electronic", "country")},
    **{tag: Rule({tag: 1}, 0.3) for tag in ("metal", "punk", "ambient", "oldies", "dance", "hip hop")},
    **{tag: Rule({tag: 1}, 0.5) for tag in ("jazz", "blues")},  # its guesses for music that it has no tag for
    "soul": Rule({"soul": 1}, 0.3),
    "r&b": Rule({"rnb": 1}, 0.25),
}
QUALITIES = {
    "calm": Rule({"mellow": 1, "chill": 1, "chillout": 1, "beautiful": 1}, 0.18),
    "aggressive": Rule({"metal": 1, "punk": 1}, 0.4),
    "acoustic": Rule({"acoustic": 1}, 0.1),
    "instrumental": Rule({"instrumental": 1}, 0.1),
    "vocals": Rule({"instrumental": -1}, -0.02),
    "female vocals": Rule({"female vocalists": 1, "instrumental": -1}, 0.15),
    "male vocals": Rule({"male vocalists": 1, "female vocalists": -0.25, "instrumental": -0.25}, 0.005),
}

_RULES = GENRES | QUALITIES
_WEIGHTS = np.array([[rule.weights.get(tag, 0) for rule in _RULES.values()] for tag in TAGS], np.float32)
_THRESHOLDS = np.array([rule.threshold for rule in _RULES.values()], np.float32)


def words(probabilities: Floats) -> list[list[str]]:
    """The words for each row of `probabilities`, (songs, `TAGS`), genres first."""
    passes = probabilities @ _WEIGHTS >= _THRESHOLDS
    return [[word for word, is_said in zip(_RULES, row, strict=True) if is_said] for row in passes.tolist()]
