"""A split in the making: what the user has decided so far, and saving it as two playlists."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from sidecut.library import playlists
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
        return (
            playlists.entries(library, self.playlist_id)
            if self.playlist_id
            else list(map(Entry, self.track_ids))
        )

    def held(self, sides: Sides) -> Sides:
        """`sides`, with every pinned song on its side, and the names that the user typed."""
        pinned = self.pinned
        first, second = (typed or found for typed, found in zip(self.names, sides.names, strict=True))
        return sides._replace(
            sides=list(map(pinned.get, sides.track_ids, sides.sides)), names=(first, second)
        )


def save(edit: Edit, splitting: SplitDraft, sides: Sides, *, keep_original: bool) -> list[Playlist]:
    """Make the two playlists, each in the original order. Every entry goes to exactly one."""
    original = playlists.get(edit.library, splitting.playlist_id) if splitting.playlist_id else None
    halves = playlists.divide(splitting.entries(edit.library), set(sides.side(1)))
    if original and not keep_original:
        playlists.delete(edit, original.id)
    folder = original.folder if original else ""
    return [
        playlists.create(edit, name, half, folder=folder)
        for name, half in zip(sides.names, halves, strict=True)
    ]
