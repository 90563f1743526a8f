"""A recogniser's answers on held-out drawings, and what is measured on them."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from airglyph_protocol.candidates import CANDIDATE_COUNT


@dataclass(frozen=True)
class Answers:
    """One row a drawing: its label, and its best `candidates` with their `scores`, best first.

    A model with too few labels to fill a row leaves empty names, which match no label.
    """

    truth: NDArray[np.str_]
    candidates: NDArray[np.str_]
    scores: NDArray[np.floating]

    @classmethod
    def blank(cls, truth: NDArray[np.str_]) -> "Answers":
        shape = (len(truth), CANDIDATE_COUNT)
        return cls(truth, np.zeros(shape, truth.dtype), np.zeros(shape, np.float32))

    def fill(self, rows: NDArray[np.intp], scores: NDArray[np.floating], classes: NDArray[Any]) -> None:
        """Rank `scores`, of shape (rows, classes), into `rows`."""
        best = _best(scores)
        self.candidates[rows, : best.shape[1]] = classes[best]
        self.scores[rows, : best.shape[1]] = np.take_along_axis(scores, best, axis=1)

    @property
    def right(self) -> NDArray[np.bool_]:
        right: NDArray[np.bool_] = self.candidates[:, 0] == self.truth
        return right

    def accuracy(self, top: int = 1) -> float:
        """The percentage of drawings whose label is among their first `top` candidates."""
        return 100 * float((self.candidates[:, :top] == self.truth[:, np.newaxis]).any(axis=1).mean())

    def confusions(self) -> Counter[tuple[str, str]]:
        """How often each (label, first candidate) occurs, right answers included."""
        return Counter(zip(self.truth.tolist(), self.candidates[:, 0].tolist(), strict=True))

    def worst_mistakes(self, count: int) -> list[int]:
        """The rows of the wrong answers that were given with the highest score."""
        wrong = np.flatnonzero(~self.right)
        return [int(row) for row in wrong[np.argsort(-self.scores[wrong, 0], kind="stable")[:count]]]


def hits(scores: NDArray[np.floating], classes: NDArray[Any], truth: NDArray[np.str_]) -> NDArray[np.intp]:
    """How many rows of `scores` put the true label first, and how many among the first five."""
    matches = classes[_best(scores)] == truth[:, np.newaxis]
    return np.array([matches[:, 0].sum(), matches.sum()])


def _best(scores: NDArray[np.floating]) -> NDArray[np.intp]:
    return np.argsort(-scores, axis=1, kind="stable")[:, :CANDIDATE_COUNT]
