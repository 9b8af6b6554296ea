"""Songs and articles as sentences of tokens. A name of several words is one token, spaces and all."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sidecut import names

Sentence = list[str]

#: The most tokens taken from the songs, and from the articles. They bound memory and training time.
_SONG_TOKENS = 500_000
_ARTICLE_TOKENS = 700_000
_TOKENS_AN_ARTICLE = 250


class Labels(NamedTuple):
    """What is written on each song, as one column a field."""

    titles: Sequence[str]
    credits: Sequence[str]
    albums: Sequence[str]
    terms: Sequence[str]  # one term a line


@lru_cache(maxsize=65_536)
def token(name: str) -> str:
    """A name as it is spelled in running text once that is tokenised. "!!!" stays as it is."""
    return " ".join(names.words(name)) or names.fold(name)


def artist_tokens(credit: str) -> Sentence:
    return [token(name) for name in names.artists_in(credit)]


def album_tokens(album: str) -> Sentence:
    return [] if names.is_placeholder(album) else [token(album)]


def term_tokens(lines: str) -> Sentence:
    return [token(term) for term in lines.splitlines()]


def song_sentences(labels: Labels) -> list[Sentence]:
    """One shuffled sentence a song. When not all fit, each artist gets a song before any gets another."""
    shuffler = random.Random(0)
    by_artist = defaultdict(list)
    for song in sorted(set(zip(*labels, strict=True))):
        by_artist[song[1]].append(song)
    turns = [
        (turn, shuffler.random(), song)
        for songs in by_artist.values()
        for turn, song in enumerate(shuffler.sample(songs, len(songs)))
    ]
    tokenised = (
        [*names.words(title), *artist_tokens(credit), *album_tokens(album), *term_tokens(terms)]
        for *_, (title, credit, album, terms) in sorted(turns)
    )
    return _first((shuffler.sample(tokens, len(tokens)) for tokens in tokenised), _SONG_TOKENS)


def article_sentences(texts: Iterable[str], labels: Labels) -> list[Sentence]:
    """One sentence an article, in which the library's artists and terms are single tokens."""
    known = {name for credit in set(labels.credits) for name in artist_tokens(credit)}
    known.update(term for lines in set(labels.terms) for term in term_tokens(lines))
    prefixes = {name[:end] for name in known for end, letter in enumerate(name) if letter == " "}
    tokenised = (_joined(names.words(text)[:_TOKENS_AN_ARTICLE], known, prefixes) for text in texts)
    return _first(tokenised, _ARTICLE_TOKENS)


def _joined(words: Sequence[str], known: set[str], prefixes: set[str]) -> Sentence:
    """`words`, with each longest run that spells a `known` name made one token."""
    tokens, start = [], 0
    while start < len(words):
        longest = run = words[start]
        start = end = start + 1
        while run in prefixes and end < len(words):
            run, end = f"{run} {words[end]}", end + 1
            if run in known:
                longest, start = run, end
        tokens.append(longest)
    return tokens


def _first(sentences: Iterator[Sentence], tokens: int) -> list[Sentence]:
    """The first sentences that hold so many tokens. One of a single token has no context to teach."""
    taken = []
    for sentence in sentences:
        if len(sentence) > 1:
            taken.append(sentence)
            tokens -= len(sentence)
            if tokens <= 0:
                break
    return taken
