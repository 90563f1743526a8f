"""The path of the pen's centre, as a small bitmap: the form in which strokes and images meet.

It holds no trace of pen width, stroke order, direction, speed or going over a line twice.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from cv2.typing import MatLike
from skimage.morphology import skeletonize

from airglyph.ink.segmentation import Ink
from airglyph_protocol.drawing import Stroke

GRID = 160
"""Pixels along the ink's longer side."""

WIDEST_LINE = 0.14
"""As a share of the ink's longer side. Anything wider is a filled shape."""

LONE_DOT = 0.025
"""A round blot under this share of the board's longer side is a dot, not a filled shape."""

_FRACTION_BITS = 4


def draw_strokes(
    canvas: MatLike, strokes: Sequence[Stroke], colour: Sequence[int], pen: int, line_type: int = cv2.LINE_8
) -> None:
    """Draw strokes of `x, y` in pixels. A stroke of one point leaves a dot."""
    lines = [np.rint(stroke * 2**_FRACTION_BITS).astype(np.int32) for stroke in strokes]
    lines = [line if len(line) > 1 else line.repeat(2, axis=0) for line in lines]
    cv2.polylines(canvas, lines, False, colour, pen, line_type, _FRACTION_BITS)


def from_strokes(strokes: Sequence[Stroke]) -> MatLike:
    """Cleaned strokes as lines one pixel wide: 255 on 0."""
    canvas = np.zeros((GRID + 3, GRID + 3), dtype=np.uint8)
    draw_strokes(canvas, [stroke * GRID + 1 for stroke in strokes], [255], 1)
    return canvas


def from_ink(ink: Ink) -> MatLike:
    """The ink of an image thinned to lines one pixel wide, with filled shapes left filled: 255 on 0."""
    height, width = ink.mask.shape
    if max(height, width) < min(LONE_DOT * max(ink.board.shape), 1.5 * min(height, width)) and (
        cv2.countNonZero(ink.mask) > 0.4 * ink.mask.size
    ):
        return from_strokes([np.zeros((1, 2))])
    mask = cv2.copyMakeBorder(_on_grid(ink.mask), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=[0])
    line = skeletonize(mask > 0)
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, cv2.DIST_MASK_3)
    radius = min(float(np.median(depth[line])), WIDEST_LINE * GRID / 2)
    # Where lines cross or touch, ink lies up to two radii deep. Only deeper ink is a filled shape.
    deepest_line = min(2 * radius + 2, WIDEST_LINE * GRID / 2 + 2)
    if depth.max() > deepest_line:
        from_core = cv2.distanceTransform(
            (depth <= deepest_line).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_3
        )
        line |= from_core <= deepest_line - min(radius, deepest_line / 2)
    return _with_dots_as_points(line.view(np.uint8) * np.uint8(255), 2 * radius + 2)


def _with_dots_as_points(line: MatLike, pen: float) -> MatLike:
    """Thinning leaves a dash of a dot. One pixel stands for each piece that is no longer than the pen."""
    _, pieces, boxes, centres = cv2.connectedComponentsWithStats(line)
    dots = boxes[:, 2:4].max(axis=1) <= pen
    if dots[1:].any():
        line[np.take(dots, pieces.astype(np.intp))] = 0
        x, y = np.rint(centres[1:][dots[1:]]).astype(np.intp).T
        line[y, x] = 255
    return line


def _on_grid(mask: MatLike) -> MatLike:
    """The mask resized to `GRID`, with even a line of one pixel unbroken."""
    height, width = mask.shape
    scale = GRID / max(height, width)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    resized = cv2.resize(mask, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    cover = min(100 * min(scale, 1), resized.max() / 2)
    return cv2.threshold(resized, cover, 255, cv2.THRESH_BINARY)[1]
