"""What a playlist's words ask of its suggestions: its conditions always, and its name while it is short."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from sidecut.library import feedback
from sidecut.library.database import Library
from sidecut.library.playlists import Playlist
from sidecut.taste.songs import Mask, Rows
from sidecut.taste.suggest import ranking
from sidecut.work import finding
from sidecut.work.recommend.model_cache import ModelCache
from sidecut.work.recommend.results import Suggestion

#: From so many songs on, the name has no say.
NAME_FADES_AT = 10
_MEANINGLESS = re.compile(r"(?i)(new |untitled |my )?(playlist|list|untitled)?[\s\d()#]*")
_FUSION = 10  # the rank at which a song counts half, in reciprocal rank fusion


def obeying(library: Library, cache: ModelCache, playlist: Playlist) -> Mask:
    """Which songs fit the playlist's conditions, and are not reserved for others."""
    if not playlist.conditions:
        return cache.open_to(playlist)
    fitting = finding.find(library, playlist.conditions, cache.word_ranker.rank).track_ids
    return cache.open_to(playlist) & np.isin(cache.catalogue.ids, fitting)


def with_name(
    library: Library,
    cache: ModelCache,
    playlist: Playlist,
    members: Rows,
    learned: Sequence[Suggestion],
    *,
    allowed: Mask,
    count: int,
) -> list[Suggestion]:
    """The suggestions `learned` from a short playlist's songs, fused with those that its name finds."""
    say = (1 - len(members) / NAME_FADES_AT) ** 2
    if len(members) >= NAME_FADES_AT or _MEANINGLESS.fullmatch(playlist.name):
        return list(learned[:count])
    offered = cache.catalogue.ids[allowed & ~cache.space.duplicates_of(members)]
    among = offered[~np.isin(offered, feedback.dismissed(library)[playlist.id])]
    rows = cache.catalogue.rows(
        finding.find(library, playlist.name, cache.word_ranker.rank, among=among).track_ids
    )
    if not len(rows):
        return list(learned[:count])
    named = cache.catalogue.track_ids(
        ranking.varied(cache.space, members, cache.space.without_duplicates(rows[:2000]))
    )
    fused: dict[int, float] = defaultdict(float)
    for weight, ids in ((say, named), (1 - say, [each.track_id for each in learned])):
        for rank, track_id in enumerate(ids):
            fused[track_id] += weight * _FUSION / (_FUSION + rank)
    best = cache.space.without_duplicates(cache.catalogue.rows(sorted(fused, key=lambda each: -fused[each])))[
        :count
    ]
    whys = {each.track_id: each.why for each in learned}
    return [
        Suggestion(each, fused[each], whys.get(each) or f"fits the name “{playlist.name}”")
        for each in cache.catalogue.track_ids(best)
    ]
