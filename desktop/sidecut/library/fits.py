"""What the recommender has computed, kept so that the next start need not. It is in no backup.

Each fit has the stamp of the state that it was computed from, and is served for that stamp only.
"""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from sidecut.library.database import Library
from sidecut.library.topics import Topic


def stamp(library: Library, topics: Iterable[Topic], version: str) -> str:
    revisions = library.revisions()
    return json.dumps([version, *(revisions.get(topic) for topic in sorted(topics))])


def load(library: Library, name: str, its_stamp: str) -> tuple[str, bytes] | None:
    """The layout and the data of a fit."""
    with library.snapshot():
        sql = "SELECT rowid, layout FROM fits WHERE name = ? AND stamp = ?"
        for rowid, layout in library.read(sql, [name, its_stamp]):
            return layout, library.blob("fits", "data", rowid)
    return None


def store(library: Library, name: str, its_stamp: str, layout: str, chunks: Sequence[Any]) -> None:
    """`chunks` are arrays of bytes. They are written one by one, since joining them would take memory."""
    with library.writing() as db:
        row = [name, its_stamp, layout, sum(map(len, chunks))]
        rowid = db.execute("REPLACE INTO fits VALUES (?, ?, ?, zeroblob(?))", row).lastrowid
        with db.blobopen("fits", "data", rowid or 0) as blob:
            for chunk in chunks:
                blob.write(chunk)


def drop_outdated(library: Library, current_stamp: str) -> None:
    """In steps short enough not to hold up an edit."""
    for name in library.column("SELECT name FROM fits WHERE stamp != ?", [current_stamp]):
        with library.writing() as db:
            db.execute("DELETE FROM fits WHERE name = ? AND stamp != ?", [name, current_stamp])
