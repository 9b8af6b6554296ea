"""Whether an unsorted song is the kind of song that the user puts in playlists at all.

Playlists teach only which of them a sorted song went to. But unsorted songs are a mixture of some that
are like the sorted ones and some that have no home, and the two can be told apart without a single known
negative: Elkan and Noto (2008), "Learning classifiers from only positive and unlabeled data".
"""

import numpy as np
from scipy.special import logit

from sidecut.taste import views
from sidecut.taste.songs import Floats
from sidecut.taste.space import SongSpace
from sidecut.taste.suggest import stacker
from sidecut.taste.suggest.method import Mask, sample

#: Sorted songs are not a fair sample of those with a home (this month's purchases are all unsorted), so
#: being unlike them is never proof.
_LEAST = 0.35
#: Sorted songs above this quantile are taken to lie where every song has a home. Tuned on five libraries,
#: so that 80% stays about true when most of their playlists are withheld.
_SURELY = 0.75
_EXAMPLES = 10_000


def chance_of_home(space: SongSpace, is_sorted: Mask, best_scores: Floats) -> Floats:
    """For each song, the chance that some playlist suits it. `best_scores` are held-out ridge scores."""
    if is_sorted.all() or not is_sorted.any():
        return np.ones(len(space), np.float32)
    features = _features(space, is_sorted, best_scores)
    rows = np.concatenate([sample(np.flatnonzero(side), _EXAMPLES) for side in (is_sorted, ~is_sorted)])
    labels = is_sorted[rows, None].astype(np.float32)
    guess, column = np.float32(logit(labels.mean())), np.zeros(labels.shape, np.intp)
    examples = stacker.Examples(
        features[rows], column, np.full_like(labels, guess), labels, np.ones_like(labels)
    )
    logits = guess + stacker.train(examples, playlists=1).correction(features, column[0])[:, 0]
    typical = np.quantile(logits[is_sorted], _SURELY)
    return views.dense(_LEAST + (1 - _LEAST) * np.exp(np.minimum(logits - typical, 0)))


def _features(space: SongSpace, is_sorted: Mask, best_scores: Floats) -> Floats:
    """How much each song's neighbours lean to being sorted, by view, without the song itself.

    Artist and album are left out, or nothing by a newly found artist would ever have a home.
    """
    marks = is_sorted.astype(np.float32)
    base = marks.mean()
    found = [3 * best_scores]
    for view in (
        space.terms.matrix,
        space.term_words.matrix,
        space.years,
        space.dated_terms,
    ):
        own = views.squared_norms(view)
        inside, outside = (np.maximum(view @ (side @ view) - own * side, 0) for side in (marks, 1 - marks))
        found.append(np.log((inside / base + 4) / (outside / (1 - base) + 4)))
    for view in (space.artist_style, space.artist_spelling, space.sound, space.descriptors):
        own = views.squared_norms(view)
        inside, outside = (
            (view @ (side @ view) - own * side) / (side.sum() - side + 2) for side in (marks, 1 - marks)
        )
        found.append(4 * (inside - outside))
    return np.stack(found, axis=1, dtype=np.float32)[:, None]
