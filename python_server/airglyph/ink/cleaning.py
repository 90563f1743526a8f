"""From ink as it came to strokes that any method can use."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from airglyph.ink.geometry import step_lengths
from airglyph.ink.strays import stray_dots
from airglyph_protocol.drawing import Stroke
from airglyph_protocol.errors import InputError

JUMP = 2.0
"""A visit to (0, 0) is lost tracking if it takes a step this many times the stroke's longest other step."""

SURE_JUMP = 8.0
"""The same at either end of a stroke, since many programs put the origin where the pen lands, and in a
stroke of so few points that they may be the corners of a figure."""

FEW_POINTS = 4

_HUGE = 1e300


def clean(strokes: Sequence[Stroke]) -> list[Stroke]:
    """Strokes of finite `x, y`, in the order drawn, without lost tracking, stray dots or empty strokes.

    The ink is moved and scaled, keeping its aspect, so that x and y start at 0 and the longer side ends
    at 1. Ink with no extent lies at (0, 0). Raises `InputError` (`empty_drawing`) if no point is finite.
    """
    axes, edges = _symbol_points(strokes)
    low = axes.min(axis=1, keepdims=True)
    axes -= low
    width, height = axes.max(axis=1).tolist()
    if width <= math.ulp(low.item(0)) and height <= math.ulp(low.item(1)):
        axes[:] = 0  # one float step is rounding, not a line
    else:
        axes /= max(width, height)
    return _split(axes, edges)


def clean_in_place(strokes: Sequence[Stroke]) -> list[Stroke]:
    """The strokes that `clean` keeps, where they were drawn."""
    return _split(*_symbol_points(strokes))


def _split(axes: NDArray[np.float64], edges: NDArray[np.intp]) -> list[Stroke]:
    points = np.ascontiguousarray(axes.T)
    return [points[start:end] for start, end in pairwise(edges.tolist())]


def _symbol_points(strokes: Sequence[Stroke]) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    pieces = [stroke[:, :2] for stroke in strokes if len(stroke)]
    edges = np.array([0, *accumulate(map(len, pieces))])
    # One row an axis: NumPy reduces along a contiguous row many times faster than down a column.
    axes = np.empty((2, edges[-1]))
    if pieces:
        np.concatenate(pieces, out=axes.T)

    if not (pieces and np.abs(axes).max() <= _HUGE):  # as NaN is not
        axes, edges = _keep(axes, edges, np.isfinite(axes[0]) & np.isfinite(axes[1]))
        if not axes.size:
            raise InputError("the drawing is empty: it has no point with a finite x and y", "empty_drawing")
        if np.abs(axes).max() > _HUGE:
            axes /= 1024  # so that no difference, nor a small multiple of one, overflows
    if np.count_nonzero(placed := np.logical_or(axes[0], axes[1])) < len(placed):
        axes, edges = _keep(axes, edges, _tracked(axes.T, edges, placed))
    if len(edges) > 2 and np.count_nonzero(strays := _strays(axes, edges)):
        axes, edges = _keep(axes, edges, np.repeat(~strays, np.diff(edges)))
    return axes, edges


def _keep(
    axes: NDArray[np.float64], edges: NDArray[np.intp], kept: NDArray[np.bool_]
) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """The kept points, and where each stroke that still has one begins, followed by their count."""
    return axes.compress(kept, axis=1), np.unique(np.concatenate([[0], np.cumsum(kept)])[edges])


def _strays(axes: NDArray[np.float64], edges: NDArray[np.intp]) -> NDArray[np.bool_]:
    low = np.minimum.reduceat(axes, edges[:-1], axis=1).T
    high = np.maximum.reduceat(axes, edges[:-1], axis=1).T
    strays = stray_dots(low, high)
    if np.count_nonzero(strays) == len(strays) - 1 and np.diff(edges).max() <= FEW_POINTS:
        # In a colon or an ellipsis, one tap that trembled must not pass for the whole symbol.
        across, down = np.abs(low[1] - low[0])
        if len(low) > 2 or across < down / 4:
            return stray_dots(low, low)
    return strays


def _tracked(
    points: NDArray[np.float64], edges: NDArray[np.intp], placed: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """False for each point at (0, 0) that its stroke jumped to, rather than passed through."""
    tracked = np.ones(len(points), dtype=np.bool_)
    for index in np.flatnonzero(~np.logical_and.reduceat(placed, edges[:-1])):
        span = slice(edges[index], edges[index + 1])
        others = points[span][placed[span]]
        if len(others) < 2:
            continue
        there_and_back = placed[span][0] and placed[span][-1] and len(others) > FEW_POINTS
        jump, step = step_lengths(points[span]).max(), step_lengths(others).max()
        if jump > JUMP * step if there_and_back else jump > SURE_JUMP * step > 0:
            tracked[span] = placed[span]
    return tracked
