"""The files that could not be read or analysed, and notes on what the scan skips or cannot split."""

import os
from collections.abc import Mapping

from sidecut.library.database import Library
from sidecut.library.files import File

CUE_IMAGE = "This is an album in one file with a CUE sheet; Sidecut takes it for one song"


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


def notes(library: Library, path: bytes | None = None) -> dict[bytes, str]:
    """The notes on the file at `path`, or all."""
    sql = """SELECT * FROM (
                 SELECT path, note FROM scan_notes
                 UNION ALL SELECT path, :image FROM tracks WHERE has_cue_sheet AND state = 'present'
             ) WHERE path = coalesce(:path, path)"""
    return dict(library.read(sql, {"path": path, "image": CUE_IMAGE}))


def set_notes(library: Library, by_path: Mapping[bytes, str]) -> None:
    if by_path != dict(library.read("SELECT * FROM scan_notes")):
        with library.writing("problems") as db:
            db.execute("DELETE FROM scan_notes")
            db.executemany("INSERT INTO scan_notes VALUES (?, ?)", by_path.items())


def every(library: Library) -> dict[str, str]:
    """The faults, and then the notes."""
    faults = {file.path: reason for file, reason in unreadable(library).items()} | unanalysable(library)
    others = {path: note for path, note in notes(library).items() if path not in faults}
    return {os.fsdecode(path): reason for path, reason in (*sorted(faults.items()), *sorted(others.items()))}


def count(library: Library) -> int:
    failed = "SELECT count(*) FROM sounds WHERE error IS NOT NULL"
    return int(library.value(f"SELECT ({failed}) + count(*) FROM unreadable"))


def retry(library: Library) -> None:
    """Have the next scan and the next analysis try all these files again."""
    with library.writing("problems", "folders") as db:
        db.execute("DELETE FROM sounds WHERE error IS NOT NULL")
        db.execute("DELETE FROM taggings WHERE embedding IS NULL")
        db.execute("UPDATE unreadable SET size = -1")
