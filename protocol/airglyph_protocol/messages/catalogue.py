"""The messages that list boards and libraries, and that save a board. None needs a session."""

from typing import Literal, TypeAlias

from msgspec import Struct

from airglyph_protocol.events import Polyline
from airglyph_protocol.fields import Message, Name, RequestId


class Boards(Message, frozen=True, tag="boards"):
    """Asks which boards there are."""

    open_to_students = True

    id: RequestId = None


class BoardSummary(Struct, frozen=True):
    """A board's name, and how many items and present members it has."""

    board: str
    items: int
    members: int
    locked: bool


class BoardList(Message, frozen=True, tag="board_list"):
    id: RequestId
    boards: list[BoardSummary]


class Library(Message, frozen=True, tag="library"):
    """Asks for the symbols of a board's library, or of the one that is served."""

    open_to_students = True

    id: RequestId = None
    board: Name | None = None


class LibrarySymbol(Struct, frozen=True):
    """A clean symbol, centred in the unit square. `taught` is true if only lessons define it."""

    label: str
    title: str
    lines: list[Polyline]
    taught: bool


class LibraryList(Message, frozen=True, tag="library_list"):
    """The answer to `Library`. `libraries` are the names that `UseLibrary` takes."""

    id: RequestId
    library: str
    libraries: list[str]
    symbols: list[LibrarySymbol]


ExportFormat: TypeAlias = Literal["svg", "png", "json"]


class Export(Message, frozen=True, tag="export", kw_only=True):
    """Asks for a board as a figure."""

    open_to_students = True

    id: RequestId = None
    board: Name
    format: ExportFormat


class File(Message, frozen=True, tag="file"):
    """The answer to `Export`."""

    id: RequestId
    format: str
    data: bytes


CatalogueRequest: TypeAlias = Boards | Library | Export
CatalogueReply: TypeAlias = BoardList | LibraryList | File
