"""Why a song is offered, in a few words. Only what the model reads is ever given as a reason."""

import numpy as np

from sidecut import names
from sidecut.taste import labels
from sidecut.taste.rows import sample
from sidecut.taste.songs import DESCRIPTORS, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.suggest.method import Fitted
from sidecut.taste.text_features import credited_artists
from sidecut.taste.traits import traits

_MEMBERS_COMPARED = 400
_LIBRARY_COMPARED = 300
#: Below this similarity, the nearest member is not worth naming.
_SIMILAR = 0.1
_CITABLE = 10  # nearest members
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
        song = space.collection.songs[row]
        parts = [trait.text for trait in distinctive if trait.kind in kinds or trait.is_stated_by(song)][:2]
        ranked = np.argsort(-similarity, kind="stable")[:_CITABLE]
        near = members[ranked[similarity[ranked] >= _SIMILAR]]
        if (cited := next((each for each in near if not _is_chance(space, row, each)), None)) is not None:
            parts += _comparison(space, fitted, row, cited, said=bool(parts))
        found.append(" · ".join(parts) or "little to go on")
    return found


def _is_chance(space: SongSpace, row: int, member: int) -> bool:
    """Whether two songs have a word of their titles in common, and no artist, album, term or sound."""
    song, other = space.collection.songs[row], space.collection.songs[member]
    return (
        not set(names.words(song.title)).isdisjoint(names.words(other.title))
        and set(credited_artists(song)).isdisjoint(credited_artists(other))
        and set(song.all_terms).isdisjoint(other.all_terms)
        and not (song.album and song.album == other.album)
        and not space.analysed[[row, member]].all()
    )


def _comparison(space: SongSpace, fitted: Fitted, row: int, member: int, *, said: bool) -> list[str]:
    """Name the nearest member and its artist, after a genre that they share if nothing else is `said`."""
    song, nearest = space.collection.songs[row], space.collection.songs[member]
    own = () if said or "term" not in fitted.trait_kinds else labels.of(song)
    shared = [label for label in own if label in labels.of(nearest)]
    title = nearest.title or nearest.file_name
    by = f" by {nearest.artists[0]}" if nearest.artists else ""
    return [*shared[:1], f"like “{title}”{by}" if title else f"like a song{by} in this playlist"]
