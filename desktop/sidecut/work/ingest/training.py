"""Fitting the library-wide models, and placing new songs with them."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sidecut.library import models, sounds
from sidecut.library.database import Library
from sidecut.library.models import Model
from sidecut.library.sounds import Embedding
from sidecut.sound import analysis, model
from sidecut.work.ingest import word_vectors
from sidecut.work.process.progress import Progress, unwatched

SOUND = "sound"
STORED_AS = np.float16

_VERSION = f"{analysis.VERSION}.{model.VERSION}"
_BATCH = 200


def learn(library: Library, *, progress: Progress = unwatched) -> list[str]:
    """Do whatever is due, and name the models that were fitted."""
    fitted = []
    analysed = sounds.analysed(library, analysis.VERSION)
    serving = models.serving(library, SOUND)
    if _needs_fitting(library, serving, len(analysed)):
        sample = random.Random(0).sample(analysed, min(len(analysed), model.SAMPLE))
        arrays = model.fit(list(_analyses(library, sample).values()))
        successor = models.stage(library, SOUND, arrays, version=_VERSION, basis=len(analysed))
        _place(library, successor, analysed, progress)
        models.serve(library, SOUND, successor)
        sounds.drop_outdated_places(library)
        fitted.append(SOUND)
    elif serving and (unplaced := _unplaced(library, serving, analysed)):
        _place(library, serving, unplaced, progress)
    if word_vectors.is_stale(library) and word_vectors.learn(library):
        fitted.append("words")
    return fitted


def is_due(library: Library) -> bool:
    analysed = sounds.analysed(library, analysis.VERSION)
    serving = models.serving(library, SOUND)
    return (
        _needs_fitting(library, serving, len(analysed))
        or bool(serving and _unplaced(library, serving, analysed))
        or word_vectors.is_stale(library)
    )


def learn_at(path: Path, *, progress: Progress) -> list[str]:
    """`learn`, for a child process: the memory of PyTorch and gensim goes when it does."""
    with Library(path) as library:
        return learn(library, progress=progress)


def _needs_fitting(library: Library, serving: Model | None, analysed: int) -> bool:
    if serving is None or not analysed:
        return analysed > 0
    if serving.version != _VERSION:
        return not sounds.any_outdated(library, analysis.VERSION)
    # Once the sample is full, only a much larger library is likely to hold new kinds of music.
    return analysed >= serving.basis * (1.25 if serving.basis < model.SAMPLE else 3)


def _unplaced(library: Library, serving: Model, analysed: Sequence[int]) -> list[int]:
    return (
        sorted(set(analysed) - sounds.placed_ids(library, serving.id)) if serving.version == _VERSION else []
    )


def _analyses(library: Library, track_ids: Sequence[int]) -> dict[int, analysis.Analysis]:
    return {
        track_id: analysis.Analysis(*heard) for track_id, heard in sounds.heard(library, track_ids).items()
    }


def _place(library: Library, fitted: Model, track_ids: Sequence[int], progress: Progress) -> None:
    arrays = models.arrays(library, fitted)
    for start in range(0, len(track_ids), _BATCH):
        progress(start, len(track_ids))
        if batch := _analyses(library, track_ids[start : start + _BATCH]):
            found = model.embed(arrays, list(batch.values()))
            sound, ivectors = found.sound.astype(STORED_AS), found.ivectors.astype(STORED_AS)
            rows = zip(batch, found.hubness.tolist(), map(bytes, sound), map(bytes, ivectors), strict=True)
            sounds.place(library, fitted.id, list(map(Embedding._make, rows)))
