"""Bringing a file's changes into a playlist that the user has edited too."""

from collections import Counter
from collections.abc import Hashable, Sequence

from sidecut.library.playlists import Entry


def merge(base: Sequence[Entry], ours: Sequence[Entry], theirs: Sequence[Entry]) -> list[Entry]:
    """Apply to `ours` what changed between `base` and `theirs`. Where both reordered, our order stands."""
    was, mine, new = (dict(zip(_keys(each), each, strict=True)) for each in (base, ours, theirs))
    order = [key for key in mine if key in new or key not in was]
    if [key for key in order if key in was] == [key for key in was if key in new and key in mine]:
        reordered = iter([key for key in new if key in was and key in mine])
        order = [next(reordered) if key in was else key for key in order]

    kept = set(order)
    arrivals: dict[Hashable, list[Hashable]] = {None: []}  # by the entry that they follow
    anchor: Hashable = None
    for key in new:
        if key in kept:
            anchor = key
        elif key not in was:
            arrivals.setdefault(anchor, []).append(key)
    merged = [*arrivals[None], *(each for key in order for each in (key, *arrivals.get(key, ())))]
    return [mine.get(key) or new[key] for key in merged]


def _keys(entries: Sequence[Entry]) -> list[Hashable]:
    """Each entry's song, with a count that tells a second appearance from the first."""
    seen: Counter[Hashable] = Counter()
    keys: list[Hashable] = []
    for entry in entries:
        seen[entry.song] += 1
        keys.append((entry.song, seen[entry.song]))
    return keys
