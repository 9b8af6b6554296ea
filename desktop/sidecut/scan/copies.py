"""Letting a copy take the place of a file that is gone, as after copying a folder and deleting it later."""

from collections.abc import Collection

from sidecut.library import files, tracks
from sidecut.library.database import Library
from sidecut.scan import identity
from sidecut.scan.drives import Drives
from sidecut.scan.folder_moves import Move


def merge_with_copies(
    library: Library,
    gone: Collection[int],
    drives: Drives,
    *,
    among: Collection[int] | None = None,
    renamed: Collection[bytes] = (),
) -> tuple[list[Move], set[int]]:
    """Merge each `gone` track with a present one of its recording, `among` these or any.

    The name of a file that was just `renamed` is no evidence: it may have taken over the gone one's.
    Returns the moves that this amounts to, and the tracks that have no copy.
    """
    were = files.identities(library, gone)
    nearby = files.lasting_about(library, (each.duration for each in were.values()), identity.SAME_LENGTH)
    candidates = {track_id for track_id, state in nearby.items() if state == "present"} - were.keys()
    present = files.identities(library, candidates if among is None else candidates.intersection(among))
    found = {
        gone_id: match
        for gone_id, match in identity.find_among(were, present, drives).items()
        if match.same_audio or were[gone_id].title or present[match.track_id].path not in renamed
    }
    for gone_id, (copy_id, same_audio) in found.items():
        with library.writing():
            _merge(library, gone_id, tracks.current_ids(library, [copy_id])[copy_id], same_audio=same_audio)
    moves = [
        Move(were[id_].path, present[match.track_id].path, may_return=True) for id_, match in found.items()
    ]
    return moves, were.keys() - found.keys()


def _merge(library: Library, gone_id: int, copy_id: int, *, same_audio: bool) -> None:
    """The track that stays is the one that the user has worked with, or else the one that was known first."""
    with_data = files.with_user_data(library, [gone_id, copy_id])
    if (gone_id in with_data, -gone_id) > (copy_id in with_data, -copy_id):
        row = files.stored_row(library, copy_id)
        files.merge(library, copy_id, into=gone_id)
        files.place(library, gone_id, row, same_audio=same_audio, stands_in=True)
    else:
        files.merge(library, gone_id, into=copy_id)
