import importlib

import pytest


@pytest.fixture
def script(pytestconfig, monkeypatch):
    """Imports a script from packaging/, where each finds the others as it does when it is run."""
    monkeypatch.syspath_prepend(pytestconfig.rootpath / "packaging")
    return importlib.import_module
