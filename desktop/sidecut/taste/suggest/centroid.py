"""The nearest-centroid classifier: a song belongs in the playlists whose mean vector is nearest."""

from scipy.special import softmax

from sidecut.taste import matrices
from sidecut.taste.songs import Floats

#: A lead of 0.1 in cosine makes a playlist e times as likely. The result is not calibrated.
_TEMPERATURE = 0.1


def learn(training: Floats, labels: Floats, vectors: Floats) -> Floats:
    cosines = vectors @ matrices.unit_rows(labels.T @ training).T
    return matrices.dense(softmax(cosines / _TEMPERATURE, axis=1) * (1 + cosines) / 2)
