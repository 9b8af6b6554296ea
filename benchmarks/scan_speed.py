"""Scanning and importing, beside the bare loops that bound them.

python -m benchmarks.scan_speed FOLDER TRACKS
"""

import os
import tempfile
from pathlib import Path, PureWindowsPath

import mutagen

from benchmarks.large_library import from_arguments
from benchmarks.timing import report, seconds, typical
from sidecut.exchange import importing
from sidecut.library.database import Library
from sidecut.library.edits import editing
from sidecut.work import music_folders
from sidecut.work.ingest import scanning


def walk(folder: Path, visit) -> list:
    return [visit(os.path.join(parent, name)) for parent, _, names in os.walk(folder) for name in names]


def import_file(library: Library, path: Path) -> None:
    with editing(library, "Import") as edit:
        (result,) = importing.store(edit, importing.prepare(library, [path]))
    print(f"{result.matched:,} entries matched, {len(result.unmatched):,} did not")


def main() -> None:
    music = from_arguments(__doc__)[0].parent / "music"
    paths = walk(music, Path)
    bare = seconds(lambda: walk(music, lambda path: mutagen.File(path).info.length))
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "library.db")) as library:
        music_folders.add(library, [music])
        first = seconds(lambda: scanning.scan(library))
        report("first scan", first, note=f"{first / bare:.2f} × a bare mutagen loop")
        bare, again = typical(lambda: walk(music, os.stat)), typical(lambda: scanning.scan(library))
        report("rescan", again, note=f"{again / bare:.2f} × a bare walk with stat")
        foreign = [
            PureWindowsPath("D:/Music", path.relative_to(music))
            for path in paths[:: len(paths) // 10_000 or 1]
        ]
        (playlist := Path(scratch, "foreign.m3u8")).write_text("\n".join(map(str, foreign)), "utf-8")
        report(f"import of {len(foreign):,} foreign paths", seconds(lambda: import_file(library, playlist)))


if __name__ == "__main__":
    main()
