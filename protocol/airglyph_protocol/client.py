"""A small blocking client."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, Self

from airglyph_protocol import DEFAULT_PORT, DEFAULT_TIMEOUT, joining
from airglyph_protocol.candidates import Recognition
from airglyph_protocol.channel import Channel, ZmqChannel
from airglyph_protocol.codec import decode_reply, encode
from airglyph_protocol.drawing import Stroke, as_drawing
from airglyph_protocol.errors import InputError
from airglyph_protocol.lines import LineRecognition, check_has_strokes
from airglyph_protocol.messages import (
    BoardList,
    Boards,
    BoardSummary,
    Candidates,
    Done,
    Error,
    Export,
    ExportFormat,
    File,
    Forget,
    Lesson,
    LessonList,
    Lessons,
    Library,
    LibraryList,
    Line,
    M,
    Recognize,
    RecognizeLine,
    Request,
    Taught,
    Teach,
    checked,
)
from airglyph_protocol.tls_channel import TlsChannel

DEFAULT_ADDRESS = f"tcp://127.0.0.1:{DEFAULT_PORT}"


class Connection:
    """A channel to one server.

    `address` is `tcp://HOST:PORT`, `HOST:PORT` or a join link, and `timeout` is in seconds for each request.
    `key` is this device's secret, which gives `writer`; by default it is a new one. The server may start
    later or restart: the client connects again by itself.
    """

    def __init__(
        self, address: str = DEFAULT_ADDRESS, timeout: float = DEFAULT_TIMEOUT, *, key: str | None = None
    ) -> None:
        if not timeout > 0:
            raise InputError(f"the timeout must be above 0 seconds, not {timeout}")
        key = key or joining.new_key()
        self._channel: Channel = (
            TlsChannel(joining.read_link(address), key, timeout)
            if joining.is_link(address)
            else ZmqChannel(address, timeout)
        )
        self.address, self.timeout, self.writer = self._channel.address, timeout, joining.writer_id(key)
        self._closed = False

    def close(self) -> None:
        self._closed = True
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_open(self) -> None:
        if self._closed:
            raise ValueError("the client is closed")

    def _silence(self) -> TimeoutError:
        return TimeoutError(
            f"no answer from {self.address} in {self.timeout:g} s; is `airglyph serve` running there?"
        )


class Client(Connection):
    """Asks one server, a request at a time. Give each thread its own.

    With a `board`, recognition and lessons use that board's library. An error reply raises `InputError`
    with the server's code, and silence raises `TimeoutError`.
    """

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        timeout: float = DEFAULT_TIMEOUT,
        *,
        key: str | None = None,
        board: str | None = None,
    ) -> None:
        super().__init__(address, timeout, key=key)
        self.board = board
        self._ids = count(1)

    def recognize(
        self, drawing_or_strokes: Any = None, image: bytes | None = None, *, writer: str | None = None
    ) -> Recognition:
        """Candidates for a `Drawing`, or for strokes (lists or arrays of points), an image, or both.

        With a `writer`, that writer's habits count.
        """
        drawing = as_drawing(drawing_or_strokes, image)
        reply = self.ask(Recognize.of(drawing, next(self._ids), writer, self.board), Candidates)
        return Recognition(reply.candidates, reply.unknown)

    def recognize_line(
        self, drawing_or_strokes: Any = None, *, symbols: Iterable[Any] = (), writer: str | None = None
    ) -> LineRecognition:
        """Read a line that may be at a slant: all its strokes, or the strokes of each of its `symbols`."""
        strokes, split = _strokes_of(drawing_or_strokes), [_strokes_of(symbol) for symbol in symbols]
        reply = self.ask(RecognizeLine.of(next(self._ids), strokes, split, writer, self.board), Line)
        return LineRecognition(reply.angle, reply.symbols)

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
        return self.ask(Teach.of(label, drawing, writer, next(self._ids), self.board), Taught).lesson

    def lessons(self, writer: str | None = None) -> list[Lesson]:
        """Newest first: all of them, or with `writer` the shared ones and that writer's habits."""
        lessons: list[Lesson] = []
        while True:
            before = lessons[-1].lesson if lessons else None
            page = self.ask(Lessons(next(self._ids), writer, before, board=self.board), LessonList)
            lessons += page.lessons
            if not page.more:
                return lessons

    def subject(self) -> str:
        """The library or model that is served, to which the lessons belong."""
        return self.ask(Lessons(next(self._ids), count=0, board=self.board), LessonList).subject

    def forget(self, *lessons: int) -> None:
        """Take lessons back, by number. A number that names none is passed over."""
        self.ask(Forget(id=next(self._ids), lessons=list(lessons), board=self.board), Done)

    def boards(self) -> list[BoardSummary]:
        return self.ask(Boards(next(self._ids)), BoardList).boards

    def library(self) -> LibraryList:
        """The symbols that are in use, and the names of the libraries that a board can switch to."""
        return self.ask(Library(next(self._ids), self.board), LibraryList)

    def export(self, board: str, format: ExportFormat) -> bytes:
        """A board as the bytes of a file."""
        return self.ask(checked(Export(id=next(self._ids), board=board, format=format)), File).data

    def exchange(self, frames: Sequence[bytes]) -> bytes:
        """Send frames as they are, and return the encoded reply."""
        self._check_open()
        try:
            self._channel.send(frames)
            if (reply := self._channel.receive(self.timeout)) is None:
                raise TimeoutError
            return reply
        except BaseException as error:
            # On a new connection, a late reply cannot be taken for that of the next request.
            self._channel.reset()
            if isinstance(error, ConnectionError):
                raise TimeoutError(f"{self.address} closed the connection without an answer") from None
            if isinstance(error, TimeoutError):
                raise self._silence() from None
            raise

    def ask(self, request: Request, kind: type[M]) -> M:
        """Send any request that needs no session, and return its reply, which is of this kind."""
        reply = decode_reply(self.exchange([encode(request)]))
        if isinstance(reply, Error):
            raise InputError(reply.message, reply.code)
        if not isinstance(reply, kind):
            expected = kind.__struct_config__.tag
            raise InputError(f"the server answered with neither {expected} nor an error", "bad_message")
        return reply


def _strokes_of(drawing_or_strokes: Any) -> tuple[Stroke, ...]:
    drawing = as_drawing(drawing_or_strokes, None)
    check_has_strokes(drawing)
    return drawing.strokes
