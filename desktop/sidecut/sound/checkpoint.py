"""Reads the float32 arrays of a TensorFlow checkpoint, without TensorFlow.

The index is a LevelDB table from each array's name to a protocol buffer with its shape and its place in the
data file. Only a table of one uncompressed block is read, which is what a small network has.
"""

import io
from collections.abc import Iterator

import numpy as np

from sidecut.sound.arrays import Floats

_FOOTER_BYTES = 48
_BLOCK_TRAILER_BYTES = 5
_SHAPE, _DIMENSION, _LENGTH, _OFFSET, _BYTES = 2, 2, 1, 4, 5  # the numbers of protocol buffer fields


def read_arrays(index: bytes, data: bytes) -> dict[str, Floats]:
    arrays = {}
    for name, entry in _records(index):
        if name:  # the nameless record is a header
            fields = dict(_fields(entry))
            dimensions = [each for number, each in _fields(fields[_SHAPE]) if number == _DIMENSION]
            shape = [_number(dict(_fields(each))[_LENGTH]) for each in dimensions]
            count, offset = _number(fields[_BYTES]) // 4, _number(fields.get(_OFFSET, b""))
            arrays[name.decode()] = np.frombuffer(data, "<f4", count, offset).reshape(shape)
    return arrays


def _records(table: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The keys and values of the first block. Each key is stored as what it adds to the one before."""
    block = table[: _varint(io.BytesIO(table[-_FOOTER_BYTES:])) - _BLOCK_TRAILER_BYTES]
    end = len(block) - 4 * (_number(block[-4:]) + 1)  # the block closes with a counted list of offsets
    stream, key = io.BytesIO(block), b""
    while stream.tell() < end:
        shared, added, size = _varint(stream), _varint(stream), _varint(stream)
        key = key[:shared] + stream.read(added)
        yield key, stream.read(size)


def _fields(message: bytes) -> Iterator[tuple[int, bytes]]:
    """Each field's number and content. Integers come as little-endian bytes."""
    stream = io.BytesIO(message)
    while stream.tell() < len(message):
        number, kind = divmod(_varint(stream), 8)
        if kind == 0:
            yield number, _varint(stream).to_bytes(8, "little")
        else:
            yield number, stream.read(_varint(stream) if kind == 2 else 4)


def _varint(stream: io.BytesIO) -> int:
    value = shift = 0
    while (byte := stream.read(1)[0]) >= 0x80:
        value, shift = value | (byte & 0x7F) << shift, shift + 7
    return value | byte << shift


def _number(content: bytes) -> int:
    return int.from_bytes(content, "little")
