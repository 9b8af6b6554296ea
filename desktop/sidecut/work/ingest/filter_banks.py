"""The filter banks, made once for a machine: loading librosa costs as much as analysing two albums."""

from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import platformdirs

from sidecut.exchange.atomic import replacing
from sidecut.library.models import Arrays
from sidecut.sound import analysis, tagger
from sidecut.sound.banks import make_banks

_NAME = f"banks-{analysis.VERSION}.{tagger.VERSION}.npz"


def filter_banks() -> Arrays:
    cache = platformdirs.user_cache_path("Sidecut", appauthor=False)
    for folder in (files("sidecut_resources"), cache):  # the self-contained app has them made at build time
        with suppress(OSError, ValueError, EOFError, BadZipFile), (folder / _NAME).open("rb") as file:
            return dict(np.load(file, allow_pickle=False))
    made = make_banks()
    with suppress(OSError):
        store(made, cache)
    return made


def store(banks: Arrays, folder: Path) -> Path:
    with replacing(folder / _NAME) as file:
        np.savez(file, allow_pickle=False, **banks)
    return folder / _NAME
