import pytest

from sidecut.library import settings
from sidecut.library.database import Library


@pytest.fixture
def library(tmp_path, services):
    """An empty library whose look-ups go to the test module's stand-in."""
    with Library(tmp_path / "library.db") as library:
        settings.save(library, services.settings)
        yield library
