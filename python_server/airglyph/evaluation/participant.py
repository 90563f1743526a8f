"""A simulated participant, who reads a study's prompts from the headless rig and answers with poses."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from airglyph.evaluation.poses import BOARD, HEAD_BEHIND, PENS, Step, Wand, centred, pressing
from airglyph.evaluation.poses_rig import RunningRig
from airglyph.ink.geometry import bounds
from airglyph.ink.hand import Hand
from airglyph.ink.hand_plan import Template
from airglyph.libraries.library import Symbol, load_library
from airglyph_protocol.drawing import Stroke

Line: TypeAlias = dict[str, Any]
"""One line that the rig printed."""

_STORED: Step = {"wait": "stored"}
_CONTROLS = {pen: control for control, pen in PENS.items()}
_LEFT_HANDED = 0.11
_STANCE_ERROR, _PLACE_ERROR = 0.03, 0.04
"""Standard deviations, in metres, of where one stands and of the middle of one's drawing."""
_LETTER_GAP = 0.3
"""As a share of a letter's size."""
_WORD_SHARE = 0.8
"""Of the drawing area's width, at most."""


class Slip(StrEnum):
    """What can happen in a trial, besides a plain drawing."""

    ERASURE = "erasure"
    SKIP = "skip"
    REDO = "redo"
    """Goes back to the trial before."""
    WRONG_SYMBOL = "wrong symbol"
    """Draws the model of the trial before."""
    DOT = "dot"
    """Hands in a mere touch of the trigger."""
    OFF_THE_BOARD = "off the board"
    TRACKING_LOSS = "tracking loss"


USUAL_SLIPS: Mapping[Slip, float] = MappingProxyType(
    dict.fromkeys(Slip, 0.004) | {Slip.ERASURE: 0.05, Slip.SKIP: 0.01, Slip.REDO: 0.01}
)
"""The chance of each in a trial. They are made up, not measured."""


@dataclass(frozen=True)
class Slipped:
    participant: str
    trial: int
    slip: Slip


class Participant:
    """One person with a hand of their own. They know only what the rig shows, so they outlive a crash."""

    def __init__(self, seed: int, slips: Mapping[Slip, float] = USUAL_SLIPS) -> None:
        self._rng, self._chances = np.random.default_rng(seed), slips
        self.hand = Hand.random(self._rng)
        self.left_handed = bool(self._rng.random() < _LEFT_HANDED)
        self.slips: list[Slipped] = []
        self.prompt: Line = {}
        self.shown: Line = {}
        """The rig's last `mark`."""
        self._wand = Wand(self.hand.control, self.hand.distance)
        self._earlier_model: list[Stroke] = []

    def take_part(self, rig: RunningRig) -> None:
        """Go through a whole study on a rig that has just started, and free the seat."""
        self.sit_down(rig)
        while self.prompt["stage"] != "finished":
            self.answer(rig)
        self.play(rig, pressing("Next participant"))

    def sit_down(self, rig: RunningRig) -> None:
        self.play(rig, [*self._wand.begin(), {"wait": "prompt"}])

    def play(self, rig: RunningRig, steps: Iterable[Step]) -> None:
        """Do this, wait for the server, and look at the board. A refusal raises `ChildProcessError`."""
        for line in rig.play([*steps, _STORED]):
            if line["type"] == "refused":
                raise ChildProcessError(line["message"])
            self.prompt = line if line["type"] == "prompt" else self.prompt
            self.shown = line

    def answer(self, rig: RunningRig) -> None:
        """Answer the prompt on show, which is not the last."""
        if self.prompt["stage"] == "consent":
            self.read_consent(rig)
            self.play(rig, pressing("I agree"))
        elif self.prompt["stage"] == "break":
            self.play(rig, pressing("Continue"))
        else:
            self.play(rig, self._trial())

    def read_consent(self, rig: RunningRig) -> None:
        """Turn to the last page and choose a hand."""
        counters = [text.split() for text in self.shown["labels"] if text.startswith("Page 1 of ")]
        turns = ["Next page"] * (int(counters[0][-1]) - 1 if counters else 0)
        self.play(rig, pressing(*turns, "Left hand" if self.left_handed else "Right hand"))

    def _trial(self) -> Iterator[Step]:
        slip = self._next_slip()
        if slip is Slip.SKIP:
            yield from pressing("Skip...", "Yes, skip")
        elif slip is Slip.REDO:
            yield from pressing("Redo previous...", "Yes, redo")
        else:
            if self.shown["items"]:  # left by a crash
                yield from self._wand.hold("click")
            yield from self._draw(slip)
            yield from self._wand.hold("grip")

    def _next_slip(self) -> Slip | None:
        possible = {
            Slip.REDO: self.prompt["can_repeat"],
            Slip.WRONG_SYMBOL: self._earlier_model and self.prompt["lines"],
        }
        for slip, chance in self._chances.items():
            if self._rng.random() < chance and possible.get(slip, True):
                self.slips.append(Slipped(self.prompt["participant"], self.prompt["done"] + 1, slip))
                return slip
        return None

    def _draw(self, slip: Slip | None) -> Iterator[Step]:
        wanted = self.prompt["distance"] or self.hand.distance + HEAD_BEHIND
        head = wanted + self._rng.normal(0, _STANCE_ERROR)
        control = _CONTROLS.get(self.prompt["pen"], self.hand.control)
        hand = replace(self.hand, control=control, distance=max(head - HEAD_BEHIND, head / 2))
        yield {"pen": PENS[self.hand.control]}
        yield self._wand.stand(hand.control, hand.distance, head)

        model = [np.array(line) for line in self.prompt["lines"]]
        strokes = self._ink(hand, self._earlier_model if slip is Slip.WRONG_SYMBOL else model)
        self._earlier_model = model
        if slip is Slip.ERASURE:
            yield from self._wand.draw(self._ink(hand, model)[: self._rng.integers(1, 4)])
            yield from self._wand.hold("click")
        elif slip is Slip.DOT:
            strokes = [strokes[0][:2]]
        elif slip is Slip.OFF_THE_BOARD:
            low, high = bounds(strokes)
            start = strokes[0][0, 0]
            # The first point stays on the board, since a press beside it draws nothing.
            strokes = [stroke - [min(start - 0.01, 0.7 * low[0] + 0.3 * high[0]), 0] for stroke in strokes]
        elif slip is Slip.TRACKING_LOSS:
            first, *strokes = strokes
            yield from self._wand.lose_tracking(first[: len(first) * 2 // 3 + 1])
        yield from self._wand.draw(strokes)

    def _ink(self, hand: Hand, model: Sequence[Stroke]) -> list[Stroke]:
        low, high = np.reshape(self.prompt["area"] or [0, 0, *BOARD], (2, 2))
        middle: NDArray[np.float64] = (low + high) / 2 + self._rng.normal(0, _PLACE_ERROR, 2)
        if model:
            return centred(hand.draw(Template(model), self._rng), middle)
        word = self._write(hand, self.prompt["word"])
        left, right = bounds(word)
        shrink = min(1, _WORD_SHARE * (high[0] - low[0]) / (right[0] - left[0]))
        return centred([stroke * shrink for stroke in word], middle)

    def _write(self, hand: Hand, word: str) -> list[Stroke]:
        """The word in small print letters, a to z; anything else is left as a gap."""
        size, across, strokes = hand.size / 2, 0.0, []
        for character in word.lower():
            if letter := _letters().get(character):
                low, high = bounds(letter.forms[0])
                tall, deep = character in "bdfhijklt", character in "gjpqy"
                height = size * (0.6 + 0.4 * tall + 0.4 * deep)
                longer = height * (high - low).max() / (high - low)[1]
                drawn = replace(hand, size=longer).draw(Template(letter.forms[0]), self._rng)
                width = float(np.subtract(*bounds(drawn)[::-1])[0])
                strokes += centred(drawn, np.array([across + width / 2, 0.2 * size * (deep - tall)]))
                across += width
            across += _LETTER_GAP * size
        if not strokes:
            raise ValueError(f"a simulated participant writes only the letters a to z, not {word!r}")
        return strokes


@cache
def _letters() -> Mapping[str, Symbol]:
    return load_library("letters").symbols
