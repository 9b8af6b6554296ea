import hashlib
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest

from sidecut.library.database import Library
from tests.music import song
from tests.online.standin import no_network


@pytest.fixture
def genre(sidecut):
    return {track["path"]: track["genres"][0] for track in sidecut("tracks")}.get


def test_tracks_have_the_papers_descriptors(sidecut):
    track = sidecut("tracks")[0]
    assert (track["state"], Path(track["path"]).is_absolute()) == ("present", True)
    assert {"loudness_start", "loudness_variance", "rolloff_mid", "tempo"} <= set(track["features"])


@pytest.mark.parametrize("method", ["default", pytest.param("network-both", marks=pytest.mark.gensim)])
def test_unsorted_songs_find_their_playlists(sidecut, genre, method):
    homes = {"Folk": "Campfire", "Techno": "Night Run", "Ambient": "Wind Down"}
    rows = sidecut("sort", "-n", 2, "--method", method)
    assert len(rows) == 15
    assert all(row["playlists"][0]["name"] == homes.get(genre(row["path"]), "Overgrown") for row in rows)
    (found,) = sidecut("suggest", "Campfire", "-n", 3, "--unsorted", "--method", method)
    assert [genre(each["path"]) for each in found["songs"]] == ["Folk"] * 3


def test_without_gensim_only_word_vectors_are_lost_and_the_reason_is_given(sidecut, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with Library(tmp_path / "library.db") as library, library.writing() as db:
        db.execute("DELETE FROM models WHERE name = 'words'")
    assert sidecut("suggest", "Campfire")[0]["songs"]
    assert "gensim" in sidecut("suggest", "Campfire", "--method", "network-words", status=1)


def test_split_changes_nothing_unless_saved(sidecut, genre):
    (found,) = sidecut("split", "Overgrown", "--even")
    assert {frozenset(map(genre, side["tracks"])) for side in found["sides"]} == {
        frozenset(["Rock"]),
        frozenset(["Chiptune"]),
    }
    assert len(sidecut("playlists")) == 4
    sidecut("split", "Overgrown", "--save")
    assert [len(each["tracks"]) for each in sidecut("playlists")[4:]] == [6, 6]


def test_songs_like_one_song(sidecut, genre):
    folk, techno = (each["tracks"][0] for each in sidecut("playlists")[:2])
    assert {genre(each["path"]) for each in sidecut("similar", folk, "-n", 5)[0]["similar"]} == {"Folk"}
    assert set(map(genre, sidecut("mix", folk, "-n", 4)["tracks"])) == {"Folk"}
    assert sidecut("path", folk, techno, "-n", 6)["tracks"][::5] == [folk, techno]
    assert sorted(sidecut("order", "Campfire")["tracks"]) == sorted(sidecut("playlists")[0]["tracks"])
    assert all(draft["tracks"] for draft in sidecut("propose", "-n", 3))


def test_the_second_pass_waits_for_its_weights_and_gives_sound_terms(sidecut, tmp_path, weights):
    sidecut("settings", f"tagger_folder={tmp_path}")
    assert sidecut("analyse")["tagged"] == 0
    assert {track["sound_terms"] for track in sidecut("tracks")} == {None}
    sidecut("settings", "tagger_folder=")
    assert sidecut("analyse")["tagged"] == len(sidecut("tracks"))
    tracks = sidecut("tracks")
    assert all(set(track["sound_terms"]) <= set(track["terms"]) for track in tracks)
    techno = [track["sound_terms"] for track in tracks if "Techno" in track["genres"]]
    assert sum(bool({"electronic", "techno"} & set(words)) for words in techno) > len(techno) / 2


def test_a_whole_run_reports_bad_files_and_writes_to_no_audio_file(sidecut, tmp_path):
    music = [song(tmp_path / "m/good.mp3", seconds=4), song(tmp_path / "m/short.wav", seconds=0.1)]
    (tmp_path / "m/broken.flac").write_bytes(b"junk")
    (tmp_path / "New.m3u").write_text("m/good.mp3\nelsewhere.mp3")
    before = [(hashlib.sha256(path.read_bytes()).digest(), path.stat().st_mtime_ns) for path in music]
    assert sidecut("scan", tmp_path / "m")["unreadable"] == 1
    assert sidecut("analyse", "--quick") == {"analysed": 1, "failed": 1, "offline": 0, "tagged": 0}
    assert len(sidecut("problems")) == 2
    assert sidecut("import", tmp_path / "New.m3u")[0]["matched"] == 1
    assert sidecut("playlists")[-1]["tracks"] == [str(music[0]), None]
    assert sidecut("export", "New", "--to", tmp_path / "out", "--copy") == [str(tmp_path / "out/New.m3u8")]
    assert before == [(hashlib.sha256(path.read_bytes()).digest(), path.stat().st_mtime_ns) for path in music]
    music[0].unlink()
    sidecut("scan")
    assert (sidecut("forget"), sidecut("forget", "--yes")) == ({"forgotten": 0}, {"forgotten": 1})
    assert sidecut("restore", 1, "--playlist", "New") == {"name": "New (2)"}


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        (["suggest", "Nope"], 1, "no playlist named"),
        (["sort", "--method", "magic"], 2, "choose from"),
        (["similar", "nope.mp3"], 1, "not in the library"),
        (["scan", "no such folder"], 1, "not a folder"),
        (["import", "nope.m3u"], 1, "nope.m3u: "),
        (["export", "--to", "out"], 2, "--all"),
        (["suggest", "Campfire", "-n", "0"], 2, "-n"),
        (["settings", "workers=many"], 2, "a number"),
    ],
)
def test_an_error_is_one_line_that_names_the_cause(sidecut, args, status, cause):
    assert cause in sidecut(*args, status=status)


def test_a_smart_playlist_has_the_songs_that_were_rated_since(sidecut):
    (found,) = sidecut("find", "-genre:rock 70s", "-n", 2)
    assert (found["understood"], len(found["songs"])) == (["not genre: rock", "1970–1979"], 2)
    sidecut("find", "4+ stars", "--save", "Best", "--smart")
    sidecut("rate", 4.5, path := found["songs"][0]["path"])
    assert sidecut("playlists")[-1]["tracks"] == [path]


def test_fetching_with_no_network_says_so_in_one_line(sidecut):
    urls = [f"{key}={value}" for key, value in asdict(no_network()).items() if key.endswith("_url")]
    sidecut("settings", *urls)
    assert "reach" in sidecut("fetch", status=1)


def test_a_command_that_needs_no_model_loads_none(demo_library):
    command = [sys.executable, "-X", "importtime", "-m", "sidecut", "--library", demo_library, "playlists"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Campfire" in done.stdout
    assert "typer" in loaded
    assert not loaded & {"torch", "sklearn", "scipy", "gensim", "librosa", "PySide6", "av"}


def test_a_playlist_is_set_apart_and_let_back(sidecut):
    def suggested():
        return {song["path"] for song in sidecut("suggest", "Campfire", "-n", 45)[0]["songs"]}

    its_songs = set(next(each["tracks"] for each in sidecut("playlists") if each["name"] == "Night Run"))
    assert sidecut("apart", "Night Run") == [{"playlist": "Night Run", "apart": True}]
    assert not suggested() & its_songs
    sidecut("apart", "Night Run", "--off")
    assert suggested() & its_songs


def test_proposing_again_gives_other_songs(sidecut):
    (first,), (second,) = sidecut("propose", "-n", 1), sidecut("propose", "-n", 1, "--again", 1)
    assert not set(first["tracks"]) & set(second["tracks"])
