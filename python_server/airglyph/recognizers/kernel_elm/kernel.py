"""How alike two drawings are.

The kernel is a Gaussian on the encoder's features, summed over the poses of one of the two drawings,
each pose with a weight. Weight 1 on every pose makes orientation irrelevant; weight on the upright
pose alone makes it binding; in between, a turned match counts, but for less. Between two drawings in
strokes, part of the upright term depends on the pen's motion, and every term on the number of strokes.
"""

import cv2
import numpy as np

from airglyph.recognizers.kernel_elm.features import Features
from airglyph.recognizers.kernel_elm.poses import POSES
from airglyph.recognizers.ridge import Matrix

# Chosen on writer-wise folds of training data.
SHAPE = 3.0
MOTION = 1.2
COUNT = 0.6

_CACHED = 2**19  # cosines that stay in the processor's cache


def cosines(queries: Features, exemplars: Features, poses: int) -> Matrix:
    """Of shape (queries, poses, exemplars), with each query upright if `poses` is 1, else in all `POSES`."""
    if poses == 1:
        return (queries.shapes @ exemplars.shapes.T)[:, np.newaxis]
    return exemplars.parities.cosines(queries.shapes)


def closeness(cosines: Matrix, sharpness: float) -> Matrix:
    """The Gaussian of the distance between unit vectors that have these cosines."""
    exponents: Matrix = cosines * sharpness
    exponents -= sharpness
    return exponential(exponents)


def exponential(exponents: Matrix) -> Matrix:
    """It may overwrite `exponents`. OpenCV's takes a third of the time of NumPy's."""
    rows = np.asarray(exponents, np.float32).reshape(-1, exponents.shape[-1])
    return np.asarray(cv2.exp(rows, rows), np.float32).reshape(exponents.shape)


def kernel(cosines: Matrix, queries: Features, exemplars: Features, weights: Matrix) -> Matrix:
    """Of shape (queries, exemplars). `weights` is by pose; with motion, all but the first must be equal."""
    terms = closeness(cosines, SHAPE)
    if not (queries.moving and exemplars.moving):
        return terms[:, 0] if len(weights) == 1 else weights @ terms
    values = closeness(queries.motions[:, 1:] @ exemplars.motions[:, 1:].T, MOTION)
    values *= terms[:, 0]
    if len(weights) > 1:
        values *= 1 - weights[1]
        values += weights[1] * terms.sum(axis=1)
    counts = sorted(set(queries.motions[:, 0].tolist()))
    factors = np.exp(
        -COUNT * np.square(np.array(counts, np.float32)[:, np.newaxis] - exemplars.motions[:, 0])
    )
    values *= factors[np.searchsorted(counts, queries.motions[:, 0])]
    return values


def pose_weights(turned: float) -> Matrix:
    """1 on the upright pose, and `turned` on each of the others."""
    return trimmed(np.array([1] + [turned] * (POSES - 1), np.float32))


def trimmed(weights: Matrix) -> Matrix:
    """Weights by pose, on the first axis, less the last poses if those weigh nothing."""
    return weights if weights[1:].any() else weights[:1]


def kernel_matrix(queries: Features, exemplars: Features, weights: Matrix) -> Matrix:
    """`kernel` for any number of queries, a few at a time."""
    matrix = np.empty((len(queries), len(exemplars)), np.float32)
    height = max(16, _CACHED // (len(weights) * len(exemplars)))
    for start in range(0, len(queries), height):
        block = queries[start : start + height]
        matrix[start : start + height] = kernel(
            cosines(block, exemplars, len(weights)), block, exemplars, weights
        )
    return matrix
