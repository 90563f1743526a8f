"""The ink so far, and when it is worth another look."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from airglyph.ink.geometry import step_lengths
from airglyph_protocol.drawing import Stroke

GROWTH = 1.05
"""The ink is looked at each time its length has grown by this factor, so size and speed do not matter."""

MAX_STROKES = 32
"""Ink of more strokes is no single symbol, and is not followed any further."""

_FEWEST_POINTS = 6
_MOST_POINTS = 512  # more are thinned to half as many, so that a look costs the same for any length
_FARTHEST = 1e150


class Trail:
    """Strokes that grow. Points that are not finite, or at (0, 0) as when tracking drops, are left out.

    With a `step`, in the units of the ink, looks are that far apart, as in the paper.
    """

    def __init__(self, step: float = 0.0) -> None:
        self.step = step
        self.strokes: list[Stroke] = []
        self.length = 0.0
        self._points = 0
        self._lifted = True
        self._seen = (0.0, 0)  # the length and the number of strokes at the last look

    def extend(self, points: ArrayLike, new_stroke: bool) -> None:
        self._lifted |= new_stroke
        fresh = np.atleast_2d(np.asarray(points, np.float64))[:, :2]
        fresh = fresh.compress(_usable(fresh), axis=0)
        if not len(fresh) or len(self.strokes) > MAX_STROKES:
            return
        self.strokes.append(fresh if self._lifted else np.concatenate([self.strokes.pop(), fresh]))
        self.length += float(step_lengths(self.strokes[-1][-len(fresh) - 1 :]).sum())
        self._points += len(fresh)
        self._lifted = False
        if sum(map(len, self.strokes)) > _MOST_POINTS:
            self.strokes = [_thinned(stroke, 2 * self.length / _MOST_POINTS) for stroke in self.strokes]

    def look(self) -> bool:
        """Whether the ink has grown enough, or gained a stroke, since this last said so."""
        if due := self.is_due(self._points, self.length, len(self.strokes), self._seen):
            self._seen = (self.length, len(self.strokes))
        return due

    def is_due(self, points: int, length: float, strokes: int, seen: tuple[float, int]) -> bool:
        """Whether ink with these measures is worth a look, given its length and strokes at the last."""
        if points < _FEWEST_POINTS or strokes > MAX_STROKES or not length:
            return False
        return length > seen[0] + self.step if self.step else length > GROWTH * seen[0] or strokes > seen[1]


def schedule(strokes: Sequence[Stroke], step: float = 0.0) -> dict[int, float]:
    """The looks at a drawing that arrives point by point: the ink's length by how many points have come."""
    points = np.concatenate([np.empty((0, 2)), *(stroke[:, :2] for stroke in strokes)])
    rows = _usable(points).nonzero()[0]
    owners = np.arange(len(strokes)).repeat([len(stroke) for stroke in strokes])[rows]
    moves = [0.0, *step_lengths(points[rows]).tolist()]
    rule, due, length, count, last, seen = Trail(step), {}, 0.0, 0, -1, (0.0, 0)
    for usable, (row, owner, move) in enumerate(zip(rows.tolist(), owners.tolist(), moves, strict=False), 1):
        if owner == last:
            length += move
        else:
            count, last = count + 1, owner
        if rule.is_due(usable, length, count, seen):
            due[row + 1], seen = length, (length, count)
    return due


def looks(strokes: Sequence[Stroke], stops: Iterable[int]) -> Iterator[tuple[int, Trail]]:
    """The trail after each of these rising numbers of points. It is one object, which goes on growing."""
    trail, index, passed, fed = Trail(), 0, 0, 0
    for stop in stops:
        while stop > passed + len(strokes[index]):
            trail.extend(strokes[index][fed:], new_stroke=not fed)
            index, passed, fed = index + 1, passed + len(strokes[index]), 0
        trail.extend(strokes[index][fed : stop - passed], new_stroke=not fed)
        fed = stop - passed
        yield stop, trail


def _usable(points: Stroke) -> NDArray[np.bool_]:
    reach = np.abs(points).max(axis=1, initial=0)
    return np.asarray((reach > 0) & (reach < _FARTHEST))


def _thinned(stroke: Stroke, spacing: float) -> Stroke:
    """Both ends, and a point for each `spacing` along the way."""
    marks = np.concatenate([[0.0], step_lengths(stroke).cumsum()]) // (spacing or 1)
    kept = np.diff(marks, prepend=-1) > 0
    kept[-1] = True
    return stroke.compress(kept, axis=0)
