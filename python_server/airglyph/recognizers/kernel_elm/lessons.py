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
from airglyph.recognizers.kernel_elm.learning import one_hot
from airglyph.recognizers.kernel_elm.poses import Orientation
from airglyph.recognizers.kernel_elm.readout import Readout
from airglyph.recognizers.kernel_elm.solving import solve
from airglyph.recognizers.ridge import Matrix

_ANCHORS_EACH = 200
_MOST_ANCHORS = 800


@dataclass(frozen=True, eq=False)
class Lessons:
    """One row a lesson."""

    shapes: Matrix
    labels: NDArray[np.intp]
    angles: Matrix
    mirrored: NDArray[np.bool_]
    outputs: Matrix
    """What the fitted read-out says of each."""
    anchors: NDArray[np.int32]
    """The fitted exemplars nearest to each, nearest first."""

    @classmethod
    def of(cls, features: Features, labels: NDArray[np.intp], lies: Orientation, fitted: Readout) -> Self:
        outputs, anchors = zip(
            *(_ask(fitted, features[row : row + 1]) for row in range(len(labels))), strict=True
        )
        return cls(features.shapes, labels, *lies, np.array(outputs), np.array(anchors))

    def __add__(self, more: Self) -> Self:
        return type(self)(*(np.concatenate([rows, vars(more)[name]]) for name, rows in vars(self).items()))

    def correction(self, fitted: Readout, outputs: int, weights: Matrix) -> Readout:
        """The read-out to add to `fitted`, for `outputs` labels in all."""
        by_nearness = self.anchors.T.ravel()
        anchors = by_nearness[np.sort(np.unique(by_nearness, return_index=True)[1])[:_MOST_ANCHORS]]
        order = np.argsort(self.labels, kind="stable")
        shapes = np.concatenate([fitted.exemplars.shapes[anchors], self.shapes[order]])
        exemplars = Features(shapes, shapes[:, :0])
        errors = one_hot(self.labels[order], outputs)
        errors[:, : self.outputs.shape[1]] -= self.outputs[order]
        before = (len(anchors), 0)
        return Readout(
            exemplars,
            np.pad(self.labels[order], before, constant_values=-1),
            np.pad(self.angles[order], before),
            np.pad(self.mirrored[order], before),
            np.repeat(weights[:, np.newaxis], outputs, axis=1),
            solve(exemplars, np.pad(errors, [before, (0, 0)]), weights),
        )


def _ask(fitted: Readout, lesson: Features) -> tuple[Matrix, NDArray[np.int32]]:
    outputs, cosines = fitted.compare(lesson)
    return outputs[0], np.argsort(-cosines[0].max(axis=0))[:_ANCHORS_EACH].astype(np.int32)
