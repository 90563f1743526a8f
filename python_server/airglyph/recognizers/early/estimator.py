"""Early recognition: looks at the growing ink, a method's answer to each, and the t rule."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from airglyph.recognizers.early.answer import Judge
from airglyph.recognizers.early.follower import Follower, Guess, Looking
from airglyph.recognizers.early.glimpse import Glimpse, describe
from airglyph.recognizers.early.prefixes import strokes_of
from airglyph.recognizers.early.rivals import Rivals
from airglyph.recognizers.early.trail import looks, schedule
from airglyph.recognizers.kernel_elm.encoder import Encoder
from airglyph_protocol.candidates import CANDIDATE_COUNT
from airglyph_protocol.drawing import Drawing, Stroke

AGREEING = 2
"""The paper's t."""

_STEADINESS = 5.0  # the ripeness that a ghost may lose before it goes, so that it does not blink


class Decision(NamedTuple):
    """The first sure guess, and how many of the drawing's points had been seen."""

    label: str
    points: int


@dataclass(frozen=True, eq=False)
class EarlyRecognizer:
    """Names a symbol from its beginning. Threads may share it; each symbol gets a follower of its own.

    It is `moving` if it learned from real pens. Otherwise it learned a library, sees only shape, and is
    never sure of a straight line, which may be a wire. `step` is as in `Trail`.

    Reference: Chen, Mouchère, Anquetil and Viard-Gaudin, "Early recognition of handwritten gestures based
    on multi-classifier reject option", 2017.
    """

    labels: tuple[str, ...]
    encoder: Encoder
    moving: bool
    judge: Judge
    step: float = 0.0
    agreeing: int = AGREEING
    rivals: Rivals | None = None

    def follow(self) -> Follower:
        return Follower(self._looking(), self.step)

    def guesses(self, drawing: Drawing) -> Iterator[tuple[int, Guess]]:
        """What a follower says when it is asked after every point, with the number of points so far.

        Raises `InputError` for an image or a drawing with no ink.
        """
        look, due = self._looking(), schedule(strokes_of(drawing), self.step)
        return ((points, look(trail.strokes)) for points, trail in looks(drawing.strokes, due))

    def decide(self, drawing: Drawing) -> Decision | None:
        """None if no guess is sure. That the drawing ends is never taken as evidence."""
        sure = (Decision(g.candidates[0].label, points) for points, g in self.guesses(drawing) if g.sure)
        return next(sure, None)

    def taught(self, lessons: Sequence[Drawing]) -> Self:
        """A copy that is not sure of one label while the ink may be the start of a lesson of another."""
        return replace(self, rivals=Rivals.of(lessons, self.labels, self.encoder, self.rivals))

    def _looking(self) -> Looking:
        answer_to, last, run, sure = self.judge.answering(), -1, 0, False

        def look(strokes: list[Stroke]) -> Guess:
            nonlocal last, run, sure
            glimpse = Glimpse.of(strokes, self.moving)
            features = describe([glimpse], self.encoder)
            scores, rejected, ripeness, exemplars, ink = answer_to(features)
            ranking = np.argsort(-scores, kind="stable")[:CANDIDATE_COUNT].tolist()
            rejected |= glimpse.straight and not self.moving
            rejected |= self.rivals is not None and self.rivals.contest(features[0], ranking[0])
            last, run = ranking[0], 0 if rejected else 1 + run * (ranking[0] == last)
            ripe = ripeness > -_STEADINESS * (sure and run > 1)
            sure = ripe and run >= self.agreeing
            named = [(label, self.labels[label], scores.item(label)) for label in ranking]
            candidates, box = exemplars.foretell(ink, named, glimpse.box)
            return Guess(candidates, sure, box, run * ripe)

        return look
