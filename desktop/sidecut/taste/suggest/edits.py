"""Which playlist became which, between two fits. Playlists have no names here, so it goes by their songs."""

from collections.abc import Sequence

import numpy as np

from sidecut.taste.songs import Rows

NEW = -1


def same_lists(first: Sequence[Rows], second: Sequence[Rows]) -> bool:
    return len(first) == len(second) and all(map(np.array_equal, first, second))


def origins(before: Sequence[Rows], after: Sequence[Rows]) -> Rows:
    """For each playlist of `after`, its place in `before`, or `NEW`. No place comes twice.

    An edited playlist is one that still has most of the songs of an earlier one.
    """
    unclaimed: dict[bytes, list[int]] = {}
    for place, members in enumerate(before):
        unclaimed.setdefault(members.tobytes(), []).append(place)
    found = np.array([(unclaimed.get(members.tobytes()) or [NEW]).pop() for members in after], np.intp)
    left = [place for places in unclaimed.values() for place in places]
    for index in np.flatnonzero(found == NEW).tolist():
        kept = [np.isin(before[place], after[index]).sum() / max(len(before[place]), 1) for place in left]
        if max(kept, default=0) > 0.5:
            found[index] = left.pop(int(np.argmax(kept)))
    return found


def changes(before: Sequence[Rows], after: Sequence[Rows], places: Rows) -> dict[int, Rows]:
    """The songs that joined or left each playlist of `after` that changed. `places` are its `origins`."""
    earlier = (
        members[:0] if place == NEW else before[place] for place, members in zip(places, after, strict=True)
    )
    return {
        index: np.setxor1d(old, new, assume_unique=True)
        for index, (old, new) in enumerate(zip(earlier, after, strict=True))
        if not np.array_equal(old, new)
    }
