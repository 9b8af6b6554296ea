"""Copying songs beside their playlists, for a stick or a phone. A file that is there is never replaced."""

import errno
import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from mutagen import MutagenError
from mutagen.mp3 import EasyMP3

from sidecut import names
from sidecut.errors import SidecutError
from sidecut.exchange.atomic import replacing
from sidecut.exchange.styles import safe_name
from sidecut.library.tracks import Track
from sidecut.paths import for_disk

_MP3_BITS_A_SECOND = 256_000


class Copy(NamedTuple):
    track: Track
    target: Path
    size: int  # bytes; an estimate for a conversion


class Places:
    """Where each song goes: its place within its music folder, in names that FAT accepts."""

    def __init__(self, folder: Path, roots: Sequence[Path], *, as_mp3: bool) -> None:
        self._folder, self._roots, self._as_mp3 = folder, roots, as_mp3
        self._given: dict[str, int] = {}  # the track that each target is for

    def __call__(self, track: Track) -> Copy:
        source = Path(track.path)
        root = min((root for root in self._roots if root in source.parents), default=source.parent)
        *folders, stem = map(safe_name, source.relative_to(root).with_suffix("").parts)
        converted = self._as_mp3 and source.suffix.lower() != ".mp3"
        suffix = ".mp3" if converted else source.suffix
        targets = (self._folder.joinpath("Music", *folders, name + suffix) for name in names.numbered(stem))
        target = next(
            target
            for target in targets
            if (not os.path.lexists(target) or (_is_conversion if converted else _is_copy)(target, track))
            and self._given.setdefault(names.caseless(str(target)), track.id) == track.id
        )
        return Copy(
            track, target, round(track.duration * _MP3_BITS_A_SECOND / 8) if converted else track.size
        )


def _is_copy(target: Path, track: Track) -> bool:
    """By its size and a block from the middle, since reading all that is on a stick would take minutes."""
    if not target.is_file() or target.stat().st_size != track.size:
        return False
    with suppress(OSError), target.open("rb") as there, open(for_disk(track.path), "rb") as here:
        for file in (there, here):
            file.seek(track.size // 2)
        return there.read(4096) == here.read(4096)
    return True  # the song is offline, so the size must do


def _is_conversion(target: Path, track: Track) -> bool:
    with suppress(MutagenError):
        found = EasyMP3(target)
        return bool(
            found.get("title") == [track.name] and found.info and abs(found.info.length - track.duration) < 1
        )
    return False


def carry_out(copies: Sequence[Copy], progress: Callable[[int, int], None]) -> dict[Copy, str]:
    """Make the copies, and return why each that failed did. A full disk ends the work."""
    failed = {}
    for done, copy in enumerate(copies):
        progress(done, len(copies))
        try:
            with open(for_disk(copy.track.path), "rb") as source, replacing(copy.target) as target:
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
