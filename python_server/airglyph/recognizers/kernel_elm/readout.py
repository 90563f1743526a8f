"""Exemplars, and the weights that turn likeness to them into one output a label."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from airglyph.recognizers.kernel_elm import kernel
from airglyph.recognizers.kernel_elm.features import Features
from airglyph.recognizers.kernel_elm.poses import FOLLOWED, POSES, UPRIGHT, Orientation, pose_orientations
from airglyph.recognizers.kernel_elm.solving import solve
from airglyph.recognizers.ridge import Matrix

# Costs in units of the cosine. Of orientations that fit about as well, the plainest is reported.
_HALF_TURN_COST = 0.03
_MIRRORED_COST = 0.04
_UNSEEN_COST = 0.15
_FORBIDDEN_COST = 9

_POOR = 0.8  # a poorer match says little about the angle, so quarter turns are favoured
_NEAR = 0.08  # exemplars whose cosine is this near the best one's have a say in the angle,
_AGREEING = 30  # if their own is within this many degrees
_SEAM = 22.5  # angles wrap round this far below 0, away from the usual ones
_MIRRORED = 720  # added to an angle, so that one number says both


class Match(NamedTuple):
    """How a drawing compares with the exemplars of one label."""

    likeness: float
    orientation: Orientation = UPRIGHT
    variant: int = 0


@dataclass(frozen=True, eq=False)
class Readout:
    """`N` exemplars, sorted by label, and `C` outputs."""

    exemplars: Features
    labels: NDArray[np.intp]
    """(N,) the output that each exemplar is an example of, or -1."""
    appearances: Matrix
    """(N, 3) each exemplar's `angle`, `mirrored` and `variant`, as a `Candidate` has them."""
    weights: Matrix
    """(1 or 8, C) the kernel's weight on each pose, for each output."""
    coefficients: Matrix
    """(N, C) for the kernel on shape alone."""
    motion_coefficients: Matrix | None = None
    """(N, C) for the kernel that also sees motion."""

    @classmethod
    def fitted(
        cls,
        shapes: Matrix,
        labels: NDArray[np.intp],
        appearances: Matrix,
        weights: Matrix,
        targets: Matrix,
        ridge: float | None = None,
    ) -> Self:
        """On shape alone. Outputs that weigh the poses alike share one solve."""
        exemplars, coefficients = Features.of_shapes(shapes), np.empty_like(targets)
        for shared, outputs in _alike_columns(weights):
            coefficients[:, outputs] = solve(exemplars, targets[:, outputs], kernel.trimmed(shared), ridge)
        return cls(exemplars, labels, appearances, kernel.trimmed(weights), coefficients)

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

    def outputs_in_poses(self, queries: Features) -> Matrix:
        """On shape alone, of shape (queries, POSES, C). A pose only reorders the kernel's terms."""
        terms = kernel.closeness(kernel.cosines(queries, self.exemplars, POSES), kernel.SHAPE)
        by_pose = (terms @ self.coefficients).take(FOLLOWED[:, : len(self.weights)], axis=1)
        return np.asarray((by_pose * self.weights).sum(axis=2))

    def rows_of(self, label: int) -> slice:
        return slice(*self._edges[label : label + 2]) if label < self.weights.shape[1] else slice(0, 0)

    def likenesses(self, cosines: Matrix, label: int) -> Matrix:
        """Cosines to the exemplars of `label`, of shape (..., poses, exemplars), less their costs."""
        return cosines - self._costs_and_angles[label][0]

    def match(self, cosines: Matrix, label: int) -> Match:
        """From one query's cosines: its likeness to the nearest exemplar of `label`, and how it lies."""
        rows = self.rows_of(label)
        if rows.start == rows.stop:
            return Match(-1.0)
        likenesses = self.likenesses(cosines[:, rows], label).ravel()
        _, angles, slants = self._costs_and_angles[label]
        best = int(likenesses.argmax())
        likeness = likenesses.item(best)
        if likeness < _POOR:
            best = int((likenesses - (_POOR - likeness) * slants).argmax())
            angle = angles.item(best)
        else:
            near = (likenesses > likeness - _NEAR).nonzero()[0]
            says = (likenesses[near] - (likeness - _NEAR)) * (np.abs(angles[near] - angles[best]) < _AGREEING)
            angle = float(says @ angles[near] / says.sum())
        variant = int(self.appearances.item(rows.start + best % (rows.stop - rows.start), 2))
        return Match(likeness, Orientation(angle % 360, angle > 360), variant)

    @cached_property
    def _by_weights(self) -> list[tuple[Matrix, NDArray[np.intp], Matrix]]:
        groups = _alike_columns(self.weights)
        return [(weights, columns, self.coefficients[:, columns]) for weights, columns in groups]

    @cached_property
    def _edges(self) -> list[int]:
        return list(map(int, self.labels.searchsorted(np.arange(self.weights.shape[1] + 1))))

    @cached_property
    def _costs_and_angles(self) -> list[tuple[Matrix, Matrix, Matrix]]:
        """By label, for each pose and exemplar: a match's cost, how the query then lies, and its slant."""
        own_angles, own_mirrored, _ = self.appearances.T
        undone = pose_orientations(len(self.weights)).undone()
        angles, mirrored = undone.after(Orientation(own_angles, own_mirrored > 0))
        costs = _HALF_TURN_COST * (1 - np.cos(np.radians(angles))) / 2 + _MIRRORED_COST * mirrored
        costs += np.where(self.weights > 0, _UNSEEN_COST * (1 - self.weights), _FORBIDDEN_COST)[
            :, self.labels
        ]
        angles = (angles + _SEAM) % 360 - _SEAM + _MIRRORED * mirrored
        costs, angles = costs.astype(np.float32), angles.astype(np.float32)
        slants = np.abs(np.sin(np.radians(2 * angles)))
        return [
            (costs[:, rows].copy(), angles[:, rows].ravel(), slants[:, rows].ravel())
            for rows in map(self.rows_of, range(self.weights.shape[1]))
        ]


def one_hot(labels: NDArray[np.intp], count: int) -> Matrix:
    return np.asarray(labels[:, np.newaxis] == np.arange(count), np.float32)


def _alike_columns(weights: Matrix) -> list[tuple[Matrix, NDArray[np.intp]]]:
    """Each distinct column of `weights`, with the places where it stands."""
    columns = weights.T
    return [
        (column, np.flatnonzero((column == columns).all(axis=1))) for column in np.unique(columns, axis=0)
    ]
