"""The result of analysis: each track's descriptors and features, and its embedding under the fitted model."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sidecut.library.database import MANY, Library, many

#: The name in `models` of the model that gives the embeddings, and the type of their numbers.
MODEL, STORED_AS = "sound", np.float16
EmbeddingPart = Literal["hubness", "sound", "ivector"]

_ANALYSED = "sounds INDEXED BY sounds_analysed WHERE error IS NULL AND version >= ?"


class StoredAnalysis(NamedTuple):
    descriptors: dict[str, float | None]
    summary: bytes
    frames: bytes


class Embedding(NamedTuple):
    track_id: int
    hubness: float
    sound: bytes
    ivector: bytes


def waiting(library: Library, version: int) -> list[int]:
    """The tracks to analyse: songs in playlists first, outdated analyses last."""
    return library.column(
        """SELECT id FROM tracks LEFT JOIN sounds ON sounds.track_id = id
           WHERE state = 'present' AND version IS NOT ?
           ORDER BY version NOTNULL, NOT EXISTS (SELECT 1 FROM entries WHERE entries.track_id = id), id""",
        [version],
    )


def store(library: Library, outcomes: Mapping[int, StoredAnalysis | str], version: int) -> None:
    """Record each track's analysis, or the reason why it has none."""
    # An update, not a replacement, so that the track keeps its tagging.
    upsert = """INSERT INTO sounds SELECT id, ?, ?, ? FROM tracks WHERE id = ? AND state != 'forgotten'
                ON CONFLICT (track_id) DO UPDATE
                SET version = excluded.version, error = excluded.error, descriptors = excluded.descriptors"""
    with library.writing("sounds") as db:
        for track_id, outcome in outcomes.items():
            db.execute("DELETE FROM features WHERE track_id = ?", [track_id])
            if isinstance(outcome, str):
                db.execute(upsert, [version, outcome, None, track_id])
            elif db.execute(upsert, [version, None, json.dumps(outcome.descriptors), track_id]).rowcount:
                db.execute(
                    "INSERT INTO features VALUES (?, ?, ?)", [track_id, outcome.summary, outcome.frames]
                )


def analysed(library: Library, version: int) -> list[int]:
    """The tracks that have features of this version or a later one."""
    return library.column(f"SELECT track_id FROM {_ANALYSED}", [version])


def count_analysed(library: Library, version: int) -> int:
    return int(library.value(f"SELECT count(*) FROM {_ANALYSED}", [version]))


def any_outdated(library: Library, version: int) -> bool:
    sql = "SELECT 1 FROM sounds JOIN tracks ON id = track_id WHERE version < ? AND state = 'present' LIMIT 1"
    return bool(library.value(sql, [version]))


def analyses(library: Library, track_ids: Iterable[int]) -> dict[int, StoredAnalysis]:
    rows = library.read(
        f"""SELECT track_id, descriptors, summary, frames FROM sounds JOIN features USING (track_id)
           WHERE track_id IN {MANY}""",
        [many(track_ids)],
    )
    return {id_: StoredAnalysis(json.loads(text), summary, frames) for id_, text, summary, frames in rows}


def unembedded(library: Library, version: int, model_id: int) -> list[int]:
    """Those of the `analysed` tracks that have no embedding under this model."""
    embedded = "SELECT 1 FROM embeddings WHERE embeddings.track_id = sounds.track_id AND model_id = ?"
    return library.column(
        f"SELECT track_id FROM {_ANALYSED} AND NOT EXISTS ({embedded})", [version, model_id]
    )


def embeddings(
    library: Library, model_id: int, part: EmbeddingPart
) -> Iterator[tuple[NDArray[np.int64], NDArray[Any]]]:
    """In batches, track ids and a row for each."""
    stream = library.stream(f"SELECT track_id, {part} FROM embeddings WHERE model_id = ?", [model_id])
    while batch := dict(islice(stream, 10_000)):
        values = list(batch.values())
        rows = np.array(values) if part == "hubness" else np.frombuffer(b"".join(values), STORED_AS)
        yield np.fromiter(batch, np.int64), rows.reshape(len(batch), -1)


def store_embeddings(library: Library, model_id: int, rows: Sequence[Embedding]) -> None:
    """They are announced by `models.serve`, once all are there."""
    with library.writing() as db:
        db.executemany(
            "REPLACE INTO embeddings SELECT ?, track_id, ?, ?, ? FROM sounds WHERE track_id = ?",
            [(model_id, *vectors, track_id) for track_id, *vectors in rows],
        )


def drop_outdated_embeddings(library: Library) -> None:
    """Delete what replaced models left behind, in steps short enough not to hold up an edit."""
    outdated = library.column("SELECT rowid FROM embeddings WHERE model_id NOT IN (SELECT id FROM models)")
    for start in range(0, len(outdated), 500):
        with library.writing() as db:
            sql = f"DELETE FROM embeddings WHERE rowid IN {MANY}"
            db.execute(sql, [many(outdated[start : start + 500])])
