"""The recommender's cache: the song space as it was loaded, and methods fitted on today's playlists."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sidecut.errors import UsageError
from sidecut.library import feedback, playlists, settings, topics, tracks
from sidecut.library.database import Library
from sidecut.taste import embedding, map_layout, split, suggest
from sidecut.taste.rows import in_any
from sidecut.taste.songs import Floats, Rows
from sidecut.taste.suggest import families
from sidecut.taste.suggest.method import Fitted
from sidecut.work.recommend import generations
from sidecut.work.recommend.catalogue import Catalogue
from sidecut.work.recommend.reserves import Reserves
from sidecut.work.recommend.results import MapLayout
from sidecut.work.recommend.word_ranking import WordRanker


class ModelCache:
    def __init__(self, library: Library, *, allow_outdated: bool) -> None:
        self._library = library
        self._seen = library.revisions()
        self._fitted: dict[str, Fitted] = {}  # by method; an outdated fit makes the next one quick
        self._splitter: dict[object, split.Splitter] = {}
        self._profiles: Floats | None = None
        self.catalogue = Catalogue(library, allow_outdated=allow_outdated)
        self.space = self.catalogue.space
        self._read_playlists()
        self._read_exclusions()

    @property
    def is_stale(self) -> bool:
        return self.catalogue.store.stamp != generations.current(self._library)

    def follow_edits(self) -> None:
        before, self._seen = self._seen, self._library.revisions()
        changed = topics.changed(before, self._seen)
        smart_apart = any(each.rule and each.apart for each in self._playlists)
        if "playlists" in changed or ("smart" in changed and smart_apart):
            self._read_playlists()
        if changed & {"feedback", "tracks"}:
            self._read_exclusions()

    @property
    def training_playlists(self) -> dict[int, Rows]:
        """The songs of each playlist that is to be learned from."""
        return {each.id: self._members[each.id] for each in self._playlists if each.learn}

    @property
    def unsorted(self) -> NDArray[np.bool_]:
        return self.allowed & ~in_any(self._members.values(), len(self.space))

    def barred(self, playlist_id: int) -> NDArray[np.bool_]:
        """The songs that have just left a playlist, or went to the other side when it was split off."""
        other_sides = [self._members[each] for each in families.siblings(self.parents, playlist_id)]
        return self.space.duplicates_of(
            np.concatenate([self.removed.get(playlist_id, np.zeros(0, np.intp)), *other_sides])
        )

    @cached_property
    def layout(self) -> MapLayout:
        """It does not follow edits, or the map would change under the user's hands."""
        from sidecut.taste.regions import regions  # loads scikit-learn

        space, is_there = self.space, np.isin(self.catalogue.ids, tracks.ids(self._library))
        rows = np.flatnonzero(space.known & is_there)
        described = space.view("context topics").any(axis=1)
        places = map_layout.layout(embedding.blended(space, self.profiles)[rows], described[rows])
        named = {int(np.searchsorted(rows, row)): name for name, row in regions(space, rows, places)}
        return MapLayout(self.catalogue.ids[rows], places, named, int(is_there.sum()) - len(rows))

    @property
    def profiles(self) -> Floats:
        if self._profiles is None:
            self._profiles = embedding.playlist_profiles(self.space, self.training_playlists.values())
        return self._profiles

    def open_to(self, subject: Rows | playlists.Playlist) -> NDArray[np.bool_]:
        """Which songs are not reserved for lists of another kind than this one."""
        everywhere = settings.load(self._library).holiday_everywhere
        if isinstance(subject, playlists.Playlist):
            return self.reserves.open_to_playlist(subject, with_holiday=everywhere)
        return self.reserves.open_to(subject, with_holiday=everywhere)

    @cached_property
    def word_ranker(self) -> WordRanker:
        return WordRanker(self._library, self.catalogue)

    def fitted_method(self, method: str = "", *, also: int | None = None) -> Fitted:
        """A method fitted on the playlists to learn from, and `also` on that one. Asking again refines it."""
        method = method or settings.load(self._library).suggest_method
        if method not in suggest.METHODS:
            raise UsageError(f"There is no method “{method}”; choose from {', '.join(suggest.METHODS)}")
        members = self.training_playlists
        if also is not None:
            members[also] = self._members[playlists.get(self._library, also).id]
        members = families.with_halves(members, self.parents)
        last = self._fitted.get(method)
        if not (last and last.exact and method in self._up_to_date and list(last.playlists) == list(members)):
            dismissed = {playlist_id: self._dismissed[playlist_id] for playlist_id in members}
            self._fitted[method] = suggest.METHODS[method].fit(
                self.space, members, dismissed=dismissed, previous=last
            )
            self._up_to_date.add(method)
        return self._fitted[method]

    def splitter(self, track_ids: Sequence[int], method: str, aspect: str) -> split.Splitter:
        """The last one is kept, so that rearranging its sides is instant."""
        question = tuple(track_ids), method, aspect
        if question not in self._splitter:
            rows = self.catalogue.rows(track_ids)
            # A playlist that holds all these songs is the one being split, or no different from it.
            others = [own for own in self.training_playlists.values() if not np.isin(rows, own).all()]
            prepared = split.prepare(self.space, rows, playlists=others, method=method, aspect=aspect)
            self._splitter = {question: prepared}
        return self._splitter[question]

    def _read_playlists(self) -> None:
        library, rows = self._library, self.catalogue.rows
        with library.snapshot():
            self._playlists = playlists.every(library)
            members, dismissed = playlists.members(library), feedback.dismissed(library)
            removed, self.parents = playlists.lately_removed(library), playlists.parents(library)
        self._members = {each.id: np.sort(rows(members[each.id])) for each in self._playlists}
        self._dismissed = {each.id: rows(dismissed[each.id]) for each in self._playlists}
        self.removed = {key: rows(ids) for key, ids in removed.items()}
        self._up_to_date: set[str] = set()
        self._splitter = {}
        self._profiles = None
        smart = [each.id for each in self._playlists if each.rule and each.apart]
        found = {key: rows(playlists.track_ids(playlists.entries(library, key))) for key in smart}
        self.reserves = Reserves(self.space, self._playlists, self._members | found)

    def _read_exclusions(self) -> None:
        self.allowed = self.catalogue.offerable(feedback.exclusions(self._library))
