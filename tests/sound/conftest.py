import pytest

from sidecut.sound.banks import make_banks


@pytest.fixture(scope="session")
def banks():
    return make_banks()
