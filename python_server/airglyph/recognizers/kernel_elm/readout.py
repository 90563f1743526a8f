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
_NEAR = 0.08
_AGREEING = 30  # degrees


def alike_columns(weights: Matrix) -> list[tuple[Matrix, NDArray[np.intp]]]:
    """Each distinct column of `weights`, with the places where it stands."""
    return [
        (column, np.flatnonzero((column == weights.T).all(axis=1))) for column in np.unique(weights.T, axis=0)
    ]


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
        terms = kernel.closeness(cosines, kernel.SHAPE)
        outputs = np.empty((len(queries), self.weights.shape[1]), np.float32)
        for weights, columns, coefficients in self._by_weights:
            outputs[:, columns] = weights @ terms @ coefficients
        return outputs, cosines

    def rows_of(self, label: int) -> slice:
        return slice(*self._edges[label : label + 2]) if label < self.weights.shape[1] else slice(0, 0)

    def fits(self, cosines: Matrix, label: int) -> Matrix:
        """Cosines to the exemplars of `label`, of shape (..., poses, exemplars), less their costs."""
        return cosines - self._lies[label][0]

    def match(self, cosines: Matrix, label: int) -> Match:
        """From one query's cosines: that to its nearest exemplar of `label`, and how the query lies."""
        rows = self.rows_of(label)
        if rows.start == rows.stop:
            return Match(-1.0)
        costs, codes = self._lies[label]
        fits = self.fits(cosines[:, rows], label).ravel()
        best = int(fits.argmax())
        fit, code = float(fits[best]), float(codes[best])
        # The angle is a mean over the near exemplars that agree with the nearest.
        near = (fits > fit - _NEAR).nonzero()[0]
        pairs = zip(fits[near].tolist(), codes[near].tolist(), strict=True)
        shares = [(value - fit + _NEAR, other) for value, other in pairs if abs(other - code) < _AGREEING]
        code = sum(share * other for share, other in shares) / sum(share for share, _ in shares)
        variant = 0 if self.variants is None else int(self.variants[rows.start + best % costs.shape[1]])
        return Match(fit, Orientation(code % 360, code > 500), variant)

    @cached_property
    def _by_weights(self) -> list[tuple[Matrix, NDArray[np.intp], Matrix]]:
        return [
            (weights, columns, self.coefficients[:, columns])
            for weights, columns in alike_columns(self.weights)
        ]

    @cached_property
    def _edges(self) -> list[int]:
        return list(map(int, self.labels.searchsorted(np.arange(self.weights.shape[1] + 1))))

    @cached_property
    def _lies(self) -> list[tuple[Matrix, Matrix]]:
        """By label, for each pose and exemplar: a match's cost, and the query's angle (+720 if mirrored)."""
        lies = []
        for label, weights in enumerate(self.weights.T):
            rows = self.rows_of(label)
            own = Orientation(self.angles[rows], self.mirrored[rows])
            angles, mirrored = pose_orientations(len(weights)).undone().after(own)
            costs = _TURNED_COST * (1 - np.cos(np.radians(angles))) / 2 + _MIRRORED_COST * mirrored
            costs += np.where(weights > 0, _UNSEEN_COST * (1 - weights), 9)[:, np.newaxis]
            codes = (angles + 22.5) % 360 - 22.5 + 720 * mirrored  # the seam lies far from the usual angles
            lies.append((costs.astype(np.float32), codes.astype(np.float32).ravel()))
        return lies
