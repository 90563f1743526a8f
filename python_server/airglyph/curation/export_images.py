"""The image that each exported drawing gets.

The 64x64 image is that of section 3.3 of the deep ELM paper. `ink.pixels.to_pixels` goes on to blur and
stretch it for the ELM, after which its lines cannot be traced again, so that is left to training.
"""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from airglyph.curation.export_upright import prompt_angle, upright_image, upright_ink, upright_screenshot
from airglyph.ink.centre_line import draw_strokes
from airglyph.ink.cleaning import clean
from airglyph.ink.decoding import decode
from airglyph.ink.pixels import BORDER, SIDE
from airglyph.ink.segmentation import find_ink
from airglyph_protocol.drawing import Drawing, Stroke
from airglyph_protocol.errors import InputError

PICTURE_SIDE = 128
"""Of a plain picture of strokes, which has a margin of `MARGIN` and keeps their aspect."""

MARGIN = 8

BARE = ""
"""In place of an ending: an image that is only passed on to `bare_pixels` is left as its pixels."""

_INNER = SIDE - 2 * BORDER
_PEN = np.array([0.55, 1, 0.55], np.float32)
_UNFILTERED = (cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE)  # smaller and quicker, on plain white
_THREADS = 2
_BATCH = 64


def prepared(
    drawings: Iterable[Drawing], *, upright: bool, framed: bool, pictured: bool, ending: str | None
) -> Iterator[Drawing]:
    """The drawings as they are to be written. An `InputError` names the drawing at fault.

    `framed` gives each the 64x64 image, and `pictured` gives a plain picture to each that has no image.
    New images are of the type `ending`, or `BARE`. None says that the format keeps no image beside strokes.
    """

    def prepare(number: int, drawing: Drawing) -> Drawing:
        try:
            angle = prompt_angle(drawing) if upright else 0
            ready = upright_ink(drawing, angle) if angle else drawing
            if framed:
                ready = _with_image(ready, paper_image(ready, angle), ending, _UNFILTERED)
            elif pictured and not ready.image:
                ready = _with_image(ready, plain_picture(ready), ending, _UNFILTERED)
            elif ending is None and ready.strokes is not drawing.strokes:
                ready = replace(ready, image=None)
            elif angle and ready.image:
                ready = _with_image(ready, upright_screenshot(decode(ready.image), angle), ending)
        except InputError as error:
            advised = InputError(f"{error}. `airglyph dataset exclude` leaves a drawing out", error.code)
            raise advised.at(drawing.source or f"drawing {number}") from None
        return ready

    # OpenCV frees the interpreter while it works on a screenshot, so those go to threads. On strokes its
    # calls are so short that handing the interpreter over would cost more than they do.
    numbered = enumerate(drawings, 1)
    with ThreadPoolExecutor(_THREADS) as threads:
        while batch := list(islice(numbered, _BATCH)):
            numbers, group = zip(*batch, strict=True)
            if any(drawing.image for drawing in group):
                yield from threads.map(prepare, numbers, group)
            else:
                yield from [*map(prepare, numbers, group)]


def paper_image(drawing: Drawing, image_angle: float = 0) -> MatLike:
    """Grey ink on white, `(64, 64)`, with its centre of gravity in the middle and a white border of 2.

    It is taken from the drawing's image, turned back by `image_angle`. The strokes, as they are, serve if
    there is no image or no ink can be found in it.
    """
    if drawing.image:
        try:
            ink = find_ink(decode(drawing.image))
        except InputError:
            if not any(map(len, drawing.strokes)):
                raise
        else:
            darkness = cv2.copyMakeBorder(cv2.min(ink.strength, ink.mask), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
            return _frame(upright_image(darkness, image_angle), max(ink.board.shape) / 8)
    return _frame_strokes(clean(drawing.strokes))


def plain_picture(drawing: Drawing) -> MatLike:
    """The strokes in black on white, `(PICTURE_SIDE, PICTURE_SIDE)`."""
    strokes, size = clean(drawing.strokes), PICTURE_SIDE - 2 * MARGIN
    corner = (PICTURE_SIDE - 1 - size * _extent(strokes)) / 2
    return cv2.bitwise_not(_drawn(strokes, PICTURE_SIDE, size, corner))


def bare_pixels(drawing: Drawing) -> NDArray[np.uint8]:
    """The pixels of an image that `prepared` framed and left `BARE`."""
    return np.frombuffer(drawing.image or b"", np.uint8).reshape(SIDE, SIDE)


def _extent(strokes: Sequence[Stroke]) -> NDArray[np.float64]:
    return np.asarray(np.concatenate(strokes).max(axis=0))


def _drawn(
    strokes: Sequence[Stroke], side: int, scale: float, corner: NDArray[np.float64] | float
) -> MatLike:
    """The darkness of lines about three pixels wide. OpenCV's own wide lines cost five times as much."""
    canvas = np.zeros((side, side), np.uint8)
    draw_strokes(canvas, [stroke * scale + corner for stroke in strokes], [255], 1)
    return cv2.sepFilter2D(canvas, -1, _PEN, _PEN, borderType=cv2.BORDER_CONSTANT)


def _centre_of_gravity(darkness: MatLike) -> tuple[float, float]:
    moments = cv2.moments(darkness)
    return moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]


def _frame_strokes(strokes: Sequence[Stroke]) -> MatLike:
    """As `_frame`, but the ink is weighed and drawn again to fit twice the size, which is quick to shrink."""
    width, height = _extent(strokes).tolist()
    if width == height == 0:
        return _finished(_drawn(strokes, _INNER, 1, _INNER // 2))
    side, rim = 2 * _INNER, len(_PEN) // 2
    middle, size = (side - 1) / 2, side - 1 - 2 * rim
    x, y = ((place - rim) / size for place in _centre_of_gravity(_drawn(strokes, side, size, rim)))
    scale = size / 2 / max(x, y, width - x, height - y)
    return _finished(_drawn(strokes, side, scale, np.array([middle - x * scale, middle - y * scale])))


def _frame(darkness: MatLike, dot_side: float) -> MatLike:
    """Crop to the smallest square about the centre of gravity, or for a lone dot to one of `dot_side`."""
    left, top, width, height = cv2.boundingRect(darkness)
    ink = darkness[top : top + height, left : left + width]
    x, y = (place + 0.5 for place in _centre_of_gravity(ink))
    reach = max(x, y, width - x, height - y)
    if reach < dot_side / 10 and cv2.countNonZero(ink) > ink.size / 2:
        reach = dot_side / 2
    pads = [round(reach - inside) for inside in (y, height - y, x, width - x)]
    square = cv2.copyMakeBorder(ink, pads[0], pads[1], pads[2], pads[3], cv2.BORDER_CONSTANT)
    return _finished(square)


def _finished(square: MatLike) -> MatLike:
    """The 64x64 image of a square of darkness."""
    shrinks = len(square) > _INNER
    small = cv2.resize(
        square, (_INNER, _INNER), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR
    )
    # Shrinking fades a thin pen, so the darkest ink is made black.
    full = cv2.convertScaleAbs(small, alpha=255 / (cv2.norm(small, cv2.NORM_INF) or 1))
    return cv2.bitwise_not(cv2.copyMakeBorder(full, BORDER, BORDER, BORDER, BORDER, cv2.BORDER_CONSTANT))


def _with_image(
    drawing: Drawing, pixels: MatLike, ending: str | None, options: Sequence[int] = ()
) -> Drawing:
    image = pixels if ending == BARE else cv2.imencode(ending or ".png", pixels, options)[1]
    return replace(drawing, image=image.tobytes())
