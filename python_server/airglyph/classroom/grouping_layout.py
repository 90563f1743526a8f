"""The measurements of strokes that grouping weighs. Lengths are metres on a board."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from airglyph.ink.cleaning import clean_in_place
from airglyph_protocol.drawing import Stroke
from airglyph_protocol.errors import InputError

Values = NDArray[np.float64]

DOT = 0.004
"""No stroke counts as smaller than this, which is about the pen's width."""

_POINTS = 32
_STOPS = np.linspace(0, 1, _POINTS)
_FARTHEST = 1e9  # so that squared distances stay finite
_LATEST = 1e15  # milliseconds; no clock reads more
_DIRECT = 0.62  # a line's ends are at least this share of its length apart; a right angle has 0.71


@dataclass(frozen=True)
class Layout:
    """One row for each stroke that has ink. `numbers` are their places among the strokes given."""

    numbers: list[int]
    cleaned: list[Stroke]
    points: Values
    """Equally spaced from end to end."""
    times: Values
    """Of the first and last point, in milliseconds; NaN where there are none."""
    low: Values
    high: Values

    @classmethod
    def of(cls, strokes: Sequence[Stroke]) -> Self:
        lines = {number: line for number, stroke in enumerate(strokes) if (line := _line(stroke)) is not None}
        points = np.reshape([_evenly(line) for line in lines.values()], (-1, _POINTS, 2))
        times = [strokes[n][[0, -1], 2] if strokes[n].shape[1] > 2 else np.full(2, np.nan) for n in lines]
        return cls(
            list(lines),
            list(lines.values()),
            points,
            np.reshape(times, (-1, 2)),
            points.min(axis=1),
            points.max(axis=1),
        )

    def only(self, kept: NDArray[np.bool_]) -> Self:
        numbers, cleaned = list(compress(self.numbers, kept)), list(compress(self.cleaned, kept))
        return type(self)(
            numbers, cleaned, self.points[kept], self.times[kept], self.low[kept], self.high[kept]
        )

    @cached_property
    def sizes(self) -> Values:
        return size_of(self.low, self.high)

    @cached_property
    def ends(self) -> Values:
        return self.points[:, [0, -1]]

    @cached_property
    def lines(self) -> NDArray[np.bool_]:
        """Which strokes go fairly directly from one end to the other, as wires and leads do."""
        lengths = np.linalg.norm(np.diff(self.points, axis=1), axis=2).sum(axis=1)
        spans = np.linalg.norm(self.points[:, 0] - self.points[:, -1], axis=1)
        return np.asarray((spans > _DIRECT * lengths) & (spans > DOT))

    @cached_property
    def pauses(self) -> Values:
        """Milliseconds before each stroke but the first; NaN where the clock stood still or stepped back."""
        times = np.where(np.abs(self.times) < _LATEST, self.times, np.nan)
        pauses = times[1:, 0] - times[:-1, 1]
        return np.where(pauses >= 1, pauses, np.nan)

    def ink_near(self, others: Sequence[Stroke]) -> Values:
        """The points of those `others` that come within a stroke's own size of it."""
        others = [other for other in others if len(other)]
        if not (others and self.lines.any()):
            return self.points[:0]
        points = np.concatenate([other[:, :2] for other in others]).clip(-_FARTHEST, _FARTHEST)
        starts = np.cumsum([0, *map(len, others[:-1])])
        low, high = np.fmin.reduceat(points, starts), np.fmax.reduceat(points, starts)
        gaps = gap_between(low[:, None], high[:, None], self.low, self.high)
        near = (gaps < self.sizes / 2)[:, self.lines].any(axis=1)
        return self.of([others[row] for row in np.flatnonzero(near)]).points


def size_of(low: Values, high: Values) -> Values:
    """The longer side of each box. Here and below, the last axis holds x and y."""
    return np.maximum(_greater(high - low), DOT)


def gap_between(low: Values, high: Values, other_low: Values, other_high: Values) -> Values:
    """The clear space between boxes along the axis that has more; negative if they overlap."""
    return _greater(np.maximum(low - other_high, other_low - high))


def reach_beyond(low: Values, high: Values, other_low: Values, other_high: Values) -> Values:
    """How far the other box sticks out of the first; negative if it lies inside."""
    return _greater(np.maximum(low - other_low, other_high - high))


def distances(points: Values, strokes: Values) -> Values:
    """From each of `points`, of any shape, to the nearest point of each stroke, on a new last axis."""
    table = cdist(points.reshape(-1, 2), strokes.reshape(-1, 2))
    return np.asarray(table.reshape(*points.shape[:-1], *strokes.shape[:2]).min(axis=-1))


def _greater(pairs: Values) -> Values:
    return np.maximum(pairs[..., 0], pairs[..., 1])


def _line(stroke: Stroke) -> Stroke | None:
    try:
        return clean_in_place([stroke])[0].clip(-_FARTHEST, _FARTHEST)
    except InputError:
        return None


def _evenly(line: Stroke) -> Values:
    """The x and y of each point, in one row."""
    points = line.view(np.complex128)[:, 0]  # so that one call interpolates both axes
    along = np.zeros(len(points))
    np.abs(points[1:] - points[:-1]).cumsum(out=along[1:])
    return np.asarray(np.interp(_STOPS * along[-1], along, points)).view(np.float64)
