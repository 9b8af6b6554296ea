import numpy as np
import pytest

from sidecut.words import corpus, vectors
from sidecut.words.corpus import Labels
from sidecut.words.tags import descriptive


def labels(*songs):
    return Labels(*zip(*songs, strict=True))


def test_names_of_several_words_are_one_token_in_running_text():
    known = labels(("", "Sigur Rós; AC/DC", "", "hip hop\nhip hop soul\nwest coast hip hop"))
    (sentence,) = corpus.article_sentences(
        ["Sigur Ros, AC/DC: West Coast hip-hop-soul? West coast Hip-Hop"], known
    )
    assert sentence == ["sigur ros", "ac dc", "west coast hip hop", "soul", "west coast hip hop"]
    assert corpus.article_sentences(["west coast hip hip hop"], known) == [
        ["west", "coast", "hip", "hip hop"]
    ]


def test_every_artist_is_heard_before_the_budget_runs_out(monkeypatch):
    monkeypatch.setattr(corpus, "_SONG_TOKENS", 6)
    songs = labels(
        *((f"t{n}", "Prolific", "", "") for n in range(50)), ("one", "!!!", "", ""), ("x", "Zed", "", "")
    )
    sentences = corpus.song_sentences(songs)
    assert len(sentences) == 3
    assert {"prolific", "!!!", "zed"} <= {token for sentence in sentences for token in sentence}


def test_a_song_is_the_mean_of_its_tokens():
    tokens = ["blue", "miles davis", "kind of blue", "jazz", "cool jazz"]
    model = vectors.WordVectors(tokens, 127 * np.eye(5, dtype=np.int8))
    songs = labels(
        ("Blue in Green", "Miles Davis", "Kind of Blue", "cool jazz"), ("", "", "", "acid jazz"), ("?",) * 4
    )
    means = vectors.song_means(vectors.WordVectors.from_arrays(model.to_arrays()), songs)
    assert means == pytest.approx(np.array([[0.25, 0.25, 0.25, 0, 0.25], [0, 0, 0, 1, 0], [0] * 5]))


@pytest.mark.gensim
def test_a_full_vocabulary_keeps_the_songs_tokens(monkeypatch):
    monkeypatch.setattr(vectors, "_MOST_TOKENS", 3)
    model = vectors.train([["dub", "ska"]] * 2, [["the", "the", "of", "and"]] * 9)
    assert set(model.tokens) == {"dub", "ska", "the"}


def test_only_tags_that_describe_the_music_become_terms():
    tags = ["Hip-Hop/Rap", "seen live", "AC/DC", "hip hop", "my favourites", "x" * 50, "mysterious"]
    assert descriptive(tags, artist="ac/dc") == ["hip hop", "rap", "mysterious"]
