"""Fitting to people's drawings. Held-out writers settle how much a turn matters, and the calibration."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from airglyph.recognizers.clean_symbol import CleanSymbol
from airglyph.recognizers.kernel_elm import kernel, views
from airglyph.recognizers.kernel_elm.calibration import Calibration, losses
from airglyph.recognizers.kernel_elm.encoder import Encoder
from airglyph.recognizers.kernel_elm.features import Features, Sketch
from airglyph.recognizers.kernel_elm.poses import POSES, UNDOING
from airglyph.recognizers.kernel_elm.readout import Readout, one_hot
from airglyph.recognizers.kernel_elm.solving import EXACT_ROWS, solve_and_hold_out
from airglyph.recognizers.methods import Turn
from airglyph.recognizers.recognizer import described
from airglyph.recognizers.ridge import Matrix
from airglyph_protocol.drawing import Drawing

TURNED_WEIGHTS = {Turn.AUTO: 0.25, Turn.ANY: 1.0, Turn.NONE: 0.0}
"""What a turned or mirrored match counts for; under `auto`, until the drawings show otherwise."""

_OTHER_WEIGHTS = (0.07, 0.65)
_EVIDENCE = 2.0  # the log loss by which another weight must win
_CHOOSING_ROWS = 1000
_MOST_TURNED_ROWS = 20_000  # with more, the drawings themselves show each orientation that is used
_CALIBRATING_ROWS = 1500
_TILTS = 4  # copies through a quarter turn, under `any`
# However alike the examples are, the next writer's will not be; all the more so if writers are not known.
_HIGHEST_THRESHOLD, _HIGHEST_WITHOUT_WRITERS = 0.55, 0.3
_TRIED, _CLASH = 3, 0.45  # exemplars of each label to turn, and the output at which they are another


def fit(
    drawings: Sequence[Drawing],
    labels: NDArray[np.intp],
    symbols: Sequence[CleanSymbol],
    encoder: Encoder,
    turn: Turn,
) -> tuple[Readout, tuple[Calibration, Calibration]]:
    """The read-out, and its calibration for queries without and with motion."""
    tilts = np.linspace(
        0, 90, np.clip(EXACT_ROWS // len(labels), 1, _TILTS) if turn == Turn.ANY else 1, False
    )
    sketches = (sketch.turned(tilt) for sketch in described(Sketch.of, drawings) for tilt in tilts)
    features = Features.of(sketches, encoder, moving=turn != Turn.ANY)
    if np.isnan(features.motions[:, :1]).any():
        features = features.still()
    upright = features.shapes[:: len(tilts)]
    appearances = views.appearances(upright, labels, symbols, encoder).repeat(len(tilts), axis=0)
    appearances[:, 0] += np.tile(tilts, len(labels))
    appearances *= turn != Turn.NONE
    groups, by_writer = _groups(drawings, upright)

    order = np.argsort(labels.repeat(len(tilts)), kind="stable")
    features, appearances = features[order], appearances[order]
    labels, groups = labels[order // len(tilts)], groups[order // len(tilts)]
    turned = _best_turned_weight(features, labels, groups) if turn == Turn.AUTO else TURNED_WEIGHTS[turn]
    weights, Y = kernel.pose_weights(turned), one_hot(labels, len(symbols))
    highest = _HIGHEST_THRESHOLD if by_writer else _HIGHEST_WITHOUT_WRITERS

    coefficients, outputs = solve_and_hold_out(features.still(), Y, weights, groups)
    readout = Readout(features, labels, appearances, np.tile(weights, (len(symbols), 1)).T, coefficients)
    still = _calibrate(readout, outputs, groups, highest)
    if not features.moving:
        return readout, (still, still)
    coefficients, outputs = solve_and_hold_out(features, Y, weights, groups)
    return replace(readout, motion_coefficients=coefficients), (
        still,
        _calibrate(readout, outputs, groups, highest),
    )


def turn_into_others(readout: Readout) -> NDArray[np.bool_]:
    """By pose and label: whether ink that the pose would turn into that label is already another one.

    Ink that a half turn makes a d is a p, and should be left to be one.
    """
    clashes = np.zeros((POSES, readout.weights.shape[1]), np.bool_)
    for label in range(clashes.shape[1]):
        tried = readout.exemplars[readout.rows_of(label)][:_TRIED]
        outputs = readout.outputs_in_poses(tried).mean(axis=0)[UNDOING]
        outputs[:, label] = 0
        clashes[:, label] = outputs.max(axis=1) > _CLASH
    return clashes


def _groups(drawings: Sequence[Drawing], shapes: Matrix) -> tuple[NDArray[np.intp], bool]:
    """What is held out together, and whether that is writers. Otherwise it is a drawing and its copies."""
    by_writer = len({drawing.writer for drawing in drawings} - {None}) >= 3
    numbers: dict[str | int, int] = {}
    keys = (
        (by_writer and d.writer) or hash(shape.tobytes()) for d, shape in zip(drawings, shapes, strict=True)
    )
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys]), by_writer


def _best_turned_weight(features: Features, labels: NDArray[np.intp], groups: NDArray[np.intp]) -> float:
    usual = TURNED_WEIGHTS[Turn.AUTO]
    if len(labels) > _MOST_TURNED_ROWS:
        return 0.0
    rows = np.random.default_rng(0).permutation(len(labels))[:_CHOOSING_ROWS]
    features, labels, groups = features[rows], labels[rows], groups[rows]
    if not (telling := _shared_across_groups(labels, groups)).any():
        return usual
    Y = one_hot(labels, labels.max() + 1)

    def loss(turned: float) -> float:
        _, outputs = solve_and_hold_out(features, Y, kernel.pose_weights(turned), groups)
        return float(losses(outputs[telling], labels[telling]).min()) + _EVIDENCE * (turned != usual)

    return min((usual, *_OTHER_WEIGHTS), key=loss)


def _calibrate(readout: Readout, outputs: Matrix, groups: NDArray[np.intp], highest: float) -> Calibration:
    usable = np.flatnonzero(_shared_across_groups(readout.labels, groups) & ~np.isnan(outputs[:, 0]))
    rows = np.random.default_rng(0).permutation(usable)[:_CALIBRATING_ROWS]
    answers, nearest = outputs[rows].argmax(axis=1), np.empty(len(rows), np.float32)
    for label in np.unique(answers):
        asking, own = rows[answers == label], readout.rows_of(label)
        cosines = kernel.cosines(readout.exemplars[asking], readout.exemplars[own], len(readout.weights))
        others = groups[asking, np.newaxis, np.newaxis] != groups[own]
        nearest[answers == label] = (readout.likenesses(cosines, label) * others).max(axis=(1, 2))
    return Calibration().adjusted_to(outputs[rows], readout.labels[rows], nearest, highest)


def _shared_across_groups(labels: NDArray[np.intp], groups: NDArray[np.intp]) -> NDArray[np.bool_]:
    """The rows whose label keeps at least half of its examples when their group is left out."""
    _, pairs, counts = np.unique(
        labels * (groups.max() + 1) + groups, return_inverse=True, return_counts=True
    )
    return np.asarray(2 * counts[pairs] <= np.bincount(labels)[labels])
