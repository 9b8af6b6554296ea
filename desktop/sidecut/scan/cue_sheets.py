"""Telling which audio files are whole albums, by the CUE sheets beside them."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress

from sidecut.paths import for_disk, is_audio

_FILE = re.compile(rb'(?im)^\W*FILE\s+"?(.*?)"?\s+\w+\s*$')
_TRACK = re.compile(rb"(?im)^\s*TRACK\s+\d+\s+AUDIO")
_MOST_BYTES = 100_000


def images(inside: bytes, names: Sequence[bytes]) -> list[bytes]:
    """The paths of the files in a folder that a sheet there divides into several tracks."""
    sheets = [name for name in names if name[-4:].lower() == b".cue"]
    # A sheet may name the WAV file that the image was made from, so suffixes do not count.
    by_stem = {_stem(name): name for name in names if is_audio(name)} if sheets else {}
    found = set()
    for sheet in sheets:
        with suppress(OSError), open(for_disk(inside + sheet), "rb") as file:
            _, *parts = _FILE.split(file.read(_MOST_BYTES).replace(b"\0", b""))  # as in UTF-16
            for named, text in zip(parts[::2], parts[1::2], strict=True):
                # With a file for each track, a track's gap may lie at the end of the file before.
                if len(_TRACK.findall(text)) > 1 and len(re.findall(rb"(?i)INDEX\s+01", text)) != 1:
                    stems = [_stem(named.replace(b"\\", b"/")), _stem(sheet), _stem(sheet[:-4])]
                    stems += by_stem if len(by_stem) == 1 else []
                    found.update([by_stem[stem] for stem in stems if stem in by_stem][:1])
    return [inside + name for name in sorted(found)]


def _stem(name: bytes) -> bytes:
    return os.path.splitext(os.path.basename(name))[0].lower()
