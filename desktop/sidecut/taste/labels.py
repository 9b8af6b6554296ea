"""Which of a song's terms a listener would describe it by, and in what spelling.

Tags hold much else: decades, artists' names, opinions ("amazing") and shops' coinages ("escape room").
Those still count towards similarity, but they name nothing.
"""

import re
from functools import lru_cache

from sidecut.taste.songs import Song

#: A term that ends in one of these is a kind of it: "deep house" is house.
_BROAD = (
    "rock|pop|jazz|blues|folk|country|soul|funk|disco|house|techno|trance|metal|punk|reggae|hip hop|trap|r&b"
    "|ambient|classical|soundtrack|indie|bluegrass|gospel|swing|dubstep|edm|drill|dub|ska|emo|salsa|cumbia"
)
_OTHER_GENRES = (
    r"alternative|electronic|electronica|electro|dance|latin|world|new age|new wave|new romantic|lounge"
    r"|easy listening|singer songwriter|oldies|motown|doo wop|rock and roll|rockabilly|americana|grunge"
    r"|shoegaze|psychedelia|hardcore|industrial|garage|grime|jungle|drum and bass|breakbeat|idm|trip hop"
    r"|downtempo|chillout|chillhop|lo fi|beats|(?:synth|chill|vapor|dark)wave|hardstyle|big room|bass"
    r"|\w+(?:pop|rock|tronica|step|grass)|boogie|balearic|hi nrg|(?:be|post |hard )?bop|big band|fusion"
    r"|standards|ragtime|bossa nova|samba|mpb|tango|flamenco|fado|chanson|schlager|reggaeton|bachata"
    r"|dancehall|rocksteady|afrobeats?|highlife|exotica|celtic|opera|baroque|choral|orchestral|chamber"
    r"|musicals|anime|chiptune|video game|comedy|worship|christian|christmas|drone|noise"
    r"|piano|guitar|quiet storm|honky tonk|surf|bollywood|spoken word|children's"
)
_GENRE = re.compile(rf"(?:\S+ ){{0,2}}(?:(?P<broad>{_BROAD})|{_OTHER_GENRES})")
#: Words that go before a genre, as in "calm jazz" and "Italian hip hop".
_ADJECTIVES = (
    "calm aggressive sad happy mellow chill upbeat melancholic romantic acoustic instrumental experimental "
    "psychedelic live American Australian Brazilian British Canadian Chinese Dutch French German Indian "
    "Irish Italian Japanese Korean Mexican Norwegian Polish Russian Spanish Swedish Turkish African"
)
ADJECTIVES = frozenset(_ADJECTIVES.split())
VOICES = frozenset({"vocals", "female vocals", "male vocals"})
_SPELLINGS = {word.lower(): word for word in ADJECTIVES | {"R&B", "EDM", "IDM", "UK", "MPB", "Latin"}}
_SYNONYMS = [
    (re.compile(pattern), word)
    for pattern, word in {
        r"(?<=.) music$": "",
        r"^(?:pop |southern |contemporary )?rap$|\bhiphop\b": "hip hop",
        r"(?<=.) rap$": " hip hop",
        r"\b(?:rnb|r ?(?:&|n|and) ?b|rhythm (?:and|&) blues)$": "r&b",
        r"^rock ?(?:&|'?n'?) ?roll$": "rock and roll",
        r"^(?:dnb|drum ?(?:&|'?n'?) ?bass)$": "drum and bass",
        r"\bvocalists?$": "vocals",
        r"^synthpop$": "synth pop",
        r"^(?:film |movie )?score$|^soundtracks$": "soundtrack",
        r"^(?:musical|show tunes|broadway)$": "musicals",
        r"^ccm$": "christian",
        r"^xmas$": "christmas",
    }.items()
]
#: Terms come best first, and the tail of a long list is true of a song or two by the artist.
_LEADING = 8
_OPINION = re.compile(r"\d|\b(?:my|i|best|good|great|top|favou?rites?|love|seen|other|unknown|misc\w*)\b")


def of(song: Song) -> tuple[str, ...]:
    """The genres, moods and origins of a song, with the broad genre of each fine one."""
    return _labels(song.terms[:_LEADING] + song.heard, song.artists)


def is_genre(label: str) -> bool:
    return label not in ADJECTIVES and label not in VOICES


@lru_cache(maxsize=65_536)
def is_familiar(label: str) -> bool:
    """False for a word that is taken for a genre only because it is a song's first term."""
    return not is_genre(label) or _GENRE.fullmatch(label.lower()) is not None


@lru_cache(maxsize=65_536)
def _labels(terms: tuple[str, ...], artists: tuple[str, ...]) -> tuple[str, ...]:
    own_names = {artist.casefold() for artist in artists}
    found = (label for term in terms if term not in own_names for label in _spelled(term))
    # The first term is the file's own genre, which may be in any language or of the user's invention.
    first = _spelled(terms[0]) if terms else ()
    return tuple(dict.fromkeys(label for label in found if is_familiar(label) or label in first))


@lru_cache(maxsize=65_536)
def _spelled(term: str) -> tuple[str, ...]:
    """The term as it is shown, then the broad genre and the adjective that it implies."""
    if _OPINION.search(term):
        return ()
    for pattern, word in _SYNONYMS:
        term = pattern.sub(word, term)
    shown = _capitalised(term)
    if not (genre := _GENRE.fullmatch(term)):
        return (shown,)
    first_word = shown.partition(" ")[0]
    implied = [_capitalised(genre["broad"] or ""), first_word if first_word in ADJECTIVES else ""]
    return (shown, *filter(None, implied))


def _capitalised(term: str) -> str:
    return " ".join(_SPELLINGS.get(word, word) for word in term.split())
