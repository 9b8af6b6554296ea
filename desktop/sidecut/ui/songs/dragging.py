"""Songs on their way from one place to another, by drag or by clipboard."""

import json
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDropEvent

from sidecut.library import playlists, tracks
from sidecut.library.database import Library
from sidecut.library.playlists import Entry, Playlist, Reference

_FORMAT = "application/x-sidecut-songs"
_PLAYLIST_FORMAT = "application/x-sidecut-playlist"
_MOST_FILES = 2_000  # given to other programs


class DragPayload(NamedTuple):
    entries: list[Entry]
    playlist_id: int | None = None  # where they come from, and their positions there
    positions: list[int] = []  # noqa: RUF012

    @property
    def track_ids(self) -> list[int]:
        return playlists.track_ids(self.entries)


def pack(library: Library, payload: DragPayload) -> QMimeData:
    data = QMimeData()
    data.setData(_FORMAT, json.dumps([str(library.path), *payload]).encode())
    if len(ids := payload.track_ids) <= _MOST_FILES:
        known = tracks.by_id(library, ids)
        data.setUrls([QUrl.fromEncoded(Path(known[i].path).as_uri().encode()) for i in ids if i in known])
    return data


def unpack(library: Library, data: QMimeData) -> DragPayload | list[Path]:
    """This library's songs, or else the files and folders that came from outside it."""
    if data.hasFormat(_FORMAT):
        origin, entries, playlist_id, positions = json.loads(bytes(data.data(_FORMAT).data()))
        if origin == str(library.path):
            return DragPayload(
                [Entry(i, fields and Reference(*fields)) for i, fields in entries], playlist_id, positions
            )
    return local_files(data)


def pack_playlists(library: Library, playlist_ids: list[int]) -> QMimeData:
    data = QMimeData()
    data.setData(_PLAYLIST_FORMAT, json.dumps([str(library.path), playlist_ids]).encode())
    return data


def playlists_in(library: Library, data: QMimeData) -> list[Playlist]:
    """The playlists that are dragged, if they are this library's."""
    if not data.hasFormat(_PLAYLIST_FORMAT):
        return []
    origin, ids = json.loads(bytes(data.data(_PLAYLIST_FORMAT).data()))
    return [each for each in playlists.every(library) if each.id in ids and origin == str(library.path)]


def local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def is_from_sidecut(data: QMimeData) -> bool:
    return data.hasFormat(_FORMAT)


def accept(event: QDropEvent) -> bool:
    """Take a drag if it has songs or files. It is always as a copy, so no file manager deletes its source."""
    welcome = is_from_sidecut(event.mimeData()) or bool(local_files(event.mimeData()))
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(welcome)
    return welcome


def wants_move(event: QDropEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
