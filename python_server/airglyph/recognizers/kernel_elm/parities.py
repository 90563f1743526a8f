"""Cosines in all eight poses, for the arithmetic of two.

A shape is the sum of four parts, each of which is even or odd under a mirroring and under a half turn.
Those two only change the signs of the parts. So the products of like parts, added with the right signs,
give the cosines in four poses, and the same after a quarter turn gives the other four.
"""

import numpy as np
from scipy.linalg import hadamard

from airglyph.recognizers.kernel_elm.blocked import Blocked
from airglyph.recognizers.kernel_elm.encoder import SIZE, in_poses
from airglyph.recognizers.kernel_elm.poses import FOLLOWED, POSES
from airglyph.recognizers.ridge import Matrix

_SIGNS = hadamard(4, np.float32)  # by flip and part
_FLIPPED = FOLLOWED[:2, ::2].T  # the pose, by flip and by whether a quarter turn came first

# Flips move each filter's first two features to its other places, so those two determine a part.
_PICKED = in_poses(np.arange(SIZE)[np.newaxis])[0][_FLIPPED][:, :, np.arange(SIZE) % POSES < 2]
_JOINING = np.kron(_SIGNS / 4, np.eye(2, dtype=np.float32))[_FLIPPED.ravel().argsort()]


class Parities:
    """The parts of some exemplars' shapes."""

    def __init__(self, shapes: Matrix) -> None:
        self._parts = Blocked((_SIGNS @ shapes.take(_PICKED[:, 0], axis=1)).transpose(1, 2, 0))

    def cosines(self, shapes: Matrix) -> Matrix:
        """Of shape (shapes, POSES, exemplars), with each of `shapes` in each pose."""
        flipped = shapes.take(_PICKED, axis=1).transpose(1, 2, 0, 3)
        parts = (_SIGNS @ flipped.reshape(4, -1)).reshape(4, -1, SIZE // 4)
        return _JOINING @ self._parts.after(parts).reshape(POSES, len(shapes), -1).transpose(1, 0, 2)
