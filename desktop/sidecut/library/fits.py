"""What the recommender has computed, kept so that the next start need not. It is in no backup.

Each fit has the stamp of the state that it was computed from, and those of one stamp are a *generation*.
The latest generation stays whole until the next is published.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from sidecut.library.database import Library
from sidecut.library.topics import Topic

#: The fit that says which track each row is. A generation that lacks it is superseded, or of no use.
TRACK_IDS = "track ids"
_LATEST = ""  # the name of the row that marks the latest generation


def stamp(library: Library, topics: Iterable[Topic], version: str) -> str:
    revisions = library.revisions()
    return json.dumps([version, *(revisions.get(topic) for topic in sorted(topics))])


def latest(library: Library, version: str) -> str | None:
    """The stamp of the latest generation, if this version of the code wrote it."""
    found: str | None = library.value("SELECT stamp FROM fits WHERE name = ?", [_LATEST])
    return found if found and json.loads(found)[0] == version else None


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


def publish(library: Library, its_stamp: str, *, unless: Callable[[], bool]) -> None:
    """Make this generation the latest, if it is not superseded. `unless` is asked under the lock."""
    with library.writing() as db:
        if unless() or not load(library, TRACK_IDS, its_stamp):
            return
        with library.writing("fits"):
            db.execute(
                "DELETE FROM fits WHERE name IN (?, ?) AND stamp != ?", [_LATEST, TRACK_IDS, its_stamp]
            )
            db.execute("REPLACE INTO fits VALUES (?, ?, '', x'')", [_LATEST, its_stamp])
    _delete_others(library)


def drop(library: Library) -> None:
    with library.writing("fits") as db:
        db.execute("DELETE FROM fits WHERE name IN (?, ?)", [_LATEST, TRACK_IDS])
    _delete_others(library)


def _delete_others(library: Library) -> None:
    """All but the latest generation, in steps short enough not to hold up an edit."""
    other = f"stamp IS NOT (SELECT stamp FROM fits WHERE name = '{_LATEST}')"
    for key in library.read(f"SELECT name, stamp FROM fits WHERE {other}"):
        with library.writing() as db:
            db.execute(f"DELETE FROM fits WHERE name = ? AND stamp = ? AND {other}", key)
