"""A split in the making: what the user has decided so far, and saving it as playlists."""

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
    parts: list[tuple[str, list[int]]] = field(default_factory=list)  # sides set aside: full name and tracks
    within: str = ""  # the full name of the side that is being split again, if one is

    @property
    def title(self) -> str:
        return self.within or self.name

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

    def split_again(self, sides: Sides, index: int) -> Self:
        """Set all aside but one of the two sides, or from `index` 2 of the `parts`, and begin on that."""
        shown = self.applied_to(sides)
        parts = [(shown.names[0], shown.side(0)), (shown.names[1], shown.side(1)), *self.parts]
        name, _ = parts.pop(index)
        return type(self)(self.name, self.playlist_id, self.track_ids, parts=parts, within=name)

    def entries(self, library: Library) -> list[Entry]:
        """Those that are being split now."""
        return self._dealt(library)[0]

    def _dealt(self, library: Library) -> list[list[Entry]]:
        """The entries that are in no part, and then those of each part."""
        rest, dealt = self._all_entries(library), []
        for _, track_ids in self.parts:
            rest, own = playlists.divide(rest, set(track_ids))
            dealt.append(own)
        return [rest, *dealt]

    def _all_entries(self, library: Library) -> list[Entry]:
        if self.playlist_id:
            return playlists.entries(library, self.playlist_id)
        forgotten = set(tracks.in_state(library, "forgotten"))
        return [Entry(track_id) for track_id in self.track_ids if track_id not in forgotten]

    def after_merges(self, library: Library) -> Self:
        """The draft with the ids that its tracks have today."""
        aside = (track_id for _, track_ids in self.parts for track_id in track_ids)
        today = tracks.current_ids(
            library, {*self.track_ids, *self.pinned, *self.steering, *self.first_side, *aside}
        )
        return replace(
            self,
            track_ids=[today[track_id] for track_id in self.track_ids],
            pins=[(today[track_id], side) for track_id, side in self.pins],
            frozen=self.frozen and [(today[track_id], side) for track_id, side in self.frozen],
            first_side=[today[track_id] for track_id in self.first_side],
            parts=[(name, [today[track_id] for track_id in ids]) for name, ids in self.parts],
        )

    def applied_to(self, sides: Sides) -> Sides:
        """`sides`, with every pinned song on its side, and full names: as typed, or after the parent."""
        prefix = f"{self.title}: " if self.playlist_id or self.within else ""
        first, second = (
            typed or prefix + found for typed, found in zip(self.names, sides.names, strict=True)
        )
        return sides._replace(
            sides=list(map(self.pinned.get, sides.track_ids, sides.sides)), names=(first, second)
        )

    def outcome(self, library: Library, sides: Sides) -> list[tuple[str, list[Entry]]]:
        """The name and entries of each playlist to be made: the two sides, and the parts that have songs."""
        names = [*self.applied_to(sides).names, *(name for name, _ in self.parts)]
        pairs = list(zip(names, [*self.halves(library, sides), *self._dealt(library)[1:]], strict=True))
        return pairs[:2] + [pair for pair in pairs[2:] if pair[1]]

    def halves(self, library: Library, sides: Sides) -> tuple[list[Entry], list[Entry]]:
        """Every entry goes to exactly one half, in the original order."""
        return playlists.divide(self.entries(library), set(self.applied_to(sides).side(1)))


def save(edit: Edit, draft: SplitDraft, sides: Sides, *, keep_original: bool = True) -> list[Playlist]:
    """Make a playlist of each side and part. `sides` is as the recommender gave it."""
    original = playlists.get(edit.library, draft.playlist_id) if draft.playlist_id else None
    outcome = replace(draft, name=original.name if original else draft.name).outcome(edit.library, sides)
    parent_id = draft.playlist_id
    if original and not keep_original:  # first, so that a half can take its name
        parent_id = playlists.parents(edit.library).get(original.id)
        playlists.delete(edit, original.id)
    folder = original.folder if original else ""
    made = [playlists.create(edit, name, entries, folder=folder) for name, entries in outcome]
    for playlist in made:
        playlists.set_parent(edit, playlist.id, parent_id)
    return made
