"""What speaks against each way of reading consecutive strokes: as one symbol, or a stroke as a wire.

Costs add up, and 1 is about what ink that is no known symbol costs. Distances are shares of the ink's own
size, so the same costs serve every library at every scale.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from airglyph.classroom.grouping_layout import Layout, Values, distances, gap_between, reach_beyond, size_of
from airglyph_protocol.candidates import Recognition

LONGEST_RUN = 16
"""Strokes in one symbol."""

TAP = 0.015
"""A stroke smaller than this many metres is a tap of the pen."""

_GROUP = 0.3  # for each group, so that a tie goes to fewer
_DOUBT, _UNKNOWN = 0.3, 0.4
_LEAST_SCORE = 0.1  # or the parts of a symbol, each plainly none, would cost more than a sprawl round them

_SPRAWL, _COMPACT = 1.7, 1.7  # a symbol is seldom more than `_COMPACT` times its largest stroke
_GAP, _SNUG, _FARTHEST = 0.7, 0.15, 1.7  # the space between earlier and later strokes: free, and too much
_HASTE, _BRISK_MS = 0.8, 600  # taken off for a shorter pause. A long one says little: people stop to think
_LEFT_OUT, _CLOSE = 4.0, 0.35  # the stroke before or after reaches less than `_CLOSE` beyond the symbol
_JOSTLED = 1.0  # that stroke is no line, lies as close as that, and is too small for the next symbol
_TAIL, _LONG_LEAD = 3.0, 0.7  # the first or last stroke is a line that sticks out farther than a lead does
_COLON = 0.25  # metres within which taps belong together, since they have no size to measure by

_WIRE = 1.4
_ATTACHED, _BRIDGE = 0.35, 2.0  # taken off if an end touches ink, and if it joins two separate things
_TOUCHING, _SEPARATE = 0.2, 0.6
_LEAD, _IN_LINE = 1.1, math.cos(math.radians(30))  # a longer line carries on from it
_CROWDED, _CLEAR = 10.0, 0.4  # unlike a symbol's own lines, a wire's middle is clear of other ink


@dataclass(slots=True)
class Run:
    """The layout's strokes from `start` up to `stop`, read as a wire or as a symbol."""

    start: int
    stop: int
    cost: float
    wire: bool = False


def doubt(recognition: Recognition, strokes: int) -> float:
    """Never negative. It grows with the strokes, or two poor drawings would be cheaper as one."""
    surprise = -math.log(max(best_score(recognition), _LEAST_SCORE))
    return _DOUBT * math.sqrt(strokes) * max(surprise, 0) + _UNKNOWN * recognition.unknown


def best_score(recognition: Recognition) -> float:
    return recognition.candidates[0].score if recognition.candidates else 0.0


def symbol_runs(layout: Layout, lines: NDArray[np.bool_]) -> list[Run]:
    """Every run that could be one symbol, at its cost before `doubt`. `lines` marks possible wires."""
    count, sizes = len(layout.numbers), layout.sizes
    steps = np.arange(min(count, LONGEST_RUN) + 1)
    first, extra = np.nonzero(np.arange(count)[:, None] + steps[:-1] < count)
    last, row = first + extra, np.arange(len(first))
    members = np.minimum(first[:, None] + steps, last[:, None])  # padded with the last stroke
    lows, highs = layout.low[members], layout.high[members]
    # The bounds of the strokes up to each member, and of those from it on.
    head = np.minimum.accumulate(lows, 1), np.maximum.accumulate(highs, 1)
    tail = np.minimum.accumulate(lows[:, ::-1], 1)[:, ::-1], np.maximum.accumulate(highs[:, ::-1], 1)[:, ::-1]
    low, high = head[0][:, -1], head[1][:, -1]
    size, largest = size_of(low, high), sizes[members].max(axis=1)

    before, after = (head[0][:, :-1], head[1][:, :-1]), (tail[0][:, 1:], tail[1][:, 1:])
    gap = (gap_between(*before, *after) / np.maximum(size_of(*before), size_of(*after))).max(axis=1)
    cost = _SPRAWL * (size / largest - _COMPACT).clip(0) + _GAP * (gap - _SNUG).clip(0)
    cost[gap > _FARTHEST] = np.inf
    cost[(largest < TAP) & (size < _COLON)] = 0

    haste = np.append(0, np.nan_to_num(np.log(_BRISK_MS / layout.pauses)).clip(0, 1).cumsum())
    cost += _GROUP - _HASTE * (haste[last] - haste[first])

    for neighbour in (first - 1, last + 1):
        other = neighbour.clip(0, count - 1)
        boxes = low, high, layout.low[other], layout.high[other]
        reach = reach_beyond(*boxes) / size
        left_out = 1 - reach / _CLOSE
        jostled = ~lines[other] * (1 - gap_between(*boxes) / np.maximum(size, sizes[other]) / _CLOSE)
        jostled *= ((1 - reach) / _CLOSE).clip(0, 1)
        cost += (other == neighbour) * (_LEFT_OUT * left_out.clip(0, 1) + _JOSTLED * jostled.clip(0, 1))

    for end, rest in (
        (first, (tail[0][:, 1], tail[1][:, 1])),
        (last, (head[0][row, extra - 1], head[1][row, extra - 1])),
    ):
        tips = layout.ends[end]
        inner, outer = np.sort(reach_beyond(rest[0][:, None], rest[1][:, None], tips, tips), axis=1).T
        leaves = lines[end] & (outer - inner.clip(0) > _SEPARATE * sizes[end])
        leaves &= inner < _TOUCHING * sizes[end]
        cost += _TAIL * leaves * (outer / size_of(*rest) - _LONG_LEAD).clip(0, 1)

    possible = np.isfinite(cost)
    return list(map(Run, first[possible].tolist(), (last[possible] + 1).tolist(), cost[possible].tolist()))


def wire_runs(layout: Layout, lines: NDArray[np.bool_], around: Values) -> list[Run]:
    """Each of the `lines` as a wire. `around` holds the points of other ink that its ends may touch."""
    ink, runs, bridges = np.concatenate([layout.points, around]), [], []
    for row in np.flatnonzero(lines).tolist():
        size, points = layout.sizes[row], layout.points[row]
        others = np.delete(ink, row, axis=0)
        cost = _WIRE
        if len(others):
            apart = distances(points[[0, -1]], others)
            touching = apart.min(axis=1) < _TOUCHING * size
            one, other = others[apart.argmin(axis=1)]
            bridge = touching.all() and distances(one, other[None]).min() > _SEPARATE * size
            quarter = len(points) // 4
            room = distances(points[quarter:-quarter:2], others).min(axis=1).max() / size
            cost += _CROWDED * max(0, 1 - room / _CLEAR) - _ATTACHED * touching.any()
            bridges += [row] if bridge else []
        runs.append(Run(row, row + 1, float(cost), wire=True))
    for run in runs:
        if run.start in bridges:
            run.cost += _LEAD * any(_is_lead_of(layout, run.start, other) for other in bridges) - _BRIDGE
    return runs


def _is_lead_of(layout: Layout, row: int, other: int) -> bool:
    """Where two lines span a gap end to end and in line, the shorter is likely a symbol's lead."""
    ends, (size, other_size) = layout.ends[[row, other]], layout.sizes[[row, other]]
    meet = distances(ends[0], ends[1:]).min() < _TOUCHING * other_size
    one, two = ends[:, 1] - ends[:, 0]
    return bool(meet and size < other_size and abs(one @ two) > _IN_LINE * np.hypot(*one) * np.hypot(*two))


def attached(layout: Layout, rows: range, around: Values) -> bool:
    """Whether each of these strokes ends on ink other than theirs."""
    others = np.concatenate([np.delete(layout.points, rows, axis=0), around])
    if not len(others):
        return False
    apart = distances(layout.ends[rows], others).min(axis=(1, 2))
    return bool((apart < _TOUCHING / 2 * layout.sizes[rows]).all())
