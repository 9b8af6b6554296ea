"""Made-up libraries of any size, in which each artist belongs to one scene that shows in every view."""

from dataclasses import dataclass, replace

import numpy as np

from sidecut.taste.songs import DESCRIPTORS, Collection, Song

SONGS_AN_ALBUM = 4
SONGS_AN_ARTIST = 8
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


@dataclass(frozen=True)
class MadeUp:
    collection: Collection
    scenes: np.ndarray  # of each song

    def playlists(self, *, share=0.6, scenes=None):
        """For each scene, or the first few, about `share` of its songs."""
        chosen = np.random.default_rng(1).random(len(self.scenes)) < share
        return {
            scene: np.flatnonzero(chosen & (self.scenes == scene))
            for scene in range(scenes or self.scenes.max() + 1)
        }


def made_up(songs=320, *, scenes=4, dimensions=24, noise=1.0, seed=0):
    """Scene `n` has the term "scene n", a tempo that rises with `n`, and its own place among the vectors."""
    random = np.random.default_rng(seed)
    artist_of = np.arange(songs) // SONGS_AN_ARTIST
    scene_of = artist_of % scenes
    vocabulary = ["".join(word) for word in random.choice(_SYLLABLES, (20 + songs // 3, 3))]

    def phrases(count, length):
        places = (len(vocabulary) ** random.random((count, length))).astype(int) - 1  # Zipf's law
        return [" ".join(vocabulary[place] for place in phrase) for phrase in places]

    def vectors():
        centres, artists, own = (
            random.standard_normal((n, dimensions), np.float32) for n in (scenes, songs, songs)
        )
        points = centres[scene_of] + np.float32(noise) * (artists[artist_of] + own)
        return points / np.linalg.norm(points, axis=1, keepdims=True)

    titles, albums, tags = phrases(songs, 3), phrases(songs, 2), phrases(songs, 6)
    names = [
        " ".join(random.choice(vocabulary[:500], 2)) + f" {n}" for n in range(songs // SONGS_AN_ARTIST + 1)
    ]
    years = random.integers(1960, 2025, songs)
    made = [
        Song(
            title=titles[row],
            artists=(names[artist],),
            album=f"{albums[row // SONGS_AN_ALBUM]} {row // SONGS_AN_ALBUM}",
            year=int(years[row // SONGS_AN_ALBUM]),
            duration=150.0 + 10 * (row % 20),
            terms=(f"scene {artist % scenes}", *dict.fromkeys(tags[artist].split())),
        )
        for row, artist in enumerate(artist_of)
    ]
    descriptors = random.standard_normal((songs, len(DESCRIPTORS)), np.float32)
    descriptors[:, DESCRIPTORS.index("tempo")] += 70 + 100 * scene_of / scenes
    collection = Collection(made, descriptors, vectors(), np.zeros(songs, np.float32), vectors(), vectors())
    return MadeUp(collection, scene_of)


def untagged(collection):
    return replace(
        collection, songs=[Song()] * len(collection.songs), word_vectors=collection.word_vectors[:, :0]
    )


def unanalysed(collection, rows=slice(None)):
    descriptors, sound, ivectors = (
        a.copy() for a in (collection.descriptors, collection.sound, collection.ivectors)
    )
    descriptors[rows], sound[rows], ivectors[rows] = np.nan, 0, 0
    return replace(collection, descriptors=descriptors, sound=sound, ivectors=ivectors)


def only_tags(songs):
    nothing = np.zeros((len(songs), 0), np.float32)
    descriptors = np.full((len(songs), len(DESCRIPTORS)), np.nan, np.float32)
    return Collection(songs, descriptors, nothing, np.zeros(len(songs), np.float32), nothing, nothing)
