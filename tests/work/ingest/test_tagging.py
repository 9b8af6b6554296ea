import shutil

import numpy as np
import pytest

from sidecut.library import search, settings, sounds, taggings, terms, tracks
from sidecut.library.edits import editing
from sidecut.library.settings import Settings
from sidecut.library.sounds import StoredAnalysis
from sidecut.library.taggings import Tagging
from sidecut.sound import analysis, tagger
from sidecut.sound.vocabulary import TAGS
from sidecut.taste import naming, similar
from sidecut.work.ingest import analysing, heard_words, tagger_weights, training
from sidecut.work.ingest.tagger_weights import NoWeightsError
from sidecut.work.recommend.catalogue import Catalogue
from tests.music import scan, shelve, song


def hear(library, styles):
    """Store made-up results of both passes. A track's style is the one tag that the tagger gives it."""
    random = np.random.default_rng(0)
    sounds.store(library, dict.fromkeys(styles, StoredAnalysis({}, b"", b"")), analysis.VERSION)
    rows = {
        id_: 0.9 * np.equal(TAGS, style) + 0.05 * np.equal(TAGS, "instrumental")
        for id_, style in styles.items()
    }
    found = {id_: Tagging(row, row + random.normal(0, 0.03, 50)) for id_, row in rows.items()}
    taggings.store(library, found, tagger.VERSION)
    heard_words.update(library)


def correct(library, track_id, term, *, keep):
    with editing(library, "Correct") as edit:
        terms.correct(edit, track_id, term, keep=keep)
    heard_words.update(library)


def test_heard_terms_are_shown_searched_and_corrected_like_others(library):
    plain, tagged = shelve(library, {"a.mp3": {}, "b.mp3": {"genre": "Blues"}})
    hear(library, {plain: "blues", tagged: "blues"})
    assert terms.with_sources(library, [plain, tagged]) == {
        plain: {"blues": "heard"},
        tagged: {"blues": "the file"},
    }
    assert search.matching(library, "blues").tolist() == [plain, tagged]
    correct(library, plain, "blues", keep=False)
    hear(library, {plain: "blues"})
    assert search.matching(library, "blues").tolist() == [tagged]


def test_corrections_teach_a_word_to_the_other_songs(library):
    ids = shelve(library, {f"{n}.mp3": {"artist": f"A{n}", "genre": "Rock" * (n >= 10)} for n in range(20)})
    hear(library, dict(zip(ids, ["jazz"] * 10 + ["rock"] * 10, strict=True)))
    assert terms.with_sources(library, [ids[9]]) == {ids[9]: {"jazz": "heard"}}
    for track_id in ids[:9]:
        correct(library, track_id, "harpsichord", keep=True)
    assert search.matching(library, "harpsichord").tolist() == ids[:10]
    before = library.revisions()
    heard_words.update(library)
    assert library.revisions() == before


def test_heard_terms_name_groups_and_the_embedding_finds_their_songs(library):
    ids = shelve(library, {f"{n}.mp3": {} for n in range(9)})
    hear(library, dict(zip(ids, ["country", "hip hop"] * 4, strict=False)))
    space = Catalogue(library).space
    assert naming.name(space, np.arange(0, 8, 2), np.arange(1, 8, 2)).text == "Country"
    assert not space.tagged.any()
    assert (similar.similarity(space, np.array([0]))[0] > 0).tolist() == [True, False] * 4 + [False]


def test_a_tagging_outlives_a_new_first_pass_but_not_the_audio(library, tmp_path, weights):
    path = song(tmp_path / "m/a.flac", seconds=4)
    scan(library, tmp_path / "m")
    assert analysing.untagged(library) == []
    analysing.analyse(library)
    assert analysing.tag(library, analysing.untagged(library)) == 1
    ids, probabilities = taggings.probabilities(library)
    assert (ids.tolist(), probabilities.shape) == ([1], (1, len(TAGS)))
    analysing.analyse(library, [1])
    assert analysing.untagged(library) == []
    song(path, seconds=5)
    scan(library)
    assert not len(taggings.probabilities(library).track_ids)


def test_the_first_versions_features_go_on_serving_while_descriptors_are_renewed(library, tmp_path):
    for number in range(3):
        song(tmp_path / f"m/{number}.flac", seconds=4)
    scan(library, tmp_path / "m")
    analysing.analyse(library)
    with library.writing() as db:
        db.execute("UPDATE sounds SET version = 1")
    training.learn(library)
    assert analysing.analyse(library, analysing.waiting(library)[:1])["analysed"] == 1
    assert (len(analysing.waiting(library)), training.due(library).track_ids) == (2, [])
    assert Catalogue(library).space.analysed.all()
    assert all(track.descriptors for track in tracks.every(library))


def test_missing_or_damaged_weights_are_named_and_blame_no_file(library, tmp_path):
    ids = shelve(library, {"a.mp3": {}})
    sounds.store(library, {ids[0]: StoredAnalysis({}, b"", b"")}, analysis.VERSION)
    settings.save(library, Settings(tagger_folder=str(tmp_path)))
    with pytest.raises(NoWeightsError, match="weights are not in"):
        analysing.tag(library, ids)
    for name in tagger_weights.FILES:
        (tmp_path / name).write_bytes(b"junk")
    with pytest.raises(NoWeightsError, match="damaged"):
        analysing.tag(library, ids)
    assert analysing.untagged(library) == ids


def test_without_the_package_a_named_folder_serves(tmp_path, weights, monkeypatch):
    monkeypatch.setattr(tagger_weights, "find_spec", lambda name: None)
    with pytest.raises(NoWeightsError, match="pip install --no-deps musicnn"):
        tagger_weights.find()
    copy = shutil.copytree(weights, tmp_path / "musicnn" / weights.name)
    assert {tagger_weights.find(str(each)) for each in (tmp_path, copy.parent, copy)} == {copy}
