"""Exemplars and the weights that turn likeness to them into one output a label."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from airglyph.recognizers.kernel_elm import kernel
from airglyph.recognizers.kernel_elm.features import Features
from airglyph.recognizers.kernel_elm.poses import UPRIGHT, Orientation, pose_orientations
from airglyph.recognizers.ridge import Matrix

# Costs in units of the cosine. Of orientations that fit about as well, the plainest is reported.
_TURNED_COST = 0.03
_MIRRORED_COST = 0.04
_UNSEEN_COST = 0.15
_AGREEING = np.cos(np.radians(30))


class Match(NamedTuple):
    """How a drawing compares with the exemplars of one label."""

    fit: float
    orientation: Orientation = UPRIGHT
    variant: int = 0


@dataclass(frozen=True, eq=False)
class Readout:
    """`N` exemplars, sorted by label, and `C` outputs."""

    exemplars: Features
    labels: NDArray[np.intp]
    """(N,) the output that each exemplar is an example of, or -1."""
    angles: Matrix
    mirrored: NDArray[np.bool_]
    """(N,) how each exemplar lies against its clean symbol."""
    weights: Matrix
    """(1 or 8, C) the kernel's weight on each pose, for each output."""
    coefficients: Matrix
    """(N, C) for the kernel on shape alone."""
    motion_coefficients: Matrix | None = None
    """(N, C) for the kernel that also sees motion."""
    variants: NDArray[np.intp] | None = None
    """(N,) which clean form of its symbol each exemplar is of, if any has several."""

    def compare(self, queries: Features) -> tuple[Matrix, Matrix]:
        """Outputs of shape (queries, C), and the `kernel.cosines` behind them."""
        cosines = kernel.cosines(queries, self.exemplars, len(self.weights))
        if queries.moving and self.motion_coefficients is not None:
            values = kernel.kernel(cosines, queries, self.exemplars, self.weights[:, 0])
            return values @ self.motion_coefficients, cosines
        terms = kernel.closeness(cosines, kernel.SHAPE).reshape(-1, len(self.labels))
        by_pose = (terms @ self.coefficients).reshape(len(queries), *self.weights.shape)
        return (by_pose * self.weights).sum(axis=1), cosines

    def rows_of(self, label: int) -> slice:
        return slice(*self._edges[label : label + 2]) if label < self.weights.shape[1] else slice(0, 0)

    def fits(self, cosines: Matrix, label: int) -> Matrix:
        """Cosines to the exemplars of `label`, of shape (..., poses, exemplars), less each orientation's cost."""
        return cosines - self._lies[label][0]

    def match(self, cosines: Matrix, label: int) -> Match:
        """From one query's cosines: that to its nearest exemplar of `label`, and how the query lies."""
        rows = self.rows_of(label)
        if rows.start == rows.stop:
            return Match(-1.0)
        _, directions, mirrored = self._lies[label]
        fits = self.fits(cosines[:, rows], label).ravel()
        best = fits.argmax()
        near = np.flatnonzero(fits > fits[best] - 0.1)
        agreeing = near[
            ((directions[near] / directions[best]).real > _AGREEING) & (mirrored[near] == mirrored[best])
        ]
        direction = complex(directions[agreeing] @ (fits[agreeing] - (fits[best] - 0.1)))
        variant = 0 if self.variants is None else int(self.variants[rows][best % (rows.stop - rows.start)])
        return Match(float(fits[best]), Orientation.of(direction, bool(mirrored[best])), variant)

    @cached_property
    def _edges(self) -> list[int]:
        return list(map(int, self.labels.searchsorted(np.arange(self.weights.shape[1] + 1))))

    @cached_property
    def _lies(self) -> list[tuple[Matrix, NDArray[np.complex64], NDArray[np.bool_]]]:
        """By label, for each pose and exemplar: a match's cost, and the query's direction and mirroring."""
        lies = []
        for label, weights in enumerate(self.weights.T):
            rows = self.rows_of(label)
            own = Orientation(self.angles[rows], self.mirrored[rows])
            angles, mirrored = pose_orientations(len(weights)).undone().after(own)
            directions = np.exp(1j * np.radians(angles)).astype(np.complex64)
            costs = _TURNED_COST * (1 - directions.real) / 2 + _MIRRORED_COST * mirrored
            costs += np.where(weights > 0, _UNSEEN_COST * (1 - weights), 9)[:, np.newaxis]
            lies.append((costs.astype(np.float32), directions.ravel(), mirrored.ravel()))
        return lies
