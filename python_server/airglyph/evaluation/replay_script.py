"""What a replay sends, and what it expects back: from a recording, or from labelled drawings."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from airglyph_capture.drawings import read_drawings
from airglyph_capture.recording import Received, read_entries
from airglyph_protocol.codec import decode_reply, encode
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError
from airglyph_protocol.messages import Error, Recognize, Reply

LONGEST_DRAWING_S = 60.0
"""A drawing's timestamps can hold up a paced replay for no longer, whatever they say."""

_CIRCUMSTANTIAL = ("busy", "internal_error")  # these tell of the server's state, not of the request


@dataclass(frozen=True)
class Step:
    """One request. `expected` is the recorded reply, a label, or None if there is nothing to compare."""

    name: str
    client: bytes
    due_s: float
    frames: list[bytes]
    expected: Reply | str | None = None


def recorded_steps(path: Path) -> Iterator[Step]:
    """The requests of a recording in their order of arrival, timed from the first."""
    waiting: deque[int] = deque()
    steps: dict[int, Step] = {}
    answered: set[int] = set()
    first_ms, last_number = None, 0
    for entry in read_entries(path):
        if isinstance(entry, Received):
            if entry.number <= last_number:
                raise InputError(f"request {entry.number} is out of order").at(str(path))
            first_ms = entry.t_ms if first_ms is None else first_ms
            last_number = entry.number
            due_s = (entry.t_ms - first_ms) / 1000
            # Behind a delimiter, no frame of a multipart request can be taken for its envelope.
            frames = [b"", *entry.frames] if len(entry.frames) > 1 else entry.frames
            steps[entry.number] = Step(f"request {entry.number}", entry.client, due_s, frames)
            waiting.append(entry.number)
        elif entry.answers in steps:
            step = steps[entry.answers]
            steps[entry.answers] = replace(step, expected=_expectation(entry.frame, f"{path}, {step.name}"))
            answered.add(entry.answers)
            while waiting and waiting[0] in answered:
                answered.remove(waiting[0])
                yield steps.pop(waiting.popleft())
    yield from steps.values()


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


def _expectation(frame: bytes, place: str) -> Reply | None:
    try:
        reply = decode_reply(frame)
    except InputError as error:
        raise error.at(f"{place}, recorded reply") from None
    return None if isinstance(reply, Error) and reply.code in _CIRCUMSTANTIAL else reply


def _duration_s(drawing: Drawing) -> float:
    times = np.concatenate([np.empty(0), *(stroke[:, 2:].ravel() for stroke in drawing.strokes)])
    seconds = times[np.isfinite(times)] / 1000
    return min(float(np.ptp(seconds)), LONGEST_DRAWING_S) if seconds.size else 0.0
