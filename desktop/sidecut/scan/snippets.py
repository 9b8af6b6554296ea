"""Recognising a file's audio after it was retagged, in any format, without decoding or hashing it.

A scan keeps a snippet of bytes from two thirds of the way into each file. Retagging leaves those bytes as
they are: in place if the tags come after the audio, or shifted by the change in size if they come before.
"""

import os
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

_PIECE = 24
_PIECES = 3  # an Ogg page header, which retagging may renumber, can spoil two
_SLACK = 16_384  # for files with tags at both ends
_LEAST_VARIETY = 12  # distinct bytes in a piece; padding and silence say nothing


def take(file: BinaryIO, size: int) -> bytes:
    """The snippet, which is empty if the file has only silence or padding there."""
    file.seek(_offset(size))
    return b"".join(islice(_telling_pieces(file.read(_SLACK // 4)), _PIECES))


def _telling_pieces(snippet: bytes) -> Iterator[bytes]:
    pieces = (snippet[start : start + _PIECE] for start in range(0, len(snippet), _PIECE))
    return (piece for piece in pieces if len(set(piece)) >= _LEAST_VARIETY)


def is_in(path: bytes, snippet: bytes, *, size: int) -> bool:
    """Whether the file at `path` holds a snippet that was taken from a file of `size` bytes."""
    try:
        with open(path, "rb") as file:
            for shift in (0, os.fstat(file.fileno()).st_size - size):
                file.seek(max(0, _offset(size) + shift - _SLACK))
                around = file.read(2 * _SLACK)
                if any(piece in around for piece in _telling_pieces(snippet)):
                    return True
    except OSError:
        pass
    return False


def _offset(size: int) -> int:
    return size * 2 // 3
