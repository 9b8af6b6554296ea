"""Random histories of housekeeping, on real audio files, against a model that knows which song is where.

SIDECUT_HISTORIES sets how many are played.
"""

import os
import shutil
import tempfile
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from pathlib import Path
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from sidecut import paths
from sidecut.library import backups, feedback, folders, playlists, terms, tracks
from sidecut.library.database import Library
from sidecut.library.destinations import Options
from sidecut.library.edits import editing
from sidecut.library.playlists import Entry
from sidecut.library.undo import Step, UndoStack
from sidecut.work import music_folders, restoring
from sidecut.work.sync import exports
from tests.music import import_files, in_this_process, retag, scan, song

# The suffix and the length of each song. Some are alike in both, so that only their audio tells them apart.
SONGS = [
    (".mp3", 1),
    (".mp3", 1),
    (".mp3", 1),
    (".mp3", 4),
    (".flac", 0.3),
    (".flac", 0.3),
    (".m4a", 1),
    (".opus", 1),
]
picks = st.integers(0, 30)


@cache
def audio_of(number):
    suffix, seconds = SONGS[number]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, f"{number}{suffix}")
        return song(path, seconds=seconds, title=f"Song {number}", artist="A", album="B").read_bytes()


def pick(options, number):
    options = sorted(options)
    return options[number % len(options)]


@dataclass
class Owned:
    """What the user has made, in song numbers."""

    playlists: dict = field(default_factory=dict)  # by name
    dismissed: set = field(default_factory=set)  # pairs of a playlist's name and a song
    marked: set = field(default_factory=set)  # the songs that were played, rated, given a term and excluded


class Housekeeping(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.no_workers = mock.patch("sidecut.work.process.pool.each", in_this_process)
        self.no_workers.start()
        self.home = Path(tempfile.mkdtemp())
        self.library = Library(self.home / "library.db")
        self.roots = [self.home / "Music", self.home / "Drive"]
        self.unplugged = set()
        self.disk = {}  # the song in each file of the music folders, plugged in or not
        self.trash = {}  # the song in each deleted file, and where it was
        self.song_of = {}  # by track id
        self.owned = Owned()
        self.steps, self.states = UndoStack(), []
        self.playlist_files = {}  # the playlist and the songs of each
        self.backups = {}
        self.serial = count(1)

    def teardown(self):
        self.no_workers.stop()
        self.library.close()
        shutil.rmtree(self.home)

    @initialize()
    def start(self):
        for number, (suffix, _) in enumerate(SONGS):
            path = self.roots[number % 4 == 3] / f"Album {number // 6}" / f"{number + 1:02}{suffix}"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(audio_of(number))
            self.disk[path] = number
        music_folders.add(self.library, self.roots)
        self.import_new([0, 2, 3, 5, 6, 7])

    # The files

    @property
    def reachable(self):
        return [path for path in self.disk if not any(map(path.is_relative_to, self.unplugged))]

    def has_files(self):
        return bool(self.reachable)

    def move(self, old, new):
        new.parent.mkdir(parents=True, exist_ok=True)
        old.rename(new)
        self.disk = {
            new / p.relative_to(old) if p.is_relative_to(old) else p: s for p, s in self.disk.items()
        }

    def somewhere(self, like, folder, keep_name):
        """A free path in a folder that is there, or a new one."""
        places = {path.parent for path in self.reachable}
        places |= {root / f"New {next(self.serial)}" for root in set(self.roots) - self.unplugged}
        path = pick(places, folder) / like.name
        return path if keep_name and not path.exists() else path.with_stem(f"file {next(self.serial)}")

    @precondition(has_files)
    @rule(file=picks, folder=picks, keep_name=st.booleans())
    def rename(self, file, folder, keep_name):
        path = pick(self.reachable, file)
        self.move(path, self.somewhere(path, folder, keep_name))

    @precondition(has_files)
    @rule(file=picks)
    def rename_folder(self, file):
        folder = pick(self.reachable, file).parent
        self.move(folder, folder.with_name(f"Folder {next(self.serial)}"))

    @precondition(has_files)
    @rule(first=picks, second=picks)
    def swap(self, first, second):
        one = pick(self.reachable, first)
        other = pick([path for path in self.reachable if path.suffix == one.suffix], second)
        if one != other:
            for old, new in ((one, one.with_name("swap")), (other, one), (one.with_name("swap"), other)):
                self.move(old, new)

    @precondition(has_files)
    @rule(file=picks)
    def delete_and_renumber(self, file):
        gone = pick(self.reachable, file)
        later = [
            p
            for p in sorted(self.reachable)
            if (p.parent, p.suffix) == (gone.parent, gone.suffix) and p > gone
        ]
        self.delete(file)
        for old, new in zip(later, [gone, *later], strict=False):
            self.move(old, new)

    @precondition(has_files)
    @rule(file=picks, lyrics=st.sampled_from([0, 3, 9_000]))
    def retag(self, file, lyrics):
        retag(pick(self.reachable, file), title=f"Title {next(self.serial)}", lyrics="la " * lyrics)

    @precondition(has_files)
    @rule(
        file=picks, folder=picks, keep_name=st.booleans(), copy=st.sampled_from([shutil.copy, shutil.copy2])
    )
    def copy(self, file, folder, keep_name, copy):
        path = pick(self.reachable, file)
        target = self.somewhere(path, folder, keep_name)
        target.parent.mkdir(exist_ok=True)
        self.disk[Path(copy(path, target))] = self.disk[path]

    @precondition(has_files)
    @rule(file=picks)
    def delete(self, file):
        path = pick(self.reachable, file)
        self.trash[path.rename(self.home / f"trash {next(self.serial)}")] = self.disk.pop(path), path

    @precondition(lambda self: self.trash and set(self.roots) - self.unplugged)
    @rule(file=picks, folder=picks)
    def bring_back(self, file, folder):
        number, path = self.trash.pop(deleted := pick(self.trash, file))
        if path.exists() or not path.parent.exists():
            path = self.somewhere(path, folder, keep_name=True)
        self.disk[deleted] = number
        self.move(deleted, path)

    @rule(drive=picks)
    def unplug_or_plug_in(self, drive):
        root = pick(self.roots, drive)
        away = root.with_name(f"{root.name} away")
        away.rename(root) if root in self.unplugged else root.rename(away)
        self.unplugged ^= {root}

    @precondition(has_files)
    @rule(file=picks, say_so=st.booleans())
    def move_the_root(self, file, say_so):
        old = next(root for root in self.roots if pick(self.reachable, file).is_relative_to(root))
        self.roots[self.roots.index(old)] = new = self.home / f"Root {next(self.serial)}"
        known = [Path(os.fsdecode(path)) for path in folders.tracks_in(self.library, paths.absolute(old))]
        can_relink = any(map(Path.exists, known))
        self.move(old, new)
        if say_so and can_relink:
            music_folders.relink(self.library, paths.absolute(old), new)
        else:
            music_folders.add(self.library, [new])

    # The library

    @rule()
    def scan(self):
        self.scanned()

    def scanned(self):
        """Scan, check the result, and return the track at each path."""
        scan(self.library)
        every = tracks.every(self.library)
        present = {Path(track.path): track.id for track in every if track.state == "present"}
        assert present.keys() == set(self.reachable)
        for path, track_id in present.items():
            assert self.song_of.setdefault(track_id, self.disk[path]) == self.disk[path]
        songs = {self.disk[path] for path in present}
        for track in tracks.every(self.library, forgotten=True):
            if track.state in ("missing", "forgotten"):
                assert self.song_of[track.id] not in songs, f"{track.path} is {track.state}, but has a file"
        return present

    @rule()
    def forget_missing(self):
        self.scanned()
        music_folders.forget(self.library, tracks.in_state(self.library, "missing"))

    def edited(self, edit, before):
        if edit.changed_anything:
            self.steps.push(Step(edit.label, edit.undo, edit.redo))
            self.states[len(self.steps.done) - 1 :] = [(before, deepcopy(self.owned))]

    def playlist(self, number):
        return playlists.named(self.library, pick(self.owned.playlists, number))

    def has_playlists(self):
        return bool(self.owned.playlists and tracks.count(self.library))

    @precondition(has_playlists)
    @rule(which=picks, track=picks, how=st.sampled_from(["add", "remove", "dismiss", "delete"]))
    def edit(self, which, track, how):
        playlist, before = self.playlist(which), deepcopy(self.owned)
        track_id = pick([each.id for each in tracks.every(self.library)], track)
        content = self.owned.playlists[playlist.name]
        with editing(self.library, how) as edit:
            if how == "add":
                playlists.insert(edit, playlist.id, [Entry(track_id)], at=0, doubles=True)
                content.insert(0, self.song_of[track_id])
            elif how == "remove" and content:
                playlists.remove(edit, playlist.id, [track % len(content)])
                del content[track % len(content)]
            elif how == "dismiss":
                feedback.dismiss(edit, playlist.id, [track_id])
                self.owned.dismissed.add((playlist.name, self.song_of[track_id]))
            elif how == "delete":
                playlists.delete(edit, playlist.id)
                del self.owned.playlists[playlist.name]
                self.owned.dismissed = {pair for pair in self.owned.dismissed if pair[0] != playlist.name}
        self.edited(edit, before)

    @precondition(has_playlists)
    @rule(track=picks)
    def play_rate_describe_and_exclude(self, track):
        track_id = pick([each.id for each in tracks.every(self.library)], track)
        tracks.count_play(self.library, track_id)
        with editing(self.library, "Mark") as edit:
            edit.set_values("rating", {track_id: 4})
            terms.correct(edit, track_id, "mine", keep=True)
            feedback.set_excluded(edit, [feedback.Exclusion("track", str(track_id))], excluded=True)
        self.owned.marked.add(self.song_of[track_id])

    @rule(back=st.booleans())
    def undo_or_redo(self, back):
        if self.steps.done if back else self.steps.undone:
            self.steps.undo() if back else self.steps.redo()
            then = self.states[len(self.steps.done)][0] if back else self.states[len(self.steps.done) - 1][1]
            self.owned = Owned(deepcopy(then.playlists), set(then.dismissed), self.owned.marked)

    # Playlist files

    def import_file(self, path):
        before = deepcopy(self.owned)
        edit, (report,) = import_files(self.library, path, with_edit=True)
        return report.playlist, lambda: self.edited(edit, before)

    @precondition(has_files)
    @rule(files=st.lists(picks, min_size=1, max_size=4))
    def import_new(self, files):
        present = self.scanned()
        chosen = [pick(present, number) for number in files]
        path = self.home / f"List {next(self.serial)}.m3u8"
        path.write_text("".join(f"{each}\n" for each in chosen), "utf-8")
        playlist, record = self.import_file(path)
        self.owned.playlists[playlist.name] = [self.disk[each] for each in chosen]
        self.playlist_files[path] = playlist, set(self.owned.playlists[playlist.name])
        record()

    @precondition(has_playlists)
    @rule(which=picks)
    def export(self, which):
        present, playlist = self.scanned(), self.playlist(which)
        (file,) = exports.export(self.library, [playlist.id], self.home, Options(overwrite=True))
        lines = [(self.home / line).resolve() for line in file.path.read_text("utf-8").splitlines()[2::2]]
        playable = [self.disk[path] for path in lines if path in present]
        assert not Counter(playable) - Counter(self.owned.playlists[playlist.name])
        self.playlist_files[file.path] = playlist, set(self.owned.playlists[playlist.name])

    @precondition(lambda self: self.playlist_files and self.has_files())
    @rule(which=picks, extra=st.none() | picks)
    def import_again(self, which, extra):
        """As the file is, or with one song more. Its other lines may be out of date."""
        playlist, in_file = self.playlist_files[path := pick(self.playlist_files, which)]
        if playlist not in playlists.every(self.library):
            return
        content, added = self.owned.playlists[playlist.name], []
        if extra is not None:
            new = pick(self.scanned(), extra)
            text = path.read_text("utf-8")
            if self.disk[new] not in {*content, *in_file} and new.relative_to(
                self.home
            ).as_posix() not in text.replace("\\", "/"):
                path.write_text(f"{new}\n{text}", "utf-8")
                added = [self.disk[new]]
                del self.playlist_files[path]  # an undo would make its song new once more
        _, record = self.import_file(path)
        content[:0] = added
        record()

    # Backups

    @rule()
    def back_up(self):
        self.backups[backups.take(self.library)] = deepcopy((self.owned, self.song_of))

    def has_backups(self):
        return any(map(Path.exists, self.backups))

    @precondition(has_backups)
    @rule(backup=picks, which=picks)
    def restore_playlist(self, backup, which):
        then, _ = self.backups[path := pick(filter(Path.exists, self.backups), backup)]
        if then.playlists:
            self.scanned()
            name, before = pick(then.playlists, which), deepcopy(self.owned)
            restored = restoring.prepare(self.library, path, name)
            for entry, number in zip(restored.entries, then.playlists[name], strict=True):
                self.song_of.setdefault(entry.track_id, number)
            with editing(self.library, "Restore") as edit:
                self.owned.playlists[restoring.store(edit, restored).name] = list(then.playlists[name])
            self.edited(edit, before)

    @precondition(has_backups)
    @rule(backup=picks)
    def restore_all(self, backup):
        self.owned, self.song_of = deepcopy(
            self.backups[path := pick(filter(Path.exists, self.backups), backup)]
        )
        self.library.close()
        backups.restore_all(self.library.path, path)
        self.library = Library(self.library.path)
        self.steps, self.playlist_files = UndoStack(), {}
        known = folders.roots(self.library)
        for root in self.roots:
            if paths.absolute(root) not in known:
                folders.add_root(self.library, paths.absolute(root))
        self.scanned()

    @invariant()
    def nothing_is_gained_lost_or_swapped(self):
        library, song_of = self.library, self.song_of
        every = {playlist.id: playlist.name for playlist in playlists.every(library)}
        assert {
            name: [song_of[entry.song] for entry in playlists.entries(library, playlist_id)]
            for playlist_id, name in every.items()
        } == self.owned.playlists
        dismissed = feedback.dismissed(library).items()
        assert {(every[key], song_of[each]) for key, ids in dismissed for each in ids} == self.owned.dismissed
        excluded = {int(each.value) for each in feedback.exclusions(library)}
        marks = {
            track.id: (bool(track.plays), track.rating == 4, "mine" in track.terms, track.id in excluded)
            for track in tracks.every(library, forgotten=True)
        }
        assert all(len(set(each)) == 1 for each in marks.values())
        assert {song_of[track_id] for track_id, each in marks.items() if all(each)} == self.owned.marked


TestHousekeeping = Housekeeping.TestCase
TestHousekeeping.settings = settings(
    max_examples=int(os.environ.get("SIDECUT_HISTORIES", "40")), stateful_step_count=30
)
