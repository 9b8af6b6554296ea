import os

import numpy as np
import pytest

from sidecut.library import search, sounds
from sidecut.library.search import Sort
from sidecut.phrases import camelot
from tests.music import shelve


@pytest.fixture(autouse=True)
def _songs(library):
    shelve(
        library,
        {
            "x/1.mp3": {"title": "Jóga", "artist": "Björk", "year": 1997, "genre": "Trip-Hop; Pop"},
            "x/y/2.mp3": {"title": "東京の夜", "artist": "aiko feat. Björk", "genre": "pop"},
            "z/3.mp3": {"title": "Don't Stop", "artist": "!!!", "year": 2004},
        },
    )


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("BJO", [1, 2]),
        ("joga 1997", [1]),
        ("trip hop", [1]),
        ("京", [2]),
        ("don’t", [3]),
        ("!!!", [3]),
        ('" OR *', []),
    ],
)
def test_search_ignores_case_and_accents_and_takes_text_as_text(library, text, found):
    assert sorted(search.matching(library, text)) == found


@pytest.mark.parametrize(
    ("sort", "order"),
    [(Sort("year"), [1, 3, 2]), (Sort("year", True), [3, 1, 2]), (Sort("artist"), [3, 2, 1])],
)
def test_sorting_puts_blanks_last(library, sort, order):
    ids = search.every(library)
    assert ids[search.arrange(library, ids, sort=sort)].tolist() == order


@pytest.mark.parametrize(
    ("facet", "expected"),
    [
        ("artist", {"!!!": [3], "aiko": [2], "Björk": [1, 2]}),
        ("genre", {"Pop": [1, 2], "Trip-Hop": [1], "No genre": [3]}),
        ("folder", {"music": [1, 2, 3], "music/x": [1, 2], "music/x/y": [2], "music/z": [3]}),
    ],
)
def test_browsing(library, facet, expected):
    groups = search.groups(library, facet)
    assert {
        label.replace(os.sep, "/"): groups.members(index).tolist()
        for index, label in enumerate(groups.labels)
    } == expected


def test_the_camelot_column_is_spelled_and_sorted_as_the_wheel(library):
    ids = shelve(library, {f"key {key}.mp3": {} for key in range(24)})
    analyses = {id_: sounds.StoredAnalysis({"key": float(key)}, b"", b"") for key, id_ in enumerate(ids)}
    sounds.store(library, analyses, 1)
    keys = search.arrange(library, np.array(ids), sort=Sort("camelot")).tolist()
    assert list(map(camelot, keys)) == [f"{hour}{mode}" for hour in range(1, 13) for mode in "AB"]
    assert (camelot(0), camelot(21), camelot(7)) == ("8B", "8A", "9B")
