"""Acting on the recommender's results: filing songs in their best playlists, and moving misfits."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from sidecut.errors import ConflictError
from sidecut.library import feedback, playlists, search
from sidecut.library.database import Library
from sidecut.library.edits import Edit
from sidecut.library.playlists import Entry
from sidecut.work.recommend.results import BestPlaylists, Misfit


def confident(library: Library, best: BestPlaylists, threshold: float) -> NDArray[np.intp]:
    """The rows of `best` that reach `threshold` and are still unsorted: one copy of each, surest first."""
    sure = (best.chances[:, 0] >= threshold) & ~best.already_there
    sure &= np.isin(best.track_ids, search.unsorted(library))
    surest_first = np.flatnonzero(sure)[np.argsort(-best.chances[sure, 0], kind="stable")]
    _, first_copies = np.unique(best.songs[surest_first], return_index=True)
    return surest_first[np.sort(first_copies)]


def accept(edit: Edit, best: BestPlaylists, rows: NDArray[np.intp]) -> None:
    """Add the songs of these rows to their best playlists."""
    track_ids, playlist_ids = best.track_ids[rows], best.playlist_ids[rows, 0]
    for playlist_id in np.unique(playlist_ids).tolist():
        playlists.insert(edit, playlist_id, list(map(Entry, track_ids[playlist_ids == playlist_id].tolist())))


def refile(edit: Edit, misfits: Iterable[Misfit]) -> None:
    """Take misfits out of their playlists, and add those that have a better one to it."""
    for misfit in misfits:
        entries = playlists.entries(edit.library, misfit.playlist_id)
        playlists.fill(
            edit, misfit.playlist_id, [each for each in entries if each.track_id != misfit.track_id]
        )
        if misfit.better_id:
            playlists.insert(edit, misfit.better_id, [Entry(misfit.track_id)])


def confirm(edit: Edit, misfits: Iterable[Misfit]) -> None:
    """Record that these songs belong where they are, so that they are not called misfits again."""
    for misfit in misfits:
        feedback.confirm(edit, misfit.playlist_id, misfit.track_id)


def reorder(edit: Edit, playlist_id: int, before: Sequence[Entry], after: Sequence[Entry]) -> None:
    if playlists.entries(edit.library, playlist_id) != before:
        raise ConflictError("The playlist has changed meanwhile, so its order is left as it is")
    playlists.fill(edit, playlist_id, after)
