"""How alike two drawings are.

The kernel is a Gaussian on the encoder's features, summed over the poses of one of the two drawings,
each pose with a weight. Weight 1 on every pose makes orientation irrelevant; weight on the upright
pose alone makes it binding; in between, a turned match counts, but for less. Between two drawings in
strokes, part of the upright term depends on the pen's motion, and every term on the number of strokes.
"""

import numpy as np

from airglyph.recognizers.kernel_elm.encoder import SIZE, in_poses
from airglyph.recognizers.kernel_elm.features import Features
from airglyph.recognizers.kernel_elm.poses import POSES
from airglyph.recognizers.ridge import Matrix

# Chosen on writer-wise folds of training data.
SHAPE = 3.0
MOTION = 1.2
COUNT = 0.6


def cosines(queries: Features, exemplars: Features, poses: int) -> Matrix:
    """Of shape (queries, poses, exemplars), with each query in the first `poses` poses."""
    posed = in_poses(queries.shapes, poses).reshape(-1, SIZE)
    if 1 < len(posed) <= POSES:  # one query, for which BLAS would spend longer repacking than multiplying
        blocks = exemplars.shape_blocks
        products = np.empty((len(posed), len(blocks), blocks.shape[2]), np.float32)
        np.matmul(posed, blocks, out=products.transpose(1, 0, 2))
        return products.reshape(len(queries), poses, -1)[:, :, : len(exemplars)]
    return np.reshape(posed @ exemplars.shapes.T, (len(queries), poses, -1))


def closeness(cosines: Matrix, sharpness: float) -> Matrix:
    """The Gaussian of the distance between unit vectors that have these cosines."""
    values: Matrix = cosines * sharpness
    values -= sharpness
    return np.exp(values, out=values)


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
    height = max(16, 2**21 // (len(weights) * len(exemplars)))
    for start in range(0, len(queries), height):
        block = queries[start : start + height]
        matrix[start : start + height] = kernel(
            cosines(block, exemplars, len(weights)), block, exemplars, weights
        )
    return matrix
