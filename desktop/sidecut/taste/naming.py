"""A name for a group of songs, such as "1980s funk", "Slower trip hop" or "Disco and soul".

Each word of a name holds for at least half of the group, unless the name ends in "and more" or "and others".
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sidecut.taste import labels
from sidecut.taste.songs import Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.traits import MIN_STRENGTH, SOUND_WORDS, Contrast, Trait

_MOST = 0.5
#: The least share of a group for genres that are given as examples, and for each one of a list.
_SOME, _EACH = 0.3, 0.15
#: A word before the genre narrows the claim, so it must hold for more.
_MODIFIER_SHARE = 0.65
#: The strength that each further genre or artist in a name must add.
_WORD_COST = 0.12
#: A genre says more than an artist, and an unfamiliar term least: the share of its strength that counts.
_ARTIST_WORTH, _UNFAMILIAR_WORTH = 0.85, 0.5
_CANDIDATES = 20
_LONGEST_LIST = 44  # letters
_COMPARATIVES = {"flowing": "more flowing", "rhythmic": "more rhythmic"}


@dataclass(frozen=True, slots=True)
class Name:
    text: str  # empty if nothing is known of the songs
    traits: tuple[Trait, ...] = ()  # what it rests on

    @property
    def strength(self) -> float:
        """From 0 to 1, how well the name tells the group from the rest."""
        return max([0.0, *(trait.strength for trait in self.traits)])

    @property
    def is_partial(self) -> bool:
        """Whether it only gives examples."""
        return all(trait.share < _MOST or trait.strength < MIN_STRENGTH for trait in self.traits)


def name(space: SongSpace, rows: Rows, others: Rows, *, leading: Collection[str] = ()) -> Name:
    """What to call `rows` beside `others`. Traits of the `leading` kinds are named if they hold at all."""
    if not len(rows) or not len(others):
        return Name("")
    contrast = Contrast(space, rows, others)
    terms = contrast.labelled("term")
    genres = [trait for trait in terms if labels.is_genre(trait.text)]
    familiar = [trait for trait in genres if labels.is_familiar(trait.text)]
    artists = contrast.labelled("artist")
    options = [
        (1.0, _cover(contrast, familiar)),
        (_ARTIST_WORTH, _cover(contrast, artists)),
        (_UNFAMILIAR_WORTH, _cover(contrast, genres, longest=1)),
    ]
    nouns = [(worth * trait.strength, trait) for worth, trait in options if trait and _holds(trait)]
    noun = max(nouns, key=lambda pair: pair[0])[1] if nouns else None
    modifier = _modifier([*contrast.measured(), *(each for each in terms if each not in genres)], leading)
    common = max((each for each in familiar if each.share >= _MOST), key=_aptness, default=None)

    some_genres = _examples(contrast, familiar, "more", count=2)
    if some_genres and some_genres.share < _SOME:
        some_genres = None

    is_short = noun and noun.kind == "term" and "," not in noun.text
    if modifier and (modifier.kind in leading or not noun):
        example = None
        if modifier.kind == "year":  # years alone say nothing of the music
            example = some_genres or _examples(contrast, artists, "others", count=1)
        return _modified(modifier, noun if is_short else common or noun or example)
    if noun:
        if modifier and is_short and modifier.strength > noun.strength - 0.1:
            return _modified(modifier, noun)
        return _named(noun.text, noun)
    if some_genres and some_genres.strength >= MIN_STRENGTH:
        return _named(some_genres.text, some_genres)
    if some := _examples(contrast, artists, "others", count=2):
        return _named(f"{common.text} by {some.text}", common, some) if common else _named(some.text, some)
    return _named(common.text, common) if common else Name("")


def beside(own: Name, other: Name) -> str:
    """The text for one of two sides. If its examples stand for few songs, what it lacks says more."""
    if own.traits and all(trait.share < _EACH for trait in own.traits) and len(other.traits) == 1:
        (genre,) = other.traits
        if genre.kind == "term" and genre.strength >= _MOST and genre.share - genre.strength <= _SOME:
            return f"Other than {genre.text}"
    return own.text


def summary(found: Sequence[Trait]) -> str:
    """Traits with the share of the songs that has each, such as "trip hop (90%) · slow (75%)"."""
    texts = (trait.text.removesuffix(" and more").removesuffix(" and others") for trait in found)
    return " · ".join(f"{text} ({trait.share:.0%})" for text, trait in zip(texts, found, strict=True))


def _holds(trait: Trait) -> bool:
    return trait.share >= _MOST and trait.strength >= MIN_STRENGTH


def _aptness(trait: Trait) -> float:
    return trait.share + trait.strength


def _cover(contrast: Contrast, ranked: list[Trait], *, longest: int = 3) -> Trait | None:
    """Greedy set cover: the few of `ranked` that between them best tell the group from the rest."""
    if not ranked:
        return None
    best, chosen = ranked[0], [ranked[0].text]
    while len(chosen) < longest:
        wider = [
            (contrast.any_of(best.kind, [*chosen, each.text]), each.text)
            for each in ranked[:_CANDIDATES]
            if each.share >= _EACH and not any(_overlap(each.text, text) for text in chosen)
        ]
        if not (wider := [pair for pair in wider if len(pair[0].text) <= _LONGEST_LIST]):
            break
        union, text = max(wider, key=lambda pair: pair[0].strength)
        if union.strength - best.strength < (_WORD_COST if best.share >= _MOST else _WORD_COST / 3):
            break
        best, chosen = union, [*chosen, text]
    return best


def _overlap(one: str, other: str) -> bool:
    """Whether one is part of the other, as "rock" is of "hard rock"."""
    one, other = one.casefold(), other.casefold()
    return one in other or other in one


def _examples(contrast: Contrast, ranked: list[Trait], rest: str, *, count: int) -> Trait | None:
    """Up to `count` of the strongest, as in "Low, Slint and others"."""
    texts: list[str] = []
    for each in ranked[:_CANDIDATES]:
        fits = not texts or len(", ".join([*texts, each.text])) <= _LONGEST_LIST - 10
        if (
            each.strength > 0
            and len(texts) < count
            and fits
            and not any(_overlap(each.text, t) for t in texts)
        ):
            texts.append(each.text)
    if not texts:
        return None
    found = contrast.any_of(ranked[0].kind, texts)
    text = found.text if found.share == 1 else f"{', '.join(texts)} and {rest}"
    return Trait(found.kind, text, found.strength, found.share)


def _modifier(found: list[Trait], leading: Collection[str]) -> Trait | None:
    usable = [trait for trait in found if _holds(trait) and trait.share >= _MODIFIER_SHARE]
    asked = [trait for trait in found if trait.kind in leading and trait.kind != "term" and _holds(trait)]
    return max(asked or usable, key=lambda trait: trait.strength, default=None)


def _modified(modifier: Trait, noun: Trait | None) -> Name:
    word = modifier.text
    if modifier.kind in SOUND_WORDS:  # 125 beats a minute is not slow, but it is slower than 140
        word = _COMPARATIVES.get(word, f"{word}er")
    elif modifier.kind == "year":
        word = {"before": "older", "since": "newer"}.get(word.split()[0], word)
    if not noun:
        return _named(word if modifier.kind == "term" else f"{word} songs", modifier)
    if word.casefold() in noun.text.casefold().split():
        return _named(noun.text, noun)
    if word in labels.VOICES:
        return _named(f"{noun.text} with {word}", noun, modifier)
    if noun.kind == "artist":
        return _named(f"{word} songs by {noun.text}", modifier, noun)
    return _named(f"{word} {noun.text}", modifier, noun)


def _named(text: str, *traits: Trait) -> Name:
    """An artist's own spelling stands, even at the start."""
    as_it_is = traits[0].kind == "artist"
    return Name(text if as_it_is else text[0].upper() + text[1:], traits)
