"""The kernel ELM's output weights, and what it would have said of drawings that it had not seen."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from airglyph.progress import track
from airglyph.recognizers.kernel_elm.features import Features
from airglyph.recognizers.kernel_elm.kernel import kernel_matrix
from airglyph.recognizers.ridge import Matrix, cholesky, solve_factored

EXACT_ROWS = 7000
"""Up to this many exemplars are solved for at once."""

_BLOCK = 3000
_SWEEPS = 2


def ridge_for(rows: int) -> float:
    """More drawings hold more that are ambiguous or mislabelled, and should be fitted less exactly."""
    return float(np.clip(0.0015 * rows**0.5, 0.02, 0.3))


def solve(exemplars: Features, Y: Matrix, weights: Matrix, ridge: float | None = None) -> Matrix:
    """The coefficients (K + ridge I)^-1 Y, of shape (exemplars, outputs)."""
    if len(Y) > EXACT_ROWS:
        return _sweep(exemplars, Y, weights, np.zeros(len(Y), np.bool_))[0]
    return solve_factored(_factor(exemplars, weights, ridge or ridge_for(len(Y))), Y)


def solve_and_hold_out(
    exemplars: Features, Y: Matrix, weights: Matrix, groups: NDArray[Any]
) -> tuple[Matrix, Matrix]:
    """The coefficients, and each row's outputs had its group been left out: NaN where that is not known."""
    if len(Y) > EXACT_ROWS:
        order = np.random.default_rng(0).permutation(groups.max() + 1)
        ranks = np.argsort(np.argsort(order[groups], kind="stable"))
        return _sweep(exemplars, Y, weights, ranks < _BLOCK)
    factor = _factor(exemplars, weights, ridge_for(len(Y)))
    coefficients = solve_factored(factor, Y)
    root, _ = lapack.strtri(
        factor, lower=True, overwrite_c=True
    )  # its diagonal is positive: this cannot fail
    held_out = np.empty_like(Y)
    for rows in np.split(np.argsort(groups, kind="stable"), np.bincount(groups).cumsum()[:-1]):
        columns = root[:, rows]
        held_out[rows] = Y[rows] - np.linalg.solve(columns.T @ columns, coefficients[rows])
    return coefficients, held_out


def _factor(exemplars: Features, weights: Matrix, ridge: float) -> Matrix:
    return cholesky(lambda: kernel_matrix(exemplars, exemplars, weights).T, ridge)


def _sweep(exemplars: Features, Y: Matrix, weights: Matrix, late: NDArray[np.bool_]) -> tuple[Matrix, Matrix]:
    """Block Gauss-Seidel, which never holds the whole kernel. The `late` rows join only in the last sweep."""
    rng, ridge = np.random.default_rng(0), ridge_for(len(Y))
    coefficients, held_out = np.zeros_like(Y), np.full_like(Y, np.nan)
    early, last = np.flatnonzero(~late), np.flatnonzero(late)
    blocks = []
    for sweep in range(_SWEEPS):
        if sweep == _SWEEPS - 1 and len(last):
            blocks.append(last)
        blocks += np.array_split(rng.permutation(early), len(early) // _BLOCK + 1)
    for rows in track(blocks, "Solving"):
        block, outputs = exemplars[rows], np.zeros_like(Y[rows])
        learned = np.flatnonzero(coefficients.any(axis=1))
        for start in range(0, len(learned), _BLOCK):
            others = learned[start : start + _BLOCK]
            outputs += kernel_matrix(block, exemplars[others], weights) @ coefficients[others]
        if rows is last:
            held_out[rows] = outputs
        residuals = Y[rows] - outputs - ridge * coefficients[rows]
        coefficients[rows] += solve_factored(_factor(block, weights, ridge), residuals)
    return coefficients, held_out
