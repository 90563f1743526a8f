"""From the bytes of an image file to opaque 8-bit pixels, upright."""

import io
import struct
from contextlib import suppress

import cv2
import numpy as np
from cv2.typing import MatLike
from PIL import ImageOps
from PIL.BmpImagePlugin import BmpImageFile
from PIL.Image import DecompressionBombError
from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.TiffImagePlugin import TiffImageFile
from PIL.WebPImagePlugin import WebPImageFile

from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_IMAGE_PIXELS, MAX_MESSAGE_BYTES

# `Image.open` would try these too, but it warns or raises about a huge image before giving its size.
_FORMATS = (PngImageFile, JpegImageFile, BmpImageFile, TiffImageFile, WebPImageFile)
_DAMAGE = (SyntaxError, OSError, ValueError, TypeError, EOFError, OverflowError, struct.error, cv2.error)

PALE = 160
"""Ink on a transparent ground that is nowhere darker than this is shown on black rather than white."""


def decode(data: bytes) -> MatLike:
    """Grey `(h, w)` or blue-green-red `(h, w, 3)` uint8 pixels of a PNG, JPEG, BMP, TIFF or WebP file.

    Raises `InputError`: `too_large`, before any pixel is decoded, or `bad_image`.
    """
    if len(data) > MAX_MESSAGE_BYTES:
        raise InputError(
            f"the image's {len(data):,} bytes are over the limit of {MAX_MESSAGE_BYTES:,}", "too_large"
        )
    header = _read_header(data)
    width, height = header.size
    if width * height > MAX_IMAGE_PIXELS:
        raise InputError(
            f"the image's {width:,} x {height:,} pixels are over the limit of {MAX_IMAGE_PIXELS:,}",
            "too_large",
        )
    image = None
    with suppress(DecompressionBombError, *_DAMAGE):
        image = _read_pixels(data, header)
    if image is None:
        raise InputError(f"the {header.format} image is damaged or cut short", "bad_image")
    if image.dtype != np.uint8:
        image = _to_eight_bits(image)
    return _flatten(image) if image.shape[2:] == (4,) else image


def _read_header(data: bytes) -> ImageFile:
    for image_format in _FORMATS:
        with suppress(*_DAMAGE):
            return image_format(io.BytesIO(data))
    raise InputError("the image is not a readable PNG, JPEG, BMP, TIFF or WebP file", "bad_image")


def _read_pixels(data: bytes, header: ImageFile) -> MatLike | None:
    encoded = np.frombuffer(data, dtype=np.uint8)
    if not header.has_transparency_data:
        return cv2.imdecode(encoded, cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH)
    if (header.format, header.mode) == ("PNG", "RGBA") and "exif" not in header.info:
        return cv2.imdecode(encoded, cv2.IMREAD_UNCHANGED)
    # OpenCV is faster, but it keeps either the alpha or the EXIF rotation, and not every kind of alpha.
    ImageOps.exif_transpose(header, in_place=True)
    return cv2.cvtColor(np.asarray(header.convert("RGBA")), cv2.COLOR_RGBA2BGRA)


def _to_eight_bits(image: MatLike) -> MatLike:
    """Scaled by the brightest value, since deep files often use only part of their range."""
    values = np.nan_to_num(image.astype(np.float32), copy=False, posinf=0, neginf=0)
    return cv2.convertScaleAbs(values, alpha=255 / (float(np.abs(values).max()) or 1))


def _flatten(image: MatLike) -> MatLike:
    colour, alpha = cv2.cvtColor(image, cv2.COLOR_BGRA2BGR), cv2.extractChannel(image, 3)
    if alpha.min() == 255:
        return colour
    opacity = cv2.cvtColor(alpha, cv2.COLOR_GRAY2BGR)
    on_white = cv2.bitwise_not(cv2.multiply(cv2.bitwise_not(colour), opacity, scale=1 / 255))
    if on_white.min() > PALE and cv2.countNonZero(alpha) < alpha.size / 2:
        return cv2.multiply(colour, opacity, scale=1 / 255)
    return on_white
