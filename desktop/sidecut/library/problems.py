"""The files that could not be read or analysed, each with the reason."""

import os
from collections.abc import Mapping

from sidecut.library.database import Library
from sidecut.library.files import File


def unreadable(library: Library) -> dict[File, str]:
    return {File._make(row[:-1]): row[-1] for row in library.read("SELECT * FROM unreadable ORDER BY path")}


def set_unreadable(library: Library, reasons: Mapping[File, str]) -> None:
    if reasons != unreadable(library):
        with library.writing("problems") as db:
            db.execute("DELETE FROM unreadable")
            rows = [(*file, reason) for file, reason in reasons.items()]
            db.executemany("REPLACE INTO unreadable VALUES (?, ?, ?, ?, ?)", rows)


def unanalysable(library: Library) -> dict[bytes, str]:
    sql = "SELECT path, error FROM sounds JOIN tracks ON id = track_id WHERE error IS NOT NULL"
    return dict(library.read(sql))


def every(library: Library) -> dict[str, str]:
    reasons = {file.path: reason for file, reason in unreadable(library).items()} | unanalysable(library)
    return {os.fsdecode(path): reasons[path] for path in sorted(reasons)}


def count(library: Library) -> int:
    failed = "SELECT count(*) FROM sounds WHERE error IS NOT NULL"
    return int(library.value(f"SELECT ({failed}) + count(*) FROM unreadable"))


def retry(library: Library) -> None:
    """Have the next scan and the next analysis try all these files again."""
    with library.writing("problems", "folders") as db:
        db.execute("DELETE FROM sounds WHERE error IS NOT NULL")
        db.execute("UPDATE unreadable SET size = -1")
