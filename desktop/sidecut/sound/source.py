"""Opens an audio file so that FFmpeg sees its bytes and nothing else."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO, cast

import av
from av.container import InputContainer

from sidecut.paths import for_disk

_OPTIONS = {
    # Only demuxers that hold their own audio, and no protocol: a playlist in disguise opens nothing.
    "format_whitelist": "aac,ac3,aiff,ape,asf,au,caf,dsf,dts,eac3,flac,iff,loas,matroska,mov,mp3,mpc,mpc8,"
    "ogg,shn,tak,truehd,tta,w64,wav,wv",
    "protocol_whitelist": "none",
    # An MP3 is entered by its table of contents, not read up to the spot.
    "fflags": "fastseek",
    # In microseconds: one packet is enough to learn about an audio stream.
    "analyzeduration": "1",
}
# Half a buffer is read in vain after each excerpt, and each refill is a call into Python.
_BUFFER_BYTES = 16_384
# A tag's bytes that are not UTF-8 come as surrogates. PyAV 19, which needs Python 3.12, always does that.
_open: Callable[..., InputContainer] = av.open
if int(av.__version__.partition(".")[0]) < 19:
    _open = partial(_open, metadata_errors="surrogateescape")


class Source:
    """A file that keeps its I/O errors to itself, because a decoder would report them as damage.

    To the decoder the file just ends. `raise_trouble` then tells a lost drive from a bad file.
    """

    def __init__(self, file: BinaryIO, path: str) -> None:
        self._file = file
        self._trouble: OSError | None = None
        self.size = os.fstat(file.fileno()).st_size
        # In a file that is half zeros, every seek would search on to the end.
        self._allowance = 8 * self.size + 2**24
        # The extension breaks ties between formats. The rest of the name could pass for an address.
        self.name = "audio" + ascii(os.path.splitext(path)[1])[1:-1]
        self.tell = file.tell

    def read(self, size: int) -> bytes:
        if self._trouble or self._allowance < 0:
            return b""
        try:
            data = self._file.read(size)
        except OSError as error:
            self._trouble = error
            return b""
        self._allowance -= len(data)
        return data

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        try:
            return self._file.seek(offset, whence)
        except OSError:  # an impossible offset from a damaged header: a lost drive shows in `read`
            return -1

    def raise_trouble(self) -> None:
        if self._trouble:
            raise self._trouble

    def container(self) -> InputContainer:
        """A new demuxer at the start of the file."""
        self.seek(0)
        file = cast(BinaryIO, self)
        return _open(file, "r", container_options=_OPTIONS, buffer_size=_BUFFER_BYTES)


@contextmanager
def opened(path: str) -> Iterator[Source]:
    """The file at `path`. An I/O error met on the way outranks any result or error that followed from it."""
    with open(for_disk(path), "rb", buffering=0) as file:
        source = Source(file, path)
        try:
            yield source
        finally:
            source.raise_trouble()
