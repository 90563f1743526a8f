"""What a replay sends, and what it expects back: from a recording, or from labelled drawings."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import numpy as np

from airglyph.evaluation.replay_boards import BoardAction, result_of
from airglyph_capture.drawings import read_drawings
from airglyph_capture.recording import Paused, Received, Sent, read_entries
from airglyph_protocol.codec import board_request_kind, decode_reply, decode_request, encode
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError
from airglyph_protocol.events import Panel
from airglyph_protocol.messages import (
    PROTOCOL_VERSION,
    RETRYABLE_CODES,
    BoardRequest,
    Error,
    Events,
    Hello,
    Points,
    Recognize,
    Reply,
)

LONGEST_DRAWING_S = 60.0
"""A drawing's timestamps can hold up a paced replay for no longer, whatever they say."""

_CIRCUMSTANTIAL = ("busy", "internal_error")  # these tell of the server's state, not of the request
_NOT_APPLIED = {*_CIRCUMSTANTIAL, *RETRYABLE_CODES}


@dataclass(frozen=True)
class Step:
    """One request. `expected` is the recorded reply, a label, or None if there is nothing to compare."""

    name: str
    client: bytes
    due_s: float
    frames: list[bytes]
    expected: Reply | str | None = None
    action: BoardAction | None = None
    """Set for a request in a board's session, and then played in place of `frames`."""


def recorded_steps(path: Path) -> Iterator[Step]:
    """The requests of a recording, timed from the first.

    Those of board sessions come in the order in which they took effect, and others in that of arrival.
    """
    script = _Script(path)
    for entry in read_entries(path):
        if isinstance(entry, Received):
            yield from script.received(entry)
        elif isinstance(entry, Sent):
            yield from script.sent(entry)
        elif isinstance(entry, Paused):
            yield from script.paused(entry)
    yield from script.steps.values()


class _Script:
    """Pairs requests with their replies, and yields each step once its expectation is known."""

    def __init__(self, path: Path) -> None:
        self.steps: dict[int, Step] = {}
        self._path = path
        self._waiting: deque[int] = deque()
        self._answered: set[int] = set()
        self._on_boards: dict[int, tuple[Step, BoardRequest]] = {}
        self._hellos: dict[bytes, Hello] = {}
        self._panels: dict[bytes, Panel] = {}
        self._first_ms: float | None = None
        self._last_number = 0

    def received(self, entry: Received) -> Iterator[Step]:
        if entry.number <= self._last_number:
            raise InputError(f"request {entry.number} is out of order").at(str(self._path))
        self._last_number = entry.number
        # Behind a delimiter, no frame of a multipart request can be taken for its envelope.
        frames = [b"", *entry.frames] if len(entry.frames) > 1 else entry.frames
        step = Step(f"request {entry.number}", entry.client, self._due_s(entry.t_ms), frames)
        request = _board_request(entry.frames)
        if board_request_kind(entry.frames[0]) is Points:
            if request:
                yield from self._in_session(step, request, None)
        elif request:
            self._on_boards[entry.number] = step, request
        else:
            self.steps[entry.number] = step
            self._waiting.append(entry.number)

    def sent(self, entry: Sent) -> Iterator[Step]:
        if entry.answers is None:
            if isinstance(pushed := self._decode(entry.frame, "an event"), Events):
                for event in pushed.events:
                    if isinstance(event, Panel):
                        self._panels[entry.client] = event
        elif entry.answers in self._on_boards:
            step, request = self._on_boards.pop(entry.answers)
            reply = self._decode(entry.frame, step.name)
            if not isinstance(reply, Error):
                if isinstance(request, Hello):
                    self._hellos[step.client] = request
                yield from self._in_session(step, request, result_of(request, self._panels.get(step.client)))
            elif reply.code not in _NOT_APPLIED and not isinstance(request, Hello):
                yield from self._in_session(step, request, reply)
        elif entry.answers in self.steps:
            step = self.steps[entry.answers]
            reply = self._decode(entry.frame, step.name)
            if not (isinstance(reply, Error) and reply.code in _CIRCUMSTANTIAL):
                self.steps[entry.answers] = replace(step, expected=reply)
            self._answered.add(entry.answers)
            while self._waiting and self._waiting[0] in self._answered:
                self._answered.remove(self._waiting[0])
                yield self.steps.pop(self._waiting.popleft())

    def paused(self, entry: Paused) -> Iterator[Step]:
        step = Step(f"pause after request {self._last_number}", entry.client, self._due_s(entry.t_ms), [])
        return self._in_session(step, None, result_of(None, self._panels.get(entry.client)))

    def _in_session(self, step: Step, request: BoardRequest | None, expected: Reply | None) -> Iterator[Step]:
        if hello := self._hellos.get(step.client):
            yield replace(step, expected=expected, action=BoardAction(hello, request))

    def _due_s(self, t_ms: float) -> float:
        self._first_ms = t_ms if self._first_ms is None else self._first_ms
        return (t_ms - self._first_ms) / 1000

    def _decode(self, frame: bytes, name: str) -> Reply:
        try:
            return decode_reply(frame)
        except InputError as error:
            raise error.at(f"{self._path}, {name}, recorded reply") from None


def labelled_steps(path: Path) -> Iterator[Step]:
    """One request a drawing, each due when a writer drawing them in a row would finish it."""
    due_s = 0.0
    for number, drawing in enumerate(read_drawings(path), 1):
        try:
            if drawing.label is None:
                raise InputError("the drawing has no label to compare the answer with")
            frame = encode(Recognize.of(drawing, number))
        except InputError as error:
            raise error.at(drawing.source) from None
        due_s += _duration_s(drawing)
        name = drawing.source.removeprefix(str(path)).lstrip(", /\\") or path.name
        yield Step(name, b"", due_s, [frame], drawing.label)


def _board_request(frames: list[bytes]) -> BoardRequest | None:
    """None for any other request, and for one that is refused whatever the boards hold."""
    if len(frames) == 1 and board_request_kind(frames[0]):
        with suppress(InputError):
            request = cast(BoardRequest, decode_request(frames[0]))
            if not isinstance(request, Hello) or request.protocol == PROTOCOL_VERSION:
                return request
    return None


def _duration_s(drawing: Drawing) -> float:
    times = np.concatenate([np.empty(0), *(stroke[:, 2:].ravel() for stroke in drawing.strokes)])
    seconds = times[np.isfinite(times)] / 1000
    return min(float(np.ptp(seconds)), LONGEST_DRAWING_S) if seconds.size else 0.0
