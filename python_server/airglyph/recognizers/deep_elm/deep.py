"""Section 2.2: auto-encoder layers, learned one by one, under a single-layer ELM."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import qr
from sklearn.utils import check_scalar

from airglyph.recognizers.deep_elm.layer import Layer
from airglyph.recognizers.deep_elm.network import Network
from airglyph.recognizers.deep_elm.single import GAIN, RIDGE, fit_output_layer
from airglyph.recognizers.methods import Method
from airglyph.recognizers.ridge import Matrix, solve_ridge

# The paper leaves these open. They were chosen on writer-wise folds of training data.
_RANDOM_GAIN = 0.5
_FIRST_RIDGE = 3.0  # for each sample; a strong ridge favours the directions in which the data varies most
_LATER_RIDGE = 1e-3  # doing so again in every layer would leave too few directions
_ENCODER_GAIN = 0.3


class DeepELMClassifier(Network):
    """A multi-layer extreme learning machine (ML-ELM).

    Parameters
    ----------
    hidden : neurons in each hidden layer, as the paper's tables write them. All layers but the last
        are auto-encoders, so a single size gives the network of `ELMClassifier`.
    ridge, gain, random_state : as in `ELMClassifier`.

    Attributes
    ----------
    layers_ : one `Layer` for each size in `hidden`.
    beta_ : output weights, of shape (hidden[-1], classes).
    """

    def __init__(
        self,
        hidden: Sequence[int] = Method.hidden,
        ridge: float = RIDGE,
        gain: float = GAIN,
        random_state: Any = None,
    ) -> None:
        self.hidden = hidden
        self.ridge = ridge
        self.gain = gain
        self.random_state = random_state

    def _fit(self, X: NDArray[Any], Y: Matrix, rng: np.random.Generator) -> None:
        check_scalar(len(self.hidden), "len(hidden)", Integral, min_val=1)
        encoders: list[Layer] = []
        for neurons in self.hidden[:-1]:
            encoders.append(fit_auto_encoder(X, neurons, rng, _LATER_RIDGE if encoders else _FIRST_RIDGE))
            X = encoders[-1](X)
        last, self.beta_ = fit_output_layer(X, Y, self.hidden[-1], self.ridge, self.gain, rng)
        self.layers_ = [*encoders, last]

    def outputs(self, X: NDArray[Any]) -> Matrix:
        for layer in self.layers_:
            X = layer(X)
        outputs: Matrix = X @ self.beta_
        return outputs[np.newaxis]


def fit_auto_encoder(
    X: NDArray[Any], neurons: int, rng: np.random.Generator, ridge: float = _FIRST_RIDGE
) -> Layer:
    """ELM-AE: solve for the decoder that rebuilds `X` from a random orthogonal layer, and transpose it."""
    check_scalar(neurons, "neurons", Integral, min_val=1)
    bias = orthogonal(1, neurons, rng)[0]
    random = Layer.scaled_to(X, orthogonal(X.shape[1], neurons, rng), bias, _RANDOM_GAIN)
    decoder = solve_ridge(lambda rows: random(X[rows]), neurons, X, ridge * len(X))
    return Layer.scaled_to(X, decoder.T, np.zeros(neurons, np.float32), _ENCODER_GAIN)


def orthogonal(rows: int, columns: int, rng: np.random.Generator) -> Matrix:
    """A random matrix with orthonormal columns, or orthonormal rows if it has fewer of those."""
    tall: Matrix = qr(rng.standard_normal(sorted((rows, columns)), np.float32).T, mode="economic")[0]
    return tall if rows >= columns else tall.T
