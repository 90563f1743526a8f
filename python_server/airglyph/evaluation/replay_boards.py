"""The board sessions of a recording: reading them in the order in which they took effect, and playing them.

A replay lets no clock decide anything. Its sessions have no pause, and it sends `validate` wherever the
recording says that a pause ended.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from airglyph_capture.recording import Stored, read_entries
from airglyph_protocol.board_client import BoardClient
from airglyph_protocol.candidates import Candidate
from airglyph_protocol.errors import InputError
from airglyph_protocol.events import Panel
from airglyph_protocol.messages import (
    BoardRequest,
    Candidates,
    Change,
    Done,
    Error,
    Hello,
    Points,
    Reply,
    Screenshot,
    Validate,
)


class BoardAction(NamedTuple):
    """A request in the session that `hello` opened. None stands for the end of a pause."""

    hello: Hello
    request: BoardRequest | None


def stored_rows(path: Path) -> Iterator[tuple[str, Sequence[Any]]]:
    """What the recording's boards and lessons held before it began, for `BoardStore.restore`."""
    entries = read_entries(path, warn=False)
    return ((entry.table, entry.row) for entry in entries if isinstance(entry, Stored))


def result_of(request: BoardRequest | None, panel: Panel | None) -> Reply:
    """What to compare after a request that succeeded: the panel, if it asked for recognition."""
    if panel and isinstance(request, Validate | Screenshot | None):
        if panel.note:
            return Error(None, "unreadable", panel.note)
        if panel.candidates:
            return Candidates(None, [Candidate(c.label, c.score) for c in panel.candidates], panel.unknown)
    return Done(None)


def open_session(address: str, hello: Hello, timeout: float) -> BoardClient:
    return BoardClient(
        address, writer=hello.writer, board=hello.board, send=hello.send, pause_ms=0, timeout=timeout
    )


def perform(client: BoardClient, request: BoardRequest | None) -> Reply:
    try:
        if isinstance(request, Hello):
            client.join()
        elif isinstance(request, Points):
            client.stream(request)
        else:
            change: Change = request or Validate(client.new_id())
            client.apply(change)
    except InputError as error:
        return Error(None, error.code, str(error))
    return result_of(request, client.mirror.panel)
