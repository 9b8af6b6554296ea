"""Recognising a file's audio after it was retagged, in any format, without decoding or hashing it.

A scan keeps a snippet of bytes from inside each file's audio. Retagging leaves those bytes as they are: in
place if the tags come after the audio, or shifted by the change in size if they come before.
"""

import os
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import BinaryIO

from sidecut.library.files import Identity, Snippet
from sidecut.paths import for_disk

_PIECE = 24
_PIECES = 3  # an Ogg page header, which retagging may renumber, can spoil two
_SLACK = 16_384  # for files with tags at both ends
_LEAST_VARIETY = 12  # distinct bytes in a piece; padding and silence say nothing
_SPOTS = (2 / 3, 0.9, 1 / 3, 0.98, 0.1)  # as shares of the file, tried in turn


def take(file: BinaryIO, size: int, attachments: Sequence[bytes]) -> Snippet:
    """A snippet that is not from one of the file's `attachments`, such as a cover. Empty for silence."""
    for offset in (int(size * spot) for spot in _SPOTS):
        file.seek(offset)
        pieces = list(islice(_telling_pieces(window := file.read(_SLACK // 4)), _PIECES))
        # If the window starts in dull text, its first telling pieces are the next tags, or a page's header.
        suspects = [*pieces, *([window[:_PIECE]] if len(set(window[:_PIECE])) > 1 else [])]
        if pieces and not any(piece in attachment for attachment in attachments for piece in suspects):
            return Snippet(b"".join(pieces), offset)
    return Snippet()


def is_in(path: bytes, track: Identity) -> bool:
    """Whether the file at `path` holds the track's snippet."""
    with open(for_disk(path), "rb", buffering=0) as file:
        for shift in {0, os.fstat(file.fileno()).st_size - track.size}:
            file.seek(max(0, track.snippet_offset + shift - _SLACK))
            around = file.read(2 * _SLACK)
            if any(piece in around for piece in _telling_pieces(track.snippet)):
                return True
    return False


def _telling_pieces(data: bytes) -> Iterator[bytes]:
    pieces = (data[start : start + _PIECE] for start in range(0, len(data), _PIECE))
    return (piece for piece in pieces if len(set(piece)) >= _LEAST_VARIETY)
