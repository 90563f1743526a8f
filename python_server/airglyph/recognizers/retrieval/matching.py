"""Matching one contour with many by dynamic programming, with the points kept in order."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from airglyph.recognizers.retrieval.shape_context import BINS

LEVELS = 128
"""A histogram's shares are rounded to multiples of one over this."""

_ONE = 256  # a cost of 1, in the 16-bit integers of the programme


class Contours:
    """The shape contexts of a block of drawings, of shape (drawings, points, `BINS`), ready to be matched."""

    def __init__(self, counts: NDArray[np.uint8]) -> None:
        self.size, self.points, _ = counts.shape
        levels = _levels(counts).transpose(1, 0, 2).reshape(-1, BINS)
        filled = csr_array(levels)
        self._totals = levels.sum(axis=1, dtype=np.float32)[:, np.newaxis] / LEVELS
        # One column for each bin and level, so that a product with a table looks up and sums its terms.
        columns = filled.indices * (LEVELS + 1) + filled.data
        self._terms = csr_array(
            (np.ones(filled.nnz, np.float32), columns, filled.indptr), (len(levels), BINS * (LEVELS + 1))
        )

    def costs(self, query: NDArray[np.uint8]) -> NDArray[np.float32]:
        """Half the chi-squared statistic, 0 to 1, of shape (query's points, points, drawings).

        (p - q)^2 / (p + q) is p + q - 4pq / (p + q), and the last term is zero in most bins.
        """
        q = _levels(query).T[:, np.newaxis].astype(np.float32, order="C") / LEVELS
        p = np.linspace(0, 1, LEVELS + 1, dtype=np.float32)[:, np.newaxis]
        table = -2 * p * q / np.maximum(p + q, 1 / LEVELS)
        costs: NDArray[np.float32] = self._terms @ table.reshape(-1, len(query))
        costs += self._totals / 2
        costs += q.sum(axis=0) / 2
        return costs.T.reshape(len(query), self.points, self.size)


def matching_costs(costs: NDArray[np.float32], penalty: float, starts: int) -> NDArray[np.float32]:
    """The cheapest matching in order for each drawing, from 0 to 1 (no point matched).

    `costs` is as `Contours.costs` gives it. A point of either contour may stay unmatched for `penalty`.
    The query is tried from `starts` points at equal steps along it.
    """
    rows, points, size = costs.shape
    # The programme maximises what matches save against leaving every point unmatched.
    saving = round(2 * penalty * _ONE)
    # No cell needs another of its antidiagonal, so each antidiagonal is filled at once, for every start.
    diagonals = np.empty((points, rows, size), np.int16)
    for point, column in enumerate(costs.transpose(1, 0, 2)):
        diagonals[point] = np.roll((saving + 0.5 - column * _ONE).astype(np.int16), point, axis=0)
    firsts = np.arange(starts) * rows // starts
    older, old, new = np.zeros((3, points + 1, starts, size), np.int16)
    for diagonal in range(rows + points - 1):
        low, high = max(0, diagonal - rows + 1), min(diagonal + 1, points)
        matched = diagonals[low:high].take((firsts + diagonal) % rows, axis=1)
        matched += older[low:high]
        np.maximum(matched, old[low:high], out=matched)
        np.maximum(matched, old[low + 1 : high + 1], out=new[low + 1 : high + 1])
        older, old, new = old, new, older
    unsaved: NDArray[np.float32] = 1 - old[-1].max(axis=0) / np.float32(saving * (rows + points) / 2)
    return unsaved


def _levels(counts: NDArray[np.uint8]) -> NDArray[np.uint8]:
    scale = LEVELS / counts.sum(axis=-1, keepdims=True, dtype=np.float32)
    levels: NDArray[np.uint8] = np.rint(counts * scale).astype(np.uint8)
    return levels
