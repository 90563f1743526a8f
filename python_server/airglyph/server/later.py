"""Requests outside any session that a worker must deal with. Each still gets exactly one answer."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from airglyph.classroom.room import refusal_for
from airglyph.server.service import Transport
from airglyph_protocol.codec import encode
from airglyph_protocol.errors import InputError
from airglyph_protocol.messages import Error, Reply, RequestId

_BUSY = "too many images, lessons, figures or other slow requests are waiting; send this one later"


class Later(NamedTuple):
    """Request `number`, to wait in `queue`. Each method raises `InputError` (`busy`) if there is no room."""

    transport: Transport
    queue: bytes
    number: int
    id: RequestId

    def check_room(self, size: int) -> None:
        if not self.transport.has_room(self.queue, size):
            raise InputError(_BUSY, "busy")

    def answer(self, size: int, reply: Callable[[], Reply]) -> None:
        """Send what `reply` returns on a worker."""

        def work() -> Callable[[], None]:
            try:
                frame = encode(reply())
            except Exception as error:  # noqa: BLE001 - a fault in one request must not end the service
                frame = encode(refusal_for(self.id, error))
            return partial(self.transport.send, self.number, frame)

        self.do(size, work)

    def do(self, size: int, work: Callable[[], Callable[[], None]]) -> None:
        """As `Transport.defer`. The answer is left to `work`, unless that never starts."""
        stopping = encode(Error(self.id, "busy", "the server is stopping"))
        if not self.transport.defer(
            self.queue, size, work, partial(self.transport.send, self.number, stopping)
        ):
            raise InputError(_BUSY, "busy")
