"""Which tracks meet a query's conditions. Each is answered from an index, as an array of ids."""

import os
from collections.abc import Iterable
from math import isfinite

import numpy as np

from sidecut import names
from sidecut.library import playlists, search
from sidecut.library.database import MANY, Library, many
from sidecut.library.search import Ids
from sidecut.query.model import Condition, Range

_COLUMNS = {"length": "duration", "bpm": "tempo"}
_FORMATS = {"aac": "aac m4a", "alac": "m4a", "vorbis": "ogg oga", "aiff": "aiff aif", "wavpack": "wv"}
_MOST_LOOKED_AT = 300  # tracks, to tell what a text is


def meeting(library: Library, ids: Ids, conditions: Iterable[Condition]) -> Ids:
    """Those of `ids`, in order, that meet all the conditions."""
    for condition in conditions:
        found = _in_ranges(library, condition) if condition.ranges else _with_text(library, condition)
        ids = ids[np.isin(ids, found, invert=condition.negated)]
    return ids


def with_words(library: Library, phrase: str) -> Ids:
    """The tracks that have these whole words, or their singular, among their tags and terms."""
    return _union(search.having(library, words) for words in _forms(phrase))


class Vocabulary:
    """The library's names and terms, as far as the parser needs them for one text."""

    def __init__(self, library: Library, text: str) -> None:
        self._library, self._text = library, text

    def knows(self, phrase: str) -> bool:
        return self.is_artist(phrase) or self.is_term(phrase)

    def is_artist(self, phrase: str) -> bool:
        sql = "SELECT 1 FROM tracks WHERE artist_key IN (:name, 'the ' || :name) LIMIT 1"
        return bool(self._library.value(sql, {"name": names.fold(phrase)}))

    def is_term(self, phrase: str) -> bool:
        """Whether some term has these words, or their singular."""
        sql = f"""SELECT tracks.terms FROM search(?) JOIN tracks ON id = search.rowid
                  WHERE instr(tracks.terms, ?) LIMIT {_MOST_LOOKED_AT}"""
        for words in _forms(phrase):
            found = self._library.column(sql, [search.all_of(words), words[0]])
            if any(_has(term, words) for lines in set(found) for term in lines.splitlines()):
                return True
        return False

    def is_name(self, phrase: str, *, whole: bool) -> bool:
        typed, wanted = search.searchable(self._text), search.searchable(phrase)
        if not (typed[1:] and wanted):
            return False
        named = search.matching(self._library, self._text)[:_MOST_LOOKED_AT]
        rows = self._library.read(
            f"SELECT title, artist, album FROM tracks WHERE id IN {MANY}", [many(named)]
        )
        # An album that is called "80s Rock" is no reason to take those words for a name.
        for name in {name for row in rows for name in (row[:2] if whole else row) if name}:
            words = search.searchable(names.bare_title(name))
            if phrase[0] in "-^" and names.fold(phrase) not in names.fold(name):
                continue  # a minus is no part of a word, so it negates unless the name has it too
            is_typed = not whole or set(words) <= set(typed)
            if is_typed and words[1:] and f" {' '.join(wanted)}" in f" {' '.join(words)}":
                return True
        return False


def _in_ranges(library: Library, condition: Condition) -> Ids:
    column = _COLUMNS.get(condition.field, condition.field)
    limits = [end for ends in condition.ranges for end in ends if isfinite(end)]
    tests = " OR ".join(_test(column, ends) for ends in condition.ranges)
    found = search.ids_of(library, f"SELECT id FROM ({search.values_of(column)}) WHERE {tests}", limits)
    if column in ("plays", "rating") and any(low <= 0 <= high for low, high in condition.ranges):
        return np.append(found, search.ids_of(library, f"SELECT id FROM tracks WHERE {column} IS NULL"))
    return found


def _test(column: str, ends: Range) -> str:
    tests = [f"{column} {sign} ?" for sign, end in zip((">=", "<="), ends, strict=True) if isfinite(end)]
    return " AND ".join(tests) or "1"


def _with_text(library: Library, condition: Condition) -> Ids:
    text = condition.text.encode(errors="replace").decode()
    match condition.field:
        case "word":
            return with_words(library, text)
        case "term":
            return _union(_with_term(library, words) for words in _forms(text))
        case "playlist":
            alike = [each for each in playlists.every(library) if names.fold(text) in names.fold(each.name)]
            named = [each for each in alike if names.fold(each.name) == names.fold(text)] or alike
            return _union(playlists.track_ids(playlists.entries(library, each.id)) for each in named)
        case "format":
            suffixes = _FORMATS.get(name := text.lower().lstrip("."), name).split()
            # The expression is that of an index, and holds the longest suffix.
            sql = """SELECT id FROM tracks INDEXED BY tracks_ending
                     WHERE substr(lower(CAST(substr(path, -5) AS TEXT)), -?) = ?"""
            return _union(search.ids_of(library, sql, [len(each) + 1, f".{each}"]) for each in suffixes)
        case "folder":
            escaped = text.replace("/", os.sep).rstrip(os.sep).translate({ord(c): f"|{c}" for c in "|%_"})
            sql = "SELECT id FROM tracks WHERE CAST(path AS TEXT) LIKE ? ESCAPE '|'"  # any case, within ASCII
            spellings = {escaped} if escaped.isascii() else {escaped, escaped.lower(), escaped.title()}
            return _union(search.ids_of(library, sql, [f"%{each}%{os.sep}%"]) for each in spellings)
    folded = names.term(text) if condition.field == "genre" else names.fold(text)
    return search.ids_of(library, f"SELECT id FROM tracks WHERE instr({condition.field}_key, ?)", [folded])


def _with_term(library: Library, words: list[str]) -> list[int]:
    sql = """SELECT tracks.terms, group_concat(id) FROM search(?) JOIN tracks ON id = search.rowid
             WHERE instr(tracks.terms, ?) GROUP BY 1"""
    rows = library.read(sql, [search.all_of(words), words[0]])
    fitting = (ids for lines, ids in rows if any(_has(term, words) for term in lines.splitlines()))
    return [int(track_id) for ids in fitting for track_id in ids.split(",")]


def _forms(phrase: str) -> list[list[str]]:
    """The words of a phrase as they are, and with the last in the singular."""
    if not (words := search.searchable(phrase)):
        return []
    singular = names.singular(words[-1])
    return [words] if singular == words[-1] else [words, [*words[:-1], singular]]


def _has(term: str, words: list[str]) -> bool:
    return f" {' '.join(words)} " in f" {' '.join(search.searchable(term))} "


def _union(groups: Iterable[Ids | list[int]]) -> Ids:
    return np.concatenate([np.zeros(0, np.int64), *(np.asarray(ids, np.int64) for ids in groups)])
