import os
from contextlib import suppress
from importlib.util import find_spec

import pytest
from hypothesis import HealthCheck, settings

from sidecut.library.database import Library

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "gensim: trains word vectors, so it is skipped without gensim")


def pytest_runtest_setup(item):
    if item.get_closest_marker("gensim") and not find_spec("gensim"):
        pytest.skip("gensim is not installed")


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_folders(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in (
            "HOME",
            "XDG_DATA_HOME",
            "XDG_CACHE_HOME",
            "XDG_STATE_HOME",
            "WIN_PD_OVERRIDE_LOCAL_APPDATA",
        ):
            patch.setenv(name, str(home))
        yield


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library.db") as opened:
        yield opened


@pytest.fixture(scope="session")
def demo_music(tmp_path_factory):
    from sidecut.work import demo

    folder = tmp_path_factory.mktemp("demo")
    demo.write(folder)
    return folder


@pytest.fixture(scope="session")
def demo_library(tmp_path_factory, demo_music):
    """The path of a library of the demo, analysed and with its playlists. Copy it before changing it."""
    from sidecut.work.ingest import analysing, training
    from tests.music import import_files, scan

    with Library(tmp_path_factory.mktemp("analysed") / "library.db") as library:
        scan(library, demo_music)
        import_files(library, *sorted(demo_music.glob("*.m3u8")))
        analysing.analyse(library)
        training.learn(library)
    return library.path


@pytest.fixture
def symlink():
    """Makes a link, where the system allows that."""

    def make(link, target):
        with suppress(OSError):
            link.symlink_to(target, target_is_directory=link.parent.joinpath(target).is_dir())
        if not link.is_symlink():
            pytest.skip("this system makes no symbolic links")

    return make


@pytest.fixture(scope="session")
def weights():
    """The folder of musicnn's weights."""
    from sidecut.work.ingest import tagger_weights

    try:
        return tagger_weights.find()
    except tagger_weights.NoWeightsError as error:
        pytest.skip(str(error))
