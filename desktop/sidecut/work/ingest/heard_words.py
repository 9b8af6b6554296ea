"""Choosing the words heard in each tagged track, by the tagger's rules and the library's own tags."""

import hashlib
import os

from sidecut import names
from sidecut.library import taggings, terms, tracks
from sidecut.library.database import Library
from sidecut.library.tracks import Track
from sidecut.sound import teaching, vocabulary
from sidecut.sound.teaching import Example

_BATCH = 500
_NO_GENRE = {"other", "misc", "miscellaneous", "music", "genre", "default"}  # what rippers fill in


def update(library: Library) -> None:
    """Give words to newly tagged tracks, and to all if the tags or corrections that teach have changed."""
    with library.snapshot():
        ids, embeddings = taggings.embeddings(library, taggings.with_written_terms(library, teaching.SAMPLE))
        examples = _examples(library, ids.tolist())
    taught_by = repr((vocabulary.GENRES, vocabulary.QUALITIES, examples)).encode(errors="replace")
    digest = hashlib.sha256(taught_by).hexdigest()[:12]
    if not (unworded := taggings.unworded(library, digest)):
        return
    taught = teaching.fit(embeddings, examples)
    for start in range(0, len(unworded), _BATCH):
        with library.snapshot():
            ids, embeddings = taggings.embeddings(library, unworded[start : start + _BATCH])
            probabilities = taggings.probabilities(library, batch := ids.tolist()).rows
            known = tracks.by_id(library, batch)
        if batch:
            heard = teaching.words(taught, probabilities, embeddings, [_genres(known[id_]) for id_ in batch])
            taggings.store_words(library, dict(zip(batch, heard, strict=True)), digest)


def _examples(library: Library, track_ids: list[int]) -> list[Example]:
    """Terms found online describe an artist and not a song, so they do not teach."""
    known, sources = tracks.by_id(library, track_ids), terms.with_sources(library, track_ids)
    return [
        Example(
            [term for term, source in sources[id_].items() if source in (terms.FROM_FILE, terms.FROM_USER)],
            _genres(track := known[id_]),
            names.fold(track.artist or track.album or os.path.dirname(track.path)),
        )
        for id_ in track_ids
    ]


def _genres(track: Track) -> list[str]:
    own = names.terms_in(track.genres)
    return [genre for genre in own if genre not in _NO_GENRE and not names.is_placeholder(genre)]
