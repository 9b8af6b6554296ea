"""Which of several artists with one name is the one in the library."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from sidecut import names

_EDITION = re.compile(r"\s*[(\[][^)\]]*[)\]]|\s-\s(?:single|ep)$", re.IGNORECASE)
_ANYONES_ALBUM = re.compile(
    r"(?:the )?(?:(?:very )?best of|greatest hits|hits|live|demos?|ep|singles|collection|anthology|untitled"
    r"|remixes|unplugged|essential|gold|[ivx]+|\d+|)"
)


@dataclass(frozen=True, slots=True)
class Candidate:
    id: str
    albums: Collection[str]
    terms: Collection[str]


def telling_albums(artist: str, titles: Iterable[str]) -> set[str]:
    """Titles in a form to compare, less those that any namesake could have, such as a self-titled one."""
    own_name = f" {' '.join(names.words(artist))} "
    bare = {" ".join(names.words(_EDITION.sub("", title))) for title in titles}
    return {
        title for title in bare if not _ANYONES_ALBUM.fullmatch(f" {title} ".replace(own_name, " ").strip())
    }


def decide(candidates: Sequence[Candidate], *, albums: set[str], genres: set[str]) -> str:
    """The id of the one of two or more candidates that the user's albums, or else genres, point to; or ""."""
    shared = {candidate.id: len(albums.intersection(candidate.albums)) for candidate in candidates}
    most = max(shared.values())
    # One title in common can be chance, so a candidate stays in until another has over twice as many.
    left = [candidate for candidate in candidates if 2 * shared[candidate.id] >= most]
    if len(left) == 1:
        return left[0].id
    fitting = [candidate for candidate in left if not genres.isdisjoint(candidate.terms)]
    if len(fitting) != 1:
        return ""
    # An untagged namesake might play rock too: only a closer fit than one genre rules it out.
    convincing = all(candidate.terms for candidate in left) or len(genres.intersection(fitting[0].terms)) > 1
    return fitting[0].id if convincing else ""
