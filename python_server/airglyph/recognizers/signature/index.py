"""The enrolled signatures, and two ways to find those near a query: a kd-tree, and a scan of them all."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, ward
from scipy.sparse import csr_array
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from airglyph.recognizers.ridge import Matrix

KEY_DIMENSIONS = 40
"""The tree holds only this many leading coordinates, since it prunes badly in more."""

_MATCHES = 64
_SLACK = 2.0  # a branch is skipped unless it may hold a match 1 + this times nearer than the worst so far
_PEOPLE = 12
_NEIGHBOURS = 48
_STYLE_SIZE = 5
_FEWEST_STYLES = 4
_GROUPED_AT_ONCE = 256  # Ward's method is quadratic


class Neighbours(NamedTuple):
    """Rows of the index, in no order, and their squared distances from a query."""

    rows: NDArray[np.intp]
    distances: Matrix


@dataclass(eq=False)
class Index:
    """Projected signatures and their owners, who count from 0 and rise with the rows.

    `styles` numbers the groups of like signatures within each person's. The tree holds each group's
    mean, its prototype: there are fewer of those, and less noise in them.
    """

    samples: Matrix
    owners: NDArray[np.intp]
    styles: NDArray[np.intp]

    def __post_init__(self) -> None:
        if self.owners[0] or not np.isin(np.diff(self.owners), (0, 1)).all():
            raise ValueError("the owners of its signatures are out of order")
        rows = np.arange(len(self.owners))
        _, firsts, groups, sizes = np.unique(
            self.owners * len(rows) + self.styles, return_index=True, return_inverse=True, return_counts=True
        )
        self.prototypes: Matrix = (
            csr_array((1 / sizes[groups], (groups, rows)), dtype=np.float32) @ self.samples
        )
        self.prototype_owners = self.owners[firsts]
        self._tree = KDTree(self.prototypes[:, :KEY_DIMENSIONS], leafsize=32, balanced_tree=False)
        self._prototype_squares = np.vecdot(self.prototypes, self.prototypes)
        self._squares = np.vecdot(self.samples, self.samples)
        self._rows_of = np.split(rows, np.flatnonzero(np.diff(self.owners)) + 1)

    @classmethod
    def of(cls, samples: Matrix, owners: NDArray[np.intp], earlier: Self | None = None) -> Self:
        """Rows in any order, added to those of `earlier`. Only their owners' styles are found afresh."""
        changed, styles = np.unique(owners), np.zeros_like(owners)
        if earlier is not None:
            samples = np.concatenate([earlier.samples, samples])
            owners, styles = (
                np.concatenate([earlier.owners, owners]),
                np.concatenate([earlier.styles, styles]),
            )
        order = owners.argsort(kind="stable")
        samples, owners, styles = samples[order], owners[order], styles[order]
        for first, end in owners.searchsorted(np.column_stack([changed, changed + 1])).tolist():
            for start in range(first, end, _GROUPED_AT_ONCE):
                rows = slice(start, min(start + _GROUPED_AT_ONCE, end))
                styles[rows] = start - first + _styles(samples[rows])
        return cls(samples, owners, styles)

    def keeping(self, kept: NDArray[np.bool_]) -> Self:
        """With only the people that `kept` marks, numbered afresh."""
        rows = kept[self.owners]
        return type(self)(self.samples[rows], (kept.cumsum() - 1)[self.owners[rows]], self.styles[rows])

    def search(self, query: Matrix, radius: float) -> Neighbours:
        """A range search names a few people, and the nearest of all their signatures are returned.

        If nobody is within `radius`, the search is made again without it.
        """
        key, towards = query[:KEY_DIMENSIONS], -2 * query
        matches = self._tree.query(key, _MATCHES, _SLACK, distance_upper_bound=radius)[1]
        if matches[0] == len(self.prototypes):
            matches = self._tree.query(key, _MATCHES, _SLACK)[1]
        matches = matches[matches < len(self.prototypes)]
        excess = self._prototype_squares[matches] + self.prototypes.take(matches, axis=0) @ towards
        people = list(dict.fromkeys(self.prototype_owners[matches[excess.argsort()]].tolist()))
        rows = np.concatenate([self._rows_of[person] for person in people[:_PEOPLE]])
        nearest, distances = _nearest(self._squares[rows] + self.samples.take(rows, axis=0) @ towards, query)
        return Neighbours(rows[nearest], distances)

    def scan(self, query: Matrix) -> Neighbours:
        """The exact answer, by one matrix-vector product and one partition."""
        excess = self.samples @ (-2 * query)
        excess += self._squares
        return _nearest(excess, query)


def _nearest(excess: Matrix, query: Matrix) -> Neighbours:
    """`excess` holds squared distances, less the query's squared length."""
    rows = excess.argpartition(min(_NEIGHBOURS, len(excess) - 1))[:_NEIGHBOURS]
    return Neighbours(rows, excess[rows] + query @ query)


def _styles(samples: Matrix) -> NDArray[np.intp]:
    if len(samples) <= _FEWEST_STYLES:
        return np.arange(len(samples))
    count = max(_FEWEST_STYLES, len(samples) // _STYLE_SIZE)
    return np.asarray(fcluster(ward(pdist(samples)), count, "maxclust") - 1, np.intp)
