"""Retrieval by the default method's features."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from airglyph.recognizers.kernel_elm import kernel
from airglyph.recognizers.kernel_elm.encoder import in_poses, shipped_encoder
from airglyph.recognizers.kernel_elm.features import Features, Sketch
from airglyph.recognizers.kernel_elm.from_writers import TURNED_WEIGHTS
from airglyph.recognizers.methods import Turn
from airglyph.recognizers.recognizer import described
from airglyph.recognizers.retrieval.retriever import Retriever
from airglyph.recognizers.ridge import Matrix
from airglyph_protocol.drawing import Drawing


class FeatureRetriever(Retriever):
    """The distance is one less the normalised kernel of `kernel-elm`, on shape alone.

    Parameters
    ----------
    turn : what a match after quarter turns or mirroring counts for: a quarter under "auto", as much as
        an upright one under "any", and nothing under "none".
    """

    def __init__(self, turn: str = "auto") -> None:
        self.turn = turn

    def describe(self, drawings: Sequence[Drawing]) -> Matrix:
        return Features.of(described(Sketch.of, drawings), shipped_encoder(), moving=False).shapes

    def _fit(self, descriptions: Matrix) -> None:
        self.weights_ = kernel.pose_weights(TURNED_WEIGHTS[Turn(self.turn)])
        self.features_ = Features.of_shapes(descriptions)
        self.norms_ = self._norms(self.features_)

    def _distances(self, query: Drawing) -> NDArray[np.float32]:
        features = Features.of([Sketch.of(query)], shipped_encoder(), moving=False)
        likeness = kernel.kernel_matrix(features, self.features_, self.weights_)[0]
        distances: Matrix = 1 - likeness / (self.norms_ * self._norms(features))
        return distances

    def _norms(self, features: Features) -> Matrix:
        """The root of each drawing's kernel with itself, which is larger for a symmetric one."""
        posed = in_poses(features.shapes, len(self.weights_))
        cosines = np.einsum("npf,nf->np", posed, features.shapes)
        norms: Matrix = np.sqrt(kernel.closeness(cosines, kernel.SHAPE) @ self.weights_)
        return norms
