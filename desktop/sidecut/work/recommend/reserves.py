"""Songs that are offered only for lists about them: holiday music, and the playlists kept apart."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from sidecut.library.playlists import Playlist
from sidecut.taste import holiday
from sidecut.taste.songs import Mask, Rows
from sidecut.taste.space import SongSpace

#: A list is about some songs when they make up this share of it.
_ABOUT = 0.5


class Reserves:
    def __init__(self, space: SongSpace, playlists: Sequence[Playlist], members: Mapping[int, Rows]) -> None:
        self._space, self._playlists, self._members = space, playlists, members
        self._apart = {each.id: space.duplicates_of(members[each.id]) for each in playlists if each.apart}

    @cached_property
    def holiday(self) -> Mask:
        return holiday.songs(self._space, ((each.name, self._members[each.id]) for each in self._playlists))

    def open_to(self, rows: Rows, *, with_holiday: bool) -> Mask:
        """Which songs may join a list that has `rows` so far."""
        closed = np.zeros(len(self._space), bool)
        for reserved in [*self._apart.values(), *([] if with_holiday else [self.holiday])]:
            if not len(rows) or reserved[rows].mean() < _ABOUT:
                closed |= reserved
        return ~closed

    def open_to_playlist(self, playlist: Playlist, *, with_holiday: bool) -> Mask:
        rows, words = self._members[playlist.id], f"{playlist.name} {playlist.conditions}"
        # "Holiday" is a playlist's word for the beach as often, so its first songs decide.
        named = holiday.is_named(words) or ("holiday" in words.lower() and self.holiday[rows].any())
        return self.open_to(rows, with_holiday=with_holiday or bool(named))
