"""One client's stay on a board: it joins, works for a few seconds, and leaves in one of several ways."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from random import Random
from typing import Any

from msgspec.msgpack import decode, encode

from airglyph.evaluation.bench.classroom_members import POINTS_A_SECOND
from airglyph.evaluation.bench.soak_links import Line
from airglyph.evaluation.bench.soak_server import Observed
from airglyph_protocol import messages
from airglyph_protocol.drawing import Drawing, Stroke
from airglyph_protocol.fields import Role
from airglyph_protocol.joining import writer_id

_POINTS_A_MESSAGE = 6
_PATIENCE_S = 20
_STALL_S = 40  # longer than the server bears
_UNREAD_BYTES = 6 * 2**20  # more than the sockets hold
_MOST_UNREAD = 400
_RACES = frozenset({"stale_offer", "empty_drawing"})
"""Errors that are right when a teacher has just cleared the board."""

_runs = count()


@dataclass
class Crowd:
    """What the clients of one server share. `pace` divides every pause."""

    server: Observed
    symbols: Sequence[Sequence[Stroke]]
    pace: float = 1
    random: Random = field(default_factory=lambda: Random(0))
    done: Counter[str] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)

    async def pause(self, seconds: float) -> None:
        await asyncio.sleep(seconds / self.pace)


class Visit:
    """A request that gets no answer raises `TimeoutError`, and a lost connection `ConnectionError`."""

    line: Line

    def __init__(self, crowd: Crowd, key: str, role: Role) -> None:
        self._crowd, self._random = crowd, crowd.random
        self._key, self._writer, self._role = key, writer_id(key), role
        self._ids = map(f"run{next(_runs)}-{{}}".format, count())
        self._answers: dict[str, asyncio.Future[dict[str, Any]]] = {}
        self._next_event = 1
        self._placed: set[str] = set()
        self._panel: dict[str, Any] = {}

    def receive(self, frame: bytes) -> None:
        reply = decode(frame)
        if reply["type"] == "events":
            self._crowd.faults["gaps in the events"] += reply["first"] != self._next_event
            self._next_event = reply["first"] + len(reply["events"])
            for event in reply["events"]:
                if event["type"] == "put":
                    self._placed.add(event["change"])
                elif event["type"] == "panel":
                    self._panel = event
        elif answer := self._answers.pop(reply["id"], None):
            answer.set_result(reply)

    async def sign_in(self) -> None:
        if credentials := self._crowd.server.credentials:
            await self._ask(messages.SignIn, code=credentials.codes()[self._role], key=self._key)

    async def join(self, board: str) -> None:
        await self._ask(
            messages.Hello,
            protocol=messages.PROTOCOL_VERSION,
            writer=self._writer,
            board=board,
            role=self._role,
            live=self._random.random() < 0.5,
        )

    async def write(self) -> None:
        """A symbol, and a choice for it. Any but the first candidate becomes a habit."""
        for stroke in self._random.choice(self._crowd.symbols):
            name, points = await self._trace(stroke)
            if await self._ask(messages.AddStroke, id=name, points=points):
                self._crowd.faults["strokes that were stored but not shown"] += name not in self._placed
        await self._ask(messages.Validate)
        if offer := self._panel["offer"]:
            await self._ask(messages.Choose, offer=offer, index=int(self._random.random() < 0.2))
        for change in (messages.Undo, messages.Redo)[: self._random.choice([0, 0, 1, 2])]:
            await self._ask(change)

    async def recognize(self) -> dict[str, Any] | None:
        return await self._ask(messages.Recognize, strokes=self._ink(), writer=self._writer)

    async def teach(self) -> None:
        """A teacher's new symbol for everyone, or a student's habit. It is used once, and forgotten."""
        if self._role == "teacher":
            lesson = {"label": f"new {next(self._ids)}"}
        elif known := await self.recognize():
            own = (c["label"] for c in known["candidates"] if not c["label"].startswith("new"))
            lesson = {"label": next(own, ""), "writer": self._writer}
        else:
            return
        if lesson["label"] and (taught := await self._ask(messages.Teach, strokes=self._ink(), **lesson)):
            await self.recognize()
            await self._ask(messages.Forget, lessons=[taught["lesson"]])

    async def clear(self) -> None:
        await self._ask(messages.Clear)

    async def leave_cleanly(self) -> None:
        await self.line.close()

    async def leave_abruptly(self) -> None:
        """With requests under way, of which the workers have one."""
        for request in (messages.Library(), messages.Validate(next(self._ids))):
            await self.line.send(encode(request))
        self.line.reset()

    async def leave_in_mid_stroke(self) -> None:
        stroke = self._random.choice(self._crowd.symbols)[0]
        await self._trace(stroke[: len(stroke) // 2])
        self.line.reset()

    async def leave_in_mid_message(self) -> None:
        self.line.transport.write(self.line.half_message)
        await self._crowd.pause(0.5)

    async def stall(self) -> None:
        """Ask for much, and read none of it."""
        size = len(encode(await self._ask(messages.Library)))
        self.line.transport.pause_reading()
        self._crowd.done["stalls"] += 1
        for _ in range(min(_UNREAD_BYTES // size, _MOST_UNREAD)):
            await self.line.send(encode(messages.Library()))
            await self._crowd.pause(0.01)
        await self._crowd.pause(_STALL_S)

    def _ink(self) -> object:
        return messages.Recognize.of(Drawing(tuple(self._random.choice(self._crowd.symbols)))).strokes

    async def _trace(self, stroke: Stroke) -> tuple[str, list[Any]]:
        """Send a stroke's live points as a pen would. Gives its id and its points."""
        name = next(self._ids)
        points: list[Any] = [[x, y, n * 1000 / POINTS_A_SECOND] for n, (x, y) in enumerate(stroke.tolist())]
        for start in range(0, len(points), _POINTS_A_MESSAGE):
            await self.line.send(
                encode(messages.Points(name, start, points[start : start + _POINTS_A_MESSAGE]))
            )
            await self._crowd.pause(_POINTS_A_MESSAGE / POINTS_A_SECOND)
        return name, points

    async def _ask(self, kind: Callable[..., messages.Message], **fields: Any) -> dict[str, Any] | None:
        """The answer, or None for an error."""
        request = kind(**(fields := {"id": next(self._ids)} | fields))
        answer = self._answers[fields["id"]] = asyncio.Future[dict[str, Any]]()
        await self.line.send(encode(request))
        for _ in range(_PATIENCE_S):  # second by second, so that a machine's sleep counts as one
            await asyncio.wait([answer], timeout=1)
            if answer.done():
                break
            if self.line.transport.is_closing():
                raise ConnectionError
        else:
            raise TimeoutError
        reply, tag = answer.result(), request.__struct_config__.tag
        if reply["type"] != "error":
            self._crowd.done[str(tag)] += 1
            return reply
        self._crowd.faults[f"`{tag}` answered with `{reply['code']}`"] += reply["code"] not in _RACES
        return None
