"""Telling from the files that moved which folders did, so that what is known of a folder follows it."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from sidecut import paths
from sidecut.library import feedback, folders, tracks
from sidecut.library.database import Library
from sidecut.library.edits import editing
from sidecut.library.feedback import Exclusion

#: A folder that had more songs of its own than this share of those that arrived is not the old one renamed.
_MOST_RESIDENTS = 0.2


class Move(NamedTuple):
    old: bytes
    new: bytes
    may_return: bool  # the file at `new` is a copy, and the original may come back


def follow(
    library: Library, moves: Sequence[Move], *, added: Collection[bytes], is_gone: Callable[[bytes], bool]
) -> None:
    """`added` are the paths of the new tracks, and `is_gone` tells whether a folder has disappeared."""
    by_folder: dict[bytes, list[Move]] = defaultdict(list)
    for move in moves:
        if is_gone(os.path.dirname(move.old)):
            old, new = _outermost(os.path.dirname(move.old), os.path.dirname(move.new), is_gone)
            by_folder[old].append(move._replace(old=old, new=new))
    if not by_folder:
        return
    was_excluded = paths.within(filter(is_gone, feedback.excluded_folders(library)))
    newcomers = {*added, *(move.new for move in moves)}
    for old, its_moves in by_folder.items():
        ((new, arrived),) = Counter(move.new for move in its_moves).most_common(1)
        if len(folders.tracks_in(library, new).keys() - newcomers) <= _MOST_RESIDENTS * arrived:
            folders.move(library, old, new, may_return=any(move.may_return for move in its_moves))

    # Songs of an excluded folder that was broken up stay excluded, each by itself.
    is_excluded = paths.within(feedback.excluded_folders(library))
    strays = [move.new for move in moves if was_excluded(move.old) and not is_excluded(move.new)]
    with editing(library, "Keep Out") as edit:
        ids = filter(None, (tracks.id_at(library, os.fsdecode(path)) for path in strays))
        feedback.set_excluded(edit, [Exclusion("track", str(track_id)) for track_id in ids], excluded=True)


def _outermost(old: bytes, new: bytes, is_gone: Callable[[bytes], bool]) -> tuple[bytes, bytes]:
    """The folder that was moved, taking `old` along to `new`, and where it went."""
    while os.path.basename(old) == os.path.basename(new) != b"" and is_gone(os.path.dirname(old)):
        old, new = os.path.dirname(old), os.path.dirname(new)
    return old, new
