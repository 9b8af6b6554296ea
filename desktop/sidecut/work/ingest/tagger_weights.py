"""Finding musicnn's weights. Their package needs TensorFlow, so it is located and never imported."""

import hashlib
import os
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from sidecut.errors import SidecutError

FOLDER = "MSD_musicnn"
#: The checkpoint's index and data, with their SHA-256. The package's other models have the same shapes.
FILES = {
    ".index": "87f3e0f3550c8d3bafc840374003e5c8af5eeb5ecf6add61af09a7822d3282c8",
    ".data-00000-of-00001": "8579734ee6388f799ed0def4bbd0d1fdcbeaf213ef2a9dc860917bd76a303de6",
}
_REMEDY = "Run “pip install --no-deps musicnn==0.1.0”, or name their folder in the settings."


class NoWeightsError(SidecutError):
    """Only the second pass is lost."""


def find(named: str = "") -> Path:
    """The folder of the weights: in or below the `named` one, or else the app's own or the package's."""
    if named:
        places = [Path(named), Path(named, FOLDER), Path(named, "musicnn", FOLDER)]
    else:
        package = find_spec("musicnn")
        installed = (package and package.submodule_search_locations) or []
        places = [Path(str(each), FOLDER) for each in (files("sidecut_resources"), *installed)]
    for place in places:
        if all(os.path.isfile(place / name) for name in FILES):
            return place
    missing = (
        f"are not in {named}. Name their folder in the settings." if named else f"are missing. {_REMEDY}"
    )
    raise NoWeightsError(f"No genres or moods are heard: musicnn's weights {missing}")


def read(folder: Path) -> list[bytes]:
    """The contents of `FILES`, checked."""
    try:
        contents = [(folder / name).read_bytes() for name in FILES]
    except OSError as error:
        raise NoWeightsError(f"musicnn's weights in {folder} cannot be read: {error.strerror}") from error
    if [hashlib.sha256(each).hexdigest() for each in contents] != list(FILES.values()):
        raise NoWeightsError(f"The files in {folder} are damaged, or are not {FOLDER}'s weights. {_REMEDY}")
    return contents
