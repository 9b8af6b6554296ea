"""What an analysis worker runs. It imports nothing but the decoder and NumPy."""

from typing import Any

from numpy.typing import NDArray

from sidecut.sound import analysis


class Analyser:
    def __init__(self, banks: dict[str, NDArray[Any]]) -> None:
        self._banks = banks

    def hear(self, path: str) -> tuple[dict[str, float | None], bytes, bytes]:
        heard = analysis.analyse(path, self._banks)
        return heard.descriptors, heard.summary, heard.frames
