"""What listening found: each track's descriptors and features, and its place under the fitted model."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sidecut.library.database import MANY, Library, many


class StoredAnalysis(NamedTuple):
    descriptors: dict[str, float | None]
    summary: bytes
    frames: bytes


class Embedding(NamedTuple):
    track_id: int
    hubness: float
    sound: bytes
    ivector: bytes


def waiting(library: Library, version: int) -> dict[int, bytes]:
    """The paths of the tracks to analyse, by id: songs in playlists first, outdated analyses last."""
    return dict(
        library.read(
            """SELECT id, path FROM tracks LEFT JOIN sounds ON sounds.track_id = id
               WHERE state = 'present' AND version IS NOT ?
               ORDER BY version IS NOT NULL,
                        NOT EXISTS (SELECT 1 FROM entries WHERE entries.track_id = id), id""",
            [version],
        )
    )


def store(library: Library, outcomes: Mapping[int, StoredAnalysis | str], version: int) -> None:
    """Record each track's analysis, or the reason why it has none."""
    insert = "INSERT INTO sounds SELECT id, ?, ?, ? FROM tracks WHERE id = ?"  # unless forgotten meanwhile
    with library.writing("sounds") as db:
        for track_id, outcome in outcomes.items():
            db.execute("DELETE FROM sounds WHERE track_id = ?", [track_id])
            if isinstance(outcome, str):
                db.execute(insert, [version, outcome, None, track_id])
            elif db.execute(insert, [version, None, json.dumps(outcome.descriptors), track_id]).rowcount:
                db.execute(
                    "INSERT INTO features VALUES (?, ?, ?)", [track_id, outcome.summary, outcome.frames]
                )


def failures(library: Library) -> dict[bytes, str]:
    sql = "SELECT path, error FROM sounds JOIN tracks ON id = track_id WHERE error IS NOT NULL"
    return dict(library.read(sql))


def forget_failures(library: Library) -> None:
    with library.writing("sounds") as db:
        db.execute("DELETE FROM sounds WHERE error IS NOT NULL")
        db.execute("UPDATE unreadable SET modified = 0")


def analysed(library: Library, version: int) -> list[int]:
    return library.column("SELECT track_id FROM sounds WHERE error IS NULL AND version = ?", [version])


def any_outdated(library: Library, version: int) -> bool:
    sql = "SELECT 1 FROM sounds JOIN tracks ON id = track_id WHERE version != ? AND state = 'present' LIMIT 1"
    return bool(library.value(sql, [version]))


def heard(library: Library, track_ids: Iterable[int]) -> dict[int, StoredAnalysis]:
    rows = library.read(
        f"""SELECT track_id, descriptors, summary, frames FROM sounds JOIN features USING (track_id)
           WHERE track_id IN {MANY}""",
        [many(track_ids)],
    )
    return {
        track_id: StoredAnalysis(json.loads(text), summary, frames)
        for track_id, text, summary, frames in rows
    }


def placed_ids(library: Library, model_id: int) -> set[int]:
    return set(library.column("SELECT track_id FROM embeddings WHERE model_id = ?", [model_id]))


def placed(library: Library, model_id: int) -> Iterator[Embedding]:
    sql = "SELECT track_id, hubness, sound, ivector FROM embeddings WHERE model_id = ?"
    return map(Embedding._make, library.stream(sql, [model_id]))


def place(library: Library, model_id: int, rows: Sequence[Embedding]) -> None:
    with library.writing("sounds") as db:
        db.executemany(
            f"REPLACE INTO embeddings SELECT {model_id}, id, ?2, ?3, ?4 FROM tracks WHERE id = ?1",
            rows,
        )


def drop_outdated_places(library: Library) -> None:
    """Delete what replaced models left behind, in steps short enough not to hold up an edit."""
    outdated = library.column("SELECT rowid FROM embeddings WHERE model_id NOT IN (SELECT id FROM models)")
    for start in range(0, len(outdated), 500):
        with library.writing() as db:
            sql = f"DELETE FROM embeddings WHERE rowid IN {MANY}"
            db.execute(sql, [many(outdated[start : start + 500])])
