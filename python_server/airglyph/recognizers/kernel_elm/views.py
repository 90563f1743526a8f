"""Looking at a drawing from sixteen sides: at every eighth of a turn, plain and mirrored."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from airglyph.recognizers.clean_symbol import CleanSymbol
from airglyph.recognizers.kernel_elm.encoder import Encoder, in_poses
from airglyph.recognizers.kernel_elm.features import Features, Sketch
from airglyph.recognizers.kernel_elm.poses import POSES, Orientation
from airglyph.recognizers.ridge import Matrix
from airglyph_protocol.drawing import Drawing

TILT = 45.0
VIEWS = [
    Orientation(90.0 * (pose % 4), pose >= 4).after(Orientation(tilt, False))
    for tilt in (0.0, TILT)
    for pose in range(POSES)
]

_TURNED_COST = 0.15  # the cosine by which a drawing must be more like its clean symbol turned


def in_views(both: Features) -> Matrix:
    """A drawing's shape in each of `VIEWS`, from its features upright and turned by `TILT`."""
    return in_poses(both.shapes).reshape(len(VIEWS), -1)


def appearances(
    shapes: Matrix, labels: NDArray[np.intp], symbols: Sequence[CleanSymbol], encoder: Encoder
) -> Matrix:
    """For `Readout.appearances`: the view in which each drawing's clean symbol is most like it."""
    best = np.zeros(len(labels), np.intp)
    for label in np.unique(labels):
        clean = Sketch.of(Drawing(symbols[label].lines))
        both = Features.of([clean, clean.turned(TILT)], encoder, moving=False)
        cosines = shapes[labels == label] @ in_views(both).T
        cosines[:, 0] += _TURNED_COST
        best[labels == label] = cosines.argmax(axis=1)
    return np.array([(*view, 0) for view in VIEWS], np.float32)[best]
