"""The serving loop: one thread owns the sockets and the service, and workers take the slow jobs."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple, Self, cast

from airglyph.classroom.roles import TEACHER, Caller
from airglyph.classroom.room import refusal_for
from airglyph.server import quotas
from airglyph.server.backlog import Backlog
from airglyph.server.connection import Connection, Delivery, Port
from airglyph.server.gate import Gate
from airglyph.server.service import Service, Transport
from airglyph.server.turns import Turns
from airglyph_capture.recording import Recorder
from airglyph_protocol.codec import decode_request, encode, read_id, request_kind
from airglyph_protocol.errors import InputError
from airglyph_protocol.joining import writer_id
from airglyph_protocol.messages import (
    Error,
    Events,
    Points,
    Reply,
    Request,
    ResearchRequest,
    SignedIn,
    SignIn,
    Welcome,
)

WORKERS = 4
BACKLOG_BYTES = 128 * 2**20
_LEAST_JOB_BYTES = 32 * 1024  # bounds the number of small jobs too: 2,048 for one client
_WAKE_S = 0.25  # on Windows, a signal does not interrupt a select
_SIGN_IN_NEEDED = "sign_in_needed", "this server needs a code; send sign_in first"

_log = logging.getLogger(__name__)


class _Job(NamedTuple):
    """`work` runs on a worker, and what it returns on the loop. `cancel` runs if it never starts."""

    client: bytes
    work: Callable[[], Callable[[], None]]
    cancel: Callable[[], None]


class _Asker(NamedTuple):
    connection: Connection
    route: list[bytes]
    recorded: bool


class Server:
    """Answers each request on `port` once, from `run` until `stop`.

    It is the port's `Switchboard` and its service's `Transport`. `gate` checks those who must sign in.
    """

    def __init__(
        self,
        port: Port,
        make_service: Callable[[Transport, Callable[[], float]], Service],
        recorder: Recorder | None = None,
        backlog_bytes: int = BACKLOG_BYTES,
        clock: Callable[[], float] = time.monotonic,
        gate: Gate | None = None,
    ) -> None:
        self._port = port
        self._recorder = recorder
        self._gate = gate
        self._loop = asyncio.SelectorEventLoop()  # Windows' default loop cannot watch libzmq's descriptor
        self._turns = Turns(self._loop, self._serve)
        self._numbers = count(1)
        self._connections: dict[bytes, Connection] = {}
        self._askers: dict[int, _Asker] = {}  # of the requests not yet answered
        self._backlog: Backlog[_Job] = Backlog(backlog_bytes)
        self._workers = ThreadPoolExecutor(WORKERS, thread_name_prefix="airglyph-worker")
        self._running: dict[Future[Callable[[], None]], _Job] = {}
        self._ticking = self._stopping = False
        self._stopped = asyncio.Event()
        self.service = make_service(self, clock)

    def run(self) -> None:
        """Serve in this thread. Every request that was taken in is answered before it returns."""
        self._loop.run_until_complete(self._run())

    def stop(self) -> None:
        """Make `run` return. Safe from any thread and from a signal handler."""
        self._stopping = True
        with suppress(RuntimeError):  # the loop is closed
            self._loop.call_soon_threadsafe(self._stopped.set)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.shutdown()
        self._loop.close()

    def deliver(self, connection: Connection, delivery: Delivery) -> None:
        self._connections[connection.name] = connection
        self._turns.add(connection, delivery)
        if connection.rated and connection.overflowing():
            # All of it goes, and the session with it, so that no change is applied after a gap.
            while len(connection.inbox) > 1:
                connection.served(connection.inbox.popleft())
            self.service.room.leave(connection.name)

    def hang_up(self, connection: Connection) -> None:
        connection.gone = True
        if not connection.inbox and connection.name in self._connections:
            del self._connections[connection.name]
            self.service.room.leave(connection.name)
            if not (connection.caller and connection.caller.teacher):
                # Or each new connection would add a share of the workers to those of the closed ones.
                for job in self._backlog.drop(connection.name):
                    job.cancel()

    def answer(self, client: bytes, number: int, reply: Reply) -> None:
        if isinstance(reply, Welcome):
            connection, route, _ = self._askers[number]
            connection.session_route, connection.rated = route, True
            connection.messages.spend(quotas.MESSAGES_PER_JOIN, time.monotonic())
        self.send(number, encode(reply))

    def push(self, client: bytes, events: Events) -> bool:
        if (connection := self._connections.get(client)) is None or connection.stalled():
            return False
        frame = encode(events)
        self.record(lambda recorder: recorder.sent(None, client, frame))
        # The session of a client that has gone lasts until what it sent has been served.
        return connection.write(connection.session_route, frame) or connection.gone

    def defer(
        self,
        client: bytes,
        size: int,
        work: Callable[[], Callable[[], None]],
        cancel: Callable[[], None] = lambda: None,
    ) -> bool:
        added = self._backlog.add(client, _Job(client, work, cancel), max(size, _LEAST_JOB_BYTES))
        self._loop.call_soon(self._start_jobs)
        return added

    def has_room(self, client: bytes, size: int) -> bool:
        return self._backlog.has_room(client, max(size, _LEAST_JOB_BYTES))

    def joining(self, board: str, excerpt: Callable[[], Any]) -> None:
        self.record(lambda recorder: recorder.stored(board, excerpt()))

    def accepted(self, row: tuple[str, Sequence[Any]]) -> None:
        self.record(lambda recorder: recorder.rows([row]))

    def paused(self, client: bytes) -> None:
        self.record(lambda recorder: recorder.paused(client))

    def send(self, number: int, reply: bytes) -> None:
        connection, route, recorded = self._askers.pop(number)
        # Recorded first, so that after a kill the recording holds every reply that a client has seen.
        if recorded:
            self.record(lambda recorder: recorder.sent(number, connection.name, reply))
        connection.write(route, reply)

    def record(self, write: Callable[[Recorder], None]) -> None:
        if self._recorder is None:
            return
        try:
            write(self._recorder)
        except OSError as error:
            _log.error("recording to %s has stopped, and serving goes on: %s", self._recorder.path, error)
            self._recorder = None

    async def _run(self) -> None:
        self._port.start(self)
        while not self._stopping:
            self._follow_codes()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopped.wait(), _WAKE_S)
        self._answer_the_rest()
        await self._port.stop()
        if handlers := asyncio.all_tasks() - {asyncio.current_task()}:
            for handler in handlers:
                handler.cancel()
            await asyncio.wait(handlers, timeout=1)

    def _answer_the_rest(self) -> None:
        for future in [*self._running]:
            self._finish(future)
        self.service.room.close()
        while job := self._backlog.start():
            job.cancel()
            self._backlog.finish(job.client)
        for connection in [*self._connections.values()]:
            while connection.inbox:
                self._serve(connection, connection.inbox.popleft())

    def _follow_codes(self) -> None:
        """Whoever signed in with a code that has since been changed is cut off."""
        if self._gate and (roles := self._gate.changed_roles()):
            for connection in [*self._connections.values()]:
                if connection.caller and connection.caller.role in roles:
                    connection.caller = None
                    connection.close()
                    self.service.room.leave(connection.name)

    def _serve(self, connection: Connection, delivery: Delivery) -> None:
        route, frame = delivery.route, delivery.frames[0]
        kind = request_kind(frame)
        if kind is SignIn:
            connection.write(route, encode(self._sign_in(connection, frame)))
        elif connection.caller and not self._stopping:
            if kind is not Points or connection.live_ink.take(len(frame), time.monotonic()):
                self._take(connection, connection.caller, delivery, kind)
        elif kind is not Points:
            reason = ("busy", "the server is stopping") if connection.caller else _SIGN_IN_NEEDED
            connection.write(route, encode(Error(read_id(frame), *reason)))
        if connection.gone:
            self.hang_up(connection)

    def _sign_in(self, connection: Connection, frame: bytes) -> SignedIn | Error:
        """Answered here, so that no service, log or recording sees a code or a key."""
        try:
            request = cast(SignIn, decode_request(frame))
            caller = TEACHER
            if connection.address is not None:
                assert self._gate is not None
                self._follow_codes()
                caller = self._gate.check(connection.address, request.code, request.key)
            if caller != connection.caller:
                connection.sign_in(caller)
                self.service.room.leave(connection.name)
        except InputError as error:
            return refusal_for(read_id(frame), error)
        return SignedIn(request.id, caller.role, writer_id(request.key))

    def _take(
        self, connection: Connection, caller: Caller, delivery: Delivery, kind: type[Request] | None
    ) -> None:
        number, (frame, *surplus) = next(self._numbers), delivery.frames
        # Research replies hold participants' drawings, which must not outlive a withdrawal.
        if recorded := self._recorder is not None and not (kind and issubclass(kind, ResearchRequest)):
            frames = delivery.frames if kind and not surplus else _without_codes(delivery.frames)
            self.record(lambda recorder: recorder.received(number, connection.name, frames))
        if kind is not Points:
            self._askers[number] = _Asker(connection, delivery.route, recorded)
        try:
            if surplus:
                raise InputError("a message is one frame, and this one has several", "bad_message")
            self.service.take(connection.name, number, frame, kind, caller)
        except Exception as error:  # noqa: BLE001 - a fault in one request must not end the service
            refusal = refusal_for(read_id(frame), error)
            if number in self._askers:
                self.send(number, encode(refusal))
        if not self._ticking and self.service.room.members:
            self._tick()

    def _tick(self) -> None:
        wait_s: float | None = _WAKE_S
        try:
            wait_s = None if self._stopping else self.service.room.tick()
        finally:
            self._ticking = wait_s is not None
            if wait_s is not None:
                self._loop.call_later(wait_s, self._tick)

    def _start_jobs(self) -> None:
        while not self._stopping and len(self._running) < WORKERS and (job := self._backlog.start()):
            future = self._workers.submit(job.work)
            self._running[future] = job
            future.add_done_callback(lambda done: self._loop.call_soon_threadsafe(self._finish, done))

    def _finish(self, future: Future[Callable[[], None]]) -> None:
        if job := self._running.pop(future, None):
            self._backlog.finish(job.client)
            self._loop.call_soon(self._start_jobs)
            future.result()()


def _without_codes(frames: list[bytes]) -> list[bytes]:
    """A sign-in so malformed that it was not taken for one may still hold a code."""
    return [b"" if b"sign_in" in frame and b"code" in frame else frame for frame in frames]
