"""Learning while serving: a small second read-out that corrects the first.

It is fitted to what the first gets wrong on the lessons, and to zero on the first's exemplars nearest
to them. That is the exact update of the kernel ELM, save that far exemplars, which it hardly moves, are
left out; so it costs the same however large the model is.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from airglyph.recognizers.kernel_elm.features import Features
from airglyph.recognizers.kernel_elm.readout import Readout, one_hot
from airglyph.recognizers.ridge import Matrix

_RIDGE = 0.08
_ANCHORS_EACH = 100
_MOST_ANCHORS = 300


@dataclass(frozen=True, eq=False)
class Lessons:
    """One row a lesson."""

    shapes: Matrix
    labels: NDArray[np.intp]
    appearances: Matrix
    outputs: Matrix
    """What the fitted read-out says of each."""
    anchors: NDArray[np.int32]
    """The fitted exemplars nearest to each, nearest first."""

    @classmethod
    def of(
        cls,
        shapes: Matrix,
        labels: NDArray[np.intp],
        appearances: Matrix,
        designed: NDArray[np.bool_],
        fitted: Readout,
    ) -> Self:
        """The `appearances` of lessons for `designed` labels are filled in, from a library's exemplars."""
        outputs, anchors = [], []
        for row, label in enumerate(labels.tolist()):
            (output,), (cosines,) = fitted.compare(Features.of_shapes(shapes[row : row + 1]))
            outputs.append(output)
            anchors.append(np.argsort(-cosines.max(axis=0))[:_ANCHORS_EACH].astype(np.int32))
            if designed[row]:
                _, orientation, variant = fitted.match(cosines, label)
                appearances[row] = (*orientation, variant)
        return cls(shapes, labels, appearances, np.array(outputs), np.array(anchors))

    def __add__(self, more: Self) -> Self:
        return type(self)(*(np.concatenate([rows, vars(more)[name]]) for name, rows in vars(self).items()))

    def correction(self, fitted: Readout, weights: Matrix) -> Readout:
        """The read-out to add to `fitted`. `weights` are by pose and label, new labels included."""
        by_nearness = self.anchors.T.ravel()
        anchors = by_nearness[np.sort(np.unique(by_nearness, return_index=True)[1])[:_MOST_ANCHORS]]
        order, before = np.argsort(self.labels, kind="stable"), (len(anchors), 0)
        errors = one_hot(self.labels[order], weights.shape[1])
        errors[:, : self.outputs.shape[1]] -= self.outputs[order]
        return Readout.fitted(
            np.concatenate([fitted.exemplars.shapes[anchors], self.shapes[order]]),
            np.pad(self.labels[order], before, constant_values=-1),
            np.pad(self.appearances[order], [before, (0, 0)]),
            weights,
            np.pad(errors, [before, (0, 0)]),
            _RIDGE,
        )
