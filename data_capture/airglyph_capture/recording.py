"""Recordings: what a server received and sent, byte for byte, with the time and the client.

A recording is a stream of MessagePack values: the string `airglyph-recording`, a `Header`, then
entries in the order in which they happened. It grows an entry at a time, so a kill
can cut only the last one, which readers pass over with a warning.
"""

import logging
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, Self, TypeAlias

import msgpack
import msgspec
from msgspec import Meta, Struct

from airglyph_capture.format_version import newer_format
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_MESSAGE_BYTES
from airglyph_protocol.messages import PROTOCOL_VERSION

FORMAT_VERSION = 1
_SIGNATURE: bytes = msgpack.packb("airglyph-recording")
_MAX_ENTRY_BYTES = 5 * MAX_MESSAGE_BYTES  # room for requests that were refused as too large
_MAX_ITEMS = 64

_log = logging.getLogger(__name__)

Milliseconds = Annotated[float, Meta(ge=0, le=1e12)]


class ServedBy(Struct, frozen=True):
    """What answered: a library with the settings of the method fitted to it, or a model file."""

    library: str | None = None
    method: dict[str, Any] = {}
    model: str | None = None


class Header(Struct, frozen=True):
    """`folder` is where the recording was made: absolute, with forward slashes."""

    version: int
    protocol: int
    served_by: ServedBy
    folder: str | None = None


class Received(Struct, frozen=True, tag="received"):
    """A request, valid or not. Numbers count from 1, and time from the start of the recording."""

    number: int
    t_ms: Milliseconds
    client: bytes
    frames: Annotated[list[bytes], Meta(min_length=1)]


class Sent(Struct, frozen=True, tag="sent"):
    """A message to a client. `answers` is the number of its request, or None if it was sent unasked."""

    answers: int | None
    t_ms: Milliseconds
    client: bytes
    frame: bytes


class Paused(Struct, frozen=True, tag="paused"):
    """The server validated a client's ink unasked, after a pause, and has just sent the panel."""

    t_ms: Milliseconds
    client: bytes


class Stored(Struct, frozen=True, tag="stored"):
    """A row for the store: of a board when first joined, of the lessons at the start, or a taken ghost."""

    table: str
    row: list[Any]


Entry: TypeAlias = Received | Sent | Paused | Stored


class Recorder:
    """Writes a new recording. Refuses a path that exists. One thread may use it."""

    def __init__(self, path: Path, served_by: ServedBy) -> None:
        if path.exists():
            raise InputError(f"{path} already exists; record to a new file, or delete this one first")
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self._file = path.open("xb", buffering=0)
        self._start = time.perf_counter()
        self._entries = 0
        self._boards: set[str] = set()
        folder = path.resolve().parent.as_posix()
        self._append(_SIGNATURE + _pack(Header(FORMAT_VERSION, PROTOCOL_VERSION, served_by, folder)))

    def received(self, number: int, client: bytes, frames: Sequence[bytes]) -> None:
        self._write(Received(number, self._now(), client, list(frames)))

    def sent(self, answers: int | None, client: bytes, frame: bytes) -> None:
        self._write(Sent(answers, self._now(), client, frame))

    def paused(self, client: bytes) -> None:
        self._write(Paused(self._now(), client))

    def stored(self, board: str, rows: Iterable[tuple[str, Sequence[Any]]]) -> None:
        """Note a board's rows, the first time only."""
        if board not in self._boards:
            self._boards.add(board)
            self.rows(rows)

    def rows(self, rows: Iterable[tuple[str, Sequence[Any]]]) -> None:
        for table, row in rows:
            self._write(Stored(table, list(row)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        """A server that failed to start leaves no file in the way of the next try."""
        self._file.close()
        if failure and not self._entries:
            self.path.unlink(missing_ok=True)

    def _now(self) -> float:
        return (time.perf_counter() - self._start) * 1000

    def _write(self, entry: Entry) -> None:
        self._entries += 1
        self._append(_pack(entry))

    def _append(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            rest = rest[self._file.write(rest) :]


def is_recording(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SIGNATURE)) == _SIGNATURE


def read_header(path: Path) -> Header:
    with closing(_values(path)) as values:
        return _header(path, values)


def read_entries(path: Path, warn: bool = True) -> Iterator[Entry]:
    """The whole entries, in order. Raises `InputError`, naming the place, at a damaged one.

    With `warn`, a cut last entry is logged.
    """
    with closing(_values(path, warn)) as values:
        _header(path, values)
        for place, value in values:
            yield _typed(value, Entry, place)


def _header(path: Path, values: Iterator[tuple[str, Any]]) -> Header:
    place, fields = next(values, (str(path), None))
    version = fields.get("version") if isinstance(fields, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(newer_format(version, FORMAT_VERSION)).at(str(path))
    header: Header = _typed(fields, Header, place)
    return header


def _values(path: Path, warn: bool = True) -> Generator[tuple[str, Any], None, None]:
    with path.open("rb") as file:
        if file.read(len(_SIGNATURE)) != _SIGNATURE:
            raise InputError("not a recording made by `airglyph serve --record`").at(str(path))
        reader = msgpack.Unpacker(
            file, max_buffer_size=_MAX_ENTRY_BYTES, max_array_len=_MAX_ITEMS, max_map_len=_MAX_ITEMS
        )
        while True:
            start = len(_SIGNATURE) + reader.tell()
            place = f"{path}, byte {start:,}"
            try:
                value = reader.unpack()
            except msgpack.OutOfData:
                if warn and (cut := file.tell() - start):
                    _log.warning("%s: passing over the last %d bytes, which are no whole entry", place, cut)
                return
            except (ValueError, msgpack.UnpackException):
                raise InputError("the recording is damaged: this is not MessagePack").at(place) from None
            yield place, value


def _typed(value: Any, kind: Any, place: str) -> Any:
    try:
        return msgspec.convert(value, kind, builtin_types=(bytes,))
    except msgspec.ValidationError as error:
        raise InputError(f"the recording is damaged: {error}").at(place) from None


def _pack(value: Struct) -> bytes:
    return msgspec.msgpack.encode(value)
