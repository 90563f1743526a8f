"""A layer of sigmoid neurons (equation 2)."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from airglyph.recognizers.ridge import Matrix, row_blocks

_SCALING_ROWS = 512


@dataclass(frozen=True, eq=False)
class Layer:
    """Weights of shape (inputs, neurons), and a bias a neuron.

    The activation is tanh: the paper's sigmoid moved to be centred on zero, which spans the same
    functions and keeps the least-squares problem well conditioned in float32.
    """

    weights: Matrix
    bias: Matrix

    @classmethod
    def scaled_to(cls, X: NDArray[Any], weights: Matrix, bias: Matrix, gain: float) -> Self:
        """A layer whose neurons see `X` centred, with standard deviation `gain` whatever its units."""
        rows = np.random.default_rng(0).permutation(len(X))[:_SCALING_ROWS]
        sums = np.asarray(X[rows], np.float32) @ weights
        centre = sums.mean(axis=0)
        spread = float(np.sqrt(np.square(sums - centre, dtype=np.float64).mean()))
        varies = spread > 1e-5 * float(np.abs(centre).max())
        scale = gain / spread if varies else 1 / (float(np.abs(centre).max()) or 1)
        return cls(np.multiply(weights, scale, order="C"), bias - scale * centre)

    def __call__(self, X: NDArray[Any]) -> Matrix:
        """Activations of shape (samples, neurons). Bytes are made float32 a block at a time."""
        H = np.empty((len(X), len(self.bias)), np.result_type(X, np.float32))
        for block in row_blocks(len(X), max(self.weights.shape)):
            sums = np.matmul(np.asarray(X[block], H.dtype), self.weights, out=H[block])
            sums += self.bias
            np.tanh(sums, out=sums)
        return H
