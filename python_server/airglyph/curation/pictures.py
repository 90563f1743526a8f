"""A drawing made small, for reports and for the page."""

from collections.abc import Sequence

import cv2
import numpy as np

from airglyph.curation.conditions import Conditions
from airglyph.curation.faults import is_dot
from airglyph.ink.cleaning import clean
from airglyph.ink.decoding import decode
from airglyph.ink.geometry import into_box, rotate
from airglyph.ink.simplifying import simplify
from airglyph_capture.datasets import Entry
from airglyph_protocol.drawing import Drawing, Stroke
from airglyph_protocol.errors import InputError
from airglyph_protocol.events import Polyline
from airglyph_protocol.messages import Picture

SIDE = 100
"""Units along a thumbnail's side."""

_MOST_POINTS = 1000
_DETAIL = 0.2  # of those units
_PIXELS = 240


def picture_of(entry: Entry) -> Picture:
    """Strokes are turned back by the prompt's angle."""
    drawing, names = entry.drawing, (entry.number, entry.label, entry.drawing.writer)
    try:
        return Picture(*names, lines=unit_lines(framed(drawing, -Conditions.of(drawing).angle)))
    except InputError:
        return Picture(*names, image=small_jpeg(drawing.image, _PIXELS) or None)


def framed(drawing: Drawing, turn: float = 0) -> list[Stroke]:
    """The strokes, turned clockwise by `turn` degrees, in a square of `SIDE`. Raises `InputError` if none."""
    strokes = rotate(clean(drawing.strokes), turn)
    size = 1 if is_dot(drawing) else SIDE  # filling the frame, a tap of the trigger would look like a line
    return into_box(strokes, np.full(2, SIDE / 2), size)


def unit_lines(strokes: Sequence[Stroke]) -> list[Polyline]:
    """Strokes that are `framed`, as simplified polylines in the unit square."""
    return [[(x / SIDE, y / SIDE) for x, y in line.tolist()] for line in simplified(strokes)]


def simplified(strokes: Sequence[Stroke]) -> list[Stroke]:
    """With a bounded number of points, and none that a thumbnail would not show."""
    lines = [
        simplify(stroke, _DETAIL) if len(stroke) > 4 else stroke for stroke in strokes[: _MOST_POINTS // 2]
    ]
    if (every := -(-sum(map(len, lines)) // _MOST_POINTS)) > 1:
        lines = [np.vstack([line[:-1:every], line[-1:]]) for line in lines]
    return lines


def small_jpeg(image: bytes | None, side: int) -> bytes:
    """At most `side` pixels each way. Empty if there is no image, or it cannot be read."""
    if not image:
        return b""
    try:
        pixels = decode(image)
    except InputError:
        return b""
    scale = min(1, side / max(pixels.shape[:2]))
    size = [max(1, round(length * scale)) for length in pixels.shape[1::-1]]
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
