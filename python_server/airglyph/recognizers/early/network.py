"""A kernel read-out on a sample of the training prefixes: a radial basis function network."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh

from airglyph.recognizers.kernel_elm.blocked import Blocked
from airglyph.recognizers.kernel_elm.encoder import in_poses
from airglyph.recognizers.kernel_elm.kernel import exponential
from airglyph.recognizers.ridge import Matrix, solve_gram

# Chosen on writer-wise folds of training data.
AXES = 128
SHARPNESS = 0.5
RIDGE = 0.05

_BLOCK = 2048
_POSED_BLOCK = 64  # rows whose Gaussians stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Network:
    """Gaussians about `centres`, which lie on the principal `axes` of the features, weighted and summed.

    `poses`, by pose and centre, is 1 where the ink is compared with that centre in that pose. With more
    than one pose, the features must be the encoder's alone.
    """

    mean: Matrix
    axes: Matrix
    centres: Matrix
    poses: Matrix
    sharpness: float
    weights: Matrix

    @classmethod
    def about(
        cls,
        centres: Matrix,
        poses: Matrix | None = None,
        sharpness: float = SHARPNESS,
        axis_count: int = AXES,
    ) -> Self:
        """An unfitted network on these rows of features."""
        poses = np.ones((1, len(centres)), np.float32) if poses is None else poses
        spread = in_poses(centres).reshape(-1, centres.shape[1]) if len(poses) > 1 else centres
        mean = spread.mean(axis=0)
        spread = spread - mean
        axes = np.ascontiguousarray(eigh(spread.T @ spread)[1][:, -axis_count:])
        placed = np.ascontiguousarray(((centres - mean) @ axes).T)
        return cls(mean, axes, placed, poses, sharpness, np.zeros((len(centres), 0), np.float32))

    def placed(self, features: Matrix) -> Matrix:
        """On the axes. Each row of `features` gives one for each pose."""
        posed = in_poses(features).reshape(-1, features.shape[1]) if len(self.poses) > 1 else features
        return (posed - self.mean) @ self.axes

    def hidden(self, placed: Matrix) -> Matrix:
        """The Gaussians, summed over the poses. Times `weights`, they are the outputs."""
        own = np.square(placed).sum(axis=1, keepdims=True)
        exponents = self._exponents.after(np.concatenate([placed, own, np.ones_like(own)], axis=1))
        values = exponential(exponents).reshape(-1, *self.poses.shape)
        return np.einsum("rpc,pc->rc", values, self.poses) if len(self.poses) > 1 else values[:, 0]

    def outputs(self, features: Matrix) -> Matrix:
        return np.concatenate([self._hidden_of(block) @ self.weights for block in _blocks(features, _BLOCK)])

    def fitted(
        self, features: Matrix, targets: Matrix, folds: NDArray[np.intp], ridge: float = RIDGE
    ) -> tuple[Self, list[Self]]:
        """The network fitted to all rows and, if there are several folds, one fitted without each."""
        grams, moments = [], []
        for fold in range(folds.max() + 1):
            gram = np.zeros((len(self.weights),) * 2, np.float32)
            moment = np.zeros((len(self.weights), targets.shape[1]), np.float32)
            for rows in _blocks(np.flatnonzero(folds == fold), _BLOCK):
                hidden = self._hidden_of(features[rows])
                gram += hidden.T @ hidden  # SciPy's BLAS has threads of its own, which fight NumPy's
                moment += hidden.T @ targets[rows]
            grams.append(gram)
            moments.append(moment)
        gram, moment = reduce(np.add, grams), reduce(np.add, moments)
        others = [
            replace(self, weights=solve_gram(gram - own, moment - part, ridge))
            for own, part in zip(grams, moments, strict=True)
            if len(grams) > 1
        ]
        return replace(self, weights=solve_gram(gram, moment, ridge)), others

    def _hidden_of(self, features: Matrix) -> Matrix:
        few = _blocks(features, _POSED_BLOCK // len(self.poses))
        return np.concatenate([self.hidden(self.placed(block)) for block in few])

    @cached_property
    def _exponents(self) -> Blocked:
        """Turns (x, |x|^2, 1) into -sharpness |x - centre|^2."""
        own = np.square(self.centres).sum(axis=0, keepdims=True)
        return Blocked(self.sharpness * np.concatenate([2 * self.centres, -np.ones_like(own), -own]))


def _blocks(rows: NDArray[Any], height: int) -> list[NDArray[Any]]:
    return [rows[start : start + height] for start in range(0, len(rows), height)]
