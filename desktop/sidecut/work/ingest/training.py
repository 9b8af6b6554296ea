"""Fitting the library's sound model, and embedding new songs with it."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from sidecut.library import models, sounds
from sidecut.library.database import Library
from sidecut.library.models import Model
from sidecut.library.sounds import Embedding
from sidecut.sound import analysis, model
from sidecut.work.ingest import word_vectors
from sidecut.work.process.progress import Progress, unwatched

SOUND, STORED_AS = sounds.MODEL, sounds.STORED_AS

_VERSION = f"{analysis.FEATURES_SINCE}.{model.VERSION}"
_BATCH = 200


class Due(NamedTuple):
    """The tracks to embed, and the model to do it with; None if a new one is to be fitted first."""

    track_ids: list[int]
    model: Model | None


def learn(library: Library, *, progress: Progress = unwatched) -> list[str]:
    """Bring the sound model and the word vectors up to date, and name those that were fitted anew."""
    fitted = [SOUND] if learn_sound(library, progress=progress) else []
    return [*fitted, "words"] if word_vectors.is_stale(library) and word_vectors.learn(library) else fitted


def learn_sound(library: Library, *, progress: Progress) -> bool:
    """Returns whether a new model was fitted. It serves only once every analysed song is embedded."""
    track_ids, serving = due(library)
    if not track_ids:
        return False
    chosen = serving or _fit(library, track_ids)
    _embed(library, chosen, track_ids, progress)
    models.serve(library, SOUND, chosen)
    if not serving:
        sounds.drop_outdated_embeddings(library)
    return not serving


def due(library: Library) -> Due:
    since, serving = analysis.FEATURES_SINCE, models.serving(library, SOUND)
    if serving and serving.version != _VERSION:
        if sounds.any_outdated(library, since):  # the old model serves until all have their new features
            return Due([], None)
    elif serving:
        # Once the sample is full, only a much larger library is likely to hold new kinds of music.
        outgrown_at = serving.basis * (1.25 if serving.basis < model.SAMPLE else 3)
        if sounds.count_analysed(library, since) < outgrown_at:
            return Due(sounds.unembedded(library, since, serving.id), serving)
    return Due(sounds.analysed(library, since), None)


def _fit(library: Library, track_ids: Sequence[int]) -> Model:
    sample = random.Random(0).sample(track_ids, min(len(track_ids), model.SAMPLE))
    arrays = model.fit(list(_analyses(library, sample).values()))
    return models.stage(library, SOUND, arrays, version=_VERSION, basis=len(track_ids))


def _analyses(library: Library, track_ids: Sequence[int]) -> dict[int, analysis.Analysis]:
    return {id_: analysis.Analysis(*stored) for id_, stored in sounds.analyses(library, track_ids).items()}


def _embed(library: Library, fitted: Model, track_ids: Sequence[int], progress: Progress) -> None:
    arrays = models.arrays(library, fitted)
    for start in range(0, len(track_ids), _BATCH):
        progress(start, len(track_ids))
        if batch := _analyses(library, track_ids[start : start + _BATCH]):
            found = model.embed(arrays, list(batch.values()))
            sound, ivectors = found.sound.astype(STORED_AS), found.ivectors.astype(STORED_AS)
            rows = zip(batch, found.hubness.tolist(), map(bytes, sound), map(bytes, ivectors), strict=True)
            sounds.store_embeddings(library, fitted.id, list(map(Embedding._make, rows)))
