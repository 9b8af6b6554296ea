import numpy as np

from sidecut.sound import ivectors, training

MEANS = 12 * np.eye(4, 6, dtype=np.float32)


def test_the_mixture_survives_frames_that_are_all_alike():
    frames = np.random.default_rng(0).normal(size=(2000, 6)).astype(np.float32)
    frames[:1500] = 0
    mixture = training.fit_mixture(frames, components=8)
    assert mixture.variances.min() > 0.01
    assert np.allclose(mixture.posteriors(frames).sum(axis=0), 1)


def test_known_factors_are_recovered():
    random = np.random.default_rng(0)
    loadings, factors = random.normal(0, 0.4, (4, 6, 3)), random.normal(size=(300, 3))
    songs = [
        ((MEANS + loadings @ own)[random.integers(4, size=200)] + random.normal(size=(200, 6))).astype(
            np.float32
        )
        for own in factors
    ]
    mixture = training.fit_mixture(np.concatenate(songs)[::10], components=8)
    counts, sums = map(np.stack, zip(*map(mixture.statistics, songs), strict=True))
    learned = training.fit_loadings(counts[:200], sums[:200], rank=3)
    found = ivectors.extract(learned, counts, sums)

    # Factors are defined only up to a rotation. It is taken from the training songs, and tried on the rest.
    centred = factors - factors[:200].mean(axis=0)
    rotation = np.linalg.lstsq(found[:200], centred[:200])[0]
    assert np.mean((found[200:] @ rotation - centred[200:]) ** 2) < 0.05
    assert np.allclose(np.cov(found[:200].T), np.eye(3), atol=0.15)
