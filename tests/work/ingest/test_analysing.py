import pytest

from sidecut.library import sounds, tracks
from sidecut.sound.analysis import VERSION
from sidecut.work.ingest import analysing, training
from tests.music import make_playlist, retag, scan, shelve, song


@pytest.fixture
def unruly(monkeypatch):
    monkeypatch.setattr(analysing, "_ANALYSER", "tests.work.unruly:Analyser")
    monkeypatch.setattr(analysing, "filter_banks", dict)
    monkeypatch.setattr(analysing, "TRACK_SECONDS", 2)


def test_a_crash_or_hang_costs_one_track_and_a_stall_only_puts_it_offline(library, unruly):
    shelve(library, {f"{name}.mp3": {} for name in ("crash", "a", "spin", "stall", "b")})
    assert analysing.analyse(library, workers=2) == {"analysed": 2, "failed": 2, "offline": 1}
    found = {track.name: (track.state, track.error) for track in tracks.every(library)}
    assert found["crash"] == ("present", "The decoder crashed on this file")
    assert "did not finish" in found["spin"][1]
    assert found["stall"] == ("offline", None)
    assert sum(analysing.analyse(library).values()) == 0


def test_a_share_that_drops_is_given_up_on_and_other_folders_go_on(library, unruly):
    shelve(library, {f"{name}.mp3": {} for name in ("lost1", "lost2", "lost3", "x", "y", "z")}, "/nas")
    shelve(library, {"a.mp3": {}}, "/local")
    analysing.analyse(library, workers=1)
    assert [track.state for track in tracks.every(library)][-3:] == ["offline", "offline", "present"]
    assert sounds.failures(library) == {}


def test_songs_in_playlists_go_first_and_stopping_keeps_what_is_done(library, unruly):
    def stop_after_one(done, total):
        if done:
            raise KeyboardInterrupt

    ids = shelve(library, {f"{name}.mp3": {} for name in "abc"})
    make_playlist(library, "P", ids[2:])
    with pytest.raises(KeyboardInterrupt):
        analysing.analyse(library, workers=1, progress=stop_after_one)
    assert sounds.analysed(library, VERSION) == ids[2:]
    assert analysing.analyse(library)["analysed"] == 2


def test_a_failure_waits_for_a_change_and_new_songs_need_no_refit(library, tmp_path):
    short = song(tmp_path / "m/short.flac", seconds=0.2)
    for number in range(5):
        song(tmp_path / f"m/{number}.flac", seconds=4)
    scan(library, tmp_path / "m")
    assert analysing.analyse(library) == {"analysed": 5, "failed": 1, "offline": 0}
    assert "sound" in training.learn(library)
    retag(short, title="Changed")
    song(tmp_path / "m/new.flac", seconds=4)
    scan(library)
    assert analysing.analyse(library) == {"analysed": 1, "failed": 1, "offline": 0}
    assert training.is_due(library)
    assert "sound" not in training.learn(library)
    assert not training.is_due(library)
