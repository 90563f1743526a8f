"""The ROUTER socket: its port, its bounds, and the envelopes of its peers."""

import errno
import logging
import math
import time
from typing import NamedTuple, Self

import zmq

from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_MESSAGE_BYTES

MAX_FRAME_BYTES = 2 * MAX_MESSAGE_BYTES
"""libzmq cuts off a peer that sends more. The margin lets a message over the limit be told so."""

MAX_UNREAD_REPLIES = 10_000
"""Replies kept for a client that is not reading, about 3 MB. Later ones are dropped."""

_UNREAD_REQUESTS = 4  # for each client; past it, TCP makes the sender wait
_MAX_ROUTE_FRAMES = 8
_MAX_ROUTE_BYTES = 255
_LINGER_MS = 200
_WARNING_INTERVAL_S = 60

_log = logging.getLogger(__name__)


class Delivery(NamedTuple):
    """A request. `envelope` leads its reply; `frames` is one frame, or the first two of a misuse."""

    envelope: list[bytes]
    frames: list[bytes]

    @property
    def client(self) -> bytes:
        return self.envelope[0]


class Router:
    """A bound loopback port; 0 picks a free one. Clients may connect at once. One thread may use it."""

    def __init__(self, port: int, max_unread_replies: int = MAX_UNREAD_REPLIES) -> None:
        self._context = zmq.Context()
        self.socket: zmq.Socket[bytes] = self._context.socket(zmq.ROUTER)
        self.socket.linger = _LINGER_MS
        self.socket.maxmsgsize = MAX_FRAME_BYTES
        self.socket.rcvhwm = _UNREAD_REQUESTS
        self.socket.sndhwm = max_unread_replies
        self.socket.router_mandatory = True
        self._warned = -math.inf
        try:
            self.socket.bind(f"tcp://127.0.0.1:{port or '*'}")
        except zmq.ZMQError as error:
            self.close()
            # Windows says EACCES for a port that is held exclusively or reserved.
            causes = {zmq.EADDRINUSE: "is already in use", errno.EACCES: "is in use or not allowed"}
            cause = causes.get(error.errno or 0, f"cannot be opened ({error.strerror})")
            raise InputError(f"port {port} {cause}; choose another with --port") from None
        self.address = self.socket.getsockopt_string(zmq.LAST_ENDPOINT)

    def receive(self) -> Delivery:
        """The next request, taking clients in turn. Blocks unless a poll has shown one."""
        client, *frames = self.socket.recv_multipart()
        route = _route_length(frames)
        return Delivery([client, *frames[:route]], frames[route : route + 2])

    def send(self, envelope: list[bytes], frame: bytes | zmq.Frame) -> bool:
        """Never waits. False if the frame is dropped, because its client has left or has too many unread."""
        try:
            self.socket.send_multipart([*envelope, frame], zmq.DONTWAIT)
        except zmq.Again:
            if time.monotonic() - self._warned > _WARNING_INTERVAL_S:
                self._warned = time.monotonic()
                _log.warning("dropping replies to a client that does not read them")
            return False
        except zmq.ZMQError as error:
            if error.errno != zmq.EHOSTUNREACH:
                raise
            return False
        return True

    def close(self) -> None:
        self.socket.close()
        self._context.term()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _route_length(frames: list[bytes]) -> int:
    """How many frames a REQ socket or a proxy put before the body, with their empty delimiter."""
    for length, frame in enumerate(frames[:-1][:_MAX_ROUTE_FRAMES], 1):
        if len(frame) > _MAX_ROUTE_BYTES:
            break
        if not frame:
            return length
    return 0
