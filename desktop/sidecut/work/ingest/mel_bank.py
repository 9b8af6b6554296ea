"""The tagger's mel filters, made once for a machine, so that no worker has to load librosa."""

from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import numpy as np
import platformdirs

from sidecut.exchange.atomic import replacing
from sidecut.sound import tagger
from sidecut.sound.arrays import Floats

_NAME = f"mel-{tagger.VERSION}.npy"


def load() -> Floats:
    cache = platformdirs.user_cache_path("Sidecut", appauthor=False)
    for folder in (files("sidecut_resources"), cache):  # the self-contained app has them made at build time
        with suppress(OSError, ValueError, EOFError), (folder / _NAME).open("rb") as file:
            return np.asarray(np.load(file, allow_pickle=False), np.float32)
    made = tagger.mel_bank()
    with suppress(OSError):
        store(made, cache)
    return made


def store(bank: Floats, folder: Path) -> Path:
    with replacing(folder / _NAME) as file:
        np.save(file, bank, allow_pickle=False)
    return folder / _NAME
