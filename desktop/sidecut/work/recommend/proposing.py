"""Proposed playlists for one library: unlike the user's own, and unlike those that were shown before."""

from collections.abc import Sequence

import numpy as np

from sidecut.library import playlists
from sidecut.library.database import Library
from sidecut.taste.propose import LONGEST, propose
from sidecut.taste.rows import in_any
from sidecut.taste.variety import diversified
from sidecut.work.recommend.model_cache import ModelCache
from sidecut.work.recommend.results import Draft

_FEWEST_HOLIDAY_SONGS = 10


def proposals(library: Library, cache: ModelCache, count: int, shown: Sequence[Draft]) -> list[Draft]:
    """Holiday music that is in no playlist yet comes last, as a proposal of its own."""
    space, catalogue = cache.space, cache.catalogue
    none = np.zeros(0, np.intp)
    ordinary = cache.open_to(none)
    earlier = [catalogue.rows(draft.track_ids) for draft in shown]
    festive = cache.unsorted & ~ordinary & cache.reserves.open_to(none, with_holiday=True)
    rows = space.without_duplicates(np.flatnonzero(festive & ~in_any(earlier, len(space))))
    last = []
    if len(rows) >= _FEWEST_HOLIDAY_SONGS and count > 1:
        rows = diversified(space, rows, np.zeros(len(rows), np.float32), count=LONGEST)
        last = [Draft("Holiday music", catalogue.track_ids(rows), "Kept out of everything else")]
    found = propose(
        space,
        profiles=cache.profiles,
        allowed=cache.allowed & ordinary,
        count=count - len(last),
        playlists=list(map(catalogue.rows, playlists.members(library).values())),
        shown=earlier,
        stale_names={each.name.lower() for each in playlists.every(library)}
        | {each.name.lower() for each in shown},
    )
    return [*(Draft(each.name, catalogue.track_ids(each.rows), each.why) for each in found), *last]
