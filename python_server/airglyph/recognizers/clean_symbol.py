"""What replaces the ink when a candidate is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Self

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.distance import cdist

from airglyph.ink.cleaning import clean_in_place
from airglyph.ink.geometry import bounds, into_box, resample, rotation, spread
from airglyph.ink.pixels import to_pixels
from airglyph.ink.tracing import lines_of
from airglyph_protocol.drawing import Drawing, Stroke

_COMPARED_DRAWINGS = 40
_STEP = 0.01  # this and the next two are shares of the symbol's size
_SMOOTHING = 0.02
_FLATNESS = 0.002
_MATCHED_POINTS = 64
_SMALLEST_SIZE = 0.02  # on a board, metres: a symbol chosen for a dot can still be seen


@dataclass(frozen=True, eq=False)
class CleanSymbol:
    """The lines of a symbol, upright, in any units. `turn` and `mirror` say how else it may lie."""

    label: str
    title: str
    lines: tuple[Stroke, ...]
    turn: bool = False
    mirror: bool = False

    @classmethod
    def typical_of(cls, label: str, drawings: Sequence[Drawing]) -> Self:
        """The drawing that looks most like the others, smoothed."""
        sample = drawings[:: -(-len(drawings) // _COMPARED_DRAWINGS)]
        pixels = np.stack([to_pixels(drawing)[::2, ::2].ravel() for drawing in sample])
        lines, _ = lines_of(sample[cdist(pixels, pixels).sum(axis=1).argmin()])
        return cls(label, label, tuple(map(_smoothed, lines)))

    def placed_on(self, strokes: Sequence[Stroke]) -> list[Stroke]:
        """The lines at the place and size of the ink, at the allowed quarter turn that fits it best."""
        ink = clean_in_place(strokes)
        low, high = bounds(ink)
        poses, own = self._poses
        best = poses[0]
        if len(poses) > 1:
            distances = cdist(own, _points(ink)).reshape(len(poses), _MATCHED_POINTS, -1)
            mismatch = distances.min(axis=1).mean(axis=1) + distances.min(axis=2).mean(axis=1)
            best = poses[np.argmax(mismatch < mismatch.min() + _STEP)]
        size = max(float((high - low).max()), _SMALLEST_SIZE)
        return into_box([line @ best for line in self.lines], (low + high) / 2, size)

    @cached_property
    def _poses(self) -> tuple[list[Stroke], Stroke]:
        """A matrix for each allowed pose, upright first, and the points of all of them in a row."""
        mirrorings, angles = (1, -1)[: 1 + self.mirror], (0, 90, 180, 270)[: 1 + 3 * self.turn]
        poses = [np.diag([sign, 1]) @ rotation(angle) for sign, angle in product(mirrorings, angles)]
        return poses, np.concatenate([_points(self.lines) @ pose for pose in poses])


def _smoothed(line: Stroke) -> Stroke:
    points = resample(line, _STEP)
    reach = round(4 * _SMOOTHING / _STEP)
    padded = np.pad(points, [(reach, reach), (0, 0)], "reflect", reflect_type="odd")  # keeps the ends still
    smooth = gaussian_filter1d(padded, _SMOOTHING / _STEP, axis=0)[reach:-reach]
    return np.asarray(cv2.approxPolyDP(smooth.astype(np.float32), _FLATNESS, False), np.float64).reshape(
        -1, 2
    )


def _points(lines: Sequence[Stroke]) -> Stroke:
    """Points spread evenly over the lines, centred on the origin at size 1."""
    return into_box([spread(lines, _MATCHED_POINTS)], np.zeros(2), 1)[0]
