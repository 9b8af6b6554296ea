"""Small music files and libraries for tests."""

import os
import time
import zlib
from pathlib import Path

import av
import numpy as np
from mediafile import MediaFile

from sidecut import paths
from sidecut.exchange import importing, incoming
from sidecut.library import destinations, files, folders, playlists, tracks
from sidecut.library.destinations import Options
from sidecut.library.edits import editing
from sidecut.library.playlists import Entry
from sidecut.work import music_folders, restoring
from sidecut.work.ingest import scanning
from sidecut.work.sync import devices, exports, syncing

_ENCODERS = {
    ".flac": ("flac", "flac"),
    ".mp3": ("mp3", "mp3"),
    ".m4a": ("ipod", "aac"),
    ".opus": ("ogg", "libopus"),
    ".wav": ("wav", "pcm_s16le"),
    ".aiff": ("aiff", "pcm_s16be"),
    ".wma": ("asf", "wmav2"),
    ".wv": ("wv", "wavpack"),
}
SUFFIXES = list(_ENCODERS)
_ENCODERS[".webm"] = ("webm", "libopus")  # which mediafile cannot tag


def song(path, *, seconds=1.0, sound=None, **tags):
    """Write noise that only `sound`, or else the file's name, decides."""
    path.parent.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(zlib.crc32(os.fsencode(sound or path.name)))
    samples = random.uniform(-0.3, 0.3, (1, round(48_000 * seconds))).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(samples, "fltp", "mono")
    frame.sample_rate = 48_000
    container, codec = _ENCODERS[path.suffix.lower()]
    with path.open("w+b") as file, av.open(file, "w", format=container) as output:
        stream = output.add_stream(codec, rate=48_000, layout="mono", bit_rate=96_000)
        output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
    if tags:
        retag(path, **tags)
    return path


def retag(path, **tags):
    tagged = MediaFile(path)
    tagged.update(tags)
    tagged.save()


def in_this_process(function, items, **_):
    """In the place of `pool.each`, where starting workers would take most of the time."""
    yield from ((item, function(item)) for item in items)


def scan(library, *places):
    music_folders.add(library, places)
    return scanning.scan(library)


def shelve(library, songs, root="/music"):
    """Put tracks into the library without any file. `songs` maps a path under `root` to its tags."""
    folders.add_root(library, paths.absolute(root))
    places = [paths.absolute(os.path.join(root, name)) for name in songs]
    rows = [
        files.row_for(files.File(place, 1, 1), files.Tags(**tags), files.Snippet())
        for place, tags in zip(places, songs.values(), strict=True)
    ]
    files.add(library, rows)
    return [tracks.id_at(library, os.fsdecode(place)) for place in places]


def make_playlist(library, name, track_ids):
    with editing(library, "New") as edit:
        return playlists.create(edit, name, [i if isinstance(i, Entry) else Entry(i) for i in track_ids])


def import_files(library, *playlist_files, with_edit=False):
    prepared = importing.prepare(library, playlist_files)
    assert not prepared.errors
    with editing(library, "Import") as edit:
        reports = importing.store(edit, prepared)
    return (edit, reports) if with_edit else reports


def export(library, folder, **options):
    every = [playlist.id for playlist in playlists.every(library)]
    return exports.export(library, every, folder, Options(**options))


def add_destination(library, folder, playlist_ids=None, **options):
    folder.mkdir(exist_ok=True)
    earlier = destinations.find(library, folder.name)
    return devices.save(library, earlier, folder.name, folder, Options(**options), playlist_ids)


def merge_edits(library, keep=None):
    """Returns the edit, the names of the merged playlists, and the conflicts."""
    prepared = incoming.prepare(library, syncing.edited_files(library))
    with editing(library, "Merge") as edit:
        merged, conflicts = incoming.store(edit, prepared, keep=keep)
    return edit, [each.playlist for each in merged], conflicts


def sync(library, keep=None, **options):
    """Sync the one destination, both ways."""
    merge_edits(library, keep)
    (destination,) = destinations.every(library)
    return syncing.push(library, destination.id, **options)


def restore(library, backup, name):
    restored = restoring.prepare(library, backup, name)
    with editing(library, "Restore") as edit:
        return restoring.store(edit, restored)


def stems(library, name):
    """The file names of a playlist's songs, without their suffixes. An unmatched entry is None."""
    ids = [entry.track_id for entry in playlists.entries(library, playlists.named(library, name).id)]
    known = tracks.by_id(library, filter(None, ids))
    return [track_id and Path(known[track_id].path).stem for track_id in ids]


def states(library):
    return [track.state for track in tracks.every(library)]


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
