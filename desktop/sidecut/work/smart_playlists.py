"""Keeping each smart playlist's songs in step with the library."""

import json
from collections.abc import Callable
from datetime import date

import numpy as np

from sidecut.library import playlists, smart_songs
from sidecut.library.database import Library
from sidecut.library.topics import Topic
from sidecut.work import finding
from sidecut.work.recommend.results import SONG_TOPICS, Ranking

#: What a rule can depend on, besides the day.
TOPICS: frozenset[Topic] = SONG_TOPICS | {"sounds", "feedback", "plays", "playlists"}


def refresh(library: Library, rank: Callable[[str], Ranking], *, outdated: str | None = None) -> None:
    """`rank` is only called for words whose stored ranking is out of date, since it may take seconds.

    If it answers from an `outdated` generation of fits, the songs that it gives are provisional.
    """
    revisions, stored = library.revisions(), smart_songs.states(library)
    songs_state, state = (
        json.dumps([revisions.get(topic) for topic in sorted(topics)]) for topics in (SONG_TOPICS, TOPICS)
    )
    songs_state, state = outdated or songs_state, f"{state}{date.today()}"

    def remembered(words: str) -> Ranking:
        if kept := smart_songs.ranking(library, words, songs_state):
            kinds = (np.int64, np.float32, bool, bool, np.intp)
            return Ranking._make([*map(np.array, kept[:-1], kinds), kept[-1]])
        ids, scores, fits, near, songs, describes = ranking = rank(words)
        lists = [each.tolist() for each in (ids, scores.astype(float).round(3), fits * 1, near * 1, songs)]
        smart_songs.store_ranking(library, words, songs_state, [*lists, describes])
        return ranking

    reached = state + (outdated or "")
    for playlist in playlists.every(library):
        if playlist.rule and stored.get(playlist.id) not in (state, reached):
            found = finding.find(library, playlist.rule, remembered)
            smart_songs.store(
                library, playlist.id, reached, finding.in_listening_order(library, found).tolist()
            )
