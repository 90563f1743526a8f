"""Strokes for any drawing: its own, or else lines traced from its image."""

from itertools import pairwise

import cv2
import numpy as np
from cv2.typing import MatLike

from airglyph.ink import centre_line
from airglyph.ink.cleaning import clean
from airglyph.ink.decoding import decode
from airglyph.ink.segmentation import find_ink
from airglyph_protocol.drawing import Drawing, Stroke
from airglyph_protocol.errors import InputError


def strokes_or_centre_line(
    drawing: Drawing, pictures: dict[str, MatLike] | None = None
) -> list[Stroke] | MatLike:
    """The cleaned strokes if they have a finite point, else the thinned ink of the image.

    Pictures of an image's stages on the way are added to `pictures`.
    """
    try:
        return clean(drawing.strokes)
    except InputError:
        if drawing.image is None:
            raise
    image = decode(drawing.image)
    ink = find_ink(image)
    if pictures is not None:
        pictures["image"] = cv2.cvtColor(image, cv2.COLOR_GRAY2RGB if image.ndim == 2 else cv2.COLOR_BGR2RGB)
        pictures["lighting"] = ink.board
        pictures["otsu"] = 255 - ink.mask
        pictures["grey ink"] = 255 - cv2.min(ink.strength, ink.mask)
    return centre_line.from_ink(ink)


def lines_of(drawing: Drawing) -> list[Stroke]:
    """The ink as polylines in the unit box."""
    ink = strokes_or_centre_line(drawing)
    return ink if isinstance(ink, list) else trace(ink)


def trace(line: MatLike) -> list[Stroke]:
    """Polylines along a centre line, in units of its grid's side. A filled shape gives its outline.

    A walk round the border of a line one pixel wide passes each pixel twice, so only the steps onto
    or off a new pixel are kept.
    """
    strokes = []
    seen = np.zeros(line.shape, dtype=np.bool_)
    for contour in cv2.findContours(line, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0][::-1]:
        walk = np.asarray(contour, dtype=np.intp).reshape(-1, 2)
        x, y = walk.T
        new = np.zeros(len(walk) + 2, dtype=np.bool_)
        new[1 + np.unique(y * line.shape[1] + x, return_index=True)[1]] = True
        new[1:-1] &= ~seen[y, x]
        seen[y, x] = True
        changes = np.flatnonzero(new[1:] != new[:-1]).tolist()
        for start, end in list(pairwise(changes))[::2]:
            if end - start > 2 or end - start == len(walk):
                joined = np.arange(max(start - 1, 0), end + (end == len(walk) and start == 0)) % len(walk)
                strokes.append(walk[joined] / centre_line.GRID)
    return strokes or [np.zeros((1, 2))]
