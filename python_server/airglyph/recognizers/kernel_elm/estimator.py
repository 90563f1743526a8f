"""The `kernel-elm` method."""

import copy
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from airglyph.recognizers.clean_symbol import CleanSymbol
from airglyph.recognizers.kernel_elm import from_library, from_writers, views
from airglyph.recognizers.kernel_elm.calibration import Calibration, familiarity, known_share
from airglyph.recognizers.kernel_elm.encoder import shipped_encoder
from airglyph.recognizers.kernel_elm.features import Features, Pictures, Sketch
from airglyph.recognizers.kernel_elm.lessons import Lessons
from airglyph.recognizers.kernel_elm.poses import POSES
from airglyph.recognizers.kernel_elm.readout import Match, Readout
from airglyph.recognizers.kernel_elm.views import VIEWS
from airglyph.recognizers.methods import Turn
from airglyph.recognizers.pipeline import blas_on_one_thread, pipelined
from airglyph.recognizers.recognizer import Recognizer, described, labels_of
from airglyph.recognizers.ridge import Matrix
from airglyph_protocol.candidates import Candidate, Recognition
from airglyph_protocol.drawing import Drawing

_FALLBACK_BELOW = 0.45  # a more familiar drawing is not tried turned
_FALLBACK_ABOVE = 0.2  # nor is a view followed up in which no output is higher
_FALLBACK_COST = 0.6  # the familiarity by which a turned drawing must fit better, if none was seen turned
_DOUBT = 0.8  # the share of that which still counts against it, once chosen


class _Reading(NamedTuple):
    """What the read-outs made of one drawing, as seen in `VIEWS[view]`, and otherwise `upright`."""

    outputs: Matrix
    cosines: list[Matrix]
    calibration: Calibration
    view: int = 0
    cost: float = 0.0
    upright: "_Reading | None" = None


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
    falls_back_ : by view and class, whether a drawing may be turned that way to become that class.

    Reference: Huang, Zhou, Ding and Zhang, "Extreme learning machine for regression and multiclass
    classification", 2012.
    """

    lessons_: Lessons | None = None
    correction_: Readout | None = None

    def __init__(self, turn: str = "auto") -> None:
        self.turn = turn

    @blas_on_one_thread()
    def taught(self, lessons: Sequence[Drawing]) -> Self:
        if not lessons:
            return self
        names = labels_of(lessons).tolist()
        shapes = Features.of(list(described(Sketch.of, lessons)), self.encoder_, moving=False).shapes
        known = [symbol.label for symbol in self.symbols_]
        new = [name for name in dict.fromkeys(names) if name not in known]
        taught = copy.copy(self)
        taught.early_ = self.early_ and self.early_.taught(lessons)
        taught.classes_ = np.array(
            [*self.classes_.tolist(), *new], None if self.classes_.dtype.kind == "U" else object
        )
        taught.symbols_ += tuple(CleanSymbol.typical_of(name, [lessons[names.index(name)]]) for name in new)
        taught.falls_back_ = np.pad(
            self.falls_back_, [(0, 0), (0, len(new))], constant_values=self.turn != Turn.NONE
        )
        labels = np.array([(known + new).index(name) for name in names])
        learned = taught._lessons(shapes, labels)
        taught.lessons_ = self.lessons_ + learned if self.lessons_ else learned

        # A lesson counts for less in other orientations, and for nothing in those that its label forbids.
        poses, fitted = self.readout_.weights.shape
        weights = np.full(
            (POSES, len(taught.symbols_)), from_writers.TURNED_WEIGHTS[Turn(self.turn)], np.float32
        )
        weights[:, :fitted] *= np.pad(self.readout_.weights > 0, [(0, POSES - poses), (0, 0)])
        weights[0] = 1
        taught.correction_ = taught.lessons_.correction(self.readout_, weights)
        return taught

    def _lessons(self, shapes: Matrix, labels: NDArray[np.intp]) -> Lessons:
        """A library's exemplars know more of how a lesson lies than its clean symbols do."""
        designed = np.array([self.symbols_[label].designed for label in labels])
        appearances = np.zeros((len(labels), 3), np.float32)
        if self.turn != Turn.NONE:
            drawn = ~designed
            appearances[drawn] = views.appearances(shapes[drawn], labels[drawn], self.symbols_, self.encoder_)
        return Lessons.of(shapes, labels, appearances, designed, self.readout_)

    def _fit(self, drawings: Sequence[Drawing], labels: NDArray[Any]) -> None:
        turn, indices = Turn(self.turn), self.classes_.searchsorted(labels)
        self.encoder_, self.lessons_, self.correction_ = shipped_encoder(), None, None
        self.falls_back_ = np.zeros((len(VIEWS), len(self.classes_)), np.bool_)
        if all(from_library.APPEARANCE in drawing.extra for drawing in drawings):
            self.readout_ = from_library.fit(drawings, indices, self.symbols_, self.encoder_)
            self.calibrations_ = (from_library.CALIBRATION, from_library.CALIBRATION)
            return
        self.readout_, self.calibrations_ = from_writers.fit(
            drawings, indices, self.symbols_, self.encoder_, turn
        )
        self.falls_back_[:] = turn != Turn.NONE
        if turn == Turn.AUTO:
            self.falls_back_[:POSES] = ~from_writers.turn_into_others(self.readout_)

    def _describe(self, drawing: Drawing) -> Sketch:
        return Sketch.of(drawing)

    def _score(self, sketches: Sequence[Sketch]) -> Matrix:
        return np.array([reading.calibration.scores(reading.outputs) for reading in self._read(sketches)])

    def _recognize(self, sketches: Sequence[Sketch], count: int) -> list[Recognition]:
        answers = []
        for reading in self._read(sketches):
            ranking = np.argsort(-reading.outputs, kind="stable")[: max(count, 1)].tolist()
            matches = [self._match(reading, label) for label in ranking]
            examples = sum(rows.stop - rows.start for rows in (r.rows_of(ranking[0]) for r in self._readouts))
            margin = reading.calibration.margin(matches[0].likeness, examples)
            scores = reading.calibration.scores(reading.outputs) * known_share(margin)
            candidates = [
                Candidate(
                    self.symbols_[label].label, float(scores[label]), round(angle) % 360.0, mirrored, variant
                )
                for label, (_, (angle, mirrored), variant) in zip(ranking, matches, strict=True)
            ]
            answers.append(Recognition(candidates[:count], unknown=margin < 0))
        return answers

    @property
    def _readouts(self) -> list[Readout]:
        return [self.readout_, self.correction_] if self.correction_ else [self.readout_]

    def _read(self, sketches: Sequence[Sketch]) -> Iterator[_Reading]:
        """Strokes and images may come mixed, so runs of one kind go through together."""
        moving = self.readout_.motion_coefficients is not None
        for has_motion, run in groupby(sketches, lambda sketch: moving and sketch.starts is not None):
            for readings in pipelined(self._in_best_views, Pictures.in_batches(run, has_motion)):
                yield from readings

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
        """The drawing against this label, with its familiarity in place of the likeness."""
        if reading.upright and not self.falls_back_[reading.view, label]:
            reading = reading.upright
        likeness, orientation, variant = max(
            readout.match(cosines, label)
            for readout, cosines in zip(self._readouts, reading.cosines, strict=True)
        )
        familiar = familiarity(float(reading.outputs[label]), likeness) - reading.cost
        if reading.view:
            orientation = VIEWS[reading.view].undone().after(orientation)
        return Match(familiar, orientation, variant)

    def _best(self, reading: _Reading) -> float:
        return self._match(reading, int(reading.outputs.argmax())).likeness

    def _in_best_views(self, pictures: Pictures) -> list[_Reading]:
        """Where a drawing fits poorly as it lies, try it in each of the other views."""
        features = pictures.encoded(self.encoder_)
        readings = self._compare(features)
        familiar = [self._best(reading) for reading in readings] if self.falls_back_.any() else []
        if poor := [row for row, value in enumerate(familiar) if value < _FALLBACK_BELOW]:
            sketches = (pictures.sketches[row].turned(views.TILT) for row in poor)
            tilted = Features.of(sketches, self.encoder_, moving=False)
            for row, shape in zip(poor, tilted.shapes, strict=True):
                both = Features.of_shapes(np.array([features.shapes[row], shape]))
                readings[row] = self._turned(readings[row], familiar[row], both) or readings[row]
        return readings

    def _turned(self, upright: _Reading, familiar: float, both: Features) -> _Reading | None:
        """The reading in the best other view, if that fits far better. `both` is as for `in_views`."""
        outputs = np.zeros(self.falls_back_.shape, np.float32)
        for readout in self._readouts:
            own = slice(readout.weights.shape[1])
            if self.falls_back_[:, own].any():  # a library's own symbols never do
                outputs[:, own] += readout.outputs_in_poses(both).reshape(len(VIEWS), -1)
        view = 1 + int((outputs * self.falls_back_)[1:].max(axis=1).argmax())
        if outputs[view].max() <= max(familiar, _FALLBACK_ABOVE):
            return None
        still, turned = self._compare(Features.of_shapes(views.in_views(both)[[0, view]]))
        label = int(turned.outputs.argmax())
        cost = _FALLBACK_COST * (1 - float(self._readouts[-1].weights[1:, label].max(initial=0)))
        turned = turned._replace(view=view, cost=cost, upright=upright)
        if self.falls_back_[view, label] and self._best(turned) > max(familiar, self._best(still)):
            return turned._replace(cost=_DOUBT * cost)
        return None
