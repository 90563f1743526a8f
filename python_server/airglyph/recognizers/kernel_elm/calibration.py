"""From outputs to probabilities, and to the verdict `unknown`."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from airglyph.recognizers.ridge import Matrix

_SHARPNESSES = np.geomspace(4, 40, 25, dtype=np.float32)
_REFUSED_SHARE = 0.045  # of the held-out drawings that are recognised
_BELOW_MEDIAN = 0.38  # how far below their median that share usually lies
_PRIOR_DRAWINGS = 5  # the defaults count for as much as this many held-out drawings
_LENIENT = -0.2  # the threshold for a label with one example
_ENOUGH_EXAMPLES = 6


def familiarity(output: Matrix | float, likeness: Matrix | float) -> Any:
    """From a label's output and the likeness to its nearest exemplar. An exemplar itself gets about 1."""
    return output + 0.5 * (likeness - 1)


def known_share(margin: float) -> float:
    """The probability left for the symbols: 0.9 at a `Calibration.margin` of 0, and falling fast below."""
    return 1 / (1 + math.exp(min(-margin / 0.06, 30)) / 9)


def losses(outputs: Matrix, truth: NDArray[np.intp]) -> Matrix:
    """The summed log loss at each of `_SHARPNESSES`. A floor keeps a few wrong labels from ruling it."""
    logs = [
        log_softmax(sharpness * outputs, axis=1)[np.arange(len(truth)), truth] for sharpness in _SHARPNESSES
    ]
    return np.asarray(-np.logaddexp(logs, -7).sum(axis=1))


@dataclass(frozen=True)
class Calibration:
    """Scores are the softmax of `sharpness` times the outputs. Below `threshold`, a drawing is unknown."""

    sharpness: float = 19.0
    threshold: float = _LENIENT

    def adjusted_to(
        self, outputs: Matrix, truth: NDArray[np.intp], likenesses: Matrix, highest: float
    ) -> Self:
        """Moved towards what suits these held-out drawings, the more so the more there are."""
        if not (right := outputs.argmax(axis=1) == truth).any():
            return self
        prior = 2 * np.square(np.log(_SHARPNESSES / self.sharpness))
        sharpness = _SHARPNESSES[np.argmin(losses(outputs, truth) + prior)]
        tail, middle = np.quantile(familiarity(outputs.max(axis=1), likenesses)[right], [_REFUSED_SHARE, 0.5])
        seen = (tail + middle - _BELOW_MEDIAN) / 2  # the tail alone rests on too few drawings
        trust = len(truth) / (len(truth) + _PRIOR_DRAWINGS)
        threshold = self.threshold + trust * (min(float(seen), highest) - self.threshold)
        return type(self)(float(sharpness), threshold)

    def margin(self, familiarity: float, examples: int) -> float:
        """Below 0, a drawing is unknown. Few examples show little of a label, so it is judged leniently."""
        return (
            familiarity
            - _LENIENT
            - (self.threshold - _LENIENT) * min((examples - 1) / (_ENOUGH_EXAMPLES - 1), 1)
        )

    def scores(self, outputs: Matrix) -> Matrix:
        """Probabilities on the last axis, given that the drawing is one of the symbols."""
        odds = np.exp(self.sharpness * (outputs - outputs.max(axis=-1, keepdims=True)))
        return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
