"""Retrieval by the inner-distance shape context, as in section 4 of the deep ELM paper."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from airglyph.recognizers.recognizer import described
from airglyph.recognizers.retrieval.matching import Contours, matching_costs
from airglyph.recognizers.retrieval.retriever import Retriever
from airglyph.recognizers.retrieval.shape_context import BINS, shape_contexts
from airglyph.recognizers.retrieval.silhouette import silhouette
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError

_BLOCK = 512
_MOST_THREADS = 4  # each holds some 15 MB of costs


class InnerDistanceRetriever(Retriever):
    """The distance is the cost of the best matching of two contours' shape contexts, in order.

    Position and size do not count, and rotation and bending count for little. Mirroring does count.

    Parameters
    ----------
    points : samples along a contour, from 8 to 100.
    penalty : the cost of leaving a point unmatched, from 0.01 to 0.6. A match costs from 0 to 1.
    starts : how many points of the query are tried as its first, from 1 to `points`.

    Reference: Ling and Jacobs, "Shape classification using the inner-distance", 2007.
    """

    def __init__(self, points: int = 64, penalty: float = 0.3, starts: int = 8) -> None:
        self.points = points
        self.penalty = penalty
        self.starts = starts

    def describe(self, drawings: Sequence[Drawing]) -> NDArray[np.uint8]:
        for name, low, high in (("points", 8, 100), ("penalty", 0.01, 0.6), ("starts", 1, self.points)):
            if not low <= getattr(self, name) <= high:
                raise InputError(f"{name} must be from {low} to {high}, not {getattr(self, name)}")
        return np.fromiter(
            described(self._describe, drawings), (np.uint8, (self.points, BINS)), len(drawings)
        )

    def _fit(self, descriptions: NDArray[np.uint8]) -> None:
        starts = range(0, len(descriptions), _BLOCK)
        self.blocks_ = [Contours(descriptions[start : start + _BLOCK]) for start in starts]

    def _distances(self, query: Drawing) -> NDArray[np.float32]:
        contexts = self._describe(query)

        def match(block: Contours) -> NDArray[np.float32]:
            return matching_costs(block.costs(contexts), self.penalty, self.starts)

        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as workers:
            return np.concatenate(list(workers.map(match, self.blocks_)))

    def _describe(self, drawing: Drawing) -> NDArray[np.uint8]:
        return shape_contexts(silhouette(drawing, self.points))
