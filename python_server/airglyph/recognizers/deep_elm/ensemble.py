"""Section 2.2: several networks that differ only in their random weights."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.utils import check_scalar

from airglyph.progress import track
from airglyph.recognizers.deep_elm.deep import DeepELMClassifier
from airglyph.recognizers.deep_elm.network import Network
from airglyph.recognizers.methods import Rule
from airglyph.recognizers.ridge import Matrix


class ELMEnsembleClassifier(Network):
    """Extreme learning machines combined by the mean, max or majority rule.

    Parameters
    ----------
    estimator : the `ELMClassifier` or `DeepELMClassifier` to copy; by default the latter.
    members : how many copies to fit.
    combine : "mean", "max" or "majority". It can be changed after fitting.
    random_state : seed of all the members' weights.

    Attributes
    ----------
    members_ : the fitted networks.
    """

    def __init__(
        self,
        estimator: Network | None = None,
        members: int = 10,
        combine: str = "mean",
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.members = members
        self.combine = combine
        self.random_state = random_state

    def _fit(self, X: NDArray[Any], Y: Matrix, rng: np.random.Generator) -> None:
        check_scalar(self.members, "members", Integral, min_val=1)
        if self.combine not in list(Rule):
            raise ValueError(f"combine must be one of {', '.join(Rule)}, not {self.combine!r}")
        model = DeepELMClassifier() if self.estimator is None else self.estimator
        labels = self.classes_[Y.argmax(axis=1)]
        self.members_: list[Network] = [
            clone(model).set_params(random_state=int(seed)).fit(X, labels)
            for seed in track(rng.integers(2**31, size=self.members), "Fitting networks")
        ]

    def outputs(self, X: NDArray[Any]) -> Matrix:
        return np.concatenate([member.outputs(X) for member in self.members_])
