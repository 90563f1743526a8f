"""The straight legs that a hand-drawn wire stands for. Lengths are metres on a board."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from airglyph.ink.geometry import spread, step_lengths
from airglyph_protocol.drawing import Stroke

SHORTEST = 0.02
"""Of a wire."""

_POINTS = 56
_SHORTEST_LEG = 0.04  # at the end of a wire that bends; between two bends, a shorter one is a mere step
_ROUNDING = 0.04  # on each side of a corner, at most this is not judged
_HOOK, _HOOK_SHARE = 0.03, 0.15  # at each end, the lesser of this length and this share is not judged
_TREMOR, _WOBBLE = 0.002, 0.06  # ink strays from its leg by at most this length plus this share of the leg
_FARTHEST = 0.045  # and never by more than this, or a long wire would swallow a short leg
_DETOUR = 1.12  # the ink's length over the leg's: a zigzag or a coil is longer
_LEVEL = math.tan(math.radians(15))  # a leg this near an axis was meant to lie along it
_BENDS = np.arange(2, _POINTS - 2)  # the points at which a wire may bend
_BETWEEN = np.maximum(_BENDS - _BENDS[:, None] + 1.0, 1)  # the points from one bend to another
_OUT_OF_ORDER = np.where(_BETWEEN > 1, 0, np.inf)


class Shape(NamedTuple):
    """A wire's ends and corners. `axes` has 0 for each horizontal leg, and 1 for each vertical one.

    A slanting wire has one leg and no axes.
    """

    corners: Stroke
    axes: tuple[int, ...]


def shape_of(strokes: Sequence[Stroke]) -> Shape | None:
    """One leg, or two or three at right angles; None if the ink is nothing of the kind."""
    points = spread([_chained(strokes)], _POINTS)
    length = float(step_lengths(points).sum())
    if length < SHORTEST:
        return None
    # `spread` leaves out half a step at each end.
    points[[0, -1]] += (points[[0, -1]] - points[[1, -2]]) / 2
    hook = round(min(_HOOK / length, _HOOK_SHARE) * _POINTS)
    if (direction := _direction(points[hook : _POINTS - hook])) is not None:
        return _straight(points, points[hook : _POINTS - hook].mean(axis=0), direction)
    return next(filter(None, (_bent(points, hook, *legs) for legs in _likeliest_legs(points))), None)


def _chained(strokes: Sequence[Stroke]) -> Stroke:
    """The strokes as one line, each joined on by whichever ends are nearest."""
    line = strokes[0][:, :2]
    for stroke in strokes[1:]:
        ways = [(head, tail) for head in (line, line[::-1]) for tail in (stroke[:, :2], stroke[::-1, :2])]
        line = np.vstack(min(ways, key=lambda way: math.dist(way[0][-1], way[1][0])))
    return line


def _direction(points: Stroke) -> Stroke | None:
    """The unit vector along which the points run, if they run straight."""
    centred = points - points.mean(axis=0)
    (xx, xy), (_, yy) = (centred.T @ centred).tolist()
    angle = math.atan2(2 * xy, xx - yy) / 2
    direction = np.array([math.cos(angle), math.sin(angle)])
    run = float((points[-1] - points[0]) @ direction)
    stray = np.abs(centred @ (-direction[1], direction[0])).max()
    if stray > min(_TREMOR + _WOBBLE * abs(run), _FARTHEST):
        return None
    if step_lengths(points).sum() > _DETOUR * abs(run) + 4 * _TREMOR:
        return None
    return direction if run > 0 else -direction


def _axis(direction: Stroke) -> int | None:
    axis = int(np.abs(direction).argmax())
    return axis if abs(direction[1 - axis]) <= _LEVEL * abs(direction[axis]) else None


def _straight(points: Stroke, middle: Stroke, direction: Stroke) -> Shape | None:
    if (axis := _axis(direction)) is not None:
        direction = np.eye(2)[axis] * np.sign(direction[axis])
    along = (points - middle) @ direction
    if np.ptp(along) < SHORTEST:
        return None
    return Shape(middle + np.outer([along.min(), along.max()], direction), () if axis is None else (axis,))


def _likeliest_legs(points: Stroke) -> Iterator[tuple[list[int], tuple[int, ...]]]:
    """For two legs, then three, along alternate axes: the points that end them best, and their axes."""
    across = (points - points.mean(axis=0)).T[::-1]  # what stays level in a leg along each axis
    sums, squares = np.zeros((2, 2, _POINTS + 1))
    across.cumsum(axis=1, out=sums[:, 1:])
    (across**2).cumsum(axis=1, out=squares[:, 1:])

    def scatter(first: slice, last: slice, count: NDArray[np.number]) -> Stroke:
        """By axis, first point and last point."""
        total = sums[:, None, last] - sums[:, first, None]
        return np.asarray(squares[:, None, last] - squares[:, first, None] - total**2 / count)

    bends, after_bends = slice(2, _POINTS - 2), slice(3, _POINTS - 1)
    head = scatter(slice(1), after_bends, _BENDS + 1)[:, 0]
    tail = scatter(bends, slice(_POINTS, None), _POINTS - _BENDS[:, None])[..., 0]
    axis, bend = divmod(int((head + tail[::-1]).argmin()), len(_BENDS))
    yield [0, bend + 2, _POINTS - 1], (axis, 1 - axis)

    misfit = head[..., None] + scatter(bends, after_bends, _BETWEEN)[::-1] + tail[:, None] + _OUT_OF_ORDER
    axis, first, second = map(int, np.unravel_index(misfit.argmin(), misfit.shape))
    yield [0, first + 2, second + 2, _POINTS - 1], (axis, 1 - axis, axis)


def _bent(points: Stroke, hook: int, cuts: list[int], axes: tuple[int, ...]) -> Shape | None:
    """Legs along these axes, with their ends and corners at the points that `cuts` numbers."""
    corners, step = points[cuts], float(step_lengths(points).mean())
    for leg, (begin, end) in enumerate(pairwise(cuts)):
        if 0 < leg < len(axes) - 1 and math.dist(points[begin], points[end]) < _SHORTEST_LEG:
            corners[leg : leg + 2, 1 - axes[leg]] = points[begin : end + 1, 1 - axes[leg]].mean()
            continue
        rounding = max(1, min((end - begin) // 6, round(_ROUNDING / step)))
        body = points[
            begin + (rounding if leg else hook) : end + 1 - (rounding if leg < len(axes) - 1 else hook)
        ]
        direction = _direction(body) if len(body) > 1 else None
        if direction is None or _axis(direction) != axes[leg]:
            return None
        corners[leg : leg + 2, 1 - axes[leg]] = body[:, 1 - axes[leg]].mean()
    if len(axes) == 3 and math.dist(*corners[1:3]) < _SHORTEST_LEG and _doubles_back(corners):
        return None
    return Shape(corners, axes) if step_lengths(corners)[[0, -1]].min() >= _SHORTEST_LEG else None


def _doubles_back(corners: Stroke) -> bool:
    return bool((corners[1] - corners[0]) @ (corners[3] - corners[2]) < 0)
