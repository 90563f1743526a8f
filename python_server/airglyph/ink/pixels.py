"""The 64x64 picture that a pixel model sees, after section 3.3 of the deep ELM paper.

Strokes and images are both reduced to the pen's centre line and drawn again with one soft pen, so a model
trained on either answers the other.
"""

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from airglyph.ink import centre_line
from airglyph.ink.geometry import rotation
from airglyph.ink.tracing import strokes_or_centre_line
from airglyph_protocol.drawing import Drawing

SIDE = 64
BORDER = 2
ANGLES = (0, -15, -10, -5, 5, 10, 15)
"""The turns of `rotated_pixels`, in degrees clockwise."""

PEN_RADIUS = 1.5
SOFTNESS = 2.5
"""The deviation of the pen's Gaussian edge. Like `PEN_RADIUS`, in pixels of the result."""

MARGIN = 4.0
"""Pixels between the farthest point of the centre line and the border, left for the pen."""

SLACK = 0.1 * centre_line.GRID
"""Added to the ink's reach along each axis when the crop is stretched square, so that a line stays a line."""

INK_NORM = 4000.0
"""The Euclidean length of every picture's darkness, so that a symbol with much ink weighs no more."""

DARKEST = 224
"""No pixel is darker than this, on a scale of 255, which leaves a lone dot short of `INK_NORM`."""

_INNER = SIDE - 2 * BORDER
_OVERSAMPLING = 2
_PEN = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(PEN_RADIUS * _OVERSAMPLING) + 1,) * 2)


def to_pixels(drawing: Drawing) -> NDArray[np.uint8]:
    """Grey ink on white, `(64, 64)`, with its centre of gravity in the middle and a white border of 2.

    The strokes are used if they have a finite point, else the image. Raises `InputError`:
    `empty_drawing`, `blank_image`, `bad_image` or `too_large`.
    """
    return _frame(_centred_points(_trace(drawing)))


def rotated_pixels(drawing: Drawing) -> NDArray[np.uint8]:
    """`to_pixels` at each of `ANGLES`, `(7, 64, 64)`. Each is framed after turning, so none is clipped."""
    points = _centred_points(_trace(drawing))
    return np.stack([_frame(points @ rotation(angle)) for angle in ANGLES])


def stages(drawing: Drawing) -> dict[str, NDArray[np.uint8]]:
    """A picture of each stage of `to_pixels`, by name, in order. All are grey but the RGB `image`."""
    pictures: dict[str, MatLike] = {}
    line = _trace(drawing, pictures)
    pictures |= {"centre line": 255 - line, "pixels": _frame(_centred_points(line))}
    return {name: np.asarray(picture, dtype=np.uint8) for name, picture in pictures.items()}


def _trace(drawing: Drawing, pictures: dict[str, MatLike] | None = None) -> MatLike:
    """The drawing's centre line. Pictures of the stages on the way are added to `pictures`."""
    ink = strokes_or_centre_line(drawing, pictures)
    return centre_line.from_strokes(ink) if isinstance(ink, list) else ink


def _centred_points(line: MatLike) -> NDArray[np.float64]:
    points = np.asarray(cv2.findNonZero(line), dtype=np.float64).reshape(-1, 2)
    centred: NDArray[np.float64] = points - points.mean(axis=0)
    return centred


def _frame(points: NDArray[np.float64]) -> NDArray[np.uint8]:
    """Crop to the smallest box about the origin that holds the points, make it square, and draw them."""
    side = _INNER * _OVERSAMPLING
    reach = np.array([np.abs(axis).max() for axis in points.T])
    longest = max(reach.max(), centre_line.GRID / 4)
    scale = (side / 2 - MARGIN * _OVERSAMPLING) / longest * (longest + SLACK) / (reach + SLACK)
    x, y = (points * scale + side / 2).astype(np.intp).T
    canvas = np.zeros((side, side), dtype=np.uint8)
    canvas[y, x] = 255
    ink = cv2.resize(cv2.dilate(canvas, _PEN), (_INNER, _INNER), interpolation=cv2.INTER_AREA)
    # The root widens the pen's faint edge, where the lines of two writers still overlap.
    soft = np.sqrt(cv2.GaussianBlur(ink.astype(np.float32), (0, 0), SOFTNESS, borderType=cv2.BORDER_CONSTANT))
    gain = min(INK_NORM / cv2.norm(soft), DARKEST / float(soft.max()))
    pixels = np.full((SIDE, SIDE), 255, dtype=np.uint8)
    pixels[BORDER:-BORDER, BORDER:-BORDER] = 255 - cv2.convertScaleAbs(soft, alpha=gain)
    return pixels
