"""How well each song fits some words.

The words are grouped into *concepts*, such as "hip hop" or an artist's name. The evidence for a concept
comes from a song's terms, from terms of a like meaning, from its names, and from what was heard in it. It
then spreads through the embedding to songs that resemble those with the most, as in Rocchio's feedback.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process
from scipy import sparse

from sidecut import names
from sidecut.taste import embedding, matrices
from sidecut.taste.associations import ASSOCIATIONS, Association, key
from sidecut.taste.songs import DESCRIPTORS, Floats, Mask, Rows
from sidecut.taste.space import SongSpace

_LONGEST_CONCEPT = 4  # words
_OR = re.compile(r"[,/|]|\s(?:or|and|&)\s", re.IGNORECASE)
# The constants were chosen on the names of 104 public playlists.
# The evidence of a term that is narrower ("indie rock" for "rock"), broader, or near by its word vector; of a
# term that was only heard; and of a word in a title, an album or an artist's name.
_NARROWER, _BROADER, _NEAR, _HEARD, _NAMED = 0.95, 0.45, 0.45, 0.7, 0.48
_AGAINST = 0.5  # the share of a mood's evidence that a term against it takes away
_SAME_SPELLING = 85  # of 100, by edit distance
_LEAST_COSINE = 0.4
_FITS = 0.5  # the evidence from which a song has a concept
_BY_EAR = 1.0  # the most that the tagger and the descriptors add or take away
_AUDIBLE = 1.5  # the z-score from which a song sounds like a concept
_NEARLY_BEST, _IN_PART = 0.9, 0.25  # of the best song's evidence
_RECENT = frozenset(names.words("new newer newest now fresh latest recent today todays trending rising"))
_RECENT_YEARS = 3  # in which newness falls to a third
_EXAMPLES = 30  # songs from which the evidence spreads
_SPREAD = 2.0  # its weight in the score
_ALIKE = 0.6  # the similarity to the examples from which a song is near them


class Sources(NamedTuple):
    """What the song space does not hold."""

    named: Callable[[str], Rows]  # the songs that have a word among their tags and terms
    cosines: Callable[[str], Floats]  # from a word to each of `vocabulary(space)`, by the word vectors
    tags: Mapping[str, Floats]  # the root of each of the tagger's probabilities, as z-scores; 0 if unheard


class Relevance(NamedTuple):
    scores: Floats
    fits: Mask  # the songs that have every genre and mood that is named, or else the best
    near: Mask  # those that fit in part, or resemble those that fit
    describes: bool  # whether some word names a kind of music


def prepare(space: SongSpace) -> tuple["_Index", Floats]:
    """What every ranking needs, whatever its words."""
    return space.cached(_index), space.cached(_centred_points)


def vocabulary(space: SongSpace) -> list[str]:
    return space.cached(_index).terms


def relevance(space: SongSpace, text: str, fillers: frozenset[str], sources: Sources) -> Relevance:
    index, points = prepare(space)
    total, weights = np.zeros(len(space), np.float32), []
    has: dict[str, list[Mask]] = defaultdict(list)  # by the kind of concept
    for phrase in _concepts(names.words(text), fillers, index):
        association = ASSOCIATIONS.get(key(phrase))
        read, is_term = _read(space, index, phrase, association, sources)
        heard = _by_ear(space, phrase, association, sources.tags)
        if not (read.any() or heard.any()):
            continue
        # Inverse document frequency, squared as in the cosine of TF-IDF: a rare word says much more.
        weights.append(
            np.log1p(len(space) / max(1, int(((read >= _NAMED) | (heard >= _AUDIBLE)).sum()))) ** 2
        )
        total += weights[-1] * np.maximum(0, read + _BY_EAR * heard / (np.abs(heard) + _AUDIBLE))
        kind = association.kind if association else "genre" if is_term else "name"
        if kind in ("mood", "genre"):
            # A genre tag settles a song's genre, but few songs are tagged with their mood.
            is_open = True if kind == "mood" else ~index.has_terms
            seems_so = (heard >= _AUDIBLE) | (
                _spread(points, read * (read >= _FITS) * space.tagged) >= _ALIKE
            )
            has[kind] += filter(np.any, [(read >= _FITS) | (is_open & seems_so)])
        elif kind == "name" and key(phrase) in index.artists:
            has[kind].append(read >= _NAMED)
    if not total.any():
        return Relevance(total, total > 0, total > 0, describes=False)
    total /= total.max()
    # What is only heard has been spread by the tagger. A word in a title must not lead out of the genre.
    examples = space.tagged & (np.any(has["genre"], axis=0) if has["genre"] else True)
    alike = _spread(points, total * examples)
    genres = [np.any(has["genre"], axis=0)] if has["genre"] and _OR.search(text) else has["genre"]
    required = [*genres, *has["mood"]]
    fits = np.all(required, axis=0) if required else total >= _NEARLY_BEST
    if has["name"] and (by_them := fits & np.any(has["name"], axis=0)).any():  # as in "mellow beatles"
        fits = by_them
    is_one_genre = len(weights) == len(has["genre"]) == 1
    near = fits if is_one_genre else fits | (total >= _IN_PART) | (alike >= _ALIKE)
    return Relevance(matrices.dense(total + _SPREAD * alike), fits, near, describes=bool(required))


@dataclass(frozen=True)
class _Index:
    terms: list[str]
    spaced: list[str]  # each term's words, with a space before and after each
    by_key: dict[str, list[int]]
    sets: matrices.Matrix  # (distinct sets of terms, terms)
    set_of_song: Rows
    has_terms: Mask  # other than heard ones
    artists: dict[str, list[int]]  # the songs of each, by its key


def _index(space: SongSpace) -> _Index:
    distinct: dict[tuple[tuple[str, ...], tuple[str, ...]], int] = {}
    by_artist = defaultdict(list)
    set_of_song = np.zeros(len(space), np.intp)
    for row, song in enumerate(space.collection.songs):
        set_of_song[row] = distinct.setdefault((song.terms, song.heard), len(distinct))
        for artist in song.artists:
            by_artist[artist].append(row)
    columns: dict[str, int] = {}
    cells = [
        (number, columns.setdefault(term, len(columns)), weight)
        for number, (written, heard) in enumerate(distinct)
        # The first terms are the file's own, or those with the most votes.
        for term, weight in (
            *((t, max(0.75, 1 - 0.03 * at)) for at, t in enumerate(written)),
            *((t, _HEARD) for t in heard),
        )
    ]
    rows, at, values = np.array(cells).reshape(-1, 3).T
    sets = sparse.csr_array(
        (values.astype(np.float32), (rows.astype(int), at.astype(int))), (len(distinct), len(columns))
    )
    by_key: dict[str, list[int]] = defaultdict(list)
    artists: dict[str, list[int]] = defaultdict(list)
    for term, column in columns.items():
        by_key[key(term)].append(column)
    for artist, its_rows in by_artist.items():
        artists[key(names.fold(artist).removeprefix("the "))] += its_rows
    has_terms = np.array([bool(written) for written, _ in distinct], bool)[set_of_song]
    return _Index(
        list(columns), list(map(_spaced, columns)), dict(by_key), sets, set_of_song, has_terms, dict(artists)
    )


def _centred_points(space: SongSpace) -> Floats:
    return matrices.centred(embedding.points(space))


def _concepts(words: Sequence[str], fillers: frozenset[str], index: _Index) -> Iterator[str]:
    """The longest runs of words that are a term, an artist or an association, and the other words singly."""
    start, seen = 0, set()
    while start < len(words):
        runs = [
            " ".join(words[start:end])
            for end in range(start + 1, min(start + _LONGEST_CONCEPT, len(words)) + 1)
        ]
        known = [
            run
            for run in runs
            if any(key(run) in each for each in (index.by_key, ASSOCIATIONS, index.artists))
        ]
        phrase = known[-1] if known and words[start] not in ("and", "n") else runs[0]
        start += phrase.count(" ") + 1
        if not fillers.issuperset(phrase.split()) and key(phrase) not in seen:
            seen.add(key(phrase))
            yield phrase


def _read(
    space: SongSpace, index: _Index, phrase: str, association: Association | None, sources: Sources
) -> tuple[Floats, bool]:
    """The evidence in each song's terms and names, and whether some term has the phrase."""
    if phrase in _RECENT and np.isfinite(space.years).any():  # not "new wave", which is one concept
        ages = np.maximum(np.nanpercentile(space.years, 99.5) - space.years, 0)
        return np.nan_to_num(np.exp(-ages / _RECENT_YEARS)).astype(np.float32), False
    own = _term_similarity(index, phrase, broader=_BROADER)
    named = sources.named(phrase)
    if not (own.any() or association or len(named)):  # it may be mistyped
        for term, *_ in process.extract(
            phrase, index.terms, scorer=fuzz.ratio, score_cutoff=_SAME_SPELLING, limit=1
        ):
            own = _term_similarity(index, term, broader=0)
    cosines = sources.cosines(phrase)
    similarity = np.maximum(own, _NEAR * cosines * (cosines >= _LEAST_COSINE))
    for term, weight in association.terms.items() if association else ():
        similarity = np.maximum(similarity, weight * _term_similarity(index, term, broader=0))
    evidence = _by_terms(index, similarity)
    if association and association.against:
        opposed = np.array([_term_similarity(index, term, broader=0) for term in association.against])
        evidence *= 1 - _AGAINST * _by_terms(index, matrices.dense(opposed.max(axis=0)))
    for rows, weight in ((named, _NAMED), (index.artists.get(key(phrase), []), _NAMED * 2)):
        evidence[rows] = np.maximum(evidence[rows], weight)
    if phrase.isdecimal() and len(phrase) == 4:  # a year
        evidence = np.fmax(evidence, _NAMED * (1 - np.abs(space.years - int(phrase)) / 3))
    return evidence, bool((own >= _NARROWER).any())


def _by_terms(index: _Index, similarity: Floats) -> Floats:
    """For each song, the highest `similarity` among its terms."""
    if not similarity.any():
        return np.zeros(len(index.set_of_song), np.float32)
    return matrices.dense((index.sets * similarity).max(axis=1)).ravel()[index.set_of_song]


def _term_similarity(index: _Index, phrase: str, *, broader: float) -> Floats:
    spaced = _spaced(phrase)
    found = np.array(
        [_NARROWER if spaced in term else broader * (term in spaced) for term in index.spaced], np.float32
    )
    found[index.by_key.get(key(phrase), [])] = 1
    return found


def _by_ear(
    space: SongSpace, phrase: str, association: Association | None, tags: Mapping[str, Floats]
) -> Floats:
    """A z-score of how much each song sounds like the concept; 0 if nothing that is heard tells."""
    weights = association.tags if association else {tag: 1.0 for tag in tags if key(tag) == key(phrase)}
    measures = association.descriptors if association else {}
    parts = [weight * tags[tag] for tag, weight in weights.items() if tag in tags]
    parts += [
        0.5 * weight * space.descriptor_scores[:, DESCRIPTORS.index(name)]
        for name, weight in measures.items()
    ]
    if not parts or not (heard := np.sum(parts, axis=0)[space.analysed]).any():
        return np.zeros(len(space), np.float32)
    return matrices.dense(np.sum(parts, axis=0) / (heard.std() or 1))


def _spread(points: Floats, evidence: Floats) -> Floats:
    """Each song's cosine to the mean of the songs with the most evidence."""
    least = np.partition(evidence, -min(_EXAMPLES, len(evidence)))[-min(_EXAMPLES, len(evidence))]
    examples = np.flatnonzero((evidence >= least) & (evidence > 0))
    centre = evidence[examples] ** 4 @ points[examples]
    return matrices.dense(points @ centre / (np.linalg.norm(centre) or 1))


def _spaced(phrase: str) -> str:
    return f" {' '.join(map(names.singular, names.words(phrase)))} "
