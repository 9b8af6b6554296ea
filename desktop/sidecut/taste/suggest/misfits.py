"""Songs that are probably in the wrong playlist, each with what sets it apart."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from sidecut.taste import labels
from sidecut.taste.rows import in_any, membership, sample
from sidecut.taste.songs import DESCRIPTORS, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.suggest.default import DefaultMethod, StackedRidge
from sidecut.taste.suggest.method import Fitted
from sidecut.taste.traits import SOUND_WORDS

#: A misfit has less than this part of the probability of its playlist's median song, times the square of its
#: probability for a better playlist; or less than the second part. Tuned on songs planted in five libraries.
_WITH_BETTER, _WITHOUT = 0.02, 0.001
#: It takes many sorted songs to learn such low probabilities, so with fewer than these both parts are larger.
_ENOUGH_SONGS = 2000
#: A playlist with fewer songs, or a lower median, is too vague to have misfits.
_FEWEST_SONGS = 6
_LEAST_MEDIAN = 0.2
#: Another playlist is named as the better one from this probability.
_BETTER = 0.3
#: With more pairs of sorted song and playlist, only the songs with the lowest ridge scores are judged.
_MOST_PAIRS = 1_000_000
_SUSPECT_SHARE, _MEDIAN_SONGS = 0.05, 11
_MEMBERS_COMPARED = 100
#: A genre describes a playlist from this share of its songs, and is foreign to it up to the second.
_COMMON, _RARE = 0.25, 0.05
_YEARS_APART = 5


@dataclass(frozen=True, slots=True)
class Misfit:
    row: int
    playlist_id: int
    score: float
    better: int | None  # the id of a playlist that the song is not in and would suit
    better_score: float  # 0 without one
    why: str


def misfits(space: SongSpace, fitted: Fitted) -> list[Misfit]:
    """Songs that the rest of their playlist does not account for, the plainest cases first.

    The default method always judges, since only it scores a member as if the song were not there.
    """
    judge = fitted if isinstance(fitted, StackedRidge) else DefaultMethod().fit(space, fitted.playlists)
    ids, playlists = list(fitted.playlists), fitted.playlists.values()
    sorted_songs = int(in_any(playlists, len(space)).sum())
    # Of each playlist, the songs that give its median, and those that may be misfits.
    usual = suspects = list(playlists)
    if sorted_songs * len(ids) > _MOST_PAIRS:
        usual = [sample(members, _MEDIAN_SONGS) for members in playlists]
        by_score = (own[np.argsort(judge.current.scores[key][own])] for key, own in fitted.playlists.items())
        suspects = [own[: 3 + int(_SUSPECT_SHARE * len(own))] for own in by_score]
    rows = np.flatnonzero(in_any([*usual, *suspects], len(space)))
    probabilities = judge.probabilities(rows)
    elsewhere = np.where(membership(playlists, len(space))[:, rows].toarray().T, 0, probabilities)
    best = elsewhere.max(axis=1, initial=0)
    leniency = max(_ENOUGH_SONGS / max(sorted_songs, 1), 1) ** 0.5
    found = []
    for index, members in enumerate(playlists):
        typical = probabilities[np.searchsorted(rows, usual[index]), index]
        if len(members) < _FEWEST_SONGS or (median := np.median(typical)) < _LEAST_MEDIAN:
            continue
        places = np.searchsorted(rows, suspects[index])
        own = probabilities[places, index]
        wrong = own < leniency * median * np.maximum(_WITH_BETTER * best[places] ** 2, _WITHOUT)
        for place, score in zip(places[wrong], own[wrong].tolist(), strict=True):
            row, better = int(rows[place]), ids[elsewhere[place].argmax()] if best[place] >= _BETTER else None
            home = rows[:0] if better is None else fitted.playlists[better]
            why = " · ".join(islice(_differences(space, row, members[members != row], home), 2))
            chance = 0.0 if better is None else float(best[place])
            found.append(Misfit(row, ids[index], score, better, chance, why or "unlike the other songs"))
    return sorted(found, key=lambda misfit: (misfit.score * (1 - misfit.better_score), misfit.row))


def _differences(space: SongSpace, row: int, members: Rows, home: Rows) -> Iterator[str]:
    """What sets a song apart from `members`, and ties it to the songs of `home`."""
    songs, some = space.collection.songs, sample(members, _MEMBERS_COMPARED)
    own, usual = labels.of(songs[row]), Counter(label for each in some for label in labels.of(songs[each]))
    foreign = [label for label in own if usual[label] <= _RARE * len(some)]
    common = [label for label, times in usual.most_common(1) if times >= _COMMON * len(some)]
    if foreign and common and common[0] not in own:
        yield f"{foreign[0]} among {common[0]}"

    artist = space.artists.first
    if artist[row] >= 0 and artist[row] not in artist[members] and artist[row] in artist[home]:
        yield from (f"the other playlist has more by {name}" for name in songs[row].artists[:1])

    if len(years := space.years[members][np.isfinite(space.years[members])]) >= len(members) / 2:
        first, last = np.quantile(years, (0.05, 0.95), method="nearest").astype(int)
        if max(first - space.years[row], space.years[row] - last) >= _YEARS_APART:
            span = f"{first}–{last}" if first < last else first
            yield f"from {space.years[row]:.0f} among songs of {span}"

    for descriptor, (low, high, audible) in SOUND_WORDS.items():
        values = space.collection.descriptors[:, DESCRIPTORS.index(descriptor)]
        if len(heard := values[members][np.isfinite(values[members])]) >= len(members) / 2:
            least, most = np.quantile(heard, (0.05, 0.95))
            if max(least - values[row], values[row] - most) >= audible:
                yield f"{high if values[row] > most else low} for this playlist"

    if artist[row] >= 0 and artist[row] not in artist[members] and artist[row] not in artist[home]:
        yield "its artist's only song in the playlist"
