"""Topics: the one way in which any part of Sidecut learns that what it holds is stale.

Every write names the topics that it changes, and each of them gets a new revision in the same transaction.
A consumer, such as a view, a cache or a background job, declares the topics that it reads and compares their
revisions with those that it saw last. A revision is a random number, so a library that was restored from a
backup never repeats one.
"""

from collections.abc import Mapping
from typing import Literal

Topic = Literal[
    "folders",  # the music folders, or a request to scan them
    "tracks",  # which tracks there are, with their paths, states and tags
    "problems",  # the files that could not be read, or a request to try them again
    "offers",  # the playlist files that a scan found
    "sounds",  # the tracks' descriptors and features
    "models",  # the fitted models, and the tracks' embeddings under them
    "fits",  # which generation of the recommender's kept fits is the latest
    "lookups",  # the cached answers of the online services
    "namesakes",  # which artist the user says that a name stands for
    "terms",  # what look-ups, the tagger and the user have added to tracks' terms, or taken away
    "playlists",  # playlists, their entries and parents, and the user's word on which songs belong in them
    "smart",  # the songs that smart playlists have at the moment
    "feedback",  # ratings, exclusions and corrections of terms
    "destinations",  # the destinations and their choices, or a request to sync them
    "synced",  # how the last sync of each destination went
    "incoming",  # which playlist files have edits that are not merged yet
    "plays",
    "settings",
]
Revisions = Mapping[Topic, int]


def changed(before: Revisions, now: Revisions) -> set[Topic]:
    return {topic for topic in {*before, *now} if before.get(topic) != now.get(topic)}
