"""Which pieces of a drawing are stray dots. One rule serves strokes and the blobs of an image."""

import numpy as np
from numpy.typing import NDArray

DOT_SIZE = 0.15
"""A dot is a piece smaller than this share of the largest piece. The other pieces are the body."""

REACH = 1.0
"""How far outside the body a dot still belongs to it, in body sizes."""

REACH_IN_LINE = 3.0
"""The same for a dot above or below a narrow, upright body, as on an i or an exclamation mark."""

REACH_AMONG_DOTS = 4.0
"""The same where there are only dots, in sizes of the group that the others make."""


def stray_dots(low: NDArray[np.float64], high: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Mark the strays among pieces whose bounds are the rows of `low` and `high`. Never marks all."""
    sizes = (high - low).max(axis=1)
    largest = sizes.max()
    if largest == 0:
        return _stray_among_dots(low)
    dots: NDArray[np.bool_] = sizes < DOT_SIZE * largest
    if not np.count_nonzero(dots):
        return dots
    body_low, body_high = low[~dots].min(axis=0), high[~dots].max(axis=0)
    width, height = (body_high - body_low).tolist()
    across, down = np.maximum(body_low - high, low - body_high).T
    in_line = (np.maximum(across, width) < 0.75 * height) & (down < REACH_IN_LINE * height)
    far: NDArray[np.bool_] = np.maximum(across, down) > REACH * max(width, height)
    strays: NDArray[np.bool_] = far & ~in_line
    return strays


def _stray_among_dots(dots: NDArray[np.float64]) -> NDArray[np.bool_]:
    strays = np.zeros(len(dots), dtype=np.bool_)
    if len(dots) > 2:
        distances = np.abs(dots - np.median(dots, axis=0)).max(axis=1)
        farthest = distances.argmax()
        group = np.ptp(np.delete(dots, farthest, axis=0), axis=0).max()
        strays[farthest] = 0 < REACH_AMONG_DOTS * group < distances[farthest]
    return strays
