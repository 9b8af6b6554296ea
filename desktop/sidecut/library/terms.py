"""A track's terms: its file's own, those found online or heard, and above all the user's corrections."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from sidecut import names
from sidecut.library import tracks
from sidecut.library.database import MANY, Library, many
from sidecut.library.edits import Edit, Scope

FROM_FILE = "the file"
FROM_USER = "you"
HEARD = "heard"


class Found(NamedTuple):
    """What the online services say of one track."""

    by_source: Mapping[str, Sequence[str]]  # a service's display name to terms spelled by `names.term`
    popularity: int | None = None


def with_sources(library: Library, track_ids: Iterable[int]) -> dict[int, dict[str, str]]:
    """Each track's terms, each with where it came from."""
    ids = [many(track_ids)]
    corrections = defaultdict(list)
    for track_id, term, keep in library.read(f"SELECT * FROM term_edits WHERE track_id IN {MANY}", ids):
        corrections[track_id].append((term, keep))
    result = {}
    for track_id, own, found, heard in library.read(
        f"""SELECT id, own_terms, by_source, taggings.words FROM tracks
           LEFT JOIN found_terms ON found_terms.track_id = id LEFT JOIN taggings ON taggings.track_id = id
           WHERE id IN {MANY}""",
        ids,
    ):
        sources = result[track_id] = dict.fromkeys(own.splitlines(), FROM_FILE)
        for source, terms in json.loads(found or "{}").items():
            sources.update({term: source for term in terms if term not in sources})
        sources |= {term: FROM_USER for term, keep in corrections[track_id] if keep and term not in sources}
        sources |= {term: HEARD for term in (heard or "").splitlines() if term not in sources}
        for term, keep in corrections[track_id]:
            if not keep:
                sources.pop(term, None)
    return result


def refresh(library: Library, track_ids: Iterable[int]) -> None:
    """Bring `tracks.terms`, which search and the song space read, up to date."""
    with library.writing("terms") as db:
        by_track = with_sources(library, tracks.current_ids(library, list(track_ids)).values())
        db.executemany(
            """UPDATE tracks SET terms = :terms, heard_terms = :heard
               WHERE id = :id AND (terms != :terms OR heard_terms != :heard)""",
            [
                {
                    "id": track_id,
                    "terms": "\n".join(terms),
                    "heard": "\n".join(t for t in terms if terms[t] == HEARD),
                }
                for track_id, terms in by_track.items()
            ],
        )


def found(library: Library) -> dict[int, Found]:
    rows = library.read("SELECT id, by_source, popularity FROM found_terms JOIN tracks ON id = track_id")
    return {track_id: Found(json.loads(text), popularity) for track_id, text, popularity in rows}


def store_found(library: Library, by_track: Mapping[int, Found]) -> None:
    """Replace what was found for these tracks. Call it with a few hundred at a time: it holds the lock."""
    with library.writing() as db:
        for track_id, (by_source, popularity) in by_track.items():
            if db.execute("UPDATE tracks SET popularity = ? WHERE id = ?", [popularity, track_id]).rowcount:
                db.execute("REPLACE INTO found_terms VALUES (?, ?)", [track_id, json.dumps(by_source)])
        refresh(library, by_track)


def correct(edit: Edit, track_id: int, text: str, *, keep: bool) -> None:
    """Add the terms in `text` to a track, or remove them. Later look-ups and rescans respect this."""
    scope = Scope("term_edits", "track_id", track_id, "feedback")
    corrections = {term: kept for _, term, kept in scope.rows(edit.library)}
    corrections.update(dict.fromkeys(names.terms_in([text]), keep))
    edit.replace(scope, [(track_id, term, kept) for term, kept in corrections.items()])
    edit.follow_with(partial(refresh, edit.library, [track_id]))


def namesakes(library: Library) -> dict[str, str]:
    """The MusicBrainz id that the user picked for each folded artist name; empty for "none of these"."""
    return dict(library.read("SELECT artist, artist_id FROM namesakes"))


def pick_namesake(edit: Edit, artist: str, artist_id: str) -> None:
    key = names.fold(artist)
    edit.replace(Scope("namesakes", "artist", key, "namesakes"), [(key, artist_id)])
