"""Artist credits: the names on a track, and the artists that a joint credit such as "A & B" is made of."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from sidecut import names
from sidecut.library import lookup_cache, terms
from sidecut.library.database import Library
from sidecut.library.lookup_cache import LookupType
from sidecut.library.tracks import Track
from sidecut.online import records
from sidecut.words import joint_credits


class Credit(NamedTuple):
    """One name on a track."""

    name: str
    key: str  # the folded name
    ids: tuple[str, ...]  # MusicBrainz ids from the file; a joint credit can have several

    def resolve(self, picks: Mapping[str, str], matches: Mapping[str, str | None]) -> tuple[str, ...]:
        """This name's MusicBrainz ids: the user's pick, or else the file's ids, or else the stored match."""
        if self.key not in picks and self.ids:
            return self.ids
        chosen = picks.get(self.key, matches.get(self.key))
        return (chosen,) if chosen else ()


def credits_of(track: Track) -> tuple[Credit, ...]:
    """The lead artist, then the guests. Joint credits are still whole."""
    return _parse(track.artist or "", track.artist_ids)


def song_key(track: Track) -> str:
    """The cache key for a song, equal for all its editions. Empty if its title or artist is unknown."""
    credits, title = credits_of(track), records.printable(track.title or "")
    return f"{credits[0].key}\n{names.bare_title(title)}" if credits and title else ""


def part_names(library: Library, credits: Iterable[Credit]) -> dict[str, str]:
    """The names to search for, by key, so that those of `credits` that MusicBrainz lacks can be split."""
    unknown = _unknown(library, _joint(library, credits))
    return {names.fold(name): name for whole in unknown for name in joint_credits.possible_names(whole.name)}


def parts_of(library: Library, credits: Iterable[Credit]) -> dict[Credit, list[Credit]]:
    """The parts of each credit that is to be split.

    A credit is split if its file has an id for each part, or if MusicBrainz has no artist of the whole name
    and all its `part_names` have been searched.
    """
    joint = _joint(library, credits)
    parts = {
        whole: [Credit(name, names.fold(name), (id_,)) for name, id_ in zip(named, whole.ids, strict=True)]
        for whole in joint
        if len(named := joint_credits.split(whole.name)) == len(whole.ids) > 1
    }
    for whole in _unknown(library, joint):
        keys = set(map(names.fold, joint_credits.possible_names(whole.name)))
        searched = lookup_cache.get(library, LookupType.NAMESAKES, keys)
        if len(searched) == len(keys):
            known = {key for key, found in searched.items() if found}
            named = joint_credits.split(whole.name, known)
            parts[whole] = [Credit(name, names.fold(name), ()) for name in named]
    return parts


def _joint(library: Library, credits: Iterable[Credit]) -> list[Credit]:
    """The credits that look like several artists, and that the user has not picked an artist for."""
    picks = terms.namesakes(library)
    return [each for each in credits if each.key not in picks and joint_credits.possible_names(each.name)]


def _unknown(library: Library, credits: list[Credit]) -> list[Credit]:
    """The credits without ids whose search found nothing. A search that failed does not count."""
    keys = [credit.key for credit in credits if not credit.ids]
    searched = lookup_cache.get(library, LookupType.NAMESAKES, keys)
    return [each for each in credits if not each.ids and each.key in searched and not searched[each.key]]


@lru_cache(maxsize=65_536)
def _parse(artist: str, id_text: str) -> tuple[Credit, ...]:
    named, ids = names.artists_in(artist), records.artist_ids(id_text)
    if len(named) == 1:
        return (Credit(named[0], names.fold(named[0]), tuple(ids)),)
    paired = len(named) == len(ids)
    return tuple(Credit(name, names.fold(name), (ids[i],) if paired else ()) for i, name in enumerate(named))
