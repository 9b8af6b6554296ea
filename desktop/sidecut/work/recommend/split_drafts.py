"""A split in the making: what the user has decided so far, and saving it as two playlists."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from sidecut.library import playlists, tracks
from sidecut.library.database import Library
from sidecut.library.edits import Edit
from sidecut.library.playlists import Entry, Playlist
from sidecut.work.recommend.results import Sides


@dataclass(frozen=True)
class SplitDraft:
    """All fields go into JSON, so that an unfinished split can be stored."""

    name: str
    playlist_id: int | None = None
    track_ids: list[int] = field(default_factory=list)  # of a selection, which is no playlist
    aspect: str = "overall"
    pins: list[tuple[int, int]] = field(default_factory=list)  # pairs of a track's id and its side
    frozen: list[tuple[int, int]] | None = None  # with rearranging off: the pins as they were
    first_side: list[int] = field(default_factory=list)  # some tracks that began on side 0
    cut: float | None = None
    even: bool = False
    names: list[str] = field(default_factory=lambda: ["", ""])  # as the user typed them

    @property
    def pinned(self) -> dict[int, int]:
        return dict(self.pins)

    @property
    def steering(self) -> dict[int, int]:
        """The pins that the other songs are arranged around."""
        return dict(self.pins if self.frozen is None else self.frozen)

    def pin(self, track_ids: Iterable[int], side: int) -> Self:
        return replace(self, pins=list((self.pinned | dict.fromkeys(track_ids, side)).items()))

    def unpin(self, track_ids: Iterable[int]) -> Self:
        lifted = set(track_ids)
        return replace(self, pins=[pin for pin in self.pins if pin[0] not in lifted])

    def entries(self, library: Library) -> list[Entry]:
        if self.playlist_id:
            return playlists.entries(library, self.playlist_id)
        forgotten = set(tracks.in_state(library, "forgotten"))
        return [Entry(track_id) for track_id in self.track_ids if track_id not in forgotten]

    def after_merges(self, library: Library) -> Self:
        """The draft with the ids that its tracks have today."""
        today = tracks.current_ids(library, {*self.track_ids, *self.pinned, *self.steering, *self.first_side})
        return replace(
            self,
            track_ids=[today[track_id] for track_id in self.track_ids],
            pins=[(today[track_id], side) for track_id, side in self.pins],
            frozen=self.frozen and [(today[track_id], side) for track_id, side in self.frozen],
            first_side=[today[track_id] for track_id in self.first_side],
        )

    def applied_to(self, sides: Sides) -> Sides:
        """`sides`, with every pinned song on its side, and the names that the user typed."""
        first, second = (typed or found for typed, found in zip(self.names, sides.names, strict=True))
        return sides._replace(
            sides=list(map(self.pinned.get, sides.track_ids, sides.sides)), names=(first, second)
        )

    def halves(self, library: Library, sides: Sides) -> tuple[list[Entry], list[Entry]]:
        """Every entry goes to exactly one half, in the original order."""
        return playlists.divide(self.entries(library), set(self.applied_to(sides).side(1)))


def save(edit: Edit, draft: SplitDraft, sides: Sides, *, keep_original: bool = True) -> list[Playlist]:
    """Make the two playlists. A side that the user did not name is called after the original too."""
    original = playlists.get(edit.library, draft.playlist_id) if draft.playlist_id else None
    halves = draft.halves(edit.library, sides)
    parent_id = draft.playlist_id
    if original and not keep_original:  # first, so that a half can take its name
        parent_id = playlists.parents(edit.library).get(original.id)
        playlists.delete(edit, original.id)
    prefix, folder = (f"{original.name}: ", original.folder) if original else ("", "")
    made = [
        playlists.create(edit, typed or prefix + found, half, folder=folder)
        for typed, found, half in zip(draft.names, sides.names, halves, strict=True)
    ]
    for playlist in made:
        playlists.set_parent(edit, playlist.id, parent_id)
    return made
