"""Telling a client that reads its events from one that has stalled, which ZeroMQ does only by count."""

from collections import deque
from dataclasses import dataclass, field

import zmq

MAX_UNREAD_BYTES = 48 * 2**20
"""Above the snapshot of the largest board."""

STALLED_S = 30.0
_MARK_BYTES = 256 * 1024


@dataclass
class Reader:
    """What has been pushed to one connection. A frame in each 256 KiB is tracked until it has left."""

    envelope: list[bytes]
    _unmarked: int = 0
    _marks: deque[tuple[zmq.MessageTracker, int, float]] = field(default_factory=deque)

    def unread_bytes(self) -> int:
        while self._marks and self._marks[0][0].done:
            self._marks.popleft()
        return sum(size for _, size, _ in self._marks)

    def stalled(self, now: float) -> bool:
        unread = self.unread_bytes()
        return unread > MAX_UNREAD_BYTES or (unread > 0 and now - self._marks[0][2] > STALLED_S)

    def metered(self, frame: bytes, now: float) -> bytes | zmq.Frame:
        """What to send for `frame`."""
        self._unmarked += len(frame)
        if self._unmarked < _MARK_BYTES:
            return frame
        mark = zmq.Frame(frame, track=True, copy=False)
        assert mark.tracker is not None
        self._marks.append((mark.tracker, self._unmarked, now))
        self._unmarked = 0
        return mark
