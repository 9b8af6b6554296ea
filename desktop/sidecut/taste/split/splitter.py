"""From the songs' scores on an axis to two named sides."""

from dataclasses import dataclass, replace
from types import MappingProxyType

import numpy as np

from sidecut.taste import naming
from sidecut.taste.songs import Doubles, Floats, Mask, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.split.axis import Axis, Pins, follows, pinned
from sidecut.taste.split.result import Split

#: Pinned songs sit at -1 and 1, and all others within this.
_UNPINNED_RANGE = 0.95
#: The share of a position that comes from the song's rank, so that a cut can fall between any two songs.
_RANK_SHARE = 0.01
#: A song is doubtful when it is nearer to the cut than this share of its side's median distance.
_DOUBT = 0.35
_NO_PINS: Pins = MappingProxyType({})


@dataclass(frozen=True, slots=True)
class Splitter:
    space: SongSpace
    rows: Rows
    axis: Axis

    def arrange(self, pins: Pins = _NO_PINS, *, even: bool = False, cut: float | None = None) -> Split:
        """Split around `pins`: into halves if `even`, else at `cut`, else at the natural cut.

        The result depends on the arguments alone, so earlier arguments bring an earlier split back.
        """
        indices, pinned_sides = pinned(pins)
        scores = self.axis.scores(pins)
        free = np.ones(len(scores), bool)
        free[indices] = False
        positions = _positions(scores, self.rows)
        positions[indices] = pinned_sides

        if even:
            below = (len(scores) + int(np.median(positions) < 0)) // 2
        elif cut is not None:
            below = int((positions < cut).sum())
        else:
            lower = (scores[free] < 0).sum() + (scores[free] == 0).sum() // 2
            below = int(lower + (pinned_sides < 0).sum())
        below = min(max(below, 1), len(scores) - 1)
        below = min(max(below, int((pinned_sides < 0).sum())), len(scores) - int((pinned_sides > 0).sum()))
        low, high = np.r_[-1.0, np.sort(positions), 1.0][below : below + 2]
        if even or cut is None or not low < np.float32(cut) <= high:
            cut = float(np.float32((low + high) / 2))

        sides = (positions >= cut).astype(np.int8)
        doubtful = (_near_cut(positions - cut) | (scores == 0)) & free
        groups = self.rows[sides == 0], self.rows[sides == 1]
        a, b = (naming.name(self.space, *pair, leading=self.axis.traits) for pair in (groups, groups[::-1]))
        # Songs that are all of one year can be cut by era, but the names that they then get are chance.
        is_as_asked = not self.axis.traits or any(
            each.kind in self.axis.traits for each in a.traits + b.traits
        )
        return Split(
            positions,
            cut,
            sides,
            doubtful,
            *self._describe(a, b, positions, sides == 1),
            real=self.axis.real,
            traits=tuple((trait.kind, trait.text) for trait in a.traits + b.traits),
            clarity=(a.strength + b.strength) / 2 * is_as_asked,
            is_clear=self.axis.real and not a.is_partial and not b.is_partial,
        )

    def oriented(self, first_side: Rows) -> "Splitter":
        """This split or its mirror image: the one that has most of the songs at these indices on side 0."""
        scores = self.axis.scores
        if np.sign(scores({})[first_side]).sum() <= 0:
            return self
        mirrored = replace(
            self.axis, scores=lambda pins: -scores({at: 1 - side for at, side in pins.items()})
        )
        return replace(self, axis=mirrored)

    def _describe(
        self, a: naming.Name, b: naming.Name, positions: Floats, second: Mask
    ) -> tuple[tuple[str, str], str]:
        texts = (naming.beside(a, b), naming.beside(b, a)) if a.text != b.text else ("", "")
        first_name = texts[0] or self._like(self.rows[positions.argmin()]) or "Side A"
        second_name = texts[1] or self._like(self.rows[positions.argmax()]) or "Side B"
        if a.is_partial and b.is_partial:
            line = "No one genre, artist, era or quality of sound sets the sides apart."
        else:
            one, other = (naming.summary(name.traits) or "mixed" for name in (a, b))
            line = f"One side: {one}. The other: {other}."
        songs = self.space.collection.songs
        if follows(second, np.array([bool(songs[row].all_terms) for row in self.rows])):
            line += " Most songs of one side have no genre, so they may be less alike than they seem."
        names = first_name, second_name if second_name != first_name else "Side B"
        return names, line if self.axis.real else f"There is no real divide here. {line}"

    def _like(self, row: int) -> str:
        """A side that no word fits is called after the song that lies deepest in it."""
        song = self.space.collection.songs[row]
        title = song.title or song.file_name
        return f"Like “{title}”" if title and self.space.known[row] else ""


def _positions(scores: Doubles, rows: Rows) -> Floats:
    """Distinct positions in the order of `scores`. Ties break at random, never by row."""
    tie_breaks = np.random.default_rng(0).permutation(len(rows))[rows.argsort().argsort()]
    ranks = np.empty(len(scores))
    ranks[np.lexsort((tie_breaks, scores))] = np.linspace(-1, 1, len(scores))
    scaled = scores / (np.abs(scores).max() or 1)
    return np.asarray(_UNPINNED_RANGE * ((1 - _RANK_SHARE) * scaled + _RANK_SHARE * ranks), dtype=np.float32)


def _near_cut(offsets: Floats) -> Mask:
    near = np.zeros(len(offsets), bool)
    for side in (offsets < 0, offsets >= 0):
        if side.any():
            near[side] = np.abs(offsets[side]) < _DOUBT * np.abs(np.median(offsets[side]))
    return near
