"""Finding songs by any text, for the search box, `find`, smart playlists and suggestions alike.

Conditions are exact. The other words are taken for a name if they match one, word by word from the start, and
do not all describe music. Otherwise they rank the songs, which takes the recommender.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sidecut.library import conditions, search
from sidecut.library.database import Library
from sidecut.library.search import Ids
from sidecut.query import ranges
from sidecut.query.model import Query
from sidecut.query.parsing import parse
from sidecut.taste.associations import ASSOCIATIONS, key
from sidecut.work.recommend.results import Ranking

#: Ranks by some words. The window's gives None until the answer is there.
Ranker = Callable[[str], Ranking | None]

_FEWEST = 25  # songs; where fewer fit the words, the nearest others follow
_LOOKAHEAD = 200  # songs past the first that is too long, among which one may still fit a total


class Found(NamedTuple):
    query: Query
    track_ids: Ids  # best first
    scores: NDArray[np.float32]  # 1 where nothing ranks
    is_ordered: bool  # whether their order means anything
    is_complete: bool = True  # false while the ranking is awaited


def find(library: Library, text: str, rank: Ranker, *, among: Ids | None = None) -> Found:
    text = text.encode(errors="replace").decode()
    query = parse(text, vocabulary := conditions.Vocabulary(library, text))
    named = search.matching(library, query.rest) if query.is_plain else np.zeros(0, np.int64)
    words = " ".join(word.text for word in query.words)
    if words and not len(named):
        named = search.matching(library, words)
    allowed = conditions.meeting(library, search.every(library) if among is None else among, query.conditions)
    if query.total:
        allowed = search.playable(library, allowed)
    is_name = _is_name(library, vocabulary, query, named)
    ranking = rank(query.rest) if words and not is_name else None
    if ranking:
        found = Found(query, *_ranked(library, query, ranking, allowed, named), is_ordered=True)
    else:
        ids = allowed[np.isin(allowed, named)] if words or (query.is_plain and query.rest) else allowed
        ids = _favourites_first(library, ids) if query.total else ids
        found = Found(
            query, ids, np.ones(len(ids), np.float32), bool(query.total), is_complete=is_name or not words
        )
    if query.total:
        chosen = _lasting(search.durations(library, found.track_ids), query.total.seconds)
        return found._replace(track_ids=found.track_ids[chosen], scores=found.scores[chosen])
    return found


def in_listening_order(library: Library, found: Found) -> Ids:
    """Best first if anything ranks, and else by artist and album."""
    sort = None if found.is_ordered else search.Sort("artist")
    return found.track_ids[search.arrange(library, found.track_ids, sort=sort)]


def _is_name(library: Library, vocabulary: conditions.Vocabulary, query: Query, named: Ids) -> bool:
    """Whether the words are in some song's names, and are not all terms, moods, occasions and years."""
    words = [word.text for word in query.words]
    if not words or key(" ".join(words)) in ASSOCIATIONS:
        return not words
    if vocabulary.is_artist(query.rest):
        return len(named) > 0
    paired = {word for pair in pairwise(words) if key(" ".join(pair)) in ASSOCIATIONS for word in pair}
    described = (
        word in paired or key(word) in ASSOCIATIONS or vocabulary.is_term(word)
        for word in words
        if not (word.isdecimal() and words[1:])
    )
    # One word may be the start of a term that is still being typed.
    is_in_names = search.any_called(library, named, " ".join(words)) if words[1:] else len(named) > 0
    return is_in_names and not all(described)


def _ranked(
    library: Library, query: Query, ranking: Ranking, allowed: Ids, named: Ids
) -> tuple[Ids, NDArray[np.float32]]:
    ranking = ranking.only(np.isin(ranking.track_ids, allowed))
    is_first = np.zeros(len(ranking.songs), bool)  # of its song's copies
    is_first[np.unique(ranking.songs, return_index=True)[1]] = True
    ids, scores, fits, near, *_ = ranking.only(is_first)
    if not query.is_plain and not ranking.describes:  # as "for running" does, the words only set the order
        parts = [ids, _favourites_first(library, np.setdiff1d(allowed, ranking.track_ids))]
    elif not query.is_plain:
        parts = [ids[fits]]
    else:
        shown = fits | (near & (np.cumsum(near) <= _FEWEST) & (fits.sum() < _FEWEST))
        exact = search.called(library, query.rest)
        parts = [exact[np.isin(exact, allowed)], ids[shown], allowed[np.isin(allowed, named)]]
    every = np.concatenate(parts)
    ordered = every[np.sort(np.unique(every, return_index=True)[1])]
    by_id = np.zeros(max(ids.max(initial=0), ordered.max(initial=0)) + 1, np.float32)
    by_id[ids] = scores / (scores.max(initial=0) or 1)
    # A song that is put first for its name scores as the best does.
    return ordered, np.maximum.accumulate(by_id[ordered][::-1])[::-1]


def _favourites_first(library: Library, ids: Ids) -> Ids:
    """By rating, and otherwise shuffled, the same way each time."""
    shuffled = ids[np.argsort(ids * 2654435761 % 2**32, kind="stable")]
    liked, disliked = (
        conditions.meeting(library, ids, [ranges.condition("rating", *stars)]) for stars in ((4, 5), (0.5, 2))
    )
    ranks = np.isin(shuffled, disliked).astype(int) - np.isin(shuffled, liked)
    return np.asarray(shuffled[np.argsort(ranks, kind="stable")], np.int64)


def _lasting(durations: NDArray[np.float64], seconds: float) -> list[int]:
    """The first songs that together last about so long, and no longer."""
    chosen = list(range(int(np.searchsorted(np.cumsum(durations), seconds, side="right"))))
    left = seconds - durations[chosen].sum()
    later = list(range(len(chosen), min(len(durations), len(chosen) + _LOOKAHEAD)))
    for at in later:
        if 0 < durations[at] <= left:
            chosen.append(at)
            left -= durations[at]
    # Swapping the last song for a longer one closes most of the gap.
    spare = left + (durations[chosen[-1]] if chosen else 0)
    fitting = [at for at in (*chosen[-1:], *later) if durations[at] <= spare and at not in chosen[:-1]]
    return [*chosen[:-1], max(fitting, key=durations.__getitem__)] if fitting else chosen
