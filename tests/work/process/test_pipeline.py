"""The background jobs, without a window."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from sidecut.library import backups, models, problems, settings, sounds, taggings, tracks
from sidecut.library.database import Library
from sidecut.scan import reading
from sidecut.sound import analysis
from sidecut.work import music_folders
from sidecut.work.file_tasks import FileTasks
from sidecut.work.ingest import scanning, training, word_vectors
from sidecut.work.process import scheduler, watcher
from sidecut.work.process.pipeline import Pipeline
from tests.music import add_destination, make_playlist, scan, song, states, wait_until
from tests.work import unruly


@pytest.fixture
def music(library, tmp_path):
    for name in "abc":
        song(tmp_path / f"m/{name}.flac", seconds=4)
    music_folders.add(library, [tmp_path / "m"])
    return tmp_path / "m"


@pytest.fixture
def reports():
    return []


@pytest.fixture
def start(library, reports, monkeypatch):
    def start(path=library.path):
        started.append(Pipeline(path, report=lambda job, status: reports.append((job, status))))
        return started[-1]

    started = []
    monkeypatch.setattr(watcher, "_QUIET_SECONDS", 0.2)
    monkeypatch.setattr(word_vectors, "is_stale", lambda _: False)
    yield start
    for pipeline in started:
        pipeline.close()


def embedded(library, model_id):
    return library.value("SELECT count(*) FROM embeddings WHERE model_id = ?", [model_id])


def analysed(library):
    return len(sounds.analysed(library, analysis.VERSION))


def test_a_pause_holds_analysis_but_not_the_scan(library, music, start):
    (pipeline := start()).pause(True)
    wait_until(lambda: tracks.count(library) == 3)
    song(music / "d.flac", seconds=4)
    wait_until(lambda: tracks.count(library) == 4)
    assert analysed(library) == 0
    pipeline.pause(False)
    wait_until(lambda: analysed(library) == 4 and models.serving(library, training.SOUND))


def test_a_retry_tries_the_failed_files_again(library, music, start):
    scan(library)
    sounds.store(library, dict.fromkeys([1, 2], "It failed"), analysis.VERSION)
    start()
    wait_until(lambda: analysed(library) == 1)
    problems.retry(library)
    wait_until(lambda: analysed(library) == 3)


def test_a_file_that_crashes_its_reader_stops_no_other_work(library, music, start, monkeypatch):
    song(music / "crash.flac")
    monkeypatch.setattr(reading, "read", unruly.read)
    start()
    wait_until(lambda: analysed(library) == 3)
    assert list(problems.every(library)) == [str(music / "crash.flac")]


def test_a_job_that_fails_says_so_and_runs_again_later(library, music, start, reports, monkeypatch):
    monkeypatch.setattr(scheduler, "_RETRY_SECONDS", 0.5)
    with monkeypatch.context() as patch:
        patch.setattr(scanning, "scan", lambda *_, **__: 1 / 0)
        start().pause(True)
        wait_until(lambda: any("ZeroDivisionError" in status.notice for _, status in reports))
    wait_until(lambda: tracks.count(library) == 3)


def test_two_scans_and_a_dropped_file_at_once_leave_each_song_present_once(library, music, start, tmp_path):
    def scan_by_command():
        with Library(library.path) as other:
            scanning.scan(other)

    dropped = song(tmp_path / "elsewhere/dropped.flac")
    start().pause(True)
    with ThreadPoolExecutor() as threads:
        command = threads.submit(scan_by_command)
        (track_id,) = FileTasks(library.path).take_in([dropped])
        command.result()
    assert (states(library), tracks.id_at(library, str(dropped))) == (["present"] * 4, track_id)


def test_the_tagger_says_what_it_lacks_and_starts_once_it_has_it(
    library, music, start, reports, tmp_path, weights
):
    settings.save(library, settings.Settings(tagger_folder=str(tmp_path)))
    start()
    wait_until(lambda: any("musicnn's weights" in status.notice for _, status in reports))
    assert analysed(library) == 3
    settings.save(library, settings.Settings())
    wait_until(lambda: len(taggings.words(library, [1, 2, 3])) == 3)


def test_features_of_an_old_version_serve_until_all_are_new(library, music, start):
    start()
    wait_until(lambda: analysed(library) == 3 and models.serving(library, training.SOUND))
    with library.writing("tracks") as db:
        db.execute("UPDATE sounds SET version = 0")
        db.execute("UPDATE models SET version = 'old'")
        old = models.serving(library, training.SOUND)
        assert (training.due(library).track_ids, embedded(library, old.id)) == ([], 3)
    wait_until(lambda: models.serving(library, training.SOUND).id != old.id)
    assert analysed(library) == embedded(library, old.id + 1) == 3


def test_exports_and_backups_follow_edits_and_moved_files(library, music, start, tmp_path):
    add_destination(library, exports := tmp_path / "exports")
    scan(library)
    make_playlist(library, "P", [1])
    start().pause(True)
    wait_until(lambda: (exports / "P.m3u8").exists() and backups.listed(library.path))
    shutil.move(music / "a.flac", music / "moved.flac")
    wait_until(lambda: "moved.flac" in (exports / "P.m3u8").read_text())


def test_a_linked_library_file_and_a_linked_music_folder_are_followed(library, start, tmp_path, symlink):
    song(tmp_path / "real/a.flac")
    symlink(tmp_path / "link.db", library.path)
    symlink(tmp_path / "music", tmp_path / "real")
    start(tmp_path / "link.db").pause(True)
    music_folders.add(library, [tmp_path / "music"])
    wait_until(lambda: tracks.count(library) == 1)
    song(tmp_path / "real/b.flac")
    wait_until(lambda: tracks.count(library) == 2)
