"""Which symbols may turn, when no manifest says."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from airglyph.ink.geometry import rotation, spread
from airglyph_protocol.drawing import Stroke

_CELLS = 40
_ALIKE = 0.03
"""The root mean square gap between two shapes that look alike, as a share of their diameter."""


def may_turn(shapes: Sequence[Sequence[Stroke]]) -> list[bool]:
    """True for each shape, unless turning makes it look like another: 6 and 9, or an arrow left and right."""
    from scipy.ndimage import distance_transform_edt

    clouds = [spread(shape, 300) for shape in shapes]
    upright = np.stack([_occupied(cloud) for cloud in clouds])

    def gaps(ink: NDArray[Any], to: NDArray[Any]) -> NDArray[Any]:
        squared = np.stack([distance_transform_edt(~grid).ravel() ** 2 for grid in to])
        share = ink.reshape(len(ink), -1) / ink.sum(axis=(1, 2))[:, np.newaxis]
        return np.asarray(np.sqrt(share @ squared.T) / _CELLS)

    by_angle = []
    for angle in range(0, 360, 45):
        turned = np.stack([_occupied(cloud @ rotation(angle)) for cloud in clouds])
        by_angle.append(np.maximum(gaps(turned, upright), gaps(upright, turned).T))
    nearest = np.min(by_angle[1:], axis=0)
    twins = (nearest < _ALIKE) & (nearest < 0.6 * by_angle[0])
    return [not twin for twin in twins.any(axis=0) | twins.any(axis=1)]


def _occupied(cloud: Stroke) -> NDArray[np.bool_]:
    centred = cloud - cloud.mean(axis=0)
    x, y = np.rint((centred / (np.hypot(*centred.T).max() or 1) + 1) * (_CELLS - 1) / 2).astype(np.intp).T
    grid = np.zeros((_CELLS, _CELLS), dtype=np.bool_)
    grid[y, x] = True
    return grid
