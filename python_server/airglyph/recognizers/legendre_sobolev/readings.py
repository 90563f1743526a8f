"""Other ways in which the same ink could have been drawn.

A series follows the pen, so it changes with the order and direction of the strokes, the place where a
loop begins, and a hook at either end. A drawing is therefore also read in those ways, each at a cost that
is added to its distance. The costs were chosen on writer-wise folds of training data.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise, permutations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from airglyph.ink.strays import DOT_SIZE
from airglyph.recognizers.legendre_sobolev.series import SAMPLES, Curve, evenly

SLIP_COST = 0.1
"""For a hook, a line gone over, or a loop begun elsewhere."""

ORDER_COST = 0.15

DOT_ORDER_COST = 0.03
"""For drawing the dots last, or first: an i is as often drawn either way."""

DOT_COST = 0.2
"""For leaving dots out. It is the dearest, so that the dot of an i counts."""

MOST_PERMUTED = 3
"""Up to this many strokes are tried in every order and direction."""

_MOST_TOURED = 24
_HOOK = 0.08  # of the length
_CLOSED = 0.3  # the widest gap in a loop, in sizes of the drawing
_RETRACED = 0.12  # how far a line that goes over another may stray from it, in the same unit
_STROKE_SAMPLES = 17
_STEPS = np.arange(SAMPLES)
_UNHOOKED = np.linspace([_HOOK, 0], [1, 1 - _HOOK], SAMPLES).T * (SAMPLES - 1)
_ROLLED = (_STEPS[3:-1:3, np.newaxis] + _STEPS) % (SAMPLES - 1)


class Readings(NamedTuple):
    """A row for each reading: its evenly spaced points, the share of it between strokes, and its cost."""

    samples: Curve
    lifted: NDArray[np.float64]
    costs: NDArray[np.float64]


def lifted_share(strokes: Sequence[Curve]) -> float:
    """How much of the joined curve lies between strokes."""
    if len(strokes) == 1:
        return 0.0
    lifts = sum(abs(after[0] - before[-1]) for before, after in pairwise(strokes))
    curve = np.concatenate(strokes)
    return float(lifts / (np.abs(curve[1:] - curve[:-1]).sum() or 1))


def as_drawn(strokes: Sequence[Curve]) -> Curve:
    """Evenly spaced points along the joined strokes."""
    return np.asarray(evenly(np.concatenate(strokes)[np.newaxis])[0])


def readings_of(strokes: Sequence[Curve]) -> Readings:
    """For strokes that `clean` has scaled. The first reading is the one drawn, and costs nothing."""
    drawn = as_drawn(strokes)
    groups = [(drawn[np.newaxis], 0.0), (np.interp(_UNHOOKED, _STEPS, drawn), SLIP_COST)]
    groups.append((drawn[np.newaxis, ::-1], ORDER_COST))
    if len(strokes) == 1 and abs(drawn[0] - drawn[-1]) < _CLOSED:
        laps = drawn[: SAMPLES // 2 + 1], drawn[SAMPLES // 2 :]
        loop = as_drawn(laps[:1]) if np.abs(laps[0] - laps[1]).max() < _CLOSED else drawn
        groups += [
            (loop[np.newaxis], SLIP_COST),
            (loop[_ROLLED], SLIP_COST),
            (loop[_ROLLED[:, ::-1]], ORDER_COST),
        ]
    lifted = [np.full(sum(len(samples) for samples, _ in groups), lifted_share(strokes))]
    if 1 < len(strokes) <= _MOST_TOURED:
        for walk, cost in _walks(_lines(strokes)):
            samples, shares = _joined(walk)
            groups.append((samples, cost))
            lifted.append(shares)
    rows, costs = zip(*groups, strict=True)
    return Readings(np.concatenate(rows), np.concatenate(lifted), np.array(costs).repeat([*map(len, rows)]))


def tour_of(strokes: Sequence[Curve]) -> tuple[Curve, float] | None:
    """For strokes too many to permute, the shortest tour and its lifted share.

    An example keeps this too, since any drawing like it has that tour among its readings.
    """
    if not MOST_PERMUTED < len(strokes) <= _MOST_TOURED:
        return None
    lines = _lines(strokes)
    samples, lifted = _joined(_orders(lines[_fresh(lines)]))
    return samples[lifted.argmin()], float(lifted.min())


def _walks(lines: Curve) -> Iterator[tuple[Curve, float]]:
    """Other ways through several strokes, of shape (ways, strokes, points), and their cost."""
    if not (fresh := _fresh(lines)).all():
        lines = lines[fresh]
        yield lines[np.newaxis], SLIP_COST
    dots = np.abs(lines - lines[:, :1]).max(axis=1) < DOT_SIZE
    if dots.any() and not dots.all():
        yield lines[np.argsort([dots, ~dots], kind="stable")], DOT_ORDER_COST
        yield lines[np.newaxis, ~dots], DOT_COST
    yield _orders(lines), ORDER_COST


def _lines(strokes: Sequence[Curve]) -> Curve:
    """The strokes as rows of equally many points."""
    padded = np.empty((len(strokes), max(map(len, strokes))), np.complex128)
    for row, stroke in zip(padded, strokes, strict=True):
        row[: len(stroke)], row[len(stroke) :] = stroke, stroke[-1]
    return evenly(padded, _STROKE_SAMPLES)


def _fresh(lines: Curve) -> NDArray[np.bool_]:
    """False for a line that goes over an earlier one, in either direction."""
    apart = np.minimum(*(np.abs(lines[:, np.newaxis] - way).max(axis=2) for way in (lines, lines[:, ::-1])))
    return np.asarray((apart < _RETRACED).argmax(axis=1) == np.arange(len(lines)))


def _orders(lines: Curve) -> Curve:
    """Of shape (orders, strokes, points)."""
    ways = np.concatenate([lines, lines[:, ::-1]])
    return ways.take(_every_order(len(lines)) if len(lines) <= MOST_PERMUTED else _tours(ways), axis=0)


@cache
def _every_order(count: int) -> NDArray[np.intp]:
    backwards = np.array(list(product((0, count), repeat=count)))
    return np.concatenate([backwards + order for order in permutations(range(count))])


def _tours(ways: Curve) -> NDArray[np.intp]:
    """From each end of each stroke, the order in which the pen always goes to the nearest end left."""
    count, rows = len(ways) // 2, np.arange(len(ways))
    gaps = np.abs(ways[:, -1:] - ways[:, 0])
    barred = np.where(rows % count == rows[:, np.newaxis] % count, np.inf, 0)  # either way along one stroke
    tours, used = [rows], barred
    for _ in range(count - 1):
        tours.append((gaps.take(tours[-1], axis=0) + used).argmin(axis=1))
        used = used + barred.take(tours[-1], axis=0)
    return np.array(tours).T


def _joined(orders: Curve) -> tuple[Curve, NDArray[np.float64]]:
    curves = orders.reshape(len(orders), -1)
    steps = np.abs(curves[:, 1:] - curves[:, :-1])
    lifts = steps[:, _STROKE_SAMPLES - 1 :: _STROKE_SAMPLES].sum(axis=1)
    return evenly(curves), lifts / (steps.sum(axis=1) + 1e-12)
