"""Copying songs beside their playlists, for a stick or a phone. Only Sidecut's own copies are replaced."""

import errno
import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from sidecut import names
from sidecut.errors import SidecutError, explain
from sidecut.exchange import copies_folder
from sidecut.exchange.atomic import flush_folder, replacing
from sidecut.exchange.styles import PARTS_OF_A_URL, Conversion, safe_name
from sidecut.library import copies, tracks
from sidecut.library.copies import Original, Record
from sidecut.library.database import Library
from sidecut.paths import for_disk

if TYPE_CHECKING:
    from sidecut.exchange.converting import Job

#: Calls a function on each job, and yields the job with the result or the error, in order.
Workers = Callable[[Callable[["Job"], bytes], list["Job"]], Generator[tuple["Job", Any], None, None]]

_LOSSLESS = {
    ".flac",
    ".wav",
    ".rf64",
    ".w64",
    ".aif",
    ".aiff",
    ".aifc",
    ".ape",
    ".wv",
    ".tta",
    ".dsf",
    ".dff",
}
_PLAYED_WHERE = {"mp3": {".mp3"}, "opus": {".opus", ".ogg", ".mp3", ".m4a"}}
_WORTH_SHRINKING = (
    1.3  # times the wanted bitrate; below that a second lossy encoding costs more than it saves
)
_MP3_KBITS = (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
_LARGEST_ON_FAT = 2**32 - 1  # bytes
_ONE_FILES_FAULT = (errno.EINVAL, errno.EILSEQ, errno.ENAMETOOLONG, errno.ENOTDIR, errno.EEXIST)


class Copy(NamedTuple):
    song: Original
    target: str
    #: "adopt" records a file that is there already, and "wait" is for a song that is out of reach.
    action: Literal["keep", "adopt", "make", "wait"]
    conversion: Conversion | None = None
    replaces: Record | None = None

    @property
    def size(self) -> int:
        """In bytes; an estimate for a conversion."""
        return round(self.song.duration * self.conversion.kbits * 125) if self.conversion else self.song.size


def conversion_for(song: Original, wanted: Conversion | None) -> Conversion | None:
    """None if the song goes as it is. A lossy one never gets a higher bitrate than it has."""
    if not wanted:
        return None
    kbits: float = wanted.kbits
    if (suffix := os.path.splitext(song.path)[1].lower()) not in _LOSSLESS:
        kbits = (song.bitrate or 8 * song.size / max(song.duration, 0.1)) / 1000
        if suffix in _PLAYED_WHERE[wanted.format] and kbits <= _WORTH_SHRINKING * wanted.kbits:
            return None
    most = max(_MP3_KBITS[0], round(min(kbits, wanted.kbits)))
    if wanted.format == "mp3":
        most = max(step for step in _MP3_KBITS if step <= most)
    return Conversion(wanted.format, most)


class Places:
    """Where each song goes: where its copy is, or else its place within its music folder."""

    def __init__(
        self, library: Library, folder: Path, roots: Sequence[str], wanted: Conversion | None
    ) -> None:
        self._library, self._roots, self._wanted = library, list(map(Path, roots)), wanted
        self.folder = copies_folder.locate(library, folder)
        self.there, self.outdated = copies_folder.survey(library, self.folder)
        self._by_track = defaultdict(list)
        for record in self.there:
            self._by_track[record.track_id].append(record)
        self._changed = {os.fsdecode(each.path): each for each in self.outdated if each.digest}
        self._taken: set[str] | None = None

    def __call__(self, song: Original) -> Copy | None:
        """None for a song that is gone and has no copy. One that has keeps it: it may be the last."""
        conversion = conversion_for(song, self._wanted)
        version, records = _version(song, conversion), self._by_track.get(song.id, ())
        for record in records:
            if record.version == version:
                return Copy(song, os.fsdecode(record.path), "keep")
        is_gone = song.state in ("missing", "forgotten")
        is_reachable = not is_gone and os.path.exists(for_disk(song.raw_path))
        suffix = f".{conversion.format}" if conversion else os.path.splitext(song.path)[1]
        for record in records:
            target = os.fsdecode(record.path)
            if not is_reachable:
                return Copy(song, target, "keep")
            if target.endswith(suffix) and copies_folder.is_ours(self._library, record):
                return Copy(song, target, "make", conversion, record)
        if is_gone:
            return None
        if not is_reachable:
            return Copy(song, "", "wait")
        return self._new(song, conversion, suffix)

    def _new(self, song: Original, conversion: Conversion | None, suffix: str) -> Copy:
        """Under a name that FAT and VLC accept, and that no other file has in any case."""
        if self._taken is None:
            self._taken = {names.caseless(os.fsdecode(record.path)) for record in self.there}
        source = Path(song.path)
        root = min((root for root in self._roots if root in source.parents), default=source.parent)
        parts = source.relative_to(root).with_suffix("").parts
        *folders, stem = (safe_name(PARTS_OF_A_URL.sub("_", part)) for part in parts)
        targets = (os.path.join(self.folder, *folders, name + suffix) for name in names.numbered(stem))
        while True:
            if (key := names.caseless(target := next(targets))) in self._taken:
                continue
            stump = self._stump(target, song)
            is_free = stump or not os.path.lexists(for_disk(target))
            if is_free or _holds(target, song, conversion):
                self._taken.add(key)
                return Copy(song, target, "make" if is_free else "adopt", conversion, stump)

    def _stump(self, target: str, song: Original) -> Record | None:
        """A copy of Sidecut's that is cut off, as a pulled stick leaves one, and so holds nothing else."""
        if record := self._changed.get(target):
            with (
                suppress(OSError),
                open(for_disk(target), "rb") as file,
                open(for_disk(song.raw_path), "rb") as whole,
            ):
                if all(block == whole.read(len(block)) for block in iter(lambda: file.read(2**20), b"")):
                    return record._replace(size=file.tell(), digest=copies_folder.digest(file))
        return None


def carry_out(
    library: Library,
    planned: Sequence[Copy],
    places: Places,
    progress: Callable[[int, int], None],
    workers: Workers,
) -> dict[Copy, str]:
    """Make the copies, and return why each that failed did. A fault of the device ends the work."""
    place, found = places.folder, [each for each in planned if each.action == "adopt"]
    if any(each.action != "wait" for each in planned):
        copies_folder.prepare(place)
    if found or places.outdated:
        with suppress(SidecutError), library.writing():  # songs must get out even if nothing can be recorded
            copies.drop(library, places.outdated)
            copies.add(library, [_record(each, "", os.path.getsize(for_disk(each.target))) for each in found])
    due, failed = [each for each in planned if each.action == "make"], {}
    with closing(_conversions(library, [each for each in due if each.conversion], workers)) as converted:
        for done, copy in enumerate(due):
            progress(done, len(due))
            try:
                _write(
                    library, copy, _checked(next(converted)) if copy.conversion else _read(copy.song), place
                )
            except SidecutError as error:
                failed[copy] = str(error)
            except OSError as error:
                is_too_large = error.errno == errno.EFBIG and copy.size >= _LARGEST_ON_FAT
                if error.errno not in _ONE_FILES_FAULT and not is_too_large:
                    raise
                failed[copy] = error.strerror or str(error)
    for folder in {parent for each in due for parent in Path(each.target).relative_to(place).parents}:
        flush_folder(place / folder)
    return failed


def _write(library: Library, copy: Copy, blocks: Iterable[bytes], place: Path) -> None:
    target = Path(os.fsdecode(for_disk(copy.target)))
    with replacing(target, place / copies_folder.PARTIAL) as file:
        file.writelines(blocks)
        size = file.tell()
        if os.path.lexists(target) and not (copy.replaces and copies_folder.is_ours(library, copy.replaces)):
            raise SidecutError("another file has taken its place")
        record = _record(copy, copies_folder.digest(file), size)
        with suppress(SidecutError):  # before the renaming, so that a crash leaves no copy without a record
            copies.add(library, [record])
    if copy.replaces and copy.replaces.digest != record.digest:
        with suppress(SidecutError):
            copies.drop(library, [copy.replaces])


def _read(song: Original) -> Iterator[bytes]:
    try:
        with open(for_disk(song.raw_path), "rb") as file:
            while block := file.read(2**20):
                yield block
    except OSError as error:
        raise SidecutError(error.strerror or str(error)) from error


def _conversions(library: Library, due: Sequence[Copy], workers: Workers) -> Generator[Any, None, None]:
    from sidecut.exchange import converting

    known, jobs = tracks.by_id(library, (each.song.id for each in due)), []
    for song, _, _, conversion, _ in due:
        fields = {"artist": "artist", "album": "album", "albumartist": "album_artist", "genre": "genre"}
        fields |= {"title": "name", "year": "year", "track": "number", "disc": "disc"}
        tags = {
            tag: value for tag, name in fields.items() if (value := getattr(known.get(song.id), name, None))
        }
        assert conversion
        jobs.append(converting.Job(song.path, conversion, tags, _mark(song, conversion)))
    with closing(workers(converting.convert, jobs)) as results:
        yield from (result for _, result in results)


def _checked(result: object) -> list[bytes]:
    if isinstance(result, bytes):
        return [result]
    raise SidecutError(explain(result) if isinstance(result, Exception) else "converting it took too long")


def _holds(target: str, song: Original, conversion: Conversion | None) -> bool:
    """Whether a file of which there is no record is this very song, as it would be copied."""
    if not os.path.isfile(for_disk(target)):
        return False
    if not conversion:
        return copies_folder.digest_at(target) == (copies_folder.digest_at(song.raw_path) or "")
    from sidecut.exchange import converting

    return converting.mark_of(target) == _mark(song, conversion)


def _mark(song: Original, conversion: Conversion) -> str:
    """What a conversion carries to say which file it was made from, and how."""
    recipe = f"{copies_folder.digest_at(song.raw_path)} {conversion.format} {conversion.kbits}"
    return f"Sidecut {hashlib.sha256(recipe.encode()).hexdigest()[:16]}"


def _version(song: Original, conversion: Conversion | None) -> str:
    return f"{song.size} {song.modified}" + (f" {conversion.format} {conversion.kbits}" if conversion else "")


def _record(copy: Copy, digest: str, size: int) -> Record:
    return Record(os.fsencode(copy.target), digest, size, copy.song.id, _version(copy.song, copy.conversion))
