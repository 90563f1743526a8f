"""Drawings and their strokes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_POINTS, MAX_STROKES

Stroke: TypeAlias = NDArray[np.float64]
"""Rows of `x, y` or `x, y, t_ms` from pen-down to pen-up. Units are free and y grows downward."""


@dataclass(frozen=True, eq=False)
class Drawing:
    """One symbol as it was drawn: strokes, an encoded image, or both.

    The ink is kept as it came, so it may hold NaN or empty strokes. `extra` keeps the keys of a file
    that Airglyph does not know, and `source` says where the drawing was read, for error messages.
    """

    strokes: tuple[Stroke, ...] = ()
    image: bytes | None = field(default=None, repr=False)
    label: str | None = None
    writer: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)
    source: str = ""


def as_strokes(strokes: Any) -> tuple[Stroke, ...]:
    """Turn nested lists or arrays of points into strokes, or raise `InputError`.

    A null coordinate, and a time that only some points of a stroke lack, become NaN.
    """
    if not _is_list(strokes) or not all(map(_is_list, strokes)):
        raise InputError("strokes must be a list of strokes, each a list of points", "bad_drawing")
    if len(strokes) > MAX_STROKES:
        raise InputError(f"{len(strokes):,} strokes are over the limit of {MAX_STROKES:,}", "too_large")
    if (points := sum(map(len, strokes))) > MAX_POINTS:
        raise InputError(f"{points:,} points are over the limit of {MAX_POINTS:,}", "too_large")
    return tuple(_as_stroke(points, number) for number, points in enumerate(strokes, 1))


def as_drawing(drawing_or_strokes: Any, image: bytes | None) -> Drawing:
    """The ink of a `Drawing`, or of strokes, an image or both, as a caller gave them."""
    if not isinstance(image, bytes | None):
        raise InputError(f"image must be the bytes of an image file, not {type(image).__name__}")
    if isinstance(drawing_or_strokes, Drawing):
        return Drawing(drawing_or_strokes.strokes, image or drawing_or_strokes.image)
    return Drawing(as_strokes([] if drawing_or_strokes is None else drawing_or_strokes), image)


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _as_stroke(points: Sequence[Any], number: int) -> Stroke:
    if len(points) == 0:
        return np.empty((0, 2))
    try:
        if not isinstance(points, np.ndarray) and set(map(len, points)) == {2, 3}:
            points = [[*point, None][:3] for point in points]
        stroke = np.asarray(points, dtype=np.float64)
        if stroke.ndim == 2 and stroke.shape[1] in (2, 3):
            return stroke
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"stroke {number}: each point must be [x, y] or [x, y, t_ms], in numbers", "bad_drawing")
