"""The serving loop: one thread owns the socket and answers strokes itself; workers take the slow jobs."""

import logging
import socket
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from typing import NamedTuple, Self

import zmq

from airglyph.server.answers import Responder, is_quick, refusal
from airglyph.server.backlog import Backlog
from airglyph.server.router import Delivery, Router
from airglyph_capture.recording import Recorder

WORKERS = 4
BACKLOG_BYTES = 128 * 2**20
_LEAST_JOB_BYTES = 32 * 1024  # bounds the number of small jobs too: 2,048 for one client
_POLL_MS = 200  # on Windows, a signal does not interrupt a poll

_log = logging.getLogger(__name__)


class _Job(NamedTuple):
    number: int
    delivery: Delivery


class Server:
    """Answers each request on `router` once, from `run` until `stop`."""

    def __init__(
        self,
        router: Router,
        responder: Responder,
        recorder: Recorder | None = None,
        backlog_bytes: int = BACKLOG_BYTES,
    ) -> None:
        self._router = router
        self._responder = responder
        self._recorder = recorder
        self._numbers = count(1)
        self._backlog: Backlog[_Job] = Backlog(backlog_bytes)
        self._workers = ThreadPoolExecutor(WORKERS, thread_name_prefix="airglyph-worker")
        self._running: dict[Future[bytes], _Job] = {}
        self._stopping = False
        self._alarm, self._bell = socket.socketpair()
        self._bell.setblocking(False)

    def run(self) -> None:
        """Serve in this thread. Every request that was taken in is answered before it returns."""
        poller = zmq.Poller()
        poller.register(self._router.socket, zmq.POLLIN)
        poller.register(self._alarm.fileno(), zmq.POLLIN)
        while not self._stopping:
            for ready, _ in poller.poll(_POLL_MS):
                if ready is self._router.socket:
                    self._take(_Job(next(self._numbers), self._router.receive()))
                else:
                    self._alarm.recv(4096)
                    self._finish([future for future in self._running if future.done()])
            self._start_jobs()
        self._finish(list(self._running))
        while job := self._backlog.start():
            self._refuse(job, "busy", "the server is stopping")
            self._backlog.finish(job.delivery.client)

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

    def _take(self, job: _Job) -> None:
        client, frames = job.delivery.client, job.delivery.frames
        self._record(lambda recorder: recorder.received(job.number, client, frames))
        if len(frames) > 1:
            self._refuse(job, "bad_message", "a message is one frame, and this one has several")
        elif is_quick(frames[0]):
            self._send(job, self._responder.answer(frames[0]))
        elif not self._backlog.add(client, job, max(len(frames[0]), _LEAST_JOB_BYTES)):
            self._refuse(job, "busy", "too many images or large drawings are waiting; send this one later")

    def _start_jobs(self) -> None:
        while len(self._running) < WORKERS and (job := self._backlog.start()):
            future = self._workers.submit(self._responder.answer, job.delivery.frames[0])
            self._running[future] = job
            future.add_done_callback(lambda _: self._wake())

    def _finish(self, futures: list[Future[bytes]]) -> None:
        for future in futures:
            job = self._running.pop(future)
            self._send(job, future.result())
            self._backlog.finish(job.delivery.client)

    def _refuse(self, job: _Job, code: str, message: str) -> None:
        self._send(job, refusal(job.delivery.frames[0], code, message))

    def _send(self, job: _Job, reply: bytes) -> None:
        # Recorded first, so that after a kill the recording holds every reply that a client has seen.
        self._record(lambda recorder: recorder.sent(job.number, job.delivery.client, reply))
        self._router.send(job.delivery.envelope, reply)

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
