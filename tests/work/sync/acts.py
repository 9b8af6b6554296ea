"""What the user does here and at the destination."""

from pathlib import Path

from sidecut.library import playlists
from sidecut.library.edits import editing
from sidecut.library.playlists import Entry


def fill(library, letters, playlist_id=1):
    with editing(library, "Fill") as edit:
        playlists.fill(edit, playlist_id, [Entry(1 + "abcdef".index(letter)) for letter in letters])


def rename(library, name):
    with editing(library, "Rename") as edit:
        playlists.update(edit, playlists.get(library, 1)._replace(name=name))


def lines(file):
    return [line for line in file.read_text("utf-8-sig").splitlines() if not line.startswith("#")]


def played(file):
    """The songs' letters. All of them must be there."""
    return "".join((file.parent / line).resolve(strict=True).stem for line in lines(file))


def write(file, letters, spelling="Music/Band/{}.flac"):
    file.write_text("".join(f"{spelling.format(letter)}\n" for letter in letters), "utf-8")


def songs_in(folder):
    return "".join(sorted(path.stem for path in folder.glob("*/Band/*")))


def everything_in(folder: Path):
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()
    }


def counts(report):
    return report.written, report.copied, report.removed
