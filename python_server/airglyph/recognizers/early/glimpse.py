"""What one look at unfinished ink sees. Nothing in it depends on the ink's place, size or timing."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from airglyph.ink import cloud
from airglyph.ink.cleaning import clean_in_place
from airglyph.ink.geometry import bounds, step_lengths
from airglyph.recognizers.kernel_elm.encoder import Encoder
from airglyph.recognizers.kernel_elm.motion import motion_features
from airglyph.recognizers.ridge import Matrix
from airglyph_protocol.drawing import Stroke

_LONGEST = 7.0  # in sizes of the ink; longer ink is sampled more sparsely, which bounds the cost
_STRIDE = 3  # motion needs fewer points than a picture does
_STRAIGHT = 0.08  # a line's width as a share of its length

# The squared length of each block of a description. Chosen on writer-wise folds of training data.
_SHAPE, _MOTION, _PEN, _COUNT = 0.8, 1.2, 0.3, 0.75
_GRID = (np.linspace(-0.8, 0.8, 4) + 1j * np.linspace(-0.8, 0.8, 4)[:, np.newaxis]).ravel()


class Box(NamedTuple):
    """The middle of some ink's bounds and their longer side, in the units of the ink."""

    centre: tuple[float, float]
    size: float

    @classmethod
    def around(cls, strokes: Sequence[Stroke]) -> Self:
        (left, top), (right, bottom) = (corner.tolist() for corner in bounds(strokes))
        return cls(((left + right) / 2, (top + bottom) / 2), max(right - left, bottom - top))


class Glimpse(NamedTuple):
    """The ink as a picture and, if asked for, as the pen's motion. `straight` ink lies along one line."""

    picture: NDArray[np.uint8]
    motion: Matrix
    box: Box
    straight: bool

    @classmethod
    def of(cls, strokes: Sequence[Stroke], moving: bool) -> Self:
        ink = clean_in_place(strokes)
        box = Box.around(ink)
        unit = (np.concatenate(ink) - box.centre) / (box.size or 1)
        shrink = min(1.0, _LONGEST / (step_lengths(unit).sum() or 1))
        unit *= shrink
        edges = pairwise(accumulate(map(len, ink), initial=0))
        points, starts = cloud.from_strokes([unit[start:end] for start, end in edges])
        points *= 1 / shrink
        framed = cloud.framed(points)
        centred = points - points.sum() / len(points)
        power, elongation = np.vdot(centred, centred).real, abs(np.dot(centred, centred))
        straight = bool(power - elongation <= _STRAIGHT**2 * (power + elongation))
        motion = _motion(framed, starts) if moving else np.empty(0, np.float32)
        return cls(cloud.picture(framed), motion, box, straight)


def describe(glimpses: Sequence[Glimpse], encoder: Encoder) -> Matrix:
    """One row a glimpse: the encoder's features, then the motion."""
    shapes = encoder(np.array([glimpse.picture for glimpse in glimpses])) * _SHAPE**0.5
    return np.concatenate([shapes, [glimpse.motion for glimpse in glimpses]], axis=1)


def _motion(framed: cloud.Cloud, starts: NDArray[np.intp]) -> Matrix:
    """The path so far, where the pen is now and its heading, and the number of strokes."""
    lead = (len(framed) - 1) % _STRIDE  # so that the pen's own point is kept
    path = motion_features(framed[lead::_STRIDE], (starts - lead + _STRIDE - 1) // _STRIDE)
    place = np.exp(-2.5 * np.square(np.abs(_GRID - framed[-1])))
    heading = framed[-1] - framed[max(starts[-1], len(framed) - 12)]
    heading /= 2 * abs(heading) + 0.02
    pen = np.append(place / math.sqrt(place @ place + 1e-12), (heading.real, heading.imag))
    count = _COUNT**0.5 * math.log(len(starts) + 1)
    return np.concatenate([path * _MOTION**0.5, pen * _PEN**0.5, [count]], dtype=np.float32)
