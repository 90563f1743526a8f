"""Messages to MessagePack and back, within the limits. Any bytes give a message or an `InputError`."""

from collections.abc import Mapping, Sized
from contextlib import suppress
from typing import Any, NoReturn, cast, get_args

import msgpack
import msgspec

from airglyph_protocol.errors import InputError
from airglyph_protocol.events import Event
from airglyph_protocol.limits import MAX_MAP_ENTRIES, MAX_MESSAGE_BYTES, MAX_MESSAGE_VALUES, MAX_POINTS
from airglyph_protocol.messages import Events, M, Message, Name, Reply, Request, RequestId


def _by_type(union: Any) -> dict[str, Any]:
    return {kind.__struct_config__.tag: kind for kind in get_args(union) or (union,)}


_REQUESTS = _by_type(Request)
_REPLIES = _by_type(Reply)
_EVENTS = _by_type(Event)
_EVENTS_TYPE = Events.__struct_config__.tag
_decode_events = msgspec.msgpack.Decoder(Events).decode


def encode(message: Message) -> bytes:
    """One frame. Raises `InputError` if it is over the size limit."""
    frame = msgspec.msgpack.encode(message)
    _check_size(frame)
    return frame


def decode_request(frame: bytes) -> Request:
    return cast(Request, _decode(frame, _REQUESTS))


def decode_reply(frame: bytes) -> Reply:
    if _read_field(frame, "type", str) == _EVENTS_TYPE:
        # A board is mostly points. Built straight from the bytes, they cost the collector nothing.
        # The slower way below takes a later release's events, and names faults.
        _check_frame(frame)
        with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
            return _decode_events(frame)
    return cast(Reply, _decode(frame, _REPLIES))


def read_id(frame: bytes) -> RequestId:
    """The id of a message that may be broken, cut short or too large, without building the rest of it."""
    return cast(RequestId, _read_field(frame, "id", RequestId))


def request_kind(frame: bytes) -> type[Request] | None:
    """The class that a frame's `type` names. The rest may be broken."""
    return _REQUESTS.get(_read_field(frame, "type", str))


def read_writer(frame: bytes) -> str | None:
    """The `writer` of a request, without building the rest of it."""
    return cast(str | None, _read_field(frame, "writer", Name)) if b"writer" in frame else None


def read_board(frame: bytes) -> str | None:
    """The `board` of a request, without building the rest of it."""
    return cast(str | None, _read_field(frame, "board", Name)) if b"board" in frame else None


def _read_field(frame: bytes, key: str, kind: Any) -> Any:
    reader = _reader(frame, max_array_len=0, max_map_len=0)
    with suppress(ValueError, msgpack.UnpackException, msgspec.ValidationError):
        for _ in range(min(reader.read_map_header(), MAX_MAP_ENTRIES)):
            if reader.unpack() == key:
                return msgspec.convert(reader.unpack(), kind)
            reader.skip()
    return None


def _decode(frame: bytes, kinds: Mapping[str, type[M]]) -> M:
    _check_frame(frame)
    fields = _unpack(frame)
    if not isinstance(fields, dict) or not isinstance(name := fields.get("type"), str):
        raise InputError('a message must be a MessagePack map with a string "type"', "bad_message")
    # Rights are checked on the first value of a key, which `_read_field` finds, and `fields` has the last.
    if len(fields) != _reader(frame).read_map_header() or name != _read_field(frame, "type", str):
        raise InputError("a message must give each key once, and have only strings as keys", "bad_message")
    if name not in kinds:
        raise InputError(f"unknown message type {name[:40]!r}; known: {', '.join(kinds)}", "unknown_type")
    if kinds[name] is Events and isinstance(events := fields.get("events"), list):
        fields["events"] = [{"type": "unknown"} if _is_later_event(event) else event for event in events]
    if kinds is _REQUESTS:  # nil is as good as absent, also where the default is not None
        fields = {key: value for key, value in fields.items() if value is not None}
    try:
        return msgspec.convert(fields, kinds[name], builtin_types=(bytes,))
    except msgspec.ValidationError as error:
        raise InputError(f"{name}: {error}", "bad_message") from None


def _is_later_event(event: Any) -> bool:
    return isinstance(event, dict) and isinstance(name := event.get("type"), str) and name not in _EVENTS


def _check_size(frame: bytes) -> None:
    if len(frame) > MAX_MESSAGE_BYTES:
        raise InputError(
            f"a message of {len(frame):,} bytes is over the limit of {MAX_MESSAGE_BYTES:,}", "too_large"
        )


def _check_frame(frame: bytes) -> None:
    """Walk the frame without building it, so that no memory is set aside for lengths that it only claims."""
    _check_size(frame)
    reader = _reader(frame)
    try:
        reader.skip()
    except msgpack.OutOfData:
        problem = "it is empty or cut short"
    except msgpack.StackError:
        problem = "it is nested too deeply"
    except ValueError:
        problem = "it holds a byte that starts no value"
    else:
        if reader.tell() == len(frame):
            return
        problem = "it is JSON text" if frame.startswith(b"{") else "more bytes follow the first value"
    raise InputError(f"the message is not one MessagePack value: {problem}", "bad_message")


def _unpack(frame: bytes) -> Any:
    values = 0

    def count(container: Sized) -> Sized:
        nonlocal values
        values += len(container)
        if values > MAX_MESSAGE_VALUES:
            raise InputError(f"the message holds more than {MAX_MESSAGE_VALUES:,} values", "too_large")
        return container

    hook = count if len(frame) > MAX_MESSAGE_VALUES else None  # each value takes at least a byte
    try:
        return msgpack.unpackb(
            frame,
            list_hook=hook,
            object_hook=hook,
            ext_hook=_refuse_extension,
            max_array_len=MAX_POINTS,
            max_map_len=MAX_MAP_ENTRIES,
            max_ext_len=0,
        )
    except InputError:
        raise
    except ValueError as error:
        if "max_ext_len" in str(error):
            _refuse_extension()
        if "exceeds" in str(error):
            limits = f"arrays may hold {MAX_POINTS:,} items and maps {MAX_MAP_ENTRIES:,} keys"
            raise InputError(f"{limits}: {error}", "too_large") from None
        raise InputError(f"keys must be strings, and strings UTF-8: {error}", "bad_message") from None


def _refuse_extension(*_: object) -> NoReturn:
    raise InputError("MessagePack extension types are not part of the protocol", "bad_message")


def _reader(frame: bytes, **limits: int) -> Any:
    reader = msgpack.Unpacker(max_buffer_size=len(frame) + 1, **limits)
    reader.feed(frame)
    return reader
