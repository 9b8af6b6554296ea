"""Listing the audio and playlist files under the music folders."""

import os
import re
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from stat import S_ISREG

from sidecut.library.files import File

AUDIO_SUFFIXES = frozenset(
    b"mp3 mp2 flac ogg oga opus spx m4a m4b m4p m4r mp4 aac alac wav wave rf64 w64 aif aiff aifc "
    b"wma ape wv mpc mpp mp+ dsf dff tta tak mka".split()
)
_PLAYLIST_FILE = re.compile(rb"(?i)\.(m3u8?|pls|xspf|wpl|zpl)$|(library|rekordbox)\.xml$")
_NOT_MUSIC = re.compile(
    rb"(?i)\._.*|\.AppleDouble|__MACOSX|\.Trash(es|-\d+)?|\$RECYCLE\.BIN|RECYCLER|[#@]recycle|@eaDir"
    rb"|System Volume Information|lost\+found|\.st(versions|folder)|[.#]snapshots?|\.git"
)


def is_audio(name: bytes) -> bool:
    return name.rpartition(b".")[2].lower() in AUDIO_SUFFIXES


def is_playlist(name: bytes) -> bool:
    return _PLAYLIST_FILE.search(name) is not None


@dataclass
class Listing:
    audio: list[File] = field(default_factory=list)
    playlists: list[bytes] = field(default_factory=list)
    unreadable: dict[File, str] = field(default_factory=dict)  # with the reason
    mounts: set[bytes] = field(default_factory=set)  # folders that lead to another drive, or may


def walk(roots: Mapping[int, bytes], on_folder: Callable[[int], None]) -> Listing:
    """List each file once. Links are followed last, so that a file is known by its real place."""
    listing = Listing()
    visited: set[tuple[int, int]] = set()
    linked_files: list[File] = []
    queue = deque((path, root_id, -1) for root_id, path in roots.items())
    while queue:
        folder, root_id, parent_device = queue.popleft()
        on_folder(len(listing.audio))
        try:
            status = os.stat(folder)
            if status.st_ino and (status.st_dev, status.st_ino) in visited:
                continue
            visited.add((status.st_dev, status.st_ino))
            if S_ISREG(status.st_mode):  # a single song that was dropped on a playlist
                linked_files.append(File(folder, root_id, status.st_size, status.st_mtime_ns))
                continue
            with os.scandir(folder) as scan:
                entries = sorted(scan, key=lambda entry: entry.name)
        except FileNotFoundError:
            continue  # an unplugged drive is no fault: its tracks are offline
        except OSError as error:
            listing.unreadable[File(folder, root_id, 0, 0)] = error.strerror or str(error)
            continue
        if status.st_dev != parent_device:
            listing.mounts.add(folder)
        below = []
        for entry in entries:
            try:
                if _NOT_MUSIC.fullmatch(entry.name):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    below.append((entry.path, root_id, status.st_dev))
                elif entry.is_dir():
                    queue.append((entry.path, root_id, -1))
                elif is_audio(entry.name) and entry.is_file():
                    stat = entry.stat()
                    file = File(entry.path, root_id, stat.st_size, stat.st_mtime_ns)
                    (linked_files if entry.is_symlink() else listing.audio).append(file)
                elif is_playlist(entry.name) and entry.is_file():
                    listing.playlists.append(entry.path)
            except OSError as error:
                listing.unreadable[File(entry.path, root_id, 0, 0)] = error.strerror or str(error)
        queue.extendleft(reversed(below))
    listing.audio += _leading_elsewhere(linked_files, visited)
    return listing


def _leading_elsewhere(links: list[File], visited: set[tuple[int, int]]) -> list[File]:
    """One link for each file that is not listed already."""
    by_target: dict[bytes, File] = {}
    for link in links:
        target = os.path.realpath(link.path)
        folder = os.stat(os.path.dirname(target))
        if (folder.st_dev, folder.st_ino) not in visited or not is_audio(target):
            by_target.setdefault(target, link)
    return list(by_target.values())
