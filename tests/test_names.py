import pytest

from sidecut import names


@pytest.mark.parametrize(
    ("credit", "artists"),
    [
        ("AC/DC", ("AC/DC",)),
        ("Earth, Wind & Fire", ("Earth, Wind & Fire",)),
        ("A\0B; a", ("A", "B")),
        ("A feat. B", ("A", "B")),
        ("A (ft. B)", ("A", "B")),
        ("Sunn O)))", ("Sunn O)))",)),
        ("Various Artists", ()),
        ("<Unknown>", ()),
    ],
)
def test_artists_in_a_credit(credit, artists):
    assert names.artists_in(credit) == artists


def test_spellings_of_a_genre_are_one_term():
    assert names.terms_in(["Hip-Hop/Rap", "hip hop; POP"]) == ("hip hop", "rap", "pop")


def test_folding_drops_accents_but_keeps_other_letters_apart():
    assert names.fold(" BJÖRK ") == names.fold("bjo\u0308rk") == "bjork"
    assert names.fold("ガ") != names.fold("カ")


def test_editions_share_a_title_but_other_takes_do_not():
    assert names.bare_title("Roads - 2011 Remaster") == names.bare_title("Roads (feat. X)") == "roads"
    assert names.bare_title("Roads (Live)") != "roads"


def test_numbers_in_names_sort_by_their_value():
    ordered = ["2 Tone", "80s", "Émile", "List 2", "list 10", "List 10b", "List " + "9" * 5000]
    assert sorted(set(ordered), key=names.natural_order) == ordered
