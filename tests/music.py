"""Small music files and libraries for tests."""

import os
import zlib
from pathlib import Path

import av
import numpy as np
from mediafile import MediaFile

from sidecut.exchange import importing
from sidecut.library import files, playlists, tracks
from sidecut.library.edits import editing
from sidecut.library.playlists import Entry
from sidecut.work.ingest import scanning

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


def scan(library, *folders):
    scanning.add_folders(library, folders)
    return scanning.scan(library)


def shelve(library, songs, root="/music"):
    """Put tracks into the library without any file. `songs` maps a path under `root` to its tags."""
    files.add_root(library, os.fsencode(root))
    root_id = {path: root_id for root_id, path in files.roots(library).items()}[os.fsencode(root)]
    paths = [os.path.join(root, name) for name in songs]
    rows = [
        files.row_for(files.File(os.fsencode(path), root_id, 1, 1), files.Tags(**tags), b"")
        for path, tags in zip(paths, songs.values(), strict=True)
    ]
    files.add(library, rows)
    return [tracks.id_at(library, path) for path in paths]


def make_playlist(library, name, track_ids):
    with editing(library, "New") as edit:
        return playlists.create(edit, name, [i if isinstance(i, Entry) else Entry(i) for i in track_ids])


def import_files(library, *paths):
    prepared = importing.prepare(library, paths)
    assert not prepared.errors
    with editing(library, "Import") as edit:
        return importing.store(edit, prepared)


def stems(library, name):
    """The file names of a playlist's songs, without their suffixes. An unmatched entry is None."""
    ids = [entry.track_id for entry in playlists.entries(library, playlists.named(library, name).id)]
    known = tracks.by_id(library, filter(None, ids))
    return [track_id and Path(known[track_id].path).stem for track_id in ids]
