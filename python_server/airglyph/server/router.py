"""The plain ZeroMQ port: a libzmq ROUTER on loopback."""

import asyncio
import errno
import logging
import math
import sys
import time
from collections import deque
from typing import Self, cast

import zmq

from airglyph.classroom.roles import TEACHER
from airglyph.server import quotas
from airglyph.server.binding import LOOPBACK, port_refusal
from airglyph.server.connection import Connection, Delivery, Switchboard
from airglyph_protocol.limits import MAX_MESSAGE_BYTES

MAX_FRAME_BYTES = 2 * MAX_MESSAGE_BYTES
"""libzmq cuts off a peer that sends more. The margin lets a message over the limit be told so."""

MAX_UNREAD_REPLIES = 10_000
"""Replies kept for a client that is not reading, about 3 MB. Later ones are dropped."""

_UNREAD_REQUESTS = 64  # in libzmq, for each client; then TCP waits. Fewer make a flood wake its thread often
_BATCH = 64
_FAR_AHEAD, _REST_S = 64, 0.001  # with this many requests waiting, a client loses nothing by such a rest
_MARK_BYTES = 256 * 1024
_LINGER_MS = 200
_WARNING_INTERVAL_S = 60
# Plain integers: arithmetic on pyzmq's enums takes longer than the calls that they are for.
_EVENTS, _POLLIN = int(zmq.EVENTS), int(zmq.POLLIN)
_LAST, _MORE = int(zmq.DONTWAIT), int(zmq.DONTWAIT | zmq.SNDMORE)

_log = logging.getLogger(__name__)


class _Dealer(Connection):
    """libzmq counts unread messages but not their bytes, so a frame in each 256 KiB is tracked."""

    def __init__(self, router: "Router", identity: bytes) -> None:
        super().__init__(TEACHER)
        self.identity = identity
        self.waiting_bytes = 0
        self._router = router
        self._unmarked = 0
        self._marks: deque[tuple[zmq.MessageTracker, int, float]] = deque()

    def write(self, route: list[bytes], frame: bytes) -> bool:
        if self.gone:
            return False
        if self._marks and self._unread_bytes() > quotas.MAX_UNREAD_BYTES:
            self._router.warn_of_dropping()
            return False
        return self._router.send([self.identity, *route], self._metered(frame))

    def served(self, delivery: Delivery) -> None:
        self.waiting_bytes -= _weight(delivery)
        self._router.release(self)

    def close(self) -> None:
        """A ROUTER cannot close one connection."""

    def stalled(self) -> bool:
        if not self._marks or not self._unread_bytes():
            return False
        return time.monotonic() - self._marks[0][2] > quotas.STALLED_S

    def overflowing(self) -> bool:
        return self.waiting_bytes > quotas.MAX_WAITING_BYTES

    def _unread_bytes(self) -> int:
        while self._marks and self._marks[0][0].done:
            self._marks.popleft()
        return sum(size for _, size, _ in self._marks)

    def _metered(self, frame: bytes) -> bytes | zmq.Frame:
        self._unmarked += len(frame)
        if self._unmarked < _MARK_BYTES:
            return frame
        mark = zmq.Frame(frame, track=True, copy=False)
        assert mark.tracker is not None
        self._marks.append((mark.tracker, self._unmarked, time.monotonic()))
        self._unmarked = 0
        return mark


class Router:
    """A `Port`; 0 picks a free one."""

    def __init__(self, port: int, max_unread_replies: int = MAX_UNREAD_REPLIES) -> None:
        self._context = zmq.Context()
        self._socket: zmq.Socket[bytes] = self._context.socket(zmq.ROUTER)
        self._socket.linger = _LINGER_MS
        self._socket.maxmsgsize = MAX_FRAME_BYTES
        self._socket.rcvhwm = _UNREAD_REQUESTS
        self._socket.sndhwm = max_unread_replies
        self._socket.router_mandatory = True
        # With a domain, libzmq refuses ZMTP 1.0. That has no greeting, so any web page's POST would pass.
        self._socket.zap_domain = b"airglyph"
        self._monitor = self._socket.get_monitor_socket(zmq.EVENT_ACCEPTED | zmq.EVENT_DISCONNECTED)
        self._dealers: dict[bytes, _Dealer] = {}
        self._by_descriptor: dict[int, list[_Dealer]] = {}  # of the TCP connections that are open
        self._leaving: deque[tuple[int, _Dealer]] = deque()  # with the count of reads by which all is in
        self._reads = 0
        self._blocker: _Dealer | None = None
        self._reading = self._due = self._resting = False
        self._warned = -math.inf
        try:
            self._socket.bind(f"tcp://{LOOPBACK}:{port or '*'}")
        except zmq.ZMQError as error:
            self.close()
            number = errno.EADDRINUSE if error.errno == zmq.EADDRINUSE else error.errno
            raise port_refusal(port, number or 0, "--port") from None
        self.address = self._socket.getsockopt_string(zmq.LAST_ENDPOINT)

    def start(self, switchboard: Switchboard) -> None:
        self._switchboard, self._loop, self._reading = switchboard, asyncio.get_running_loop(), True
        self._loop.add_reader(self._socket.fileno(), self._read)
        self._loop.add_reader(self._monitor.fileno(), self._watch)
        self._watch()

    async def stop(self) -> None:
        self._reading = False
        self._loop.remove_reader(self._socket.fileno())
        self._loop.remove_reader(self._monitor.fileno())

    def send(self, envelope: list[bytes], frame: bytes | zmq.Frame) -> bool:
        """As `Connection.write`."""
        self._read_soon()  # any use of the socket may swallow the edge that its descriptor signals
        try:
            for part in envelope:
                self._socket.send(part, _MORE)
            self._socket.send(frame, _LAST)
        except zmq.Again:
            self.warn_of_dropping()
            return False
        except zmq.ZMQError as error:
            if error.errno != zmq.EHOSTUNREACH:
                raise
            return False
        return True

    def warn_of_dropping(self) -> None:
        if time.monotonic() - self._warned > _WARNING_INTERVAL_S:
            self._warned = time.monotonic()
            _log.warning("dropping replies to a client that does not read them")

    def release(self, dealer: _Dealer) -> None:
        """Read on, if it was `dealer` that had filled its inbox."""
        if dealer is self._blocker and not dealer.overflowing():
            self._blocker = None
            self._read_soon()

    def close(self) -> None:
        if not self._socket.closed:
            self._socket.disable_monitor()
        self._monitor.close(0)
        self._socket.close()
        self._context.term()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read_soon(self) -> None:
        if self._reading and not self._due:
            self._due = True
            self._loop.call_soon(self._read)

    def _read(self) -> None:
        self._due = False
        drained, sender = False, None
        for _ in range(_BATCH if self._reading else 0):
            if (drained := not _readable(self._socket)) or self._blocker:
                break
            previous, sender = sender, self._receive()
            # Clients are read in turn, so when one comes twice, nobody else is waiting.
            if sender is previous and len(sender.inbox) > _FAR_AHEAD:
                self._rest()
                break
        else:
            self._read_soon()
        while self._leaving and (drained or self._leaving[0][0] <= self._reads):
            _, dealer = self._leaving.popleft()
            del self._dealers[dealer.identity]
            self._switchboard.hang_up(dealer)

    def _rest(self) -> None:
        """Leave a flood in TCP's buffers, where it costs nothing. Another client's request ends the rest."""

        def wake() -> None:
            self._resting = False
            self._read()

        if not self._resting:
            self._resting = True
            self._loop.call_later(_REST_S, wake)

    def _receive(self) -> _Dealer:
        identity, parts = self._socket.recv(), [self._socket.recv(copy=False)]
        while parts[-1].more:
            parts.append(self._socket.recv(copy=False))
        self._reads += 1
        dealer = self._dealers.get(identity) or self._meet(identity, parts[0].get(zmq.SRCFD))
        delivery = Delivery.of([part.bytes for part in parts])
        dealer.waiting_bytes += _weight(delivery)
        if dealer.overflowing():
            self._blocker = dealer
        self._switchboard.deliver(dealer, delivery)
        return dealer

    def _meet(self, identity: bytes, descriptor: int) -> _Dealer:
        self._watch()  # first, since the descriptor may have been another client's a moment ago
        dealer = self._dealers[identity] = _Dealer(self, identity)
        if descriptor in self._by_descriptor:
            self._by_descriptor[descriptor].append(dealer)
        else:
            self._see_off([dealer])
        return dealer

    def _watch(self) -> None:
        while _readable(self._monitor):
            report, _ = self._monitor.recv_multipart()
            event, descriptor = (int.from_bytes(field, sys.byteorder) for field in (report[:2], report[2:]))
            self._see_off(self._by_descriptor.pop(descriptor, []))
            if event == zmq.EVENT_ACCEPTED:
                self._by_descriptor[descriptor] = []
        self._read_soon()

    def _see_off(self, dealers: list[_Dealer]) -> None:
        """What they sent last may still be in libzmq, which gives each client's messages in turn."""
        all_in = self._reads + 2 * _UNREAD_REQUESTS * (len(self._by_descriptor) + len(self._dealers))
        self._leaving.extend((all_in, dealer) for dealer in dealers)


def _readable(socket: "zmq.Socket[bytes]") -> bool:
    return bool(cast(int, socket.get(_EVENTS)) & _POLLIN)


def _weight(delivery: Delivery) -> int:
    return max(delivery.size, quotas.LEAST_REQUEST_BYTES)
