import numpy as np

from sidecut.taste.naming import Trait, name, traits
from tests.taste.scenes import rows_of, scenes, with_songs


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


def test_an_adjective_and_a_genre_make_a_phrase():
    assert name([Trait("term", "trip hop", 0.9), Trait("tempo", "slow", 0.8)], fallback="") == "Slow trip hop"


def test_a_taken_name_grows_and_is_then_numbered():
    found = [Trait("term", text, 0.5) for text in ("disco", "funk", "soul")]
    assert name(found, fallback="", taken={"Disco, funk"}) == "Disco, funk, soul"
    assert name([], fallback="Mix", taken={"Mix", "Mix (2)"}) == "Mix (3)"
