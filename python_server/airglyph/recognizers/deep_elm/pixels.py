"""The paper's whole pipeline: a drawing becomes 64x64 pixels, and an ensemble of ELMs reads them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from airglyph.ink.pixels import ANGLES, SIDE, rotated_pixels, to_pixels
from airglyph.recognizers.deep_elm.deep import DeepELMClassifier
from airglyph.recognizers.deep_elm.ensemble import ELMEnsembleClassifier
from airglyph.recognizers.methods import Method
from airglyph.recognizers.recognizer import Recognizer, described
from airglyph.recognizers.ridge import Matrix, row_blocks
from airglyph_protocol.drawing import Drawing


class PixelRecognizer(Recognizer):
    """The `deep-elm` method. One fitted model answers both strokes and images.

    Parameters
    ----------
    hidden : neurons in each hidden layer, as in `DeepELMClassifier`.
    members, combine, random_state : as in `ELMEnsembleClassifier`.
    rotations : also learn from each drawing turned by 5, 10 and 15 degrees each way (the paper's DB1).

    Attributes
    ----------
    ensemble_ : the fitted `ELMEnsembleClassifier`.
    """

    def __init__(
        self,
        hidden: Sequence[int] = Method.hidden,
        members: int = Method.members,
        combine: str = "mean",
        rotations: bool = True,
        random_state: Any = 0,
    ) -> None:
        self.hidden = hidden
        self.members = members
        self.combine = combine
        self.rotations = rotations
        self.random_state = random_state

    def member_scores(self, drawings: Iterable[Drawing]) -> Matrix:
        """Each network's raw outputs, of shape (members, drawings, classes)."""
        X = pixel_rows(list(drawings), rotations=False)
        return np.concatenate([self.ensemble_.outputs(X[block]) for block in row_blocks(*X.shape)], axis=1)

    def _fit(self, drawings: Sequence[Drawing], labels: NDArray[Any]) -> None:
        X = pixel_rows(drawings, self.rotations)
        network = DeepELMClassifier(self.hidden)
        self.ensemble_ = ELMEnsembleClassifier(network, self.members, self.combine, self.random_state)
        self.ensemble_.fit(X, np.repeat(labels, len(X) // len(drawings)))

    def _describe(self, drawing: Drawing) -> Matrix:
        return np.invert(to_pixels(drawing)).ravel().astype(np.float32)

    def _score(self, descriptions: Sequence[Matrix]) -> Matrix:
        return self.ensemble_.scores(np.array(descriptions))


def pixel_rows(drawings: Sequence[Drawing], rotations: bool) -> NDArray[np.uint8]:
    """Darkness of the 4,096 pixels: one row a drawing, or seven in a run with `rotations`."""
    describe, shape = (rotated_pixels, (len(ANGLES), SIDE, SIDE)) if rotations else (to_pixels, (SIDE, SIDE))
    views: NDArray[np.uint8] = np.fromiter(described(describe, drawings), (np.uint8, shape), len(drawings))
    np.invert(views, out=views)
    return views.reshape(-1, SIDE * SIDE)
