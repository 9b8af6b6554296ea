import pytest

from sidecut.work.process import pool
from tests.music import in_this_process, make_playlist, scan, song


@pytest.fixture(autouse=True)
def _no_workers(monkeypatch):
    monkeypatch.setattr(pool, "each", in_this_process)


@pytest.fixture
def music(library, tmp_path):
    """Tracks 1 to 6 are a to f, and the playlist P has the first three. Their tags do not tell them apart."""
    for name in "abcdef":
        song(tmp_path / f"music/Band/{name}.flac", seconds=0.2, title="Song", artist="Band")
    scan(library, tmp_path / "music")
    make_playlist(library, "P", [1, 2, 3])
    return tmp_path / "music"


@pytest.fixture
def phone(tmp_path):
    return tmp_path / "phone"
