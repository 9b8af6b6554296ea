import ctypes
import os

import pytest

from sidecut.errors import SidecutError
from sidecut.library import problems, sounds, tracks
from sidecut.scan import drives, reading
from sidecut.sound.analysis import VERSION
from sidecut.work.ingest import analyser, analysing, file_pool, training, upgrades
from tests.music import make_playlist, retag, scan, shelve, song
from tests.work import unruly as stand_ins

UNDER_WINE = os.name == "nt" and hasattr(ctypes.windll.ntdll, "wine_get_version")


@pytest.fixture
def unruly(monkeypatch):
    monkeypatch.setattr(analyser, "analyse", stand_ins.analyse)
    monkeypatch.setattr(reading, "read", stand_ins.read)
    monkeypatch.setattr(file_pool, "CPU_SECONDS", 1)
    monkeypatch.setattr(drives, "STALL_SECONDS", 2)


def test_a_crash_costs_one_track_and_a_stall_only_puts_it_offline(library, unruly):
    shelve(library, {f"{name}.mp3": {} for name in ("crash", "a", "stall", "b")})
    assert analysing.analyse(library, workers=2) == {"analysed": 2, "failed": 1, "offline": 1}
    found = {track.name: (track.state, track.error) for track in tracks.every(library)}
    assert found["crash"] == ("present", "The decoder crashed on this file")
    assert found["stall"] == ("offline", None)
    assert sum(analysing.analyse(library).values()) == 0


@pytest.mark.skipif(UNDER_WINE, reason="Wine 8 tells no other process's CPU time")
def test_a_file_on_which_the_decoder_spins_is_at_fault(library, unruly):
    shelve(library, {"spin.mp3": {}, "a.mp3": {}})
    assert analysing.analyse(library) == {"analysed": 1, "failed": 1, "offline": 0}
    assert "did not finish" in tracks.every(library)[0].error


def test_a_share_that_drops_is_given_up_on_and_other_folders_go_on(library, unruly):
    shelve(library, {f"{name}.mp3": {} for name in ("lost1", "lost2", "lost3", "x", "y", "z")}, "/nas")
    shelve(library, {"a.mp3": {}}, "/local")
    analysing.analyse(library, workers=1)
    assert [track.state for track in tracks.every(library)][-3:] == ["offline", "offline", "present"]
    assert problems.unanalysable(library) == {}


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
    assert len(training.due(library).track_ids) == 1
    assert "sound" not in training.learn(library)
    assert training.due(library).track_ids == []


def test_a_file_that_crashes_a_scan_costs_no_other_and_is_left_alone_next_time(library, tmp_path, unruly):
    for name in ("a", "crash", "z"):
        song(tmp_path / f"m/{name}.flac")
    assert scan(library, tmp_path / "m")["added"] == 2
    assert problems.every(library) == {str(tmp_path / "m/crash.flac"): "The decoder crashed on this file"}
    assert scan(library)["unreadable"] == 1


def test_a_bug_is_no_fault_of_the_file_that_met_it(library, unruly):
    bug, other = shelve(library, {"bug.mp3": {}, "other.mp3": {}})
    with pytest.raises(SidecutError, match=r"A fault in Sidecut kept it from 1 file.*TypeError"):
        analysing.analyse(library)
    assert (analysing.waiting(library), sounds.analysed(library, VERSION)) == ([bug], [other])
    assert problems.every(library) == {}


def test_a_broken_installation_stops_the_work_and_blames_no_file(library, tmp_path, unruly, monkeypatch):
    song(tmp_path / "m/a.flac")
    scan(library, tmp_path / "m")
    song(tmp_path / "m/b.flac")
    monkeypatch.setattr(analyser, "analyse", stand_ins.broken)
    monkeypatch.setattr(reading, "read", stand_ins.broken)
    for work in (analysing.analyse, scan):
        with pytest.raises(SidecutError, match="This installation of Sidecut cannot read audio"):
            work(library)
    assert (problems.every(library), analysing.waiting(library)) == ({}, [1])


def test_failed_files_are_tried_again_after_an_upgrade(library, unruly, monkeypatch):
    ids = shelve(library, {"crash.mp3": {}})
    analysing.analyse(library)
    assert analysing.waiting(library) == []
    monkeypatch.setattr(upgrades, "_versions", lambda: ["later"])
    assert analysing.waiting(library) == ids
