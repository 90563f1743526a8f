"""A small blocking client."""

import math
from collections.abc import Sequence
from itertools import count
from typing import Any, Self

import zmq

from airglyph_protocol import DEFAULT_PORT, DEFAULT_TIMEOUT
from airglyph_protocol.candidates import Recognition
from airglyph_protocol.codec import decode_reply, encode
from airglyph_protocol.drawing import as_drawing
from airglyph_protocol.errors import InputError
from airglyph_protocol.messages import (
    Candidates,
    Done,
    Error,
    Forget,
    Lesson,
    LessonList,
    Lessons,
    M,
    Recognize,
    Request,
    Taught,
    Teach,
)

DEFAULT_ADDRESS = f"tcp://127.0.0.1:{DEFAULT_PORT}"
_LONGEST_TIMEOUT_MS = 2**31 - 1


class Connection:
    """A DEALER socket to one server.

    `address` is `tcp://HOST:PORT` or `HOST:PORT`, and `timeout` is in seconds for each request. The
    server may start later or restart: the client connects again by itself.
    """

    def __init__(self, address: str = DEFAULT_ADDRESS, timeout: float = DEFAULT_TIMEOUT) -> None:
        if not timeout > 0:
            raise InputError(f"the timeout must be above 0 seconds, not {timeout}")
        self.address = address if "://" in address else f"tcp://{address}"
        self.timeout = timeout
        self._socket = self._connect()

    def close(self) -> None:
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _reconnect(self) -> None:
        self._socket.close()
        self._socket = self._connect()

    def _silence(self) -> TimeoutError:
        return TimeoutError(
            f"no answer from {self.address} in {self.timeout:g} s; is `airglyph serve` running there?"
        )

    def _connect(self) -> "zmq.Socket[bytes]":
        socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.DEALER)
        socket.linger = 0
        socket.sndtimeo = socket.rcvtimeo = math.ceil(min(self.timeout * 1000, _LONGEST_TIMEOUT_MS))
        try:
            socket.connect(self.address)
        except zmq.ZMQError:
            socket.close()
            raise InputError(f"{self.address!r} is not an address such as {DEFAULT_ADDRESS}") from None
        return socket


class Client(Connection):
    """Asks one server, a request at a time. Give each thread its own.

    An error reply raises `InputError` with the server's code, and silence raises `TimeoutError`.
    """

    def __init__(self, address: str = DEFAULT_ADDRESS, timeout: float = DEFAULT_TIMEOUT) -> None:
        super().__init__(address, timeout)
        self._ids = count(1)

    def recognize(
        self, drawing_or_strokes: Any = None, image: bytes | None = None, *, writer: str | None = None
    ) -> Recognition:
        """Candidates for a `Drawing`, or for strokes (lists or arrays of points), an image, or both.

        With a `writer`, that writer's habits count.
        """
        drawing = as_drawing(drawing_or_strokes, image)
        reply = self._ask(Recognize.of(drawing, next(self._ids), writer), Candidates)
        return Recognition(reply.candidates, reply.unknown)

    def teach(
        self,
        label: str,
        drawing_or_strokes: Any = None,
        image: bytes | None = None,
        *,
        writer: str | None = None,
    ) -> int:
        """Teach a drawing to everyone, or as one `writer`'s habit. Returns the stored lesson's number."""
        drawing = as_drawing(drawing_or_strokes, image)
        return self._ask(Teach.of(label, drawing, writer, next(self._ids)), Taught).lesson

    def lessons(self, writer: str | None = None) -> list[Lesson]:
        """Newest first: all of them, or with `writer` the shared ones and that writer's habits."""
        lessons: list[Lesson] = []
        while True:
            before = lessons[-1].lesson if lessons else None
            page = self._ask(Lessons(next(self._ids), writer, before), LessonList)
            lessons += page.lessons
            if not page.more:
                return lessons

    def subject(self) -> str:
        """The library or model that is served, to which the lessons belong."""
        return self._ask(Lessons(next(self._ids), count=0), LessonList).subject

    def forget(self, *lessons: int) -> None:
        """Take lessons back, by number. A number that names none is passed over."""
        self._ask(Forget(id=next(self._ids), lessons=list(lessons)), Done)

    def exchange(self, frames: Sequence[bytes]) -> bytes:
        """Send frames as they are, and return the encoded reply."""
        if self._socket.closed:
            raise ValueError("the client is closed")
        try:
            self._socket.send_multipart(frames)
            return self._socket.recv_multipart()[-1]
        except BaseException as error:
            # On a new connection, a late reply cannot be taken for that of the next request.
            self._reconnect()
            if isinstance(error, zmq.Again):
                raise self._silence() from None
            raise

    def _ask(self, request: Request, kind: type[M]) -> M:
        reply = decode_reply(self.exchange([encode(request)]))
        if isinstance(reply, Error):
            raise InputError(reply.message, reply.code)
        if not isinstance(reply, kind):
            expected = kind.__struct_config__.tag
            raise InputError(f"the server answered with neither {expected} nor an error", "bad_message")
        return reply
