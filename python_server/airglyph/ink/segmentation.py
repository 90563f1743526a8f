"""Finding the ink in a picture of a board.

Otsu's threshold on the picture itself takes a shadow for ink. So the bare board is estimated first, by a
morphological closing, which wipes out whatever is narrow and keeps the edges of shadows where they are.
The threshold then falls on the share of the board's light that each pixel lacks.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike
from skimage.filters import threshold_otsu

from airglyph.ink.strays import stray_dots
from airglyph_protocol.errors import InputError

WORKING_SIDE = 2048
"""A picture with a longer side than this is shrunk first."""

WIDEST_PEN = 1 / 32
"""As a share of the longer side. Anything wider is a shadow or a filled shape."""

LEAST_CONTRAST = 14
"""Grey levels by which ink must differ from a board that has no noise."""

WHITEBOARD = 170
"""On a board brighter than this, a strong dark mark settles that the ink is dark."""

SURE_INK = 64
"""A strength that is ink even where Otsu's threshold lies higher, as beside a darker pen."""

FILL = 0.45
"""A wide patch that is clear of the picture's edges is ink if it has under this share of the light."""

SPECK = 0.25
"""A blob with an area under this many squared pen widths is dust."""


@dataclass(frozen=True)
class Ink:
    """The ink of a picture. `strength` and `mask` are uint8, cropped to the symbol."""

    strength: MatLike
    """How much of the board's light each pixel takes away, 0 to 255."""
    mask: MatLike
    """255 on ink, 0 elsewhere."""
    corner: tuple[int, int]
    """`x, y` of the crop's top-left pixel in `board`."""
    board: MatLike
    """The whole board without its ink: grey, inverted if the ink is light, at most `WORKING_SIDE` long."""


def find_ink(image: MatLike) -> Ink:
    """Find the ink in grey or blue-green-red uint8 pixels, or raise `InputError` (`blank_image`)."""
    grey = _without_noise(_dark_on_light(_shrunk(image, WORKING_SIDE)))
    board = _bare_board(grey)
    darkness = cv2.subtract(board, grey)
    # A closing rides on the peaks of the noise, so the bare board's darkness measures that noise.
    floor = LEAST_CONTRAST + 2.5 * min(_median(_sample(darkness)), 24)
    darkness = cv2.threshold(darkness, floor, 0, cv2.THRESH_TOZERO)[1]
    if (
        cv2.morphologyEx(_sample(board), cv2.MORPH_GRADIENT, np.ones((2, 2), dtype=np.uint8)).max()
        > 2 * floor
    ):
        # Lossy compression leaves ripples along the edge of a hard shadow.
        edges = cv2.morphologyEx(board, cv2.MORPH_GRADIENT, np.ones((17, 17), dtype=np.uint8))
        darkness[darkness < edges // 3] = 0
    left, top, width, height = cv2.boundingRect(darkness)
    if width == 0:
        raise _blank()
    crop = np.s_[top : top + height, left : left + width]
    strength = cv2.divide(darkness[crop], board[crop], scale=255)
    mask = _symbol_only(cv2.threshold(strength, min(_otsu(strength), SURE_INK), 255, cv2.THRESH_BINARY)[1])
    x, y, width, height = cv2.boundingRect(mask)
    crop = np.s_[y : y + height, x : x + width]
    return Ink(strength[crop], mask[crop], (left + x, top + y), board)


def _blank() -> InputError:
    return InputError("the image is blank: no ink stands out from the board", "blank_image")


def _shrunk(image: MatLike, side: int) -> MatLike:
    height, width = image.shape[:2]
    step = math.ceil(max(height, width) / side)
    if step == 1:
        return image
    return cv2.resize(image, (max(1, width // step), max(1, height // step)), interpolation=cv2.INTER_AREA)


def _sample(image: MatLike) -> MatLike:
    """An even grid of about 48 x 48 pixels."""
    return image[:: max(1, image.shape[0] // 48), :: max(1, image.shape[1] // 48)]


def _median(values: MatLike) -> int:
    return int(np.bincount(values.ravel()).cumsum().searchsorted(values.size / 2))


def _dark_on_light(image: MatLike) -> MatLike:
    """One channel in which ink of any colour is darker than a board of any colour."""
    if _ink_is_light(image):
        image = cv2.bitwise_not(image)
    if image.ndim == 2:
        return image
    channels = cv2.split(image)
    levels = [_median(_sample(channel)) for channel in channels]
    blue, green, red = (
        channel if level == max(levels) else cv2.add(channel, np.full_like(channel, max(levels) - level))
        for channel, level in zip(channels, levels, strict=True)
    )
    return cv2.min(cv2.min(blue, green, dst=blue), red, dst=blue)


def _ink_is_light(image: MatLike) -> bool:
    level = _median(_sample(image))
    if level > WHITEBOARD and level - int(image.min()) > 255 - level:
        return False
    small = _shrunk(image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), 192)
    level = _median(small)
    if level < 16 or level > 240:
        return level < 16  # there is no room for ink on the other side
    detail = small.astype(np.float32) - cv2.medianBlur(small, max(small.shape) // 3 | 1)
    return bool(np.sum(detail * detail * detail) > 0)


def _rim(image: MatLike) -> MatLike:
    return np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])


def _without_noise(grey: MatLike) -> MatLike:
    """Smoothed only if it is grainy, since smoothing also fades thin lines."""
    if grey.shape[1] < 2:
        return grey
    grain = _median(cv2.absdiff(_sample(grey[:, 1:]), _sample(grey[:, :-1])))
    return grey if grain < 2 else cv2.GaussianBlur(grey, (0, 0), 0.8 if grain < 8 else 1.3)


def _bare_board(grey: MatLike) -> MatLike:
    reach = max(7, round(max(grey.shape) * WIDEST_PEN / 2))
    square = np.ones((2 * reach + 1, 2 * reach + 1), dtype=np.uint8)
    # Carrying the edge outward keeps a shadow wide where it leaves the picture at a slant. It would do
    # the same to a line along the edge of a tight crop, so an evenly lit picture goes without.
    rim = _rim(cv2.dilate(_sample(grey), np.ones((5, 5), dtype=np.uint8)))
    pad = 2 * reach if rim.min() < 0.85 * rim.max() else 0
    padded = cv2.copyMakeBorder(grey, pad, pad, pad, pad, cv2.BORDER_REPLICATE)
    board = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, square)
    return _without_fills(board[pad : pad + grey.shape[0], pad : pad + grey.shape[1]], square)


def _without_fills(board: MatLike, square: MatLike) -> MatLike:
    """Paint over the filled shapes, which are too wide for the closing."""
    sample = _sample(board)
    level = max(_median(sample), _median(_rim(sample)))
    if sample.min() >= FILL * level:
        return board
    dark = cv2.threshold(board, FILL * level, 1, cv2.THRESH_BINARY_INV)[1]
    framed = cv2.copyMakeBorder(dark, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=[1])
    cv2.floodFill(framed, None, (0, 0), [0])
    return np.where(cv2.dilate(framed[1:-1, 1:-1], square[:3, :3]), np.uint8(level), board)


def _otsu(strength: MatLike) -> float:
    counts = cv2.calcHist([strength], [0], None, [256], [0, 256]).ravel().astype(np.float64)
    counts[0] += strength.size  # a tight crop of a straight line holds no board of its own
    return float(threshold_otsu(hist=(counts, np.arange(256))))


def _symbol_only(mask: MatLike) -> MatLike:
    """The mask without dust and stray dots."""
    count, blobs = cv2.connectedComponents(mask)
    area = cv2.countNonZero(mask)
    if count == 2 and area > 2:
        return mask
    x, y = np.asarray(cv2.findNonZero(mask), dtype=np.intp).reshape(-1, 2).T
    blob = blobs[y, x].astype(np.intp) - 1
    areas = np.bincount(blob)
    if areas.max() <= 2:
        raise _blank()
    low, high = np.full((2, count - 1), max(mask.shape), dtype=x.dtype), np.zeros((2, count - 1), x.dtype)
    for axis, values in enumerate((x, y)):
        np.minimum.at(low[axis], blob, values)
        np.maximum.at(high[axis], blob, values)

    largest = areas.argmax()
    (left, top), (right, bottom) = low[:, largest], high[:, largest]
    outlines = cv2.findContours(
        mask[top : bottom + 1, left : right + 1], cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
    )[0]
    half_outline = max(cv2.arcLength(outline, closed=True) for outline in outlines) / 2
    pen = min(areas[largest] / (half_outline + 1) / 2, max(mask.shape) / 30)

    kept = areas >= min(SPECK * pen**2, areas[largest])
    # Bounds are measured on the pen's centre, as those of strokes are, so a small round blot has no size.
    sides = (high - low).T + 1
    longer = sides.max(axis=1)
    blot = (areas >= 0.4 * longer**2) & (longer < max(mask.shape) / 8)
    middle, half = (low + high).T / 2, np.maximum(sides / 2 - pen, 0) * ~blot[:, None]
    kept[kept] = ~stray_dots((middle - half)[kept], (middle + half)[kept])
    dropped = ~kept[blob]
    mask[y[dropped], x[dropped]] = 0
    return mask
