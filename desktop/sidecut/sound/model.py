"""The sound model: fitted on a library's analyses, it embeds any song as one vector.

A song's embedding depends only on the song and the model. A model is a dictionary of arrays, stored under
these keys:

    mixture.*, loadings        the i-vector extractor
    NAME.centre/metric/scale   each feature's mean, whitening and weight; "instruments" is the i-vector
    axes                       the projection of the joined features
    references, smoothed       the training songs' vectors, before and after `metric.smoothed`
    crowding                   the hubness of `references`
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

import numpy as np

from sidecut.sound import ivectors, metric, timbre
from sidecut.sound.analysis import Analysis, summary_features
from sidecut.sound.arrays import Floats, unit

#: Raised whenever a stored model or embedding stops being valid.
VERSION = 1
#: The most songs that fitting reads.
SAMPLE = 1_500

Model = Mapping[str, np.ndarray]

_RANK = 200
_COMPONENTS = 64
_MIXTURE_FRAMES = 60_000
_COLUMNS = 223  # and a constant one
# Frames 46 ms apart are far from independent, so each counts for less than one observation.
_FRAME_WEIGHT = 0.2
# The features that weigh more than 1, tuned like the constants of `metric`.
_WEIGHTS = {"instruments": 2.0, "colours": 2.0, "voices": 2.0, "chords": 1.5, "bass": 1.5, "tuning": 1.5}


@dataclass(frozen=True, slots=True)
class Embedding:
    """A row for each song. The similarity of two is `sound[i] @ sound[j] - (hubness[i] + hubness[j]) / 2`."""

    sound: Floats  # unit rows
    hubness: Floats
    ivectors: Floats  # unit rows


def fit(analyses: Sequence[Analysis]) -> dict[str, np.ndarray]:
    """Learn from one song or more. Of a longer list, `SAMPLE` are drawn."""
    from sidecut.sound import training

    chosen = np.random.default_rng(0).permutation(len(analyses))[:SAMPLE]
    sample = [analyses[index] for index in sorted(chosen)]
    background = _mixture_frames(sample)
    mixture = training.fit_mixture(background, components=min(_COMPONENTS, len(background) // 100 + 1))
    model = {f"mixture.{field.name}": getattr(mixture, field.name) for field in fields(mixture)}

    parts, counts, sums = _statistics(sample, mixture)
    loadings = training.fit_loadings(counts, sums, rank=min(_RANK, len(sample) // 2 + 1))
    model["loadings"] = loadings
    model |= {f"{name}.metric": metric.whitening(each) for name, each in parts.items()}
    model["instruments.metric"] = ivectors.shift_metric(loadings)
    features = _by_song(parts, ivectors.extract(loadings, counts, sums))
    for name, rows in features.items():
        model[f"{name}.centre"] = rows.mean(axis=0)
        weight = _WEIGHTS.get(name, 1.0) / metric.rms_similarity(_whitened(model, name, rows))
        model[f"{name}.scale"] = np.array(weight**0.5, np.float32)

    concatenated = _concatenated(model, features)
    axes = metric.principal_axes(concatenated, count=min(_COLUMNS, len(sample)))
    model["axes"] = axes @ metric.neighbour_whitening(unit(concatenated @ axes))
    references = model["references"] = _projected(model, concatenated)
    model["crowding"] = metric.hubness(references, references)
    model["smoothed"] = metric.smoothed(references, references, model["crowding"])
    return model


def embed(model: Model, analyses: Sequence[Analysis]) -> Embedding:
    """Embed songs with a model from `fit`, whether or not it has seen them."""
    mixture = ivectors.Mixture(*(model[f"mixture.{field.name}"] for field in fields(ivectors.Mixture)))
    sound = np.empty((len(analyses), model["references"].shape[1]), np.float32)
    hubness = np.empty(len(analyses), np.float32)
    factors = np.empty((len(analyses), model["loadings"].shape[2]), np.float32)
    for start in range(0, len(analyses), ivectors.BATCH):
        batch = slice(start, start + ivectors.BATCH)
        parts, counts, sums = _statistics(analyses[batch], mixture)
        factors[batch] = ivectors.extract(model["loadings"], counts, sums)
        projected = _projected(model, _concatenated(model, _by_song(parts, factors[batch])))
        sound[batch] = metric.smoothed(projected, model["references"], model["crowding"])
        hubness[batch] = metric.hubness(sound[batch], model["smoothed"])
    # A model fitted on one song gives i-vectors of zero, which still need a direction.
    return Embedding(sound, hubness, unit(factors + 1e-6))


def _mixture_frames(analyses: Sequence[Analysis]) -> Floats:
    """About `_MIXTURE_FRAMES` frames, evenly from every song."""
    each = _MIXTURE_FRAMES // len(analyses)
    songs = (timbre.observations(timbre.unpack(analysis.frames)) for analysis in analyses)
    return np.concatenate([frames[:: len(frames) // each + 1].copy() for frames in songs])


def _statistics(
    analyses: Sequence[Analysis], mixture: ivectors.Mixture
) -> tuple[dict[str, Floats], Floats, Floats]:
    """Each feature by song and part, and the songs' Baum-Welch counts and sums."""
    features, statistics = [], []
    for analysis in analyses:
        frames = timbre.unpack(analysis.frames)
        features.append(summary_features(analysis.summary) | timbre.features(frames))
        statistics.append(mixture.statistics(timbre.observations(frames)))
    counts, sums = (np.stack(each) * _FRAME_WEIGHT for each in zip(*statistics, strict=True))
    return {name: np.stack([song[name] for song in features]) for name in features[0]}, counts, sums


def _by_song(parts: Mapping[str, Floats], factors: Floats) -> dict[str, Floats]:
    return {name: each.mean(axis=1) for name, each in parts.items()} | {"instruments": factors}


def _whitened(model: Model, name: str, rows: Floats) -> Floats:
    """One feature, centred and whitened, as unit rows."""
    return unit((rows - model[f"{name}.centre"]) @ model[f"{name}.metric"])


def _concatenated(model: Model, features: Mapping[str, Floats]) -> Floats:
    return unit(
        np.hstack([_whitened(model, name, features[name]) * model[f"{name}.scale"] for name in features])
    )


def _projected(model: Model, concatenated: Floats) -> Floats:
    # The constant column gives a direction to a song that is exactly the mean, as an only song is.
    return unit(np.pad(concatenated @ model["axes"], ((0, 0), (0, 1)), constant_values=0.01))
