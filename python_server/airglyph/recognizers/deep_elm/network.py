"""What the single ELM, the deep ELM and the ensemble have in common as estimators."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from airglyph.recognizers.deep_elm.rules import combine
from airglyph.recognizers.ridge import Matrix, row_blocks

_DTYPES = [np.float32, np.uint8]  # pixels stay bytes, at a quarter of the memory


class Network(ClassifierMixin, BaseEstimator, ABC):
    """Validates input once and turns a network's outputs into scores and labels."""

    random_state: Any

    @abstractmethod
    def _fit(self, X: NDArray[Any], Y: Matrix, rng: np.random.Generator) -> None:
        """Learn from valid `X` and the ground truth `Y` of equation 6."""

    @abstractmethod
    def outputs(self, X: NDArray[Any]) -> Matrix:
        """Raw outputs, of shape (members, samples, classes), for an `X` that is known to be valid."""

    def scores(self, X: NDArray[Any]) -> Matrix:
        """`predict_proba` without its checks, which take longer than one sample does."""
        return combine(self.outputs(X), getattr(self, "combine", "mean"))

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from `X` of shape (samples, features) and labels `y` of shape (samples,)."""
        samples, labels = validate_data(self, X, y, dtype=_DTYPES)
        check_classification_targets(labels)
        self.classes_, indices = np.unique(labels, return_inverse=True)
        Y = np.zeros((len(samples), len(self.classes_)), np.float32)
        Y[np.arange(len(Y)), indices] = 1
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        self._fit(samples, Y, np.random.default_rng(seed))
        return self

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Scores of shape (samples, classes) that sum to 1. They rank well but are not calibrated.

        Fitting is always in float32. Scores keep the precision of `X`, so float32 is quicker here too.
        """
        check_is_fitted(self)
        samples = validate_data(self, X, dtype=[np.float64, *_DTYPES], reset=False)
        return np.concatenate([self.scores(samples[block]) for block in row_blocks(len(samples), 4096)])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The best class for each sample."""
        best = self.predict_proba(X).argmax(axis=1)
        labels: NDArray[Any] = self.classes_[best]
        return labels
