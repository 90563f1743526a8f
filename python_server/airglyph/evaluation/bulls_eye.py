"""The bull's-eye test of retrieval, as in section 4 and Fig. 6 of the deep ELM paper.

A drawing is relevant to a query if it has the query's label. The query itself is never retrieved.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from airglyph.evaluation.splits import writers_of
from airglyph.progress import track
from airglyph.recognizers.recognizer import labels_of
from airglyph.recognizers.retrieval.retriever import Retriever
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError

MAX_QUERIES = 1000


@dataclass(frozen=True)
class BullsEye:
    """Percentages, over `queries` drawings. R is the number of drawings that are relevant to a query."""

    queries: int
    curve: list[float]
    """For n from 1 to twice the largest R: the relevant among the first n, over the sum of min(n, R)."""
    score: float
    """The relevant among the first 2R, over the sum of R."""


def bulls_eye(
    retriever: Retriever, drawings: Sequence[Drawing], by_writer: bool = False, seed: int = 0
) -> BullsEye:
    """Fit `retriever` to the drawings, and query it with each that has a relevant one.

    Of more than `MAX_QUERIES`, `seed` draws that many. With `by_writer`, nothing by the query's own
    writer is retrieved or relevant. Raises `InputError`.
    """
    labels = np.unique(labels_of(drawings), return_inverse=True)[1]
    groups = (
        np.unique(writers_of(drawings), return_inverse=True)[1] if by_writer else np.arange(len(drawings))
    )
    _, pairs, own = np.unique(labels * len(drawings) + groups, return_inverse=True, return_counts=True)
    relevant = np.bincount(labels)[labels] - own[pairs]
    queries = np.random.default_rng(seed).permutation(np.flatnonzero(relevant))[:MAX_QUERIES]
    if not len(queries):
        whose = " by different writers" if by_writer else ""
        raise InputError(f"the bull's-eye test needs two drawings of one label{whose}")

    retriever.fit(drawings)
    n = np.arange(1, 2 * relevant[queries].max() + 1)
    found, possible, within_double = np.zeros(len(n)), np.zeros(len(n)), 0
    # Ties fall at random, since a file sorted by label would otherwise favour its first labels.
    ties = np.random.default_rng(seed).permutation(len(drawings))
    for query in track(queries.tolist(), "Querying"):
        ranking = np.lexsort((ties, retriever.distances(drawings[query])))
        ranking = ranking[groups[ranking] != groups[query]]
        hits = np.cumsum(labels[ranking] == labels[query]).take(n - 1, mode="clip")
        found += hits
        possible += np.minimum(n, relevant[query])
        within_double += hits[2 * relevant[query] - 1]
    score = float(100 * within_double / relevant[queries].sum())
    return BullsEye(len(queries), (100 * found / possible).tolist(), score)
