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

VIEWS = [
    Orientation(90.0 * (pose % 4), pose >= 4).after(Orientation(tilt, False))
    for tilt in (0.0, 45.0)
    for pose in range(POSES)
]

_TURNED_COST = 0.15  # the cosine by which a drawing must be more like its clean symbol turned


def in_views(sketch: Sketch, encoder: Encoder) -> Matrix:
    """The features of the sketch in each of `VIEWS`, from two passes of the encoder."""
    shapes = Features.of([sketch, sketch.turned(45)], encoder, moving=False).shapes
    return in_poses(shapes).reshape(len(VIEWS), -1)


def appearances(
    shapes: Matrix, labels: NDArray[np.intp], symbols: Sequence[CleanSymbol], encoder: Encoder
) -> Matrix:
    """For `Readout.appearances`: the view in which each drawing's clean symbol is most like it."""
    best = np.zeros(len(labels), np.intp)
    for label in np.unique(labels):
        cosines = shapes[labels == label] @ in_views(Sketch.of(Drawing(symbols[label].lines)), encoder).T
        cosines[:, 0] += _TURNED_COST
        best[labels == label] = cosines.argmax(axis=1)
    return np.array([(*view, 0) for view in VIEWS], np.float32)[best]
