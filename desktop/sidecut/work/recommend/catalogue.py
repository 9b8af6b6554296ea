"""The library as `taste` sees it: songs in rows, and the way from a track's id to its row and back."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from sidecut.library import feedback, fits, tracks
from sidecut.library.database import Library
from sidecut.taste.songs import Mask, Rows
from sidecut.taste.space import SongSpace, kept
from sidecut.work.recommend.fit_store import FitStore
from sidecut.work.recommend.stored_collection import StoredCollection, look_up


class Catalogue:
    def __init__(self, library: Library, *, allow_outdated: bool = False) -> None:
        self._library = library
        with library.snapshot():
            self.store = FitStore(library, allow_outdated=allow_outdated)
            self.ids = kept(self.store, fits.TRACK_IDS, lambda: np.array(tracks.ids(library), np.int64))
        self.space = SongSpace(StoredCollection(library, self.ids, self.store), self.store)

    def rows(self, track_ids: Iterable[int]) -> Rows:
        """The rows of these tracks, in order. Those that are newer than the catalogue are left out."""
        return look_up(self.ids, np.fromiter(track_ids, np.int64))[0]

    def track_ids(self, rows: Rows) -> list[int]:
        return [int(track_id) for track_id in self.ids[rows]]

    def offerable(self, exclusions: Sequence[feedback.Exclusion]) -> NDArray[np.bool_]:
        """Which songs may be suggested: music that has a file, and that the user has not ruled out."""
        ids = [int(value) for kind, value in exclusions if kind == "track"]
        for kind, value in exclusions:
            if kind == "folder":
                ids += tracks.under(self._library, feedback.folder_prefix(value))
        ruled_out = np.isin(self.ids, ids + tracks.not_to_offer(self._library))
        if terms := {value for kind, value in exclusions if kind == "term"}:
            ruled_out |= kept(self.store, f"songs with {sorted(terms)}", partial(self._having, terms))
        return np.asarray(~ruled_out)

    def _having(self, terms: set[str]) -> Mask:
        return np.array([not terms.isdisjoint(song.all_terms) for song in self.space.collection.songs], bool)
