"""How well each split method recovers the user's own playlists (Martinez and Studebaker, 2.2)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sidecut.errors import SidecutError
from sidecut.taste.songs import Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.split import METHODS
from sidecut.taste.split.axis import Axis
from sidecut.taste.split.pairs import SMALLEST_SIDE, loss, merged_pairs

_DRAWS = 50  # wherever chance decides, the loss is a mean over this many draws


@dataclass(frozen=True, slots=True)
class Report:
    method: str  # a key of `METHODS`, or "random"
    train_loss: float | None  # the share of songs on the wrong side
    test_loss: float | None
    note: str


def evaluate(
    space: SongSpace, playlists: Sequence[Rows], *, progress: Callable[[int, int], None]
) -> list[Report]:
    """Train every method on half of the playlists, and test it on merged pairs from the other half."""
    train, test = halves(playlists)
    both = merged_pairs(train), merged_pairs(test)
    if not all(both):
        note = f"Needs four playlists with {SMALLEST_SIDE} songs of their own."
        return [Report(method, None, None, note) for method in (*METHODS, "random")]
    note = f"{len(both[0])} pairs from {len(train)} playlists, {len(both[1])} from {len(test)} others"
    reports = []
    for done, (key, method) in enumerate(METHODS.items()):
        progress(done, len(METHODS))
        try:
            lay_out = method.learn(space, train)
            train_loss, test_loss = (mean_loss(lay_out, pairs) for pairs in both)
            reports.append(Report(key, train_loss, test_loss, note))
        except SidecutError as error:
            reports.append(Report(key, None, None, str(error)))
    progress(len(METHODS), len(METHODS))
    return [*reports, Report("random", random_loss(both[0]), random_loss(both[1]), note)]


def halves(playlists: Sequence[Rows]) -> tuple[list[Rows], list[Rows]]:
    """The playlists that are long enough, in two halves. Two of the very same songs count as one."""
    distinct = {np.unique(rows).tobytes(): rows for rows in playlists if len(rows) >= SMALLEST_SIDE}
    usable = list(distinct.values())
    shuffled = [usable[index] for index in np.random.default_rng(0).permutation(len(usable))]
    return shuffled[::2], shuffled[1::2]


def mean_loss(lay_out: Callable[[Rows], Axis], pairs: Sequence[Rows]) -> float:
    """The mean loss over `pairs`, each shuffled so that its order gives nothing away."""
    random = np.random.default_rng(0)
    losses = []
    for pair in pairs:
        shuffled = random.permutation(pair.size)
        scores = lay_out(pair.ravel()[shuffled]).scores({})
        losses.append(loss(np.tile(scores[shuffled.argsort()], (_DRAWS, 1))).mean())
    return float(np.mean(losses))


def random_loss(pairs: Sequence[Rows]) -> float:
    random = np.random.default_rng(0)
    return float(np.mean([loss(random.random((_DRAWS, pair.size))) for pair in pairs]))
