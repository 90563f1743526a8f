"""What a simulated hand means to draw: which stretch of which line, in which order and direction.

Points are complex numbers, `x + iy`, and lengths are fractions of the symbol's size without its leads.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from airglyph_protocol.drawing import Stroke

Points: TypeAlias = NDArray[np.complex128]

_CORNER = np.radians(40)
_CORNER_PAUSE = 0.05
"""The pen rests at a corner for as long as it takes to draw this length."""
_RUN_ON = 2.0
"""How far a line is continued past each end, for overshoot and long leads."""
_TOUCHING = 1e-3
_USUAL_LEAD, _LEAD_SPREAD, _LONGEST_LEAD = 0.17, 0.55, 1.5
_COPIES_LEADS = 0.2
_UNEVEN_LEADS = 2.0
"""The share of drawings whose leads are about as long as the clean ones. The rest have stubs."""


@dataclass(frozen=True)
class Line:
    """A clean stroke, as the stretch from `start` to `end` of its template's route.

    `leads` are the lengths of the straight wires that it begins and ends with, or 0.
    """

    start: float
    end: float
    closed: bool
    corners: tuple[float, ...]
    leads: tuple[float, float]
    centre: complex


class Movement(NamedTuple):
    """The pen goes from `start` to `end` on the route, which lie on line number `line`."""

    line: int
    start: float
    end: float


class Template:
    """Clean strokes, prepared once to be redrawn many times.

    All lines lie end to end on one route: the pen is at `points[i]` after travelling `route[i]`.
    A stroke that ends on one of `terminals` ends in a lead, which people draw at any length.
    """

    def __init__(self, strokes: Sequence[Stroke], terminals: Sequence[tuple[float, float]] = ()) -> None:
        paths = [stroke[:, 0] + 1j * stroke[:, 1] for stroke in strokes]
        near = _TOUCHING * _frame(paths)[1]
        paths = [path[np.r_[True, np.abs(np.diff(path)) > near * _TOUCHING]] for path in paths]
        joints = [complex(*terminal) for terminal in terminals]
        wired = [
            [any(abs(path[end] - joint) < near for joint in joints) for end in (0, -1)] for path in paths
        ]
        bodies = [
            path[int(first) : len(path) - last] for path, (first, last) in zip(paths, wired, strict=True)
        ]
        centre, size = _frame(bodies)
        if size <= near:
            (centre, size), wired = _frame(paths), [[False, False]] * len(paths)

        self.lines: list[Line] = []
        routes, points, travelled = [], [], 0.0
        for path, leads in zip(paths, wired, strict=True):
            line, route, along = _lay_out((path - centre) / (size or 1), leads, travelled)
            self.lines.append(line)
            routes.append(route)
            points.append(along)
            travelled = route[-1] + 1
        self.route: NDArray[np.float64] = np.concatenate(routes)
        self.points: Points = np.concatenate(points)
        self.centres: Points = np.array([line.centre for line in self.lines])

    def at(self, travelled: NDArray[np.float64]) -> Points:
        """Where the pen is after each of these distances along the route."""
        return np.interp(travelled, self.route, self.points)


def _frame(paths: Sequence[Points]) -> tuple[complex, float]:
    """The centre and the longer side of the box around `paths`."""
    points = np.concatenate(paths)
    if not len(points):
        return 0j, 0.0
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    return (low + high) / 2, max((high - low).real, (high - low).imag)


def _lay_out(path: Points, wired: Sequence[bool], origin: float) -> tuple[Line, NDArray[np.float64], Points]:
    """Put a path on the route from `origin` on, with room to draw past either end."""
    centre = _frame([path])[0]
    if len(path) == 1:
        return Line(origin, origin, False, (), (0, 0), centre), origin + np.array([0.0, 1]), path.repeat(2)
    steps = np.diff(path)
    closed = len(path) > 3 and bool(abs(path[0] - path[-1]) < _TOUCHING)
    sharp = np.r_[np.abs(np.angle(steps / np.roll(steps, 1))) > _CORNER, False]
    sharp[0] &= closed
    points = path.repeat(1 + sharp)
    lengths = np.abs(np.diff(points))
    travelled = np.r_[0, np.where(lengths > 0, lengths, _CORNER_PAUSE).cumsum()]
    length = float(travelled[-1])
    corners = travelled[:-1][lengths == 0] + _CORNER_PAUSE / 2
    if closed:
        start, leads = origin + length, (0.0, 0.0)
        route = np.concatenate([origin + lap * length + travelled[:-1] for lap in range(4)])
        points = np.tile(points[:-1], 4)
    else:
        start, leads = origin + _RUN_ON, (abs(steps[0]) * wired[0], abs(steps[-1]) * wired[1])
        if len(steps) == 1 and all(wired):  # a wire right through the body, whose size is 1
            leads = (max(length - 1, 0) / 2,) * 2
        route = start + np.r_[-_RUN_ON, travelled, length + _RUN_ON]
        before, after = _RUN_ON * np.sign(steps[[0, -1]])
        points = np.r_[path[0] - before, points, path[-1] + after]
    return (
        Line(start, start + length, closed, tuple((start + corners).tolist()), leads, centre),
        route,
        points,
    )


def plan(template: Template, overshoot: float, rng: np.random.Generator) -> list[Movement]:
    """Choose the movements for one drawing. `overshoot` is the typical miss at the end of a line."""
    count = len(template.lines)
    order = np.argsort(np.arange(count) + rng.normal(0, rng.exponential(1.5), count)).tolist()
    chances, misses = rng.random((count, 4)).tolist(), rng.standard_normal((count, 4)).tolist()
    usual_lead = _USUAL_LEAD * rng.lognormal(0, _LEAD_SPREAD)
    copies_leads = rng.random() < _COPIES_LEADS
    movements = []
    for number in order:
        line, (begin, backwards, split, where), miss = template.lines[number], chances[number], misses[number]
        start, end = line.start, line.end
        slip = min(overshoot * (2 if line.closed else 1), (end - start) / 10)
        if line.closed:
            start = _pick(line.corners, begin) if line.corners else start + begin * (end - start)
            end += start - line.start
        meant = line.leads if copies_leads else (usual_lead, usual_lead)
        first, last = (
            min(meant[side] * (1.3 if copies_leads else _UNEVEN_LEADS) ** miss[2 + side], _LONGEST_LEAD)
            for side in (0, 1)
        )
        start += line.leads[0] - first if line.leads[0] else slip * miss[0]
        end += last - line.leads[1] if line.leads[1] else slip * (miss[1] + 0.3)
        stops = [start, max(start, end)]
        if split < 0.2 and line.corners and start + 0.1 < (corner := _pick(line.corners, where)) < end - 0.1:
            stops.insert(1, corner)
        if backwards < 0.35:
            stops.reverse()
        movements += [Movement(number, stops[i], stops[i + 1]) for i in range(len(stops) - 1)]
    return movements


def _pick(options: tuple[float, ...], chance: float) -> float:
    return options[int(chance * len(options))]
