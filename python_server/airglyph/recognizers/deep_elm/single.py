"""Section 2.1: one random hidden layer and a least-squares output layer."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_scalar

from airglyph.recognizers.deep_elm.layer import Layer
from airglyph.recognizers.deep_elm.network import Network
from airglyph.recognizers.ridge import Matrix, solve_ridge

GAIN = 1.0
RIDGE = 0.01
_BIAS_SPREAD = 1.5  # in units of the gain; with no bias, a tanh network could learn only odd functions


class ELMClassifier(Network):
    """An extreme learning machine with a single hidden layer.

    Parameters
    ----------
    neurons : size of the hidden layer.
    ridge : the lambda of equation 4, divided by `neurons` so that one value suits every size.
    gain : standard deviation of a neuron's input. More makes the network less linear.
    random_state : seed of the hidden weights.

    Attributes
    ----------
    hidden_ : the random `Layer`.
    beta_ : output weights, of shape (neurons, classes).
    """

    def __init__(
        self, neurons: int = 1000, ridge: float = RIDGE, gain: float = GAIN, random_state: Any = None
    ) -> None:
        self.neurons = neurons
        self.ridge = ridge
        self.gain = gain
        self.random_state = random_state

    def _fit(self, X: NDArray[Any], Y: Matrix, rng: np.random.Generator) -> None:
        self.hidden_, self.beta_ = fit_output_layer(X, Y, self.neurons, self.ridge, self.gain, rng)

    def outputs(self, X: NDArray[Any]) -> Matrix:
        return (self.hidden_(X) @ self.beta_)[np.newaxis]


def fit_output_layer(
    X: NDArray[Any], Y: Matrix, neurons: int, ridge: float, gain: float, rng: np.random.Generator
) -> tuple[Layer, Matrix]:
    """Draw a hidden layer, and solve equation 5 for the weights from it to `Y`."""
    check_scalar(neurons, "neurons", Integral, min_val=1)
    check_scalar(ridge, "ridge", Real, min_val=0)
    check_scalar(gain, "gain", Real, min_val=0, include_boundaries="neither")
    weights = rng.standard_normal((X.shape[1], neurons), np.float32)
    hidden = Layer.scaled_to(X, weights, _BIAS_SPREAD * gain * rng.standard_normal(neurons, np.float32), gain)
    return hidden, solve_ridge(lambda rows: hidden(X[rows]), neurons, Y, ridge * neurons)
