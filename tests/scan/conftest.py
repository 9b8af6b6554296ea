import pytest

from sidecut.library import sounds
from sidecut.library.sounds import StoredAnalysis
from tests.music import make_playlist, scan, song


@pytest.fixture
def music(library, tmp_path):
    """Songs a, b and c, analysed and in the playlist P."""
    for name in "abc":
        song(tmp_path / "music/album" / f"{name}.flac", title=name, artist="X")
    scan(library, tmp_path / "music")
    make_playlist(library, "P", [1, 2, 3])
    sounds.store(library, dict.fromkeys([1, 2, 3], StoredAnalysis({"tempo": 1}, b"", b"")), 1)
    return tmp_path / "music"
