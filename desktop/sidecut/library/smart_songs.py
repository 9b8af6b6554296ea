"""The songs that each smart playlist has at the moment, and the rankings of their rules' words.

Both can be computed again. Each is stored with the state of the library that it was computed from.
"""

import json
from collections.abc import Collection, Sequence
from typing import Any

from sidecut.library import tracks
from sidecut.library.database import MANY, Library, many


def of(library: Library, playlist_id: int) -> list[int]:
    stored = json.loads(
        library.value("SELECT track_ids FROM smart_songs WHERE playlist_id = ?", [playlist_id]) or "[]"
    )
    today = dict.fromkeys(map(tracks.current_ids(library, stored).__getitem__, stored))
    known = set(
        library.column(
            f"SELECT id FROM tracks WHERE id IN {MANY} AND id {tracks.NOT_FORGOTTEN}", [many(today)]
        )
    )
    return [track_id for track_id in today if track_id in known]


def states(library: Library) -> dict[int, str]:
    return dict(library.read("SELECT playlist_id, state FROM smart_songs"))


def store(library: Library, playlist_id: int, state: str, track_ids: Sequence[int]) -> None:
    is_news = list(track_ids) != of(library, playlist_id) or playlist_id not in states(library)
    with library.writing("smart") if is_news else library.writing() as db:
        db.execute("REPLACE INTO smart_songs VALUES (?, ?, ?)", [playlist_id, state, many(track_ids)])


def ranking(library: Library, words: str, state: str) -> Any:
    text = library.value("SELECT ranking FROM rankings WHERE words = ? AND state = ?", [words, state])
    return text and json.loads(text)


def store_ranking(library: Library, words: str, state: str, value: Collection[Any]) -> None:
    with library.writing() as db:
        db.execute("DELETE FROM rankings WHERE state != ?", [state])
        db.execute("REPLACE INTO rankings VALUES (?, ?, ?)", [words, state, json.dumps(value)])
