"""Ink as a cloud of evenly spaced points, `x + iy`: the form in which the default method sees it.

Every step here commutes with quarter turns and mirroring, so a turned drawing gives the turned picture.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import TypeAlias

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from airglyph_protocol.drawing import Stroke

Cloud: TypeAlias = NDArray[np.complex128]

SIDE = 57
"""Pixels along a side of `picture`. It is odd, so that strided convolutions keep the centre."""

_OVERSAMPLING = 3
_CANVAS = SIDE * _OVERSAMPLING
_POINTS_PER_SIDE = 140
_MOST_POINTS = 20_000
_DOT_POINTS = 3
_PATCHES = 16  # along a side
_PEN = np.ones((3, 3), dtype=np.uint8)
_ROUNDING = 0.2  # 0.5 would make every symbol about as wide as it is high


def from_strokes(strokes: Sequence[Stroke]) -> tuple[Cloud, NDArray[np.intp]]:
    """Points in the order drawn, and the index of each stroke's first, for `x, y` in the unit box.

    The pen rests for a few points where it lands, so that a dot has weight.
    """
    points = np.concatenate(strokes).view(np.complex128)[:, 0]
    firsts = np.array([0, *accumulate(map(len, strokes[:-1]))])
    steps = np.empty(len(points))
    steps[1:] = np.abs(points[1:] - points[:-1])
    steps[firsts] = 0
    steps *= min(_POINTS_PER_SIDE, _MOST_POINTS / (steps.sum() + 1))
    # Each stroke takes a whole number of points, so no point falls in the gap between two strokes.
    lengths = np.add.reduceat(steps, firsts)
    counts = lengths.astype(np.intp) + _DOT_POINTS
    starts = counts.cumsum() - counts
    steps[firsts[1:]] = (counts - lengths)[:-1]
    along = steps.cumsum()
    stops = np.arange(-1.0, counts.sum() - 1)
    lasts = (starts + lengths).repeat(counts)
    return np.interp(np.minimum(np.maximum(stops, starts.repeat(counts)), lasts), along, points), starts


def from_centre_line(line: MatLike) -> Cloud:
    """The pixels of a thinned image, in no useful order."""
    points: Cloud = np.asarray(cv2.findNonZero(line), dtype=np.float64).reshape(-1, 2).view(np.complex128)
    return np.asarray(points[:, 0] / max(line.shape))


def framed(cloud: Cloud) -> Cloud:
    """A cloud about a unit across, centred, widened a little if it is thin, and scaled to reach about 1.

    Each patch of the board that has ink weighs the same, however often it was gone over. The scale lies
    between the root-mean-square radius, which a long lead hardly changes, and the farthest point.
    """
    centred: Cloud = cloud - cloud.sum() / len(cloud)
    cells = np.rint(centred.view(np.float64) * _PATCHES).astype(np.intp)
    patches = (cells[::2] * 4 * _PATCHES + cells[1::2]) % (4 * _PATCHES) ** 2
    weights = 1 / np.maximum(np.bincount(patches)[patches], _POINTS_PER_SIDE / _PATCHES)
    weights /= weights.sum()
    centred -= np.dot(weights, centred)
    weighted = weights * centred
    power = np.vdot(weighted, centred).real
    if power < 1e-12:
        return np.zeros_like(cloud)
    centred -= _ROUNDING * np.dot(weighted, centred) / power * centred.conj()
    radii = np.abs(centred)
    farthest = radii.max()
    centred /= max(1.36 * (np.dot(weights * radii, radii) ** 0.5 * farthest) ** 0.5, 0.97 * farthest)
    return centred


def picture(cloud: Cloud) -> NDArray[np.uint8]:
    """A framed cloud as lines about one pixel wide, 255 on 0, `(SIDE, SIDE)`."""
    places = cloud.view(np.float64) * (_CANVAS / 2) + (_CANVAS / 2 + 2)
    pixels = np.minimum(np.maximum(places, 0), _CANVAS + 3).astype(np.intp)
    canvas = np.zeros((_CANVAS + 4, _CANVAS + 4), dtype=np.uint8)  # what lies outside lands on a rim
    canvas[pixels[1::2], pixels[::2]] = 255
    ink = cv2.dilate(canvas, _PEN)[2:-2, 2:-2]
    return np.asarray(cv2.blur(ink, (_OVERSAMPLING, _OVERSAMPLING))[1::_OVERSAMPLING, 1::_OVERSAMPLING])


def distorted(cloud: Cloud, rng: np.random.Generator) -> Cloud:
    """A cloud about a unit across, as it might have come out another time: bent, stretched and tilted."""
    bends, waves, (stretch, tilt, _, _) = rng.standard_normal((3, 4, 2)).view(np.complex128)[..., 0]
    phases = (cloud[:, np.newaxis] * 2.5 * waves).real + rng.uniform(0, 2 * np.pi, 4)
    bent = cloud + np.sin(phases.astype(np.float32)) @ (0.025 * bends)
    moved: Cloud = (bent + 0.05 * stretch * bent.conj()) * np.exp(0.08j * tilt.real)
    return moved
