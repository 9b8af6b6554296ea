import pytest

from sidecut import names
from sidecut.words import genres, joint_credits
from sidecut.words.genres import Agreement
from sidecut.words.namesakes import Candidate, Evidence, disambiguate, distinctive_titles


def test_titles_that_anyone_could_have_are_not_distinctive():
    titles = ["Low", "The Best of Low", "Greatest Hits", "II", "Trust (Deluxe)", "Lowlands - EP", "Trust CD2"]
    assert distinctive_titles("Low", titles) == {"trust", "lowlands"}


@pytest.mark.parametrize(
    ("rival", "albums", "own_genres", "expected"),
    [
        (Candidate("b", ["a"], ["pop"]), "abc", set(), "a"),
        (Candidate("b", ["a"], ["pop"]), "ab", set(), ""),
        (Candidate("b", ["a"], ["pop"]), "a", {"pop"}, "b"),
        (Candidate("b", [], []), "", {"rock"}, ""),
        (Candidate("b", [], []), "", {"rock", "grunge"}, "a"),
        (Candidate("b", [], ["pop"]), "def", {"rock"}, ""),
        (Candidate("b", None, ["pop"]), "abc", {"rock"}, None),
    ],
)
def test_only_clear_evidence_decides_between_namesakes(rival, albums, own_genres, expected):
    candidates = [Candidate("a", ["a", "b", "c"], ["rock", "grunge"]), rival]
    assert disambiguate(candidates, Evidence("Low", dict.fromkeys(albums, 1), (), own_genres)) == expected


@pytest.mark.parametrize(
    ("genre", "tags", "expected"),
    [
        ("Shoegaze", "shoegaze; noise", Agreement.SAME_STYLE),
        ("Rock", "rock", Agreement.SAME_FAMILY),
        ("Alternative", "slowcore", Agreement.SAME_FAMILY),
        ("Hip-Hop/Rap", "grime", Agreement.SAME_FAMILY),
        ("Electronica", "deep house", Agreement.SAME_FAMILY),
        ("Rock", "black metal", Agreement.UNKNOWN),
        ("Soundtrack", "techno", Agreement.UNKNOWN),
        ("Jazz", "german; 90s", Agreement.UNKNOWN),
        ("Jazz", "death metal; german", Agreement.CONFLICT),
        ("Score", "techno", Agreement.UNKNOWN),
        ("Reggae", "indie rock; punk; pop", Agreement.CONFLICT),
        ("Country", "psytrance", Agreement.CONFLICT),
    ],
)
def test_genres_are_compared_by_family(genre, tags, expected):
    assert genres.compare(names.terms_in([genre]), names.terms_in([tags])) is expected


@pytest.mark.parametrize(
    ("credit", "expected"),
    [
        ("Ann, Bo, and Cy", ["Ann", "Bo", "Cy"]),
        ("Lil Nas X & Bo", ["Lil Nas X", "Bo"]),
        ("Earth, Wind & Fire with The Emotions", ["Earth, Wind & Fire", "The Emotions"]),
        ("Bo x AC/DC", ["Bo", "AC/DC"]),
        ("Mumford & Sons & Bo", ["Mumford & Sons", "Bo"]),
        ("Grover Washington, Jr. w/ Bo", ["Grover Washington, Jr.", "Bo"]),
        ("Huey Lewis & The News", ["Huey Lewis"]),
        ("Ambrose and His Orchestra", ["Ambrose"]),
        ("Bo & Friends & Various Artists", ["Bo"]),
        *((name, []) for name in ("Bo", "Bo & Sons", "10,000 Maniacs", "Jay & The Americans", "S&W", "+/-")),
    ],
)
def test_a_credit_is_split_into_its_longest_known_names(credit, expected):
    assert joint_credits.split(credit, {"earth", "earth, wind & fire", "ac/dc"}) == expected
    assert set(expected) <= set(joint_credits.possible_names(credit))
