"""What is learned from a library's sound, and how any song is then placed in it.

A model is a dictionary of plain arrays. A song's place depends only on the song and the model.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

import numpy as np

from sidecut.sound import ivectors, metric, timbre
from sidecut.sound.analysis import Analysis, summary_views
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
# The say of the views that count for more than one, tuned like the constants of `metric`.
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
    background = _background(sample)
    mixture = training.fit_mixture(background, components=min(_COMPONENTS, len(background) // 100 + 1))
    model = {f"mixture.{field.name}": getattr(mixture, field.name) for field in fields(mixture)}

    parts, counts, sums = _measure(sample, mixture)
    loadings = training.fit_loadings(counts, sums, rank=min(_RANK, len(sample) // 2 + 1))
    model["loadings"] = loadings
    model |= {f"{name}.metric": metric.whitening(each) for name, each in parts.items()}
    model["instruments.metric"] = ivectors.shift_metric(loadings)
    views = _views(parts, ivectors.extract(loadings, counts, sums))
    for name, rows in views.items():
        model[f"{name}.centre"] = rows.mean(axis=0)
        say = _WEIGHTS.get(name, 1.0) / metric.spread(_directions(model, name, rows))
        model[f"{name}.scale"] = np.array(say**0.5, np.float32)

    joined = _joined(model, views)
    axes = metric.principal_axes(joined, count=min(_COLUMNS, len(sample)))
    model["axes"] = axes @ metric.damping(unit(joined @ axes))
    references = model["references"] = _placed(model, joined)
    model["crowding"] = metric.hubness(references, references)
    model["smoothed"] = metric.smoothed(references, references, model["crowding"])
    return model


def embed(model: Model, analyses: Sequence[Analysis]) -> Embedding:
    """Place songs with a model from `fit`, whether or not it has seen them."""
    mixture = ivectors.Mixture(*(model[f"mixture.{field.name}"] for field in fields(ivectors.Mixture)))
    sound = np.empty((len(analyses), model["references"].shape[1]), np.float32)
    hubness = np.empty(len(analyses), np.float32)
    factors = np.empty((len(analyses), model["loadings"].shape[2]), np.float32)
    for start in range(0, len(analyses), ivectors.BATCH):
        batch = slice(start, start + ivectors.BATCH)
        parts, counts, sums = _measure(analyses[batch], mixture)
        factors[batch] = ivectors.extract(model["loadings"], counts, sums)
        placed = _placed(model, _joined(model, _views(parts, factors[batch])))
        sound[batch] = metric.smoothed(placed, model["references"], model["crowding"])
        hubness[batch] = metric.hubness(sound[batch], model["smoothed"])
    # The model of an only song has no factors to tell, and its rows still need a direction.
    return Embedding(sound, hubness, unit(factors + 1e-6))


def _background(analyses: Sequence[Analysis]) -> Floats:
    """About `_MIXTURE_FRAMES` frames, evenly from every song."""
    each = _MIXTURE_FRAMES // len(analyses)
    songs = (timbre.observations(timbre.unpack(analysis.frames)) for analysis in analyses)
    return np.concatenate([frames[:: len(frames) // each + 1].copy() for frames in songs])


def _measure(
    analyses: Sequence[Analysis], mixture: ivectors.Mixture
) -> tuple[dict[str, Floats], Floats, Floats]:
    """Each view by song and part, and the songs' Baum-Welch counts and sums."""
    views, statistics = [], []
    for analysis in analyses:
        frames = timbre.unpack(analysis.frames)
        views.append(summary_views(analysis.summary) | timbre.features(frames))
        statistics.append(mixture.statistics(timbre.observations(frames)))
    counts, sums = (np.stack(each) * _FRAME_WEIGHT for each in zip(*statistics, strict=True))
    return {name: np.stack([song[name] for song in views]) for name in views[0]}, counts, sums


def _views(parts: Mapping[str, Floats], factors: Floats) -> dict[str, Floats]:
    return {name: each.mean(axis=1) for name, each in parts.items()} | {"instruments": factors}


def _directions(model: Model, name: str, rows: Floats) -> Floats:
    """How each song departs from the library's usual in one view, as a unit row."""
    return unit((rows - model[f"{name}.centre"]) @ model[f"{name}.metric"])


def _joined(model: Model, views: Mapping[str, Floats]) -> Floats:
    return unit(np.hstack([_directions(model, name, views[name]) * model[f"{name}.scale"] for name in views]))


def _placed(model: Model, joined: Floats) -> Floats:
    # The constant column gives a direction to a song that is exactly the usual one, as an only song is.
    return unit(np.pad(joined @ model["axes"], ((0, 0), (0, 1)), constant_values=0.01))
