"""Regularised least squares in float32: the one solver behind every ELM.

It finds the B that minimises |HB - Y|^2 + ridge |B|^2 (Cecotti et al., equations 4 and 5) by the
cheapest of three routes: the dual form when H has fewer rows than columns, the normal equations when
it has few columns or is too large to hold, and conjugate gradients when both sides are large.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas, cho_solve, lapack

Matrix: TypeAlias = NDArray[np.float32]

_LARGEST_DESIGN = 300_000_000  # entries of H held at once: 1.2 GB
_BLOCK_ENTRIES = 2**23
_SAMPLED_ROWS = 1200
_SHIFT = 0.01  # in units of a sampled row's squared length
_MOST_STEPS = 60
_TOLERANCE = 3e-3  # a step that lowers the cost by less than this share is the last


def row_blocks(rows: int, columns: int) -> Iterator[slice]:
    """Slices that cover `rows`, each small enough to hold as a scratch matrix."""
    height = max(256, _BLOCK_ENTRIES // columns)
    return (slice(start, start + height) for start in range(0, rows, height))


def solve_ridge(
    design: Callable[[slice], Matrix], columns: int, targets: NDArray[np.number], ridge: float
) -> Matrix:
    """B, of shape (columns, outputs). `design(rows)` makes those rows of H; `targets` is Y."""
    rows, outputs = targets.shape
    side = min(rows, columns)
    direct_cost = side**2 * (max(rows, columns) + side / 3)
    iterative_cost = rows * columns * (outputs + 32) * 64  # about 16 steps, each reading H twice
    if direct_cost > iterative_cost and rows * columns <= _LARGEST_DESIGN:
        return _conjugate_gradients(design(slice(None)), np.asarray(targets, np.float32), ridge)
    if rows < columns:
        H = design(slice(None))
        return H.T @ solve_gram(
            blas.ssyrk(1.0, H.T, trans=1, lower=True), np.asarray(targets, np.float32), ridge
        )
    gram = np.zeros((columns, columns), np.float32, order="F")
    moments = np.zeros((columns, outputs), np.float32)
    for block in row_blocks(rows, max(columns, outputs) // 4 + 1):
        H = design(block)
        moments += H.T @ np.asarray(targets[block], np.float32)
        gram = blas.ssyrk(1.0, H.T, 1.0, gram, lower=True, overwrite_c=True)
    return solve_gram(gram, moments, ridge)


def solve_gram(gram: Matrix, targets: Matrix, ridge: float) -> Matrix:
    """(gram + ridge I)^-1 targets. Reads the lower triangle of `gram`."""
    return solve_factored(cholesky(lambda: gram.copy("F"), ridge), targets)


def cholesky(make_gram: Callable[[], Matrix], ridge: float) -> Matrix:
    """The lower triangular L for which LL' is the Gram matrix plus `ridge` I.

    L takes the place of what `make_gram` returns, if that is in Fortran order. A ridge that float32 rounding
    would swallow is raised until the matrix is positive definite. Raises `ValueError` if it is not finite.
    """
    while True:
        gram = make_gram()
        ridge = max(ridge, 1e-6 * float(gram.diagonal().mean()), 1e-30)
        np.fill_diagonal(gram, gram.diagonal() + ridge)
        factor, failed = lapack.spotrf(gram, lower=True, overwrite_a=True)
        if not np.isfinite(factor.diagonal()).all():
            raise ValueError("the Gram matrix is not finite")
        if not failed:
            return np.asarray(factor)
        ridge *= 10


def solve_factored(factor: Matrix, targets: Matrix) -> Matrix:
    """`solve_gram`, given the `cholesky` factor."""
    return np.ascontiguousarray(cho_solve((factor, True), targets, check_finite=False))


def _conjugate_gradients(H: Matrix, Y: Matrix, ridge: float) -> Matrix:
    """Block conjugate gradients on the normal equations.

    All outputs share one search space, so each step gains far more than it would for a single output.
    Matrices are held transposed, (outputs, columns), which suits BLAS.
    """
    precondition = _woodbury_preconditioner(H, ridge)
    outputs = Y.shape[1]
    residual = np.pad(Y, [(0, 0), (0, -outputs % 16)]).T @ H  # BLAS is quickest on whole vector registers
    solution = np.zeros_like(residual)
    directions = precondition(residual)
    cost = float(np.square(Y).sum())
    for _ in range(_MOST_STEPS):
        directions /= np.linalg.norm(directions, axis=1, keepdims=True) + 1e-30
        images = (H @ directions.T).T @ H + ridge * directions
        curvature = directions.astype(np.float64) @ images.T
        inverse = np.linalg.pinv(curvature, rtol=1e-6, hermitian=True).astype(np.float32)
        slopes = residual @ directions.T
        lengths = slopes @ inverse
        solution += lengths @ directions
        residual -= lengths @ images
        gain = float(np.vdot(lengths, slopes))
        cost -= gain
        if gain <= _TOLERANCE * cost:
            break
        fresh = precondition(residual)
        directions = fresh - (fresh @ images.T) @ inverse @ directions
    return np.ascontiguousarray(solution[:outputs].T)


def _woodbury_preconditioner(H: Matrix, ridge: float) -> Callable[[Matrix], Matrix]:
    """Roughly invert H'H + ridge I from a sample S of its rows, as I - S'(SS' + shift I)^-1 S.

    The sample sees the few strong directions of H. The shift stands for the weak ones that it misses.
    """
    count = min(_SAMPLED_ROWS, min(H.shape) // 2)
    sample = H[np.random.default_rng(0).choice(len(H), count, replace=False)]
    gram = sample @ sample.T
    shift = count / len(H) * ridge + _SHIFT * float(gram.trace()) / count
    inverse = solve_gram(gram, np.eye(count, dtype=np.float32), shift)
    return lambda residual: np.asarray(residual - (sample @ residual.T).T @ inverse @ sample)
