"""The members of a simulated class: those who write, one who stops reading, and one who floods."""

import asyncio
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, cycle
from sys import intern
from time import perf_counter

import numpy as np
from msgspec import Raw, Struct
from msgspec.msgpack import Decoder, encode

from airglyph.classroom.polylines import HEIGHT, WIDTH
from airglyph.evaluation.bench.classroom_links import Link, dealer
from airglyph.ink.geometry import ink_length, into_box, spread
from airglyph_protocol.drawing import Drawing, Stroke
from airglyph_protocol.fields import Role
from airglyph_protocol.messages import PROTOCOL_VERSION, AddStroke, Choose, Hello, Points, Recognize, Validate
from airglyph_protocol.zmtp import framed

POINTS_A_SECOND = 90
POINTS_A_SYMBOL = 2 * POINTS_A_SECOND

_SYMBOL_SIZE = 0.3
_POSE: list[float | None] = [1.0, 0.7, -1.5, 0.0, 0.0, 0.0, 1.0]
_FLOOD_BURST, _FLOOD_PAUSE_S = 200, 0.01


class _Event(Struct, gc=False):
    """Only as much of an event as is counted."""

    type: str
    writer: str = ""
    stroke: str = ""
    change: str = ""
    start: int = 0
    points: tuple[Raw, ...] = ()
    offer: int = 0
    candidates: tuple[Raw, ...] = ()


class _Reply(Struct, gc=False):
    type: str
    id: str | None = None
    code: str = ""
    first: int = 0
    events: tuple[_Event, ...] = ()


_decode = Decoder(_Reply).decode


@dataclass
class Tally:
    """What the classes have sent, and how long things took.

    `sent_at` has each point's time, by stroke. `stored` are each board's acknowledged strokes and choices.
    `hint_ms` has the wait for each hint: since the last one or, for a symbol's first, since it was begun.
    """

    sent_at: dict[str, "array[float]"] = field(default_factory=dict)
    stored: dict[str | None, set[str]] = field(default_factory=lambda: defaultdict(set))
    ink_ms: "array[float]" = field(default_factory=lambda: array("f"))
    panel_ms: list[float] = field(default_factory=list)
    hint_ms: list[float] = field(default_factory=list)
    chosen: int = 0
    faults: Counter[str] = field(default_factory=Counter)


def hello(writer: str, role: Role | None = None, board: str | None = None) -> bytes:
    return encode(
        Hello(protocol=PROTOCOL_VERSION, writer=writer, board=board, pause_ms=0, role=role, live=True)
    )


def on_board(drawing: Drawing, rng: np.random.Generator) -> list[Stroke]:
    """The drawing somewhere on a board, as `POINTS_A_SYMBOL` points."""
    centre = rng.uniform(_SYMBOL_SIZE, (WIDTH - _SYMBOL_SIZE, HEIGHT - _SYMBOL_SIZE))
    strokes = into_box(drawing.strokes[: POINTS_A_SYMBOL // 4], centre, _SYMBOL_SIZE)
    along = np.cumsum([0, *(ink_length([stroke]) + 1e-9 for stroke in strokes)])
    counts = 2 + np.diff(np.rint(along / along[-1] * (POINTS_A_SYMBOL - 2 * len(strokes)))).astype(int)
    return [spread([stroke], points) for stroke, points in zip(strokes, counts, strict=True)]


class Writer:
    """Draws without a pause, with hints on. After each symbol it asks for candidates, and chooses the first.

    It counts all that it is sent, and a `timing` one also times each point.
    """

    link: Link

    def __init__(
        self,
        name: str,
        symbols: Sequence[Sequence[Stroke]],
        tally: Tally,
        timing: bool,
        board: str | None = None,
    ) -> None:
        self.name, self.board = name, board
        self.joined = asyncio.Event()
        self.points_sent = self.points_seen = 0
        self.changes_seen: set[str] = set()
        self.unanswered: dict[str, float] = {}
        self._tally, self._timing = tally, timing
        self._script = self._messages(symbols)
        self._numbers = count()
        self._next_event, self._offer = 1, 0
        self._replies: list[bytes] = []
        self._hinted_at = 0.0

    async def write(self) -> None:
        """Send the next point, as a headset does each frame."""
        frames, self._replies = [*self._replies, *next(self._script)], []
        for frame in frames:
            await self.link.send(frame)

    def receive(self, frame: bytes) -> None:
        now, reply, tally = perf_counter(), _decode(frame), self._tally
        if reply.type == "events":
            tally.faults["a gap in the events"] += reply.first != self._next_event
            self._next_event = reply.first + len(reply.events)
            self._count(reply.events, now)
        elif reply.type != "welcome":
            self._answered(reply, now)

    def _count(self, events: Sequence[_Event], now: float) -> None:
        sent_at = self._tally.sent_at
        for event in events:
            if event.type == "live":
                if times := sent_at.get(event.stroke):
                    self.points_seen += len(event.points)
                    if self._timing:
                        for sent in times[event.start : event.start + len(event.points)]:
                            self._tally.ink_ms.append(1000 * (now - sent))
            elif event.type == "put":
                self.changes_seen.add(intern(event.change))
            elif event.type == "panel":
                self._offer = event.offer
            elif event.type == "hint" and event.candidates:
                self._tally.hint_ms.append(1000 * (now - self._hinted_at))
                self._hinted_at = now
            elif event.type == "ready":
                self.joined.set()

    def _answered(self, reply: _Reply, now: float) -> None:
        change, tally = reply.id or "", self._tally
        asked, kind = self.unanswered.pop(change, now), change.partition(" ")[0]
        if reply.type == "error":
            # The next stroke may reach the server before the choice does.
            tally.faults[reply.code] += reply.code != "stale_offer"
        elif kind == "stroke":
            tally.stored[self.board].add(change)
        elif kind == "choose":
            tally.chosen += 1
            tally.stored[self.board].add(change)
        elif kind == "validate":  # its panel comes before its answer
            tally.panel_ms.append(1000 * (now - asked))
            tally.faults["a panel with no candidates"] += not self._offer
            self._replies.append(encode(Choose(self._asking(self._new_id("choose")), self._offer, 0)))

    def _messages(self, symbols: Sequence[Sequence[Stroke]]) -> Iterator[list[bytes]]:
        for symbol in cycle(symbols):
            self._hinted_at = perf_counter()
            for stroke in symbol:
                name, points, flat = self._new_id("stroke"), [], stroke.tolist()
                times = self._tally.sent_at[name] = array("d")
                for start, (x, y) in enumerate(flat):
                    points.append([x, y, self.points_sent * 1000 / POINTS_A_SECOND])
                    frames = [encode(Points(name, start, points[-1:]))]
                    if len(points) == len(flat):
                        poses = [_POSE] * len(flat)
                        frames.append(
                            encode(AddStroke(self._asking(name), points, "ray", flat, poses, poses))
                        )
                        if stroke is symbol[-1]:
                            frames.append(encode(Validate(self._asking(self._new_id("validate")))))
                    self.points_sent += 1
                    times.append(perf_counter())
                    yield frames

    async def finish(self) -> None:
        """Send the choice that is still owed, if one is."""
        while self._replies:
            await self.link.send(self._replies.pop(0))

    def _new_id(self, kind: str) -> str:
        return f"{kind} {self.name}-{next(self._numbers)}"

    def _asking(self, change: str) -> str:
        self.unanswered[change] = perf_counter()
        return change


async def stall(address: str) -> None:
    """Join, and never read again."""
    async with dealer(address, lambda _: None) as link:
        await link.send(hello("stalled", "student"))
        link.transport.pause_reading()
        await asyncio.Future()


async def flood(address: str, symbol: Sequence[Stroke]) -> None:
    """Offer 20,000 points, strokes and requests a second, as far as the socket takes them.

    It says hello again every second, and comes back if it is cut off.
    """
    points = symbol[0].tolist()
    recognize = encode(Recognize.of(Drawing(tuple(symbol))))
    bursts = count()
    while True:
        async with dealer(address, lambda _: None) as link:
            greeted = 0.0
            while not link.transport.is_closing():
                if not link.transport.get_write_buffer_size():
                    name = f"flood-{next(bursts)}"
                    frames = [encode(Points(name, n, points[:1])) for n in range(_FLOOD_BURST - 3)]
                    frames += [encode(AddStroke(name, points)), encode(Validate(f"{name}v")), recognize]
                    if perf_counter() > greeted + 1:
                        greeted, frames = perf_counter(), [hello("flooding", "student"), *frames]
                    link.transport.write(b"".join(framed([frame]) for frame in frames))
                await asyncio.sleep(_FLOOD_PAUSE_S)
