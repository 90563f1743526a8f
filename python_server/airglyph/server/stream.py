"""One accepted TCP stream, plain or in TLS, with a valve between it and the protocol that it carries."""

import asyncio
import socket
import time
from contextlib import suppress
from typing import cast

from airglyph.server import quotas
from airglyph_protocol.limits import MAX_MESSAGE_BYTES

_SLICE_BYTES = 4 * 1024  # parsed in one turn of the loop, even if all of it is tiny frames
_MAX_PARTIAL_BYTES = MAX_MESSAGE_BYTES + 2**20


class Stream(asyncio.Protocol):
    """Hands `inner` what arrives a slice at a time, and nothing while held, so that TCP slows the sender.

    `inner` is never asked to pause its writing: a client that has too much unread is cut off.
    """

    inner: asyncio.Protocol

    def __init__(self, accepted: socket.socket, address: str) -> None:
        self.address = address
        self.stranger = True
        self.opened_at = self.caught_up_at = time.monotonic()
        self.partial_bytes = 0
        """Received since the last whole message; from a stranger, since the start."""
        self._socket = accepted
        self._loop = asyncio.get_running_loop()
        self._transport: asyncio.Transport | None = None
        self._pending = bytearray()
        self._held = self._due = self._paused = self._lost = self._cut = self._ended = self._tls = False

    @property
    def closed(self) -> bool:
        return self._cut or self._socket.fileno() < 0

    @property
    def over(self) -> bool:
        """Closed, and nothing that it brought is still to be handed on."""
        return self.closed and not self._pending

    @property
    def unread_bytes(self) -> int:
        return transport.get_write_buffer_size() if (transport := self._usable()) else 0

    def write(self, data: bytes) -> bool:
        if self.unread_bytes > quotas.MAX_UNREAD_BYTES:
            self.abort()
        if self._transport is None or self._lost or self.closed or self._transport.is_closing():
            return False
        self._transport.write(data)
        return True

    def hold(self) -> None:
        """A whole message has been taken. Nothing more is handed on until `release`."""
        self._held = True
        if not self.stranger:
            self.partial_bytes = 0

    def release(self) -> None:
        self._held = False
        self._feed_soon()

    def abort(self) -> None:
        self._pending.clear()
        if transport := self._usable():
            transport.abort()
        else:
            with suppress(OSError):  # in its TLS handshake, which this makes fail; or closing already
                self._socket.shutdown(socket.SHUT_RDWR)
        self._cut = True

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._tls = transport.get_extra_info("ssl_object") is not None
        self.inner.connection_made(transport)

    def data_received(self, data: bytes) -> None:
        self._pending += data
        if not self._due:
            self._feed()
        self._steer()

    def connection_lost(self, exc: Exception | None) -> None:
        self._lost = True
        self._feed_soon()

    def _usable(self) -> asyncio.Transport | None:
        """A TLS transport raises on any use once it has been closed twice, as aiohttp does it."""
        transport = self._transport
        if transport is None or self.closed or (self._tls and transport.is_closing()):
            return None
        return transport

    def _feed_soon(self) -> None:
        if not self._due and not self._ended and (self._lost or self._pending):
            self._due = True
            self._loop.call_soon(self._feed)

    def _feed(self) -> None:
        self._due = False
        if self._held:
            return
        if self._pending:
            piece = bytes(self._pending[:_SLICE_BYTES])
            del self._pending[:_SLICE_BYTES]
            self.partial_bytes += len(piece)
            if self.partial_bytes > (quotas.MAX_STRANGER_BYTES if self.stranger else _MAX_PARTIAL_BYTES):
                self.abort()
            else:
                self.inner.data_received(piece)
            self._steer()
            self._feed_soon()
        elif self._lost and not self._ended:
            self._ended = True
            self.inner.connection_lost(None)

    def _steer(self) -> None:
        if self._lost or not (transport := self._usable()):
            return
        if self._pending:
            transport.pause_reading()
        elif self._paused:
            transport.resume_reading()
        self._paused = bool(self._pending)
