"""The `kernel-elm` method."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from airglyph.ink.doodles import doodles
from airglyph.recognizers.clean_symbol import CleanSymbol
from airglyph.recognizers.kernel_elm import learning
from airglyph.recognizers.kernel_elm.calibration import Calibration, familiarity
from airglyph.recognizers.kernel_elm.encoder import in_poses, shipped_encoder
from airglyph.recognizers.kernel_elm.features import Features, Sketch
from airglyph.recognizers.kernel_elm.lessons import Lessons
from airglyph.recognizers.kernel_elm.poses import POSES, UPRIGHT, Orientation, pose_orientations
from airglyph.recognizers.kernel_elm.readout import Match, Readout
from airglyph.recognizers.methods import Turn
from airglyph.recognizers.recognizer import Recognizer, batches, described, labels_of
from airglyph.recognizers.ridge import Matrix
from airglyph_protocol.candidates import Candidate, Recognition
from airglyph_protocol.drawing import Drawing

LIBRARY_CALIBRATION = Calibration(sharpness=11.5, threshold=0.0)
"""Simulated drawings say nothing of how real ones score, so this was set on real training data."""

_FALLBACK_COST = 0.6  # the familiarity by which a turned drawing must fit better, if none was seen turned
_DOUBT = 0.8  # the share of that which still counts against it, once chosen
_FALLBACK_BELOW = 0.45
_TURNED_COST = 0.15  # the cosine by which an example must fit its clean symbol better turned
_ANY_ANGLE_ROWS = 7000
_DOODLES = 600


class _Reading(NamedTuple):
    """What the read-outs made of one drawing, as seen in the orientation `view`."""

    outputs: Matrix
    cosines: list[Matrix]
    calibration: Calibration
    view: Orientation = UPRIGHT
    cost: float = 0.0


class KernelELMRecognizer(Recognizer):
    """A kernel extreme learning machine on a pretrained encoder's features and the pen's motion.

    One fitted model answers both strokes and images, whichever it learned from. Candidates carry an
    angle, scores are probabilities, and ink like nothing that was taught is `unknown`.

    Parameters
    ----------
    turn : "auto" follows a library's manifest, and otherwise prefers the orientations seen in training,
        falling back on turned or mirrored ones that fit far better. "any" and "none" override both.

    Attributes
    ----------
    readout_ : the exemplars and their coefficients.
    calibrations_ : for queries without and with motion.
    falls_back_ : whether each class may be found in an orientation that it was not seen in.

    Reference: Huang, Zhou, Ding and Zhang, "Extreme learning machine for regression and multiclass
    classification", 2012.
    """

    lessons_: Lessons | None = None
    correction_: Readout | None = None

    def __init__(self, turn: str = "auto") -> None:
        self.turn = turn

    def taught(self, lessons: Sequence[Drawing]) -> Self:
        if not lessons:
            return self
        names = labels_of(lessons).tolist()
        features = Features.of(list(described(Sketch.of, lessons)), self.encoder_, moving=False)
        known = [symbol.label for symbol in self.symbols_]
        new = [name for name in dict.fromkeys(names) if name not in known]
        taught = copy.copy(self)
        taught.classes_ = np.array(known + new) if new else self.classes_
        taught.symbols_ += tuple(CleanSymbol.typical_of(name, [lessons[names.index(name)]]) for name in new)
        taught.falls_back_ = np.append(self.falls_back_, np.full(len(new), self.turn != Turn.NONE))
        labels = np.array([(known + new).index(name) for name in names])
        learned = Lessons.of(features, labels, taught._orientations(features, labels), self.readout_)
        taught.lessons_ = self.lessons_ + learned if self.lessons_ else learned
        turned = {Turn.AUTO: learning.TURNED_WEIGHT, Turn.ANY: 1, Turn.NONE: 0}[Turn(self.turn)]
        taught.correction_ = taught.lessons_.correction(
            self.readout_, len(known + new), learning.pose_weights(turned)
        )
        return taught

    def _fit(self, drawings: Sequence[Drawing], labels: NDArray[Any]) -> None:
        turn = Turn(self.turn)
        self.encoder_, self.lessons_, self.correction_ = shipped_encoder(), None, None
        order = np.argsort(labels, kind="stable")
        drawings, indices = [drawings[row] for row in order], self.classes_.searchsorted(labels[order])
        if all(symbol.designed for symbol in self.symbols_):
            self._fit_to_library(drawings, indices)
        else:
            self._fit_to_writers(drawings, indices, turn)

    def _fit_to_library(self, drawings: list[Drawing], labels: NDArray[np.intp]) -> None:
        """Simulated drawings cover the allowed angles, and say how they lie. Their motion is made up.

        Doodles join them as examples of no label.
        """
        features = Features.of(described(Sketch.of, drawings), self.encoder_, moving=False)
        poses = pose_orientations()
        may_turn, may_mirror = np.array([(symbol.turn, symbol.mirror) for symbol in self.symbols_]).T
        allowed = (may_turn | (poses.angle == 0)) & (may_mirror | ~poses.mirrored)
        sketches = (Sketch.of(Drawing(strokes)) for strokes in doodles(_DOODLES, np.random.default_rng(0)))
        others = learning.unlike(
            Features.of(sketches, self.encoder_, moving=False), features, allowed[:, labels]
        )
        shapes, before = np.concatenate([others.shapes, features.shapes]), (len(others), 0)
        angles, mirrored, variants = (
            np.pad([d.extra.get(key, 0) for d in drawings], before)
            for key in ("angle", "mirrored", "variant")
        )
        readout = learning.fit_readout(
            Features(shapes, shapes[:, :0]),
            np.pad(labels, before, constant_values=-1),
            Orientation(angles.astype(np.float32), mirrored.astype(np.bool_)),
            allowed.astype(np.float32),
        )
        self.readout_ = replace(readout, variants=variants)
        self.calibrations_ = (LIBRARY_CALIBRATION, LIBRARY_CALIBRATION)
        self.falls_back_ = np.zeros(len(self.classes_), np.bool_)

    def _fit_to_writers(self, drawings: list[Drawing], labels: NDArray[np.intp], turn: Turn) -> None:
        moving = turn != Turn.ANY and all(Sketch.of(d).starts is not None for d in drawings if d.image)
        features = Features.of(described(Sketch.of, drawings), self.encoder_, moving)
        lies, groups = self._orientations(features, labels), _groups(drawings)
        turned = (
            learning.choose_turned_weight(features, labels, groups) if turn == Turn.AUTO else turn == Turn.ANY
        )
        if turn == Turn.ANY and (copies := min(_ANY_ANGLE_ROWS // len(labels), 4)) > 1:
            tilts = np.arange(copies, dtype=np.float32) * 90 / copies
            sketches = (sketch.turned(tilt) for sketch in described(Sketch.of, drawings) for tilt in tilts)
            features = Features.of(sketches, self.encoder_, moving)
            lies = Orientation((lies.angle[:, np.newaxis] + tilts).ravel(), lies.mirrored.repeat(copies))
            labels, groups = labels.repeat(copies), groups.repeat(copies)
        weights = learning.pose_weights(turned)
        self.readout_, self.calibrations_ = learning.fit_calibrated(features, labels, lies, weights, groups)
        self.falls_back_ = np.full(len(self.classes_), turn != Turn.NONE)

    def _orientations(self, features: Features, labels: NDArray[np.intp]) -> Orientation:
        """The pose in which each example's clean symbol is most like it."""
        used, columns = np.unique(labels, return_inverse=True)
        sketches = [Sketch.of(Drawing(self.symbols_[label].lines)) for label in used]
        clean = in_poses(Features.of(sketches, self.encoder_, moving=False).shapes)
        best = np.zeros(len(labels), np.intp)
        for column, posed in enumerate(clean if self.turn != Turn.NONE else ()):
            fits = features.shapes[columns == column] @ posed.T - _TURNED_COST * (np.arange(POSES) > 0)
            best[columns == column] = fits.argmax(axis=1)
        angles, mirrored = pose_orientations()
        return Orientation(angles[best, 0].astype(np.float32), mirrored[best, 0])

    def _describe(self, drawing: Drawing) -> Sketch:
        return Sketch.of(drawing)

    def _score(self, sketches: Sequence[Sketch]) -> Matrix:
        return np.array([reading.calibration.scores(reading.outputs) for reading in self._read(sketches)])

    def _recognize(self, sketches: Sequence[Sketch], count: int) -> list[Recognition]:
        answers = []
        for reading in self._read(sketches):
            ranking = np.argsort(-reading.outputs, kind="stable")[:count].tolist()
            matches = [self._match(reading, label) for label in ranking]
            scores = reading.calibration.scores(reading.outputs) * reading.calibration.known(matches[0].fit)
            candidates = [
                Candidate(
                    self.symbols_[label].label, float(scores[label]), round(angle) % 360.0, mirrored, variant
                )
                for label, (_, (angle, mirrored), variant) in zip(ranking, matches, strict=True)
            ]
            answers.append(Recognition(candidates, unknown=matches[0].fit < reading.calibration.threshold))
        return answers

    def _read(self, sketches: Sequence[Sketch]) -> Iterator[_Reading]:
        """Strokes and images may come mixed, so runs of one kind go through together."""
        moving = self.readout_.motion_coefficients is not None
        for has_motion, run in groupby(sketches, lambda sketch: moving and sketch.starts is not None):
            for batch in batches(run, max(1, 2**22 // (POSES * len(self.readout_.labels)))):
                features = Features.of(batch, self.encoder_, has_motion)
                for row, reading in enumerate(self._compare(features)):
                    yield self._in_best_view(reading, batch[row], features.shapes[row])

    def _compare(self, features: Features) -> list[_Reading]:
        outputs, cosines = self.readout_.compare(features)
        by_readout = [cosines]
        if self.correction_:
            corrections, cosines = self.correction_.compare(features)
            corrections[:, : outputs.shape[1]] += outputs
            outputs, by_readout = corrections, [*by_readout, cosines]
        calibration = self.calibrations_[features.moving]
        return [
            _Reading(row, cosines, calibration) for row, *cosines in zip(outputs, *by_readout, strict=True)
        ]

    def _match(self, reading: _Reading, label: int) -> Match:
        """The drawing against this label, its fit being its familiarity."""
        readouts = zip((self.readout_, self.correction_), reading.cosines, strict=False)
        cosine, lie, variant = max(readout.match(cosines, label) for readout, cosines in readouts if readout)
        fit = familiarity(float(reading.outputs[label]), cosine) - reading.cost
        return Match(fit, reading.view.undone().after(lie), variant)

    def _in_best_view(self, upright: _Reading, sketch: Sketch, shape: Matrix) -> _Reading:
        """Where a drawing fits poorly as it lies, try it at every eighth of a turn, plain and mirrored."""
        if not self.falls_back_.any():
            return upright
        fit = self._match(upright, int(upright.outputs.argmax())).fit
        if fit >= _FALLBACK_BELOW:
            return upright
        diagonal = Features.of([sketch.turned(45)], self.encoder_, moving=False).shapes[0]
        shapes = in_poses(np.array([shape, diagonal])).reshape(2 * POSES, -1)
        readings = self._compare(Features(shapes, shapes[:, :0]))
        number = max(range(1, 2 * POSES), key=lambda n: readings[n].outputs[self.falls_back_].max())
        angles, mirrored = pose_orientations()
        pose = Orientation(float(angles[number % POSES, 0]), bool(mirrored[number % POSES, 0]))
        cost = _FALLBACK_COST * (1 - float(self.readout_.weights[1:, 0].max(initial=0)))
        turned = readings[number]._replace(
            view=pose.after(Orientation(45.0 * (number >= POSES), False)), cost=cost
        )
        best = int(turned.outputs.argmax())
        fit = max(fit, self._match(readings[0], int(readings[0].outputs.argmax())).fit)
        if self.falls_back_[best] and self._match(turned, best).fit > fit:
            return turned._replace(cost=_DOUBT * cost)
        return upright


def _groups(drawings: Sequence[Drawing]) -> NDArray[np.intp]:
    """What is held out together: a writer's drawings, or each by itself if there are too few writers."""
    writers, groups = np.unique([drawing.writer or "" for drawing in drawings], return_inverse=True)
    return groups if len(writers) >= 3 and writers[0] else np.arange(len(drawings))
