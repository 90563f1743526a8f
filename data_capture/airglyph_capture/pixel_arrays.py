"""What the formats that hold images as arrays of pixels share: their limits, and the way to and from PNG."""

import io
import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_IMAGE_PIXELS

Rasteriser: TypeAlias = Callable[[Drawing], NDArray[np.uint8]]
"""Gives a drawing's grey pixels, `(SIDE, SIDE)`."""

SIDE = 64

MAX_DRAWINGS = 2_000_000
"""Drawings in one file of arrays."""

MAX_UNPACKED_BYTES = 4 * 2**30
"""The arrays of one file, unpacked."""

MAX_EXPANSION = 500
"""Times its own size that a file may unpack to, past its first 64 MiB. Thin lines as doubles reach 200."""

_FREE_EXPANSION = 64 * 2**20


def check_unpacked_size(unpacked: int, packed: int) -> None:
    """Raise `InputError` if a file of `packed` bytes may not hold arrays of `unpacked` bytes."""
    if unpacked > (limit := min(MAX_UNPACKED_BYTES, _FREE_EXPANSION + MAX_EXPANSION * packed)):
        message = f"it unpacks to {unpacked:,} bytes, over the limit of {limit:,} for a file of its size"
        raise InputError(message, "too_large")


def check_count(drawings: int) -> None:
    if drawings > MAX_DRAWINGS:
        raise InputError(f"{drawings:,} drawings are over the limit of {MAX_DRAWINGS:,}", "too_large")


def check_image_size(height: int, width: int) -> None:
    if min(height, width) < 2:
        raise InputError(f"{width:,} x {height:,} pixels are too few for an image")
    if height * width > MAX_IMAGE_PIXELS:
        message = f"an image's {width:,} x {height:,} pixels are over the limit of {MAX_IMAGE_PIXELS:,}"
        raise InputError(message, "too_large")


def to_png(values: NDArray[Any]) -> bytes:
    """A PNG of `(h, w)` grey or `(h, w, 3 or 4)` RGB or RGBA values. Dark stays dark, whatever the ink is.

    Values from 0 to 1 and from 0 to 255 keep their levels, and any other range is stretched.
    """
    import cv2  # twice as quick as Pillow on a small image, and slow to import

    levels = _levels(values)
    if levels.ndim == 3:
        levels = levels[:, :, [2, 1, 0, 3][: levels.shape[2]]]
    return cv2.imencode(".png", levels)[1].tobytes()


def stored_pixels(drawing: Drawing) -> NDArray[np.uint8]:
    """The `Rasteriser` for drawings whose images are 64x64 already."""
    try:
        with Image.open(io.BytesIO(drawing.image or b"")) as image:
            if image.size == (SIDE, SIDE) and not image.has_transparency_data:
                return np.asarray(image.convert("L"))
    except (OSError, SyntaxError, Image.DecompressionBombError):
        pass
    raise InputError(f"it has no {SIDE}x{SIDE} image; `airglyph dataset export` draws one").at(drawing.source)


def _levels(values: NDArray[Any]) -> NDArray[np.uint8]:
    low, high = float(values.min()), float(values.max())
    if not math.isfinite(high - low):
        raise InputError("a pixel is not a finite number", "bad_image")
    if values.dtype == np.uint8 and high > 1:
        return values
    if low > -0.5 and high < 1.5:  # bicubic resizing, MATLAB's default, overshoots 0 and 1
        low, high = 0, 1
    elif low >= 0 and 32 <= high <= 255:
        low, high = 0, 255
    levels: NDArray[np.float64] = np.subtract(values, low, dtype=np.float64)
    levels *= 255 / ((high - low) or 1)
    return np.asarray(np.rint(levels, out=levels).clip(0, 255, out=levels), np.uint8)
