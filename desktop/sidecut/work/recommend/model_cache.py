"""The recommender's cache: the song space, the playlists, and the methods fitted on them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sidecut.errors import UsageError
from sidecut.library import feedback, playlists, settings
from sidecut.library.database import Library, Topic
from sidecut.taste import map_layout, suggest
from sidecut.taste.rows import in_any
from sidecut.taste.songs import Floats, Rows
from sidecut.taste.suggest.method import Fitted
from sidecut.work.recommend.catalogue import Catalogue

_ABOUT_SONGS: tuple[Topic, ...] = ("tracks", "sounds", "models")


class FittedMethod(NamedTuple):
    """A method, fitted on some playlists."""

    fitted: Fitted
    revision: int | None  # of the playlists


class ModelCache:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._fitted: dict[str, FittedMethod] = {}
        self._at_first = self._seen = library.revisions()
        self.catalogue = Catalogue(library)
        self.space = self.catalogue.space
        self._read_playlists()
        self.allowed = self.catalogue.offerable(feedback.exclusions(library))

    @property
    def songs_have_changed(self) -> bool:
        now = self._library.revisions()
        return any(now.get(topic) != self._at_first.get(topic) for topic in _ABOUT_SONGS)

    def follow_edits(self) -> None:
        before, self._seen = self._seen, self._library.revisions()
        if before.get("playlists") != self._seen.get("playlists"):
            self._read_playlists()
        if before.get("opinions") != self._seen.get("opinions"):
            self.allowed = self.catalogue.offerable(feedback.exclusions(self._library))

    @property
    def taught(self) -> dict[int, Rows]:
        """The songs of each playlist that is to be learned from."""
        return {each.id: self._members[each.id] for each in self._playlists if each.learn}

    @property
    def unsorted(self) -> NDArray[np.bool_]:
        return self.allowed & ~in_any(self._members.values(), len(self.space))

    @cached_property
    def layout(self) -> Floats:
        return map_layout.layout(self.space)

    def fitted_method(self, method: str = "", *, also: int | None = None) -> Fitted:
        """A method fitted on the playlists to learn from, and `also` on that one. Asking again refines it."""
        method = method or settings.load(self._library).suggest_method
        if method not in suggest.METHODS:
            raise UsageError(f"There is no method “{method}”; choose from {', '.join(suggest.METHODS)}")
        taught = self.taught
        if also is not None:
            taught[also] = self._members[playlists.get(self._library, also).id]
        revision = self._seen.get("playlists")
        last = self._fitted.get(method)
        if not (
            last
            and last.fitted.exact
            and (list(last.fitted.playlists), last.revision) == (list(taught), revision)
        ):
            dismissed = {playlist_id: self._dismissed[playlist_id] for playlist_id in taught}
            previous = last.fitted if last else None
            fitted = suggest.METHODS[method].fit(self.space, taught, dismissed=dismissed, previous=previous)
            self._fitted[method] = FittedMethod(fitted, revision)
        return self._fitted[method].fitted

    def _read_playlists(self) -> None:
        library, rows = self._library, self.catalogue.rows
        with library.snapshot():
            self._playlists = playlists.every(library)
            members, dismissed = playlists.members(library), feedback.dismissed(library)
        self._members = {each.id: np.sort(rows(members[each.id])) for each in self._playlists}
        self._dismissed = {each.id: rows(dismissed[each.id]) for each in self._playlists}
