import numpy as np
import pytest

from sidecut.sound import teaching, vocabulary
from sidecut.sound.teaching import Example
from sidecut.sound.vocabulary import TAGS


def probabilities(**given):
    """One song's, in which neither a voice nor its absence is clear."""
    return np.array(
        [[({"instrumental": 0.05} | given).get(tag.replace(" ", "_"), 0) for tag in TAGS]], np.float32
    )


def sounding(*styles, seed=0):
    return (
        3 * np.eye(12)[list(styles)] + np.random.default_rng(seed).normal(0, 0.3, (len(styles), 12))
    ).astype("f")


def taught_by(*genres, artists=15):
    """Fifteen songs of each genre, which sounds like the style of its number."""
    examples = [Example([genre], [genre], f"{genre} {n % artists}") for genre in genres for n in range(15)]
    return teaching.fit(sounding(*np.repeat(range(len(genres)), 15)), examples)


def heard(taught, style, genres=(), **given):
    return teaching.words(taught, probabilities(**given), sounding(style, seed=1), [genres])[0]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"jazz": 0.3, "rock": 0.1}, []),
        ({"jazz": 0.8, "instrumental": 0.2}, ["jazz", "instrumental"]),
        ({"metal": 0.6, "instrumental": 0.01}, ["metal", "aggressive", "vocals"]),
        ({"female_vocalists": 0.3, "male_vocalists": 0.02}, ["female vocals"]),
        ({"female_vocalists": 0.02, "male_vocalists": 0.03}, ["male vocals"]),
    ],
)
def test_a_word_needs_enough_evidence(given, words):
    assert vocabulary.words(probabilities(**given)) == [words]


def test_a_taught_genre_is_heard_and_overrules_the_taggers_guess():
    taught = taught_by("classical", "polka")
    assert heard(None, 0, jazz=0.7, instrumental=0.2) == ["jazz", "instrumental"]
    assert heard(taught, 0, jazz=0.7, instrumental=0.2) == ["classical", "instrumental"]
    assert heard(taught, 1) == ["polka"]


def test_music_that_is_like_no_example_gets_no_taught_word():
    assert heard(taught_by("classical", "polka", "tango"), 5, metal=0.35) == ["metal"]


def test_the_librarys_sense_of_a_word_replaces_the_taggers():
    taught = taught_by("jazz", "rock")
    assert (heard(taught, 0), heard(taught, 1, jazz=0.9)) == (["jazz"], ["rock"])


def test_a_songs_own_genre_overrules_only_if_the_tagger_has_no_such_genre():
    assert heard(None, 0, ["baroque"], jazz=0.7) == []
    assert heard(None, 0, ["pop rock"], punk=0.35) == ["punk"]


def test_what_the_ear_cannot_tell_or_one_artist_alone_has_is_not_taught():
    luck = np.random.default_rng(0).random(200) < 0.35
    examples = [Example(["seen live"] if lucky else [], [], str(n)) for n, lucky in enumerate(luck)]
    assert teaching.fit(sounding(*np.arange(200) % 4), examples).words == []
    assert taught_by("classical", "polka", artists=1) is None
