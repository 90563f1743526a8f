"""Distances to classes: to the convex hull of each one's nearest examples."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls

from airglyph.recognizers.ridge import Matrix

NEIGHBOURS = 12
HULLS = 5
"""How many of the nearest classes get a hull. The others keep the distance to their nearest example."""


def hull_distance(offsets: NDArray[Any]) -> float:
    """From the origin to the convex hull of the rows, exactly.

    Non-negative weights that bring the rows near 0 and their own sum near 1 are, once they are divided by
    that sum, those of the hull's nearest point. With a residual r, its squared distance is r² / (1 - r²).
    """
    system, target = np.empty((offsets.shape[1] + 1, len(offsets))), np.zeros(offsets.shape[1] + 1)
    system[0], system[1:], target[0] = 1, offsets.T, 1
    residual = nnls(system, target, maxiter=30 * len(offsets))[1]
    return float(residual / (1 - residual**2) ** 0.5)


@dataclass(frozen=True, eq=False)
class Examples:
    """Rows of `vectors` sorted by class; those of class c run from `edges[c]` to `edges[c + 1]`."""

    vectors: Matrix
    edges: NDArray[np.intp]

    @cached_property
    def _columns(self) -> Matrix:
        return np.vstack([-2 * self.vectors.T, np.vecdot(self.vectors, self.vectors)])

    def squares(self, queries: Matrix) -> Matrix:
        """Squared distances of shape (queries, examples), less each query's own squared norm."""
        padded = np.ones((len(queries), len(self._columns)), np.float32)
        padded[:, :-1] = queries
        return padded @ self._columns

    def distances(
        self, queries: Matrix, costs: NDArray[np.float64], hidden: NDArray[np.bool_] | None = None
    ) -> NDArray[np.float64]:
        """For each class, the distance plus cost of the query that lies nearest to it.

        Examples marked as `hidden` are ignored, and a class with no other is infinitely far.
        """
        squares = self.squares(queries)
        if hidden is not None:
            squares[:, hidden] = np.inf
        nearest = np.minimum.reduceat(squares, self.edges[:-1], axis=1)
        nearest += np.vecdot(queries, queries)[:, np.newaxis]
        totals = np.sqrt(np.maximum(nearest, 0)) + costs[:, np.newaxis]
        distances = totals.min(axis=0)
        for label in distances.argsort()[:HULLS].tolist():
            query, own = int(totals[:, label].argmin()), slice(*self.edges[label : label + 2].tolist())
            rows = squares[query, own].argsort()[:NEIGHBOURS]
            rows = rows if hidden is None else rows[~hidden[own][rows]]
            if len(rows) > 1:
                neighbours = self.vectors[own].take(rows, axis=0)
                distances[label] = hull_distance(neighbours - queries[query]) + costs[query]
        return np.asarray(distances)
