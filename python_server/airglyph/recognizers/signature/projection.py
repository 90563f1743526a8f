"""From features to a space in which one person's signatures lie close: linear discriminant analysis."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from airglyph.recognizers.ridge import Matrix
from airglyph.recognizers.signature.refinement import refined

DIMENSIONS = 160

_PRIOR_SPREAD = 0.3  # of a feature, until `_PRIOR_WEIGHT` signatures say otherwise
_PRIOR_WEIGHT = 10
_SHRINKAGE = 0.05
_SHRINKAGE_ROWS = 100  # with fewer signatures than this, shrinkage outweighs what they show
_OUTLIER = 4.0  # standard deviations


@dataclass(frozen=True, eq=False)
class Projection:
    """`axes` has shape (features, `DIMENSIONS`). The first axes tell people apart best."""

    mean: Matrix
    spread: Matrix
    axes: Matrix

    @classmethod
    def fit(cls, features: Matrix, owners: NDArray[np.intp]) -> Self:
        """`owners` counts people from 0, and leaves none out."""
        count, size = features.shape
        mean = features.mean(axis=0)
        variance = (count * features.var(axis=0) + _PRIOR_WEIGHT * _PRIOR_SPREAD**2) / (count + _PRIOR_WEIGHT)
        spread = np.sqrt(variance)
        rows = _standardised(features, mean, spread)
        centres = np.zeros((owners.max() + 1, size), np.float32)
        np.add.at(centres, owners, rows)
        centres /= np.bincount(owners)[:, np.newaxis]
        scatter = rows - centres[owners]
        within = scatter.T @ scatter / count + (_SHRINKAGE + _SHRINKAGE_ROWS / count) * np.eye(
            size, dtype=np.float32
        )
        # A few people span a few axes. Random ones fill the rest, where strangers and newcomers differ.
        filler = np.random.default_rng(0).standard_normal((DIMENSIONS, size), np.float32)
        between = np.concatenate([centres / len(centres) ** 0.5, filler * (1e-3 / size) ** 0.5])
        return cls(mean, spread, refined(_discriminants(between, within), rows, owners))

    def __call__(self, features: Matrix) -> Matrix:
        return _standardised(features, self.mean, self.spread) @ self.axes


def _discriminants(root: Matrix, within: Matrix) -> Matrix:
    """The leading eigenvectors of `root.T @ root` against `within`, scaled to whiten `within`.

    They are found in the span of the rows of `root`, which are usually far fewer than the features.
    SciPy's solvers would be slower still: its BLAS threads and NumPy's contend when calls alternate.
    """
    rows = np.asarray(root if len(root) <= len(within) else np.linalg.qr(root, "r"), np.float64)
    solved = np.linalg.solve(within, rows.T)
    values, vectors = np.linalg.eigh(rows @ solved)
    leading = slice(-1, -DIMENSIONS - 1, -1)
    axes: Matrix = (solved @ (vectors[:, leading] / np.sqrt(values[leading]))).astype(np.float32)
    return axes


def _standardised(features: Matrix, mean: Matrix, spread: Matrix) -> Matrix:
    scores: Matrix = ((features - mean) / spread).clip(-_OUTLIER, _OUTLIER)
    return scores
