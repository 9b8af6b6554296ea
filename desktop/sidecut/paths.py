"""Paths of songs and folders. They are bytes, because a file name need not be valid UTF-8."""

import os
from collections.abc import Callable, Iterable

_SEPARATOR = os.fsencode(os.sep)
_EXTENDED = b"\\\\?\\"
_LONGEST_ON_WINDOWS = 240  # of 260 characters, which leaves room for listing a folder
_AUDIO_SUFFIXES = frozenset(
    b"mp3 mp2 flac ogg oga opus spx m4a m4b m4p m4r mp4 aac alac wav wave rf64 w64 aif aiff aifc "
    b"wma ape wv mpc mpp mp+ dsf dff tta tak shn caf mka webm weba".split()
)


def is_audio(name: bytes) -> bool:
    return name.rpartition(b".")[2].lower() in _AUDIO_SUFFIXES


def absolute(path: os.PathLike[str] | str) -> bytes:
    return os.fsencode(os.path.abspath(path))


def prefix(folder: bytes) -> bytes:
    """What the paths inside `folder` start with."""
    return os.path.join(folder, b"")


def within(folders: Iterable[bytes]) -> Callable[[bytes], bool]:
    """A test of whether a path is one of `folders` or lies inside one."""
    prefixes = tuple(map(prefix, folders))
    return lambda path: (path + _SEPARATOR).startswith(prefixes)


def innermost(folders: Iterable[bytes], path: bytes) -> bytes | None:
    """The deepest of `folders` that holds `path`."""
    return max((folder for folder in folders if within([folder])(path)), key=len, default=None)


def rebased(path: bytes, old: bytes, new: bytes) -> bytes:
    """Where `path` is once the folder `old`, which holds it, has moved to `new`."""
    inside = path[len(prefix(old)) :]
    return prefix(new) + inside if inside else new


def for_disk(path: bytes | str | os.PathLike[str]) -> bytes:
    """An absolute path as it is opened. By default Windows opens a long one only in its extended form."""
    path = os.fsencode(path)
    if os.name != "nt" or len(path) < _LONGEST_ON_WINDOWS or path.startswith(_EXTENDED):
        return path
    return _EXTENDED + (b"UNC" + path[1:] if path.startswith(2 * _SEPARATOR) else path)


def for_display(path: bytes) -> str:
    return path.decode(errors="replace")
