"""Copying songs beside their playlists, for a stick or a phone. A file that is there is never replaced."""

import errno
import os
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from sidecut import names
from sidecut.errors import SidecutError
from sidecut.exchange.atomic import replacing
from sidecut.exchange.styles import safe_name
from sidecut.library import files
from sidecut.library.database import Library
from sidecut.library.tracks import Track

_MP3_BITS_A_SECOND = 256_000


class Copy(NamedTuple):
    track: Track
    target: Path
    size: int  # bytes; an estimate for a conversion


class Places:
    """Where each song goes: its place within its music folder, in names that FAT accepts."""

    def __init__(self, library: Library, folder: Path, roots: Sequence[Path], *, as_mp3: bool) -> None:
        self._folder = folder
        self._roots = [os.path.join(root, "") for root in roots]
        self._as_mp3 = as_mp3
        self._sizes = {os.fsdecode(path): size for path, (_, size, _, _) in files.known(library).items()}
        self._uses = Counter(names.caseless(self._inside(path)) for path in self._sizes)

    def __call__(self, track: Track) -> Copy:
        inside, suffix = self._inside(track.path), Path(track.path).suffix
        parts = [safe_name(part) for part in inside.split(os.sep)]
        if parts != inside.split(os.sep) or self._uses[names.caseless(inside)] > 1:
            parts[-1] += f" ({track.id})"  # another song could have the same name on the stick
        size = self._sizes[track.path]
        if self._as_mp3 and suffix.lower() != ".mp3":
            suffix, size = ".mp3", round(track.duration * _MP3_BITS_A_SECOND / 8)
        return Copy(track, self._folder.joinpath("Music", *parts[:-1], parts[-1] + suffix), size)

    def _inside(self, path: str) -> str:
        inside = min((path.removeprefix(root) for root in self._roots), key=len)
        return os.path.splitext(inside)[0].lstrip(os.sep)


def carry_out(copies: Sequence[Copy], progress: Callable[[int, int], None]) -> dict[Copy, str]:
    """Make the copies, and return why each that failed did. A full disk ends the work."""
    failed = {}
    for done, copy in enumerate(copies):
        progress(done, len(copies))
        try:
            with open(copy.track.path, "rb") as source, replacing(copy.target) as target:
                if copy.target.suffix == Path(copy.track.path).suffix:
                    shutil.copyfileobj(source, target)
                else:
                    _convert(copy.track, target)
        except SidecutError as error:
            failed[copy] = str(error)
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise
            failed[copy] = error.strerror or str(error)
    return failed


def _convert(track: Track, target: BinaryIO) -> None:
    import av

    from sidecut.sound.source import opened

    tags = {"title": track.name, "artist": track.artist, "album": track.album, "genre": track.genre}
    tags |= {
        "album_artist": track.album_artist,
        "date": str(track.year or ""),
        "track": str(track.number or ""),
    }
    try:
        with (
            opened(track.path) as source,
            source.container() as song,
            av.open(target, "w", format="mp3", container_options={"id3v2_version": "3"}) as mp3,
        ):
            mp3.metadata.update({key: value for key, value in tags.items() if value})
            stream = mp3.add_stream("mp3", rate=44_100, layout="stereo", bit_rate=_MP3_BITS_A_SECOND)
            for frame in song.decode(audio=0):
                frame.pts = None
                mp3.mux(stream.encode(frame))
            mp3.mux(stream.encode(None))
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise SidecutError("it could not be converted") from error
