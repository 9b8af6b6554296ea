"""Why a song is offered, in a few words. Only what the model reads is ever given as a reason."""

import numpy as np

from sidecut.taste.naming import Trait, traits
from sidecut.taste.rows import sample
from sidecut.taste.songs import DESCRIPTORS, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.suggest.method import Fitted

_MEMBERS_COMPARED = 400
_LIBRARY_COMPARED = 300
#: Below this similarity, the nearest member is not worth naming.
_SIMILAR = 0.1
#: A song is "slow" or "loud" from this many standard deviations off the library's mean.
_MARKED = 0.4


def reasons(space: SongSpace, fitted: Fitted, members: Rows, rows: Rows) -> list[str]:
    """For each of `rows`: the playlist's traits that it shares, and the member that it is most like."""
    members = sample(members, _MEMBERS_COMPARED)
    library = np.setdiff1d(sample(np.arange(len(space)), _LIBRARY_COMPARED), members)
    distinctive = [trait for trait in traits(space, members, library) if trait.kind in fitted.trait_kinds]
    direction = np.sign(space.descriptor_scores[members].sum(axis=0))
    found = []
    for row, similarity in zip(rows, fitted.similarity(rows, members), strict=True):
        marked = space.descriptor_scores[row] * direction >= _MARKED
        kinds = {name for name, is_marked in zip(DESCRIPTORS, marked, strict=False) if is_marked}
        parts = [trait.text for trait in distinctive if trait.kind in kinds or _has(space, row, trait)][:2]
        if similarity.max() >= _SIMILAR:
            parts += _comparison(space, fitted, row, members[similarity.argmax()], said=bool(parts))
        found.append(" · ".join(parts) or "little to go on")
    return found


def _has(space: SongSpace, row: int, trait: Trait) -> bool:
    song = space.collection.songs[row]
    if trait.kind == "year":
        first, _, last = trait.text.rstrip("s").partition("–")
        return int(first) <= (song.year or 0) <= int(last or first) + 9 * trait.text.endswith("s")
    return trait.text in {"term": song.all_terms, "artist": song.artists}.get(trait.kind, ())


def _comparison(space: SongSpace, fitted: Fitted, row: int, member: int, *, said: bool) -> list[str]:
    """Name the nearest member, after a term that they share if nothing else is `said`."""
    song, nearest = space.collection.songs[row], space.collection.songs[member]
    shared = (
        []
        if said or "term" not in fitted.trait_kinds
        else [t for t in song.all_terms if t in nearest.all_terms]
    )
    name = nearest.title or nearest.file_name
    return [*shared[:1], f"like “{name}”" if name else "like a song in this playlist"]
