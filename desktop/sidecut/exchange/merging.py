"""The three-way merge that brings a file's changes into a playlist that the user has edited too."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Literal

from sidecut.library.playlists import Entry, Reference

Side = Literal["ours", "theirs"]


def align(
    base: Sequence[Entry], ours: Sequence[Entry], theirs: Sequence[Entry]
) -> tuple[list[Entry], list[Entry], list[Entry]]:
    """The three lists, with one track for each reference. `theirs` comes as today's matcher read it.

    Files may have been renamed since the base was taken, so that a line names another song today. Whether the
    playlist file has followed that is told by which reading leaves more of its songs as they were.
    """
    picked, remembered, today = (
        {_spelling(ref): track_id for track_id, ref in entries if ref and track_id}
        for entries in (ours, base, theirs)
    )

    def read(entries: Sequence[Entry], meant: dict[Hashable, int]) -> list[Entry]:
        return [Entry(meant.get(_spelling(ref), id_) if ref else id_, ref) for id_, ref in entries]

    as_before, as_today = today | remembered | picked, remembered | today | picked
    before = read(base, as_before)
    readings = [read(theirs, as_before), read(theirs, as_today)]
    songs = Counter(entry.song for entry in before)
    likeliest = max(readings, key=lambda reading: (songs & Counter(entry.song for entry in reading)).total())
    return before, read(ours, as_before), likeliest


def lean(entries: Sequence[Entry]) -> list[Entry]:
    """Without the references of the entries that were matched."""
    return [Entry(entry.track_id) if entry.track_id else entry for entry in entries]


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


def reorder(
    base: Sequence[Entry], ours: Sequence[Entry], theirs: Sequence[Entry], *, prefer: Side | None
) -> list[Entry] | None:
    """`ours` with their moves too. None if both reordered one passage, and neither is preferred."""
    keys = [_keys(each) for each in (base, ours, theirs)]
    common = set(keys[0]).intersection(*keys)
    was, mine, new = ([key for key in each if key in common] for each in keys)
    order: list[Hashable] = []
    seen: set[Hashable] = set()
    for end, at_one_place in enumerate(zip(was, mine, new, strict=True), 1):
        seen.update(at_one_place)
        if len(seen) == end:  # all three have had the same songs so far, so a passage ends here
            before, here, there = (each[len(order) : end] for each in (was, mine, new))
            if not prefer and before != here != there != before:
                return None
            order += there if here == before or (prefer == "theirs" and there != before) else here
    entries, moved = dict(zip(keys[1], ours, strict=True)), iter(order)
    return [entries[next(moved) if key in common else key] for key in keys[1]]


def _spelling(reference: Reference) -> Hashable:
    """What the file says, wherever the file is."""
    return reference._replace(base="")


def _keys(entries: Sequence[Entry]) -> list[Hashable]:
    """Each entry's song, with a count that tells a second appearance from the first."""
    seen: Counter[Hashable] = Counter()
    keys: list[Hashable] = []
    for entry in entries:
        seen[entry.song] += 1
        keys.append((entry.song, seen[entry.song]))
    return keys
