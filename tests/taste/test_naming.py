import numpy as np

from sidecut.taste.naming import beside, name
from sidecut.taste.songs import Song
from sidecut.taste.traits import traits
from tests.taste.scenes import only_tags, rows_of, scenes, with_songs


def texts(space, rows, others):
    return {trait.text for trait in traits(space, rows, others)}


def test_traits_are_true_of_the_group_and_not_of_the_rest():
    space = with_songs(scenes(2), lambda row: {"terms": ("live", "jazz" if row < 30 else "metal")})
    assert texts(space, rows_of(0), rows_of(1)) == {"jazz", "1950s", "quiet", "slow", "dark"}
    assert texts(space, rows_of(1), rows_of(0)) == {"metal", "1960s", "loud", "fast", "bright"}


def test_no_word_is_said_twice():
    space = with_songs(scenes(2, sound=False), lambda row: {"terms": ("rock", "hard rock") * (row < 30)})
    assert sum("rock" in text for text in texts(space, rows_of(0), rows_of(1))) == 1


def test_like_groups_have_no_traits():
    assert not texts(scenes(2), np.arange(0, 60, 2), np.arange(1, 60, 2))


def named(*sides):
    """The names of two groups of songs, each given as the fields of its songs."""
    space = only_tags([Song(**fields) for side in sides for fields in side])
    rows = np.split(np.arange(len(space)), [len(sides[0])])
    return name(space, *rows).text, name(space, *rows[::-1]).text


def tagged(count, *terms, **fields):
    return [{"terms": terms, **fields}] * count


def test_sound_and_a_genre_make_a_phrase():
    space = with_songs(scenes(2), lambda row: {"terms": ("trip hop",), "year": None})
    assert name(space, rows_of(0), rows_of(1), leading=["tempo"]).text == "Slower trip hop"


def test_a_decade_goes_with_the_genre_that_both_sides_share():
    old, new = tagged(9, "80s", "funk", year=1984), tagged(9, "funk", "amazing", year=2015)
    assert named(old, new) == ("1980s funk", "2010s funk")


def test_opinions_and_coinages_name_nothing():
    one, other = tagged(9, "seen live", "mellow gold", "soft rock"), tagged(9, "rap", "escape room")
    assert named(one, other) == ("Soft rock", "Hip hop")


def test_a_genre_of_the_users_own_is_a_name():
    assert named(tagged(9, "rebetiko"), tagged(9, "laiko")) == ("Rebetiko", "Laiko")


def test_fine_genres_add_up_to_their_broad_one():
    houses = [*tagged(3, "deep house"), *tagged(3, "acid house"), *tagged(3, "tech house")]
    assert named(houses, tagged(5, "disco") + tagged(4, "soul")) == ("House", "Disco and soul")


def test_a_minority_does_not_name_a_side():
    many = [{"artists": (f"Band {letter}",)} for letter in "ABCDEFGHIJKLMNOPQR"]
    mixed = tagged(2, "jazz", artists=("Monk",)) + many
    assert named(mixed, tagged(9, artists=("Low",))) == ("Monk, Band A and others", "Low")


def test_a_side_of_many_artists_and_no_genre_is_named_for_what_it_lacks():
    various = [Song(artists=(f"Band {number}",)) for number in range(40)]
    space = only_tags([*[Song(terms=("rock",))] * 20, *various])
    rock, few, many = np.arange(20), np.arange(20, 24), np.arange(20, 60)
    assert beside(name(space, many, rock), name(space, rock, many)) == "Other than rock"
    assert beside(name(space, few, rock), name(space, rock, few)).startswith("Band")
    assert beside(name(space, rock, many), name(space, many, rock)) == "Rock"
