"""Drawings as the controller poses and buttons that would draw them, for the headless Unity rig.

`unity_client/Headless/README.md` describes the file. Poses are in board space: metres from the top-left
corner, x right, y down, z into the board.
"""

import gzip
import json
import math
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from airglyph.classroom.polylines import HEIGHT, WIDTH
from airglyph.ink.geometry import bounds, resample
from airglyph.ink.hand import FRAME_RATE, Control, Hand
from airglyph.ink.hand_plan import Template
from airglyph.libraries.library import Symbol
from airglyph_capture.atomic import write_atomically
from airglyph_protocol.drawing import Stroke

Step: TypeAlias = dict[str, Any]
"""One line of a pose file."""

HEADER: Step = {"format": "airglyph-poses", "version": 1}
BOARD: NDArray[np.float64] = np.array([WIDTH, HEIGHT])
"""Metres across and down."""
HEAD_BEHIND = 0.45
"""Metres from a hand that is held out back to the head."""

PENS = {Control.RAY: "ray", Control.PROJECTION: "planar"}
_ARM_SHARE = 0.3
"""With the ray, the share of the ink's movement that the arm makes; the wrist makes the rest."""
_REACH_FRAMES = 18
_HOLD_SECONDS = 0.7
_COLUMNS, _ROWS = 4, 3


class Button(Enum):
    """Where the thumb is on the trackpad when it clicks."""

    CONFIRM = (0, 0)
    NEXT = (1, 0)
    PREVIOUS = (-1, 0)
    MORE = (0, 1)


class Wand:
    """A controller held `distance` metres from the board. Its methods yield a step a frame, at 90 Hz."""

    def __init__(self, control: Control, distance: float) -> None:
        self._control, self._distance = control, distance
        self._frames = 0
        self._aim = BOARD / 2

    def begin(self) -> Iterator[Step]:
        """The file's header, the choice of pen, and the first pose."""
        yield HEADER
        yield {"pen": PENS[self._control]}
        yield self.stand(self._control, self._distance, self._distance + HEAD_BEHIND)

    def stand(self, control: Control, distance: float, head_distance: float) -> Step:
        """One frame at a new place, aiming as for `control` from now on. It does not change the rig's pen."""
        self._control, self._distance = control, distance
        return self.aim(self._aim) | {"head": [*(BOARD / 2).tolist(), -head_distance, 0, 0, 0, 1]}

    def aim(self, point: NDArray[np.float64]) -> Step:
        """One frame in which this wand's pen is over `point`."""
        self._aim = point[:2]
        hand = self._aim if self._control is Control.PROJECTION else _mix(BOARD / 2, self._aim, _ARM_SHARE)
        x, y = (self._aim - hand).tolist()
        # The shortest turn from +z to the ray.
        turn = np.array([-y, x, 0, math.hypot(x, y, self._distance) + self._distance])
        pose = np.concatenate([hand, [-self._distance], turn / np.linalg.norm(turn)])
        return self._frame(controller=(pose.round(5) + 0.0).tolist())

    def reach(self, point: NDArray[np.float64]) -> Iterator[Step]:
        """Move to `point` in a fifth of a second, slowly at each end."""
        start = self._aim
        for progress in np.linspace(0, 1, _REACH_FRAMES + 1)[1:]:
            yield self.aim(_mix(start, point[:2], progress**3 * (10 - 15 * progress + 6 * progress**2)))

    def draw(self, strokes: Iterable[Stroke]) -> Iterator[Step]:
        """Draw strokes whose points are a frame apart, in board coordinates."""
        for stroke in strokes:
            yield from self.reach(stroke[0])
            yield self.aim(stroke[0]) | {"trigger": 1}
            yield from map(self.aim, stroke[1:])
            yield self._frame(trigger=0)

    def press(self, button: Button) -> Iterator[Step]:
        yield self._frame(pad=button.value, click=True)
        yield self._frame(click=False)

    def undo(self) -> Iterator[Step]:
        return self.hold("grip")

    def hold(self, button: Literal["grip", "click"]) -> Iterator[Step]:
        """In a study, holding the grip hands the drawing in and holding the trackpad erases it."""
        yield self._frame(**{button: True})
        yield from self.rest(_HOLD_SECONDS)
        yield self._frame(**{button: False})

    def lose_tracking(self, stroke: Stroke) -> Iterator[Step]:
        """Draw a stroke, at whose end tracking is lost for a moment with the trigger still held."""
        yield from list(self.draw([stroke]))[:-1]
        yield self._frame(tracked=False)
        yield self._frame(tracked=True, trigger=0)

    def rest(self, seconds: float) -> Iterator[Step]:
        for _ in range(round(seconds * FRAME_RATE)):
            yield self._frame()

    def write(self, strokes: Iterable[Stroke], look: float = 0.0) -> Iterator[Step]:
        """Draw a symbol, ask for candidates, look at them for `look` seconds, and take the first."""
        yield from self.draw(strokes)
        yield from self.press(Button.CONFIRM)
        yield {"wait": "candidates"}
        yield from self.rest(look)
        yield from self.press(Button.CONFIRM)
        yield {"wait": "stored"}

    def _frame(self, **inputs: Any) -> Step:
        self._frames += 1
        return {"t": round(1000 * self._frames / FRAME_RATE, 1), **inputs}


def _mix(start: NDArray[np.float64], end: NDArray[np.float64], share: float) -> NDArray[np.float64]:
    return start + share * (end - start)


def centred(strokes: Sequence[Stroke], centre: NDArray[np.float64]) -> list[Stroke]:
    """The strokes' `x, y`, moved so that the middle of their bounds is at `centre`."""
    low, high = bounds(strokes)
    return [stroke[:, :2] + centre - (low + high) / 2 for stroke in strokes]


def paced(strokes: Sequence[Stroke], speed: float = Hand.speed) -> list[Stroke]:
    """Strokes in metres, as a perfectly steady hand passes along them: a point a frame."""
    return [resample(stroke[:, :2], speed / FRAME_RATE) for stroke in strokes]


def place(number: int) -> NDArray[np.float64]:
    """Where the symbol with this number goes: row by row, and over the first again on a full board."""
    row, column = divmod(number % (_COLUMNS * _ROWS), _COLUMNS)
    return (np.array([column, row], dtype=np.float64) + 0.65) * BOARD / (_COLUMNS + 0.3, _ROWS + 0.3)


def simulated_session(symbols: Iterable[Symbol], hand: Hand, seed: int) -> Iterator[Step]:
    """A whole pose file in which the simulated `hand` writes each symbol, after a mark with its label."""
    rng, wand = np.random.default_rng(seed), Wand(hand.control, hand.distance)
    yield from wand.begin()
    for number, symbol in enumerate(symbols):
        strokes = hand.draw(Template(symbol.forms[0], symbol.terminals[0]), rng)
        yield {"mark": symbol.label}
        yield from wand.write(centred(strokes, place(number)), look=0.5)


def pressing(*texts: str) -> list[Step]:
    """Steps that point at the buttons or keys with these texts, in turn, and pull the trigger."""
    return [{"press": text} for text in texts]


def as_lines(steps: Iterable[Step]) -> bytes:
    return "".join(json.dumps(step, separators=(",", ":")) + "\n" for step in steps).encode()


def write_poses(steps: Iterable[Step], path: Path) -> None:
    """Write a pose file, gzipped if its name ends in `.gz`."""
    lines = as_lines(steps)
    with write_atomically(path) as file:
        file.write(gzip.compress(lines, mtime=0) if path.suffix.lower() == ".gz" else lines)
