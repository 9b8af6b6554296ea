"""The order in which songs play: a list, the songs queued by hand, shuffle and repeat."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, Literal

import numpy as np

from sidecut.library import tracks
from sidecut.library.database import Library
from sidecut.library.search import Ids

Repeat = Literal["off", "all", "one"]
Songs = Ids | Sequence[int]

_BY_HAND = -1
_MOST_SAVED, _READ_AT_ONCE = 2_000, 200  # songs


class PlayQueue:
    """Track ids in playing order. Those before `index` are behind, and that at `index` is the current one."""

    def __init__(self, seed: int | None = None) -> None:
        self.ids: Ids = np.zeros(0, np.int64)
        self.index = -1
        self.repeat: Repeat = "off"
        self.is_shuffled = False
        self._places = self.ids  # of each song in its list, by which shuffling is undone; or _BY_HAND
        self._listed = self.ids  # the list as it was last seen
        self._is_whole = self._is_in_order = False  # whether it started with the whole list, and in its order
        self._random = np.random.default_rng(seed)

    @property
    def current(self) -> int | None:
        return int(self.ids[self.index]) if self.index >= 0 else None

    def start(self, songs: Songs, index: int, *, listed: Songs | None = None) -> None:
        """Play `songs` from `index` on, after it first those that were queued by hand.

        `listed` is the whole list, if a search has left only `songs` of it.
        """
        waiting = self.ids[self._ahead(by_hand=True)]
        self.ids = np.array(songs, np.int64)
        self._listed = self.ids if listed is None else np.array(listed, np.int64)
        self._is_whole = len(self._listed) == len(self.ids)
        self._is_in_order = np.array_equal(self._listed, self.ids)
        self._places, self.index = np.arange(len(self.ids)), index
        if self.is_shuffled:
            self._keep(np.r_[index, self._random.permutation(np.delete(self._places, index))])
        self.play_next(waiting)

    def play_next(self, songs: Songs) -> None:
        self.insert(self.index + 1, songs)

    def add(self, songs: Songs) -> None:
        """Queue them behind the other songs that were queued by hand, ahead of the rest of the list."""
        waiting = self._ahead(by_hand=True)
        self.insert(int(waiting[-1] if len(waiting) else self.index) + 1, songs)

    def insert(self, at: int, songs: Songs) -> None:
        self.ids = np.insert(self.ids, at, songs)
        self._places = np.insert(self._places, at, np.full(len(songs), _BY_HAND))
        self.index += len(songs) if at <= self.index else 0

    def extend(self, songs: Songs) -> None:
        """Lengthen the list."""
        self._places = np.r_[self._places, self._places.max(initial=0) + 1 + np.arange(len(songs))]
        self.ids = np.r_[self.ids, np.array(songs, np.int64)]

    def move(self, indexes: Songs, to: int) -> None:
        """Put these songs before the one that is now at `to`."""
        self._is_in_order = False
        others = np.delete(np.arange(len(self.ids)), indexes)
        self._keep(np.r_[others[others < to], indexes, others[others >= to]])

    def remove(self, indexes: Songs) -> bool:
        """Take songs out. Returns whether the current one was among them: then the one before is current."""
        was_current = self.index in indexes
        self._keep(np.delete(np.arange(len(self.ids)), indexes))
        return was_current

    def follow(self, listed: Songs, *, in_order: bool = False) -> bool:
        """Drop what has left the list, and append what has joined it. Returns as `remove` does.

        The current song stays if others came as it went, since then the list was made anew.
        With `in_order`, a rearranged list goes on from the current song's new place in it.
        """
        before, self._listed = self._listed, np.array(listed, np.int64)
        if np.array_equal(before, self._listed):
            return False
        size = max(before.max(initial=0), self._listed.max(initial=0)) + 1
        change = np.bincount(self._listed, minlength=size) - np.bincount(before, minlength=size)
        joined = list(dict.fromkeys(self._listed[change[self._listed] > 0].tolist()))
        surplus = Counter({each: -int(change[each]) for each in np.flatnonzero(change < 0).tolist()})
        leaving = []
        # Of a song that is listed twice, the later goes.
        for index in np.flatnonzero(np.isin(self.ids, list(surplus)) & (self._places >= 0))[::-1].tolist():
            if surplus[song := int(self.ids[index])] and not (joined and index == self.index):
                surplus[song] -= 1
                leaving.append(index)
        if self._is_whole:
            self.extend(joined)
        was_current = self.remove(leaving)
        if in_order and self._is_in_order:
            self._follow_order()
        return was_current

    def saved(self, *, with_list: bool) -> dict[str, Any]:
        """The songs around the current one, as JSON for `restore`. `follow` needs the list."""
        first = max(0, min(self.index - _MOST_SAVED // 10, len(self.ids) - _MOST_SAVED))
        some = slice(first, first + _MOST_SAVED)
        state = {
            "ids": self.ids[some].tolist(),
            "places": self._places[some].tolist(),
            "index": self.index - first,
        }
        listed = {"listed": self._listed.tolist(), "whole": self._is_whole, "in order": self._is_in_order}
        return state | listed if with_list else state

    def restore(self, state: Mapping[str, Any], today: Mapping[int, int]) -> None:
        """`today` has each song's id of now."""
        self.ids, self._listed = (
            np.array([today[song] for song in state.get(key, ())], np.int64) for key in ("ids", "listed")
        )
        self._places = np.array(state["places"], np.int64)
        self.index = state["index"]
        self._is_whole, self._is_in_order = state.get("whole", False), state.get("in order", False)

    def set_shuffled(self, shuffled: bool) -> None:
        """Shuffle what is to come, or go on from the current song in the list's order."""
        self.is_shuffled = shuffled
        if shuffled:
            order, ahead = np.arange(len(self.ids)), self._ahead(by_hand=False)
            order[ahead] = self._random.permutation(ahead)
            self._keep(order)
            return
        of_list = np.flatnonzero(self._places >= 0)
        behind = of_list[of_list <= self.index]
        of_list = of_list[np.argsort(self._places[of_list])]
        cut = int(np.flatnonzero(of_list == behind[-1])[0]) + 1 if len(behind) else 0
        by_hand = np.flatnonzero(self._places < 0)
        heard, waiting = by_hand[by_hand < self.index], by_hand[by_hand >= self.index]
        self._keep(np.r_[heard, of_list[:cut], waiting, of_list[cut:]])

    def onward(self, step: int) -> Iterator[int]:
        """The indexes that follow (1) or precede (-1) the current one, once around if all are repeated."""
        count, index = len(self.ids), self.index
        if step > 0:
            return chain(range(index + 1, count), range(index + 1 if self.repeat == "all" else 0))
        around = range(count - 1, max(index, 0) - 1, -1) if self.repeat == "all" else ()
        return chain(range(index - 1, -1, -1), around)

    def advance(self, index: int) -> None:
        """Go on to `index`. Each new round of a shuffled queue has a new order."""
        is_new_round, self.index = index < self.index, index
        if is_new_round and self.is_shuffled:
            self.set_shuffled(True)

    def _follow_order(self) -> None:
        free = defaultdict(list)
        for place, song in reversed(list(enumerate(self._listed.tolist()))):
            free[song].append(place)
        of_list = np.flatnonzero(self._places >= 0)
        of_list = of_list[np.argsort(self._places[of_list])]
        songs = enumerate(self.ids[of_list].tolist(), len(self._listed))  # similar songs stay at the end
        self._places[of_list] = [free[song].pop() if free[song] else last for last, song in songs]
        if not self.is_shuffled and (np.diff(self._places[of_list]) < 0).any():
            self.set_shuffled(False)

    def _ahead(self, *, by_hand: bool) -> Ids:
        return self.index + 1 + np.flatnonzero((self._places[self.index + 1 :] < 0) == by_hand)

    def _keep(self, order: Ids) -> None:
        found = np.flatnonzero(order == self.index)
        self.index = int(found[0]) if len(found) else int((order < self.index).sum()) - 1
        self.ids, self._places = self.ids[order], self._places[order]


def next_with_file(library: Library, queue: PlayQueue, step: int) -> int | None:
    """The first index of `queue.onward` whose song can be played."""
    onward = queue.onward(step)
    while indexes := list(islice(onward, _READ_AT_ONCE)):
        ids = queue.ids[indexes].tolist()
        known = tracks.by_id(library, ids)
        for index, track_id in zip(indexes, ids, strict=True):
            if track_id in known and known[track_id].state == "present":
                return index
    return None
