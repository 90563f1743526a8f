"""What every way of finding similar drawings offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError


class Retriever(BaseEstimator, ABC):
    """scikit-learn's `NearestNeighbors` for drawings, in strokes or as images. Labels are not used."""

    n_samples_fit_: int

    @abstractmethod
    def describe(self, drawings: Sequence[Drawing]) -> NDArray[Any]:
        """A row for each drawing: the slow part of `fit`. Raises `InputError` as that does."""

    @abstractmethod
    def _fit(self, descriptions: NDArray[Any]) -> None:
        """Make the collection ready for queries."""

    @abstractmethod
    def _distances(self, query: Drawing) -> NDArray[np.float32]:
        """To each drawing of the collection."""

    def fit(self, X: Iterable[Drawing], y: object = None) -> Self:
        """Take `X` as the collection. Raises `InputError`, naming the first drawing that has no ink."""
        drawings = list(X)
        if not drawings:
            raise InputError("there are no drawings to search")
        return self.fit_described(self.describe(drawings))

    def fit_described(self, descriptions: NDArray[Any]) -> Self:
        """Take one or more rows of `describe` as the collection."""
        self._fit(descriptions)
        self.n_samples_fit_ = len(descriptions)
        return self

    def distances(self, query: Drawing) -> NDArray[np.float32]:
        """To each drawing of the collection, from 0 (the same) to 1."""
        check_is_fitted(self)
        try:
            return self._distances(query).clip(0, 1)
        except InputError as error:
            raise error.at(query.source or "the query") from None

    def kneighbors(
        self, X: Iterable[Drawing], n_neighbors: int = 5
    ) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
        """Distances and indices of shape (queries, `n_neighbors`), nearest first and ties in order.

        A smaller collection gives fewer columns.
        """
        check_is_fitted(self)
        if n_neighbors < 1:
            raise InputError(f"n_neighbors must be at least 1, not {n_neighbors}")
        queries = list(X)
        indices = np.empty((len(queries), min(n_neighbors, self.n_samples_fit_)), np.intp)
        nearest = np.empty(indices.shape, np.float32)
        for row, distances in enumerate(map(self.distances, queries)):
            indices[row] = np.argsort(distances, kind="stable")[:n_neighbors]
            nearest[row] = distances[indices[row]]
        return nearest, indices
