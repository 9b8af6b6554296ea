"""Tokens from a song's title, artists and album, which say something even when it has no genre."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse

from sidecut import names
from sidecut.taste import matrices
from sidecut.taste.matrices import Matrix
from sidecut.taste.songs import Song

_GUEST = re.compile(
    r"(?:\b(?:feat|ft|featuring)|[(\[](?:with|prod))\.? ([^)\]-]+)|[(\[-]([^()\[\]-]+) (?:remix|edit|dub)\b",
    re.IGNORECASE,
)
_BETWEEN_PEOPLE = re.compile(r", ?| & | x | and ")
_TRIGRAM_COLUMNS = 16_381  # a prime, so that every letter of a trigram counts in its hash
_LONGEST_TEXT = 120


def credited_artists(song: Song) -> tuple[str, ...]:
    """Everyone named on a song, guests and remixers too. It errs towards cutting a band's name in two."""
    return _people((*song.artists, *map("".join, _GUEST.findall(song.title))))


@lru_cache(maxsize=64)  # an album's songs follow each other
def _people(credits: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(part for credit in credits for part in _BETWEEN_PEOPLE.split(credit) if part.strip())


def formatting(song: Song) -> Iterator[str]:
    """Tokens for the form of the tags: single or album, number of terms, letter case, brackets, script."""
    title = song.title
    if song.album:
        yield "single" if song.album[:8].casefold() == title[:8].casefold() else "album"
    yield f"terms {min(len(song.terms).bit_length(), 3)}"
    if title:
        yield "lower" if title.islower() else "upper" if title.isupper() else f"title {title.istitle()}"
    yield from (mark for mark in "([-" if mark in title)
    if not title.isascii():
        yield from (f"script {ord(letter) >> 7}" for letter in title if not letter.isascii())


def album_key(song: Song) -> tuple[str, str]:
    """An album's title and artist, so that not every "Greatest Hits" is one album."""
    return song.album, song.album_artist or (song.artists[0] if song.artists else "")


def album_tokens(key: tuple[str, str]) -> list[str]:
    """The title counts by itself too: a compilation often has no album artist to hold it together."""
    title, artist = map(names.fold, key)
    return [] if names.is_placeholder(title) else [title, f"{title}\0{artist}"]


def folded(spellings: Sequence[str]) -> list[str]:
    return [names.fold(name) for name in spellings]


def trigrams(songs: Sequence[Song]) -> Matrix:
    """TF-IDF of the hashed character trigrams of title, album and artists, which tell languages apart."""
    fold = lru_cache(maxsize=64)(names.fold)
    texts = [
        " ".join(filter(None, map(fold, (song.title, song.album, *song.artists))))[:_LONGEST_TEXT]
        for song in songs
    ]
    joined = "".join(f" {text} " for text in texts) + "  "
    letters = np.frombuffer(joined.encode("utf-32-le", "replace"), np.uint32)
    columns = (letters[:-2] * 1_000_003 + letters[1:-1] * 1009 + letters[2:]) % _TRIGRAM_COLUMNS
    lengths = np.array([len(text) for text in texts], np.int32)
    ends = np.cumsum(lengths + 2)
    columns = np.delete(columns, np.r_[ends - 2, ends - 1]).astype(np.int32)  # those that span two songs
    idf = np.log1p(len(songs) / np.maximum(np.bincount(columns), 1)).astype(np.float32)
    cells = (idf[columns], columns, np.cumsum(np.r_[0, lengths], dtype=np.int32))
    counts = sparse.csr_array(cells, (len(songs), _TRIGRAM_COLUMNS))
    counts.sum_duplicates()
    return matrices.unit_rows(counts)
