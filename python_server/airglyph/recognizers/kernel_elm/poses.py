"""The eight ways in which a square picture can lie: four quarter turns, plain and mirrored.

Pose `4 * mirrored + turns` mirrors left to right if asked, then turns clockwise.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

POSES = 8
UNDOING = [0, 3, 2, 1, 4, 5, 6, 7]
"""The pose that undoes each."""


class Orientation(NamedTuple):
    """Mirror left to right if `mirrored`, then turn clockwise by `angle` degrees. Both may be arrays."""

    angle: Any
    mirrored: Any

    def after(self, first: "Orientation") -> "Orientation":
        return Orientation(self.angle + (1 - 2 * self.mirrored) * first.angle, self.mirrored ^ first.mirrored)

    def undone(self) -> "Orientation":
        return Orientation((2 * self.mirrored - 1) * self.angle, self.mirrored)


UPRIGHT = Orientation(0.0, False)


def pose_orientations(poses: int = POSES) -> Orientation:
    """The first `poses` poses, as columns."""
    mirrored, turns = divmod(np.arange(poses)[:, np.newaxis], 4)
    return Orientation(90.0 * turns, mirrored > 0)


def _followed() -> NDArray[np.intp]:
    first = pose_orientations()
    angles, mirrored = Orientation(first.angle.T, first.mirrored.T).after(first)
    return np.asarray(4 * mirrored + angles // 90 % 4, np.intp)


FOLLOWED = _followed()
"""`FOLLOWED[first, then]` is the pose that comes of one and then the other."""


def posed(pictures: NDArray[Any], pose: int) -> NDArray[Any]:
    """Pictures, on the last two axes, put in a pose."""
    return np.rot90(pictures[..., ::-1] if pose >= 4 else pictures, -pose, axes=(-2, -1))


def posed_maps(maps: NDArray[Any], pose: int) -> NDArray[Any]:
    """What becomes of feature maps of shape (..., POSES, rows, columns) when their picture is posed.

    Map `p` answers to a pattern in pose `p`, so the maps both turn and change places.
    """
    mirrored, turns = divmod(np.arange(POSES), 4)
    before = 4 * (mirrored ^ (pose >= 4)) + (pose - turns if pose >= 4 else turns - pose) % 4
    return posed(maps[..., before, :, :], pose)
