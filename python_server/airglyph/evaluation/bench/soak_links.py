"""Connections to either port, plain or in TLS, that can be broken off at any point."""

import asyncio
import socket
import ssl
import struct
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import NamedTuple
from urllib.parse import urljoin

import aiohttp

from airglyph.evaluation.bench.classroom_links import Dealer, Receiver
from airglyph.evaluation.bench.soak_server import Observed
from airglyph.server.binding import LOOPBACK
from airglyph_protocol.limits import MAX_MESSAGE_BYTES
from airglyph_protocol.zmtp import framed

_CLAIMED_BYTES = 60_000
_HALF_OF_ZMTP = framed([bytes(_CLAIMED_BYTES)])[: _CLAIMED_BYTES // 2]
_HALF_OF_WEB_SOCKET = b"\x82\xfe" + _CLAIMED_BYTES.to_bytes(2) + bytes(_CLAIMED_BYTES // 2)  # RFC 6455, 5.2
_NO_LINGER = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)


class Line(NamedTuple):
    """`close` says goodbye as the carrier wants it. `half_message` is raw bytes for `transport`."""

    send: Callable[[bytes], Awaitable[None]]
    close: Callable[[], Awaitable[object]]
    transport: asyncio.Transport
    half_message: bytes

    def reset(self) -> None:
        """End with a TCP reset, as a program that crashes does."""
        if not self.transport.is_closing():
            self.transport.get_extra_info("socket").setsockopt(
                socket.SOL_SOCKET, socket.SO_LINGER, _NO_LINGER
            )
        self.transport.abort()


@asynccontextmanager
async def headset(server: Observed, receive: Receiver) -> AsyncIterator[Line]:
    transport, dealer = await asyncio.get_running_loop().create_connection(
        lambda: Dealer(receive), LOOPBACK, server.port, ssl=_trust(server)
    )

    async def close() -> None:
        transport.close()

    try:
        await dealer.ready.wait()
        yield Line(dealer.send, close, transport, _HALF_OF_ZMTP)
    finally:
        if not transport.is_closing():
            transport.abort()


@asynccontextmanager
async def browser(server: Observed, receive: Receiver) -> AsyncIterator[Line]:
    """Loads the page, and then opens its WebSocket."""
    transports: list[asyncio.Transport] = []

    async def note(_: object, __: object, end: aiohttp.TraceRequestEndParams) -> None:
        if end.response.connection and end.response.connection.transport:
            transports.append(end.response.connection.transport)

    async def read() -> None:
        async for message in web_socket:
            if message.type is aiohttp.WSMsgType.BINARY:
                receive(message.data)

    tracing = aiohttp.TraceConfig()
    tracing.on_request_end.append(note)
    connector = aiohttp.TCPConnector(ssl=_trust(server) or False)
    async with aiohttp.ClientSession(connector=connector, trace_configs=[tracing]) as session:
        async with session.get(server.page, raise_for_status=True) as page:
            await page.read()
        web_socket = await session.ws_connect(urljoin(server.page, "ws"), max_msg_size=MAX_MESSAGE_BYTES)
        reading = asyncio.create_task(read())
        try:
            yield Line(web_socket.send_bytes, web_socket.close, transports[-1], _HALF_OF_WEB_SOCKET)
        finally:
            transports[-1].abort()
            await reading


def _trust(server: Observed) -> ssl.SSLContext | None:
    """Any certificate will do, since the server is this process's child."""
    if server.credentials is None:
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context
