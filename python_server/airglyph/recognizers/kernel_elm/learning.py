"""Fitting a read-out: to people's drawings, to a library's simulated ones, or to lessons on top of either."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from airglyph.recognizers.kernel_elm import kernel
from airglyph.recognizers.kernel_elm.calibration import Calibration, losses
from airglyph.recognizers.kernel_elm.features import Features
from airglyph.recognizers.kernel_elm.poses import POSES, Orientation
from airglyph.recognizers.kernel_elm.readout import Readout, alike_columns
from airglyph.recognizers.kernel_elm.solving import solve, solve_and_hold_out
from airglyph.recognizers.ridge import Matrix

TURNED_WEIGHT = 0.25
"""What a turned or mirrored match counts for, until the drawings show otherwise."""

_OTHER_WEIGHTS = (0.07, 0.65)
_EVIDENCE = 2.0  # the log loss by which another weight must win
_CHOOSING_ROWS = 1000
_MOST_TURNED_ROWS = 20_000  # with more, the drawings themselves show each orientation that is used
_CALIBRATING_ROWS = 1500
_ALIKE, _MANY = 0.9, 12
_NO_LABEL = -0.5  # what every output should be for an example of no label


def pose_weights(turned: float) -> Matrix:
    return kernel.trimmed(np.array([1] + [turned] * (POSES - 1), np.float32))


def one_hot(labels: NDArray[np.intp], count: int) -> Matrix:
    return np.asarray(labels[:, np.newaxis] == np.arange(count), np.float32)


def choose_turned_weight(features: Features, labels: NDArray[np.intp], groups: NDArray[np.intp]) -> float:
    """The weight under which held-out drawings are recognised best."""
    if len(labels) > _MOST_TURNED_ROWS:
        return 0.0
    rows = np.random.default_rng(0).permutation(len(labels))[:_CHOOSING_ROWS]
    features, labels, groups = features[rows], labels[rows], groups[rows]
    if not (telling := _shared_across_groups(labels, groups)).any():
        return TURNED_WEIGHT

    def loss(turned: float) -> float:
        _, outputs = solve_and_hold_out(
            features, one_hot(labels, labels.max() + 1), pose_weights(turned), groups
        )
        return float(losses(outputs[telling], labels[telling]).min()) + _EVIDENCE * (turned != TURNED_WEIGHT)

    return min((TURNED_WEIGHT, *_OTHER_WEIGHTS), key=loss)


def unlike(candidates: Features, exemplars: Features, allowed: NDArray[np.bool_]) -> Features:
    """The candidates that are not like many exemplars, in poses that those allow: a wire may well be a 1."""
    alike = [
        (kernel.cosines(candidates[block], exemplars, POSES) * allowed > _ALIKE).any(axis=1).sum(axis=1)
        for block in np.array_split(np.arange(len(candidates)), 16)
    ]
    return candidates[np.concatenate(alike) < _MANY]


def fit_readout(features: Features, labels: NDArray[np.intp], lies: Orientation, weights: Matrix) -> Readout:
    """On shape alone, for rows sorted by label. Labels that weigh the poses alike share one solve."""
    Y = one_hot(labels, weights.shape[1])
    Y[labels < 0] = _NO_LABEL
    coefficients = np.empty_like(Y)
    for shared, outputs in alike_columns(weights):
        coefficients[:, outputs] = solve(features.still(), Y[:, outputs], kernel.trimmed(shared))
    return Readout(features.still(), labels, *lies, kernel.trimmed(weights), coefficients)


def fit_calibrated(
    features: Features, labels: NDArray[np.intp], lies: Orientation, weights: Matrix, groups: NDArray[np.intp]
) -> tuple[Readout, tuple[Calibration, Calibration]]:
    """A read-out whose labels all have the pose `weights`, and its calibration without and with motion."""
    Y = one_hot(labels, labels.max() + 1)
    every_label = np.repeat(weights[:, np.newaxis], Y.shape[1], axis=1)
    coefficients, outputs = solve_and_hold_out(features.still(), Y, weights, groups)
    readout = Readout(features, labels, *lies, every_label, coefficients)
    still = _calibrate(readout, outputs, groups)
    if not features.moving:
        return readout, (still, still)
    coefficients, outputs = solve_and_hold_out(features, Y, weights, groups)
    return replace(readout, motion_coefficients=coefficients), (still, _calibrate(readout, outputs, groups))


def _calibrate(readout: Readout, outputs: Matrix, groups: NDArray[np.intp]) -> Calibration:
    usable = np.flatnonzero(_shared_across_groups(readout.labels, groups) & ~np.isnan(outputs[:, 0]))
    rows = np.random.default_rng(0).permutation(usable)[:_CALIBRATING_ROWS]
    answers, nearest = outputs[rows].argmax(axis=1), np.empty(len(rows), np.float32)
    for label in np.unique(answers):
        asking, own = rows[answers == label], readout.rows_of(label)
        cosines = kernel.cosines(readout.exemplars[asking], readout.exemplars[own], len(readout.weights))
        fits = readout.fits(cosines, label)
        nearest[answers == label] = np.where(groups[asking, None, None] == groups[own], 0, fits).max(
            axis=(1, 2)
        )
    return Calibration().adjusted_to(outputs[rows], readout.labels[rows], nearest)


def _shared_across_groups(labels: NDArray[np.intp], groups: NDArray[Any]) -> NDArray[np.bool_]:
    """The rows whose label keeps at least half of its examples when their group is left out."""
    _, pairs, counts = np.unique(
        labels * (groups.max() + 1) + groups, return_inverse=True, return_counts=True
    )
    return np.asarray(2 * counts[pairs] <= np.bincount(labels)[labels])
