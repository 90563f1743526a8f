"""Small measurements and transforms of strokes. Points must be finite; a time column is carried along."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from airglyph_protocol.drawing import Stroke


def bounds(strokes: Sequence[Stroke]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The least and the greatest `x, y` of strokes that hold at least one point between them."""
    axes = np.concatenate([stroke[:, :2] for stroke in strokes]).T.copy()  # rows reduce faster than columns
    return axes.min(axis=1), axes.max(axis=1)


def step_lengths(stroke: Stroke) -> NDArray[np.float64]:
    """The distance from each point to the next."""
    return np.hypot(stroke[1:, 0] - stroke[:-1, 0], stroke[1:, 1] - stroke[:-1, 1])


def ink_length(strokes: Sequence[Stroke]) -> float:
    """How far the pen travelled while it was down."""
    return float(sum(step_lengths(stroke).sum() for stroke in strokes))


def rotation(degrees: float) -> NDArray[np.float64]:
    """The matrix for which `points @ matrix` turns clockwise on a board whose y grows downward."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, sin], [-sin, cos]])


def rotate(strokes: Sequence[Stroke], degrees: float) -> list[Stroke]:
    """The strokes turned clockwise, as seen on the board, about the middle of their bounds."""
    low, high = bounds(strokes)
    middle, matrix = (low + high) / 2, rotation(degrees)
    return [np.hstack([(stroke[:, :2] - middle) @ matrix + middle, stroke[:, 2:]]) for stroke in strokes]


def resample(stroke: Stroke, spacing: float) -> Stroke:
    """Points at equal steps of at most `spacing` along a stroke, with both ends. A dot gives one point."""
    along = np.concatenate([[0.0], np.cumsum(step_lengths(stroke))])
    if along[-1] == 0:
        return stroke[:1].astype(np.float64)
    stops = np.linspace(0, along[-1], max(1, math.ceil(along[-1] / spacing)) + 1)
    return np.column_stack([np.interp(stops, along, column) for column in stroke.T])


def into_box(strokes: Sequence[Stroke], centre: NDArray[np.float64], size: float) -> list[Stroke]:
    """The `x, y` of strokes, scaled so that their longer side is `size`, with their bounds on `centre`."""
    low, high = bounds(strokes)
    scale = size / (float((high - low).max()) or 1)
    return [(stroke[:, :2] - (low + high) / 2) * scale + centre for stroke in strokes]


def into_unit_square(strokes: Sequence[Stroke]) -> list[Stroke]:
    """The strokes centred in the square from (0, 0) to (1, 1), as large as fits."""
    return into_box(strokes, np.array([0.5, 0.5]), 1)


def spread(strokes: Sequence[Stroke], count: int) -> Stroke:
    """`count` points at equal steps along all the ink, skipping the moves between strokes."""
    points = np.concatenate([stroke[:, :2] for stroke in strokes])
    steps = step_lengths(points)
    steps[np.cumsum([len(stroke) for stroke in strokes[:-1]], dtype=np.intp) - 1] = 0
    along = np.concatenate([[0.0], steps.cumsum()])
    stops = (np.arange(count) + 0.5) * (along[-1] / count)
    return np.column_stack([np.interp(stops, along, column) for column in points.T])
