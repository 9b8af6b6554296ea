"""The result of the second pass: each track's tag probabilities and embedding, and the words heard in it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sidecut.library import terms
from sidecut.library.database import MANY, Library, many

_STORED_AS = "<f2"


class Tagging(NamedTuple):
    probabilities: NDArray[np.float32]  # of `sound.vocabulary.TAGS`
    embedding: NDArray[np.float32]


class Table(NamedTuple):
    """A row for each track that the tagger has heard, in order of id. With no rows it has no columns."""

    track_ids: NDArray[np.int64]
    rows: NDArray[np.float32]


def waiting(library: Library, version: int) -> list[int]:
    """The analysed tracks to tag: songs in playlists first, outdated taggings last."""
    return library.column(
        """SELECT id FROM tracks JOIN sounds ON sounds.track_id = id LEFT JOIN taggings USING (track_id)
           WHERE state = 'present' AND error ISNULL AND taggings.version IS NOT ?
           ORDER BY taggings.version NOTNULL,
                    NOT EXISTS (SELECT 1 FROM entries WHERE entries.track_id = id), id""",
        [version],
    )


def count(library: Library, version: int) -> int:
    return int(library.value("SELECT count(*) FROM taggings WHERE version = ?", [version]))


def store(library: Library, outcomes: Mapping[int, Tagging | str], version: int) -> None:
    """Record each track's tagging, or that it failed. Their words follow in `store_words`."""
    if not outcomes:
        return
    with library.writing("sounds") as db:
        for track_id, outcome in outcomes.items():
            blobs = [None, None] if isinstance(outcome, str) else [a.astype(_STORED_AS).data for a in outcome]
            db.execute(
                """INSERT INTO taggings (track_id, version, probabilities, embedding)
                   SELECT track_id, ?, ?, ? FROM sounds WHERE track_id = ?
                   ON CONFLICT (track_id) DO UPDATE SET version = excluded.version, worded_by = NULL,
                       probabilities = excluded.probabilities, embedding = excluded.embedding""",
                [version, *blobs, track_id],
            )


def probabilities(library: Library, track_ids: Iterable[int] | None = None) -> Table:
    """The probability of each of `sound.vocabulary.TAGS`, for these tracks or for all."""
    return _table(library, "probabilities", track_ids)


def embeddings(library: Library, track_ids: Iterable[int] | None = None) -> Table:
    return _table(library, "embedding", track_ids)


def _table(library: Library, column: str, track_ids: Iterable[int] | None) -> Table:
    among, parameters = ("", []) if track_ids is None else (f"AND track_id IN {MANY}", [many(track_ids)])
    sql = f"SELECT track_id, {column} FROM taggings WHERE embedding NOTNULL {among} ORDER BY track_id"
    found = dict(library.read(sql, parameters))
    numbers = np.frombuffer(b"".join(found.values()), _STORED_AS).astype(np.float32)
    return Table(np.fromiter(found, np.int64), numbers.reshape(len(found), -1 if found else 0))


def with_written_terms(library: Library, limit: int) -> list[int]:
    """A sample of the heard tracks with terms from their file or the user. New tracks change it little."""
    return library.column(
        """SELECT id FROM taggings JOIN tracks ON id = track_id
           WHERE embedding NOTNULL
                 AND (own_terms != '' OR EXISTS (SELECT 1 FROM term_edits WHERE track_id = id AND keep))
           ORDER BY id * 2654435761 % 4294967296 LIMIT ?""",
        [limit],
    )


def unworded(library: Library, digest: str) -> list[int]:
    """The tracks whose words were chosen under another `digest` or genre tag, or not at all."""
    sql = """SELECT id FROM taggings JOIN tracks ON id = track_id
             WHERE embedding NOTNULL AND worded_by IS NOT ? || coalesce(genre, '')"""
    return library.column(sql, [digest])


def store_words(library: Library, by_track: Mapping[int, Sequence[str]], digest: str) -> None:
    """Call it with a few hundred tracks at a time: it holds the lock."""
    with library.writing() as db:
        before = words(library, by_track)
        db.executemany(
            """UPDATE taggings SET words = ?,
                   worded_by = ? || (SELECT coalesce(genre, '') FROM tracks WHERE id = track_id)
               WHERE track_id = ?""",
            [("\n".join(heard), digest, track_id) for track_id, heard in by_track.items()],
        )
        if changed := [track_id for track_id, heard in by_track.items() if before.get(track_id) != heard]:
            terms.refresh(library, changed)


def words(library: Library, track_ids: Iterable[int]) -> dict[int, list[str]]:
    """The words heard in each of these tracks that has been tagged, before the user's corrections."""
    sql = f"SELECT track_id, words FROM taggings WHERE words NOTNULL AND track_id IN {MANY}"
    return {track_id: lines.splitlines() for track_id, lines in library.read(sql, [many(track_ids)])}
