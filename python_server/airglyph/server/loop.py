"""The serving loop: one thread owns the socket and the boards, and workers take the slow jobs."""

import logging
import math
import socket
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import count
from typing import NamedTuple, Self, cast

import zmq

from airglyph.classroom.classroom import Classroom, refusal_for
from airglyph.classroom.host import LESSON_QUEUE
from airglyph.classroom.learner import Amendment, Learner, Prepared, check_lesson_size
from airglyph.server.answers import is_quick, recognized, refusal
from airglyph.server.backlog import Backlog
from airglyph.server.readers import Reader
from airglyph.server.router import Delivery, Router
from airglyph_capture.database import StorageError
from airglyph_capture.recording import Recorder
from airglyph_protocol.codec import decode_request, encode, read_id, read_writer, request_kind
from airglyph_protocol.errors import InputError
from airglyph_protocol.messages import (
    BoardRequest,
    Error,
    Events,
    LessonRequest,
    Lessons,
    Points,
    Recognize,
    Reply,
    Teach,
    Welcome,
)

WORKERS = 4
BACKLOG_BYTES = 128 * 2**20
_LEAST_JOB_BYTES = 32 * 1024  # bounds the number of small jobs too: 2,048 for one client
_POLL_S = 0.2  # on Windows, a signal does not interrupt a poll

_log = logging.getLogger(__name__)


class _Job(NamedTuple):
    """`work` runs on a worker, and what it returns on the loop. `cancel` runs if it never starts."""

    client: bytes
    work: Callable[[], Callable[[], None]]
    cancel: Callable[[], None]


class Server:
    """Answers each request on `router` once, from `run` until `stop`. It is its classroom's `Host`."""

    def __init__(
        self,
        router: Router,
        learner: Learner,
        recorder: Recorder | None = None,
        backlog_bytes: int = BACKLOG_BYTES,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.classroom = Classroom(learner, self, clock)
        self._router = router
        self._learner = learner
        self._recorder = recorder
        self._clock = clock
        self._numbers = count(1)
        self._envelopes: dict[int, list[bytes]] = {}  # of the requests not yet answered
        self._readers: dict[bytes, Reader] = {}
        self._backlog: Backlog[_Job] = Backlog(backlog_bytes)
        self._workers = ThreadPoolExecutor(WORKERS, thread_name_prefix="airglyph-worker")
        self._running: dict[Future[Callable[[], None]], _Job] = {}
        self._stopping = False
        self._alarm, self._bell = socket.socketpair()
        self._bell.setblocking(False)
        self._record(lambda recorder: recorder.rows(learner.stored.excerpt()))

    def run(self) -> None:
        """Serve in this thread. Every request that was taken in is answered before it returns."""
        poller = zmq.Poller()
        poller.register(self._router.socket, zmq.POLLIN)
        poller.register(self._alarm.fileno(), zmq.POLLIN)
        while not self._stopping:
            wait_s = self.classroom.tick()
            self._start_jobs()
            for ready, _ in poller.poll(math.ceil(1000 * (_POLL_S if wait_s is None else wait_s))):
                if ready is self._router.socket:
                    self._take(next(self._numbers), self._router.receive())
                else:
                    self._alarm.recv(4096)
                    self._finish([future for future in self._running if future.done()])
        self._finish(list(self._running))
        self.classroom.close()
        while job := self._backlog.start():
            job.cancel()
            self._backlog.finish(job.client)

    def stop(self) -> None:
        """Make `run` return. Safe from any thread and from a signal handler."""
        self._stopping = True
        self._wake()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.shutdown()
        self._alarm.close()
        self._bell.close()

    def answer(self, client: bytes, number: int, reply: Reply) -> None:
        if isinstance(reply, Welcome):
            self._add_reader(client, self._envelopes[number])
        self._send(number, encode(reply))

    def push(self, client: bytes, events: Events) -> bool:
        reader, now = self._readers[client], self._clock()
        if reader.stalled(now):
            return False
        frame = encode(events)
        self._record(lambda recorder: recorder.sent(None, client, frame))
        return self._router.send(reader.envelope, reader.metered(frame, now))

    def defer(
        self,
        client: bytes,
        size: int,
        work: Callable[[], Callable[[], None]],
        cancel: Callable[[], None] = lambda: None,
    ) -> bool:
        return self._backlog.add(client, _Job(client, work, cancel), max(size, _LEAST_JOB_BYTES))

    def joining(self, board: str) -> None:
        self._record(lambda recorder: recorder.stored(board, self._learner.store.excerpt(board)))

    def paused(self, client: bytes) -> None:
        self._record(lambda recorder: recorder.paused(client))

    def _take(self, number: int, delivery: Delivery) -> None:
        client, (frame, *surplus) = delivery.client, delivery.frames
        self._record(lambda recorder: recorder.received(number, client, delivery.frames))
        kind = request_kind(frame)
        if kind is not Points:
            self._envelopes[number] = delivery.envelope
        try:
            if surplus:
                raise InputError("a message is one frame, and this one has several", "bad_message")
            if kind in (Recognize, None):
                self._recognize(client, number, frame)
                return
            if kind is Teach:
                check_lesson_size(len(frame))
            request = decode_request(frame)
        except (InputError, StorageError) as error:
            if kind is not Points:
                self._send(number, encode(refusal_for(read_id(frame), error)))
            return
        if isinstance(request, LessonRequest):
            self._attend(number, request, len(frame))
        else:
            self.classroom.take(client, number, cast(BoardRequest, request), len(frame))

    def _attend(self, number: int, request: LessonRequest, size: int, made: Prepared | None = None) -> None:
        """Answer a request about lessons, or have a worker prepare it and come back here."""
        try:
            learner = self._learner
            result = learner.page(request) if isinstance(request, Lessons) else learner.attempt(request, made)
        except Exception as error:  # noqa: BLE001 - a fault in one request must not end the service
            self._send(number, encode(refusal_for(request.id, error)))
            return
        if not isinstance(result, Amendment):
            self._send(number, encode(result))
            return

        def work() -> Callable[[], None]:
            return partial(self._attend, number, request, size, learner.prepare(result))

        def refuse(message: str) -> None:
            self._send(number, encode(Error(request.id, "busy", message)))

        # Decoded points take about eight times their bytes on the wire.
        if not self.defer(LESSON_QUEUE, 8 * size, work, partial(refuse, "the server is stopping")):
            refuse("too many lessons are waiting; send this one later")

    def _recognize(self, client: bytes, number: int, frame: bytes) -> None:
        knowledge = self._learner.knowledge(read_writer(frame))

        def work() -> Callable[[], None]:
            return partial(self._send, number, recognized(frame, knowledge))

        def cancel() -> None:
            self._send(number, refusal(frame, "busy", "the server is stopping"))

        if knowledge.ready and is_quick(frame):
            work()()
        elif not self.defer(client, len(frame), work, cancel):
            raise InputError("too many images or large drawings are waiting; send this one later", "busy")

    def _add_reader(self, client: bytes, envelope: list[bytes]) -> None:
        """What a connection has left unread outlasts its session, so a new hello does not lift the bound."""
        self._readers = {
            other: reader
            for other, reader in self._readers.items()
            if self.classroom.members.get(other) or reader.unread_bytes()
        }
        self._readers.setdefault(client, Reader(envelope)).envelope = envelope

    def _start_jobs(self) -> None:
        while len(self._running) < WORKERS and (job := self._backlog.start()):
            future = self._workers.submit(job.work)
            self._running[future] = job
            future.add_done_callback(lambda _: self._wake())

    def _finish(self, futures: list[Future[Callable[[], None]]]) -> None:
        for future in futures:
            self._backlog.finish(self._running.pop(future).client)
            future.result()()

    def _send(self, number: int, reply: bytes) -> None:
        envelope = self._envelopes.pop(number)
        # Recorded first, so that after a kill the recording holds every reply that a client has seen.
        self._record(lambda recorder: recorder.sent(number, envelope[0], reply))
        self._router.send(envelope, reply)

    def _record(self, write: Callable[[Recorder], None]) -> None:
        if self._recorder is None:
            return
        try:
            write(self._recorder)
        except OSError as error:
            _log.error("recording to %s has stopped, and serving goes on: %s", self._recorder.path, error)
            self._recorder = None

    def _wake(self) -> None:
        with suppress(OSError):  # full, so a wake is already due, or closed, so none is needed
            self._bell.send(b"\0")
