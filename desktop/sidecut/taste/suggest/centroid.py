"""The simplest method: a song belongs with the playlists whose average song is nearest."""

from scipy.special import softmax

from sidecut.taste import views
from sidecut.taste.songs import Floats

#: A lead of 0.1 in cosine makes a playlist e times as likely. The result is not calibrated.
_TEMPERATURE = 0.1


def learn(taught: Floats, labels: Floats, vectors: Floats) -> Floats:
    cosines = vectors @ views.unit_rows(labels.T @ taught).T
    return views.dense(softmax(cosines / _TEMPERATURE, axis=1) * (1 + cosines) / 2)
