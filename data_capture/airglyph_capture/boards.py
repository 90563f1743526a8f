"""Boards in SQLite: their settings and items, and each writer's desk. `boards.sql` has the tables.

Nothing is held in memory, so a transaction that fails leaves no second copy to disagree with the disk.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from enum import IntEnum
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from airglyph_capture.answered_changes import AnsweredChanges
from airglyph_capture.board_history import History, Move
from airglyph_capture.board_members import StoredMembers
from airglyph_capture.database import StorageError, open_database, storage_errors, transaction
from airglyph_capture.serving_address import forget_serving_address
from airglyph_protocol.drawing import Stroke
from airglyph_protocol.errors import InputError

FILE_NAME = "boards.sqlite"
FORMAT_VERSION = 1
"""Recordings hold rows of these tables, so a change to them changes that format too."""

_SCHEMA_FILES = ("boards.sql", "lessons.sql")
_ITEM = "SELECT item, writer, change, state, label, wire, pose, lines FROM items JOIN shapes USING (item)"
_MEETING = "board = ?1 AND state > 0 AND x0 <= ?4 AND x1 >= ?2 AND y0 <= ?5 AND y1 >= ?3"
_SERVED, _GHOST = "served", "ghost"
_EXCERPT = {  # parents first
    "boards": "board = ?",
    "members": "board = ?",
    "items": "board = ?",
    "shapes": "item IN (SELECT item FROM items WHERE board = ?)",
    "sources": "symbol IN (SELECT item FROM items WHERE board = ?)",
    "edits": "board = ?",
    "moves": "edit IN (SELECT edit FROM edits WHERE board = ?)",
    "lesson_edits": "edit IN (SELECT edit FROM edits WHERE board = ?)",
    "desks": "board = ?",
    "changes": "board = ?",
}

Box: TypeAlias = tuple[float, float, float, float]
"""Left, top, right, bottom."""


class State(IntEnum):
    OFF = 0
    PENDING = 1
    SETTLED = 2


class Item(NamedTuple):
    """A stroke, a straightened `wire` or, with a `label`, a clean symbol. The bytes are MessagePack."""

    item: int
    writer: str
    change: str
    state: int
    label: str | None
    wire: bool
    pose: bytes | None
    lines: bytes


class CleanItem(NamedTuple):
    """`place` is a wire's `Item.lines`, or a symbol's `Item.pose`."""

    wire: bool
    place: bytes


class Standing(NamedTuple):
    """Whose an item is, and its `State`."""

    item: int
    writer: str
    state: int


class Shape(NamedTuple):
    """What a new item looks like. `ink` has rows of `x, y, t_ms`, with a row of NaN between two lines."""

    lines: bytes
    ink: Stroke
    label: str | None = None
    wire: bool = False
    pose: bytes | None = None


class Settings(NamedTuple):
    """`library` is None for whichever is served."""

    locked: bool = False
    library: str | None = None


class Size(NamedTuple):
    items: int
    points: int


class BoardStore:
    """Every board. Use it, and its `StoredBoard`s, inside `transaction`.

    `served` is the name of the library that a restored recording was made with, and `ghosts` are
    those that were accepted in it, by writer and change.
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self.answered = AnsweredChanges(connection)
        self.served: str | None = None
        self.ghosts: dict[tuple[str, str], bytes] = {}

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self.connection)

    @contextmanager
    def light_transaction(self) -> Iterator[None]:
        """For what can be worked out again: it waits for no disk, so a power cut may take it back, whole."""
        with storage_errors():
            self.connection.execute("PRAGMA synchronous = NORMAL")
            try:
                with self.transaction():
                    yield
            finally:
                self.connection.execute("PRAGMA synchronous = FULL")

    def board(self, name: str) -> "StoredBoard":
        return StoredBoard(self.connection, name)

    def count(self) -> int:
        return int(self.connection.execute("SELECT count(*) FROM boards").fetchone()[0])

    def summaries(self) -> list[tuple[str, int, bool]]:
        """Each board's name, its number of items, and whether it is locked."""
        rows = self.connection.execute("SELECT board, items, locked FROM boards ORDER BY board")
        return [(board, items, bool(locked)) for board, items, locked in rows]

    def preamble(self, served: str) -> Iterator[tuple[str, Sequence[Any]]]:
        """Rows for `restore`: the served library's name, and the numbers from which new rows count."""
        yield _SERVED, [served]
        for row in self.connection.execute("SELECT * FROM sqlite_sequence"):
            yield "sqlite_sequence", row

    def excerpt(self, board: str) -> Iterator[tuple[str, Sequence[Any]]]:
        """The tables and rows from which `restore` makes a board again, less raw points and poses."""
        for table, condition in _EXCERPT.items():
            for row in self.connection.execute(f"SELECT * FROM {table} WHERE {condition}", (board,)):
                yield table, row

    def restore(self, rows: Iterable[tuple[str, Sequence[Any]]], source: str) -> None:
        """Add excerpts of one store, all or none. A bad row raises `InputError`, naming `source`."""
        try:
            with self.transaction():
                for table, row in rows:
                    if table == _SERVED and len(row) == 1:
                        self.served = str(row[0])
                        continue
                    if table == _GHOST and [*map(type, row)] == [str, str, bytes]:
                        self.ghosts[row[0], row[1]] = row[2]
                        continue
                    if table not in (*_EXCERPT, "lessons", "sqlite_sequence"):
                        raise StorageError(f"there is no table {table[:40]!r}")
                    self.connection.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", row)
        except (StorageError, OverflowError) as error:
            raise InputError(f"a stored board is damaged: {error}").at(source) from None


def ghost_row(writer: str, change: str, ghost: bytes) -> tuple[str, Sequence[Any]]:
    """For `BoardStore.restore`: the ghost, in MessagePack, that a change accepted."""
    return _GHOST, [writer, change, ghost]


@contextmanager
def open_boards(data_dir: Path | None) -> Iterator[BoardStore]:
    """The store in `data_dir`, or for None an empty one in memory. Raises as `open_database` does."""
    schema = ";".join((files("airglyph_capture") / name).read_text("utf-8") for name in _SCHEMA_FILES)
    with open_database(data_dir and data_dir / FILE_NAME, schema, FORMAT_VERSION) as connection:
        if data_dir:
            forget_serving_address(data_dir)
        yield BoardStore(connection)


class StoredBoard:
    """The rows of one board."""

    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self.name = name
        self.history = History(connection, name)
        self.members = StoredMembers(connection, name)
        self._run = connection.execute
        self._run_many = connection.executemany

    def create(self) -> None:
        self._run("INSERT INTO boards (board) VALUES (?)", (self.name,))

    def size(self) -> Size | None:
        """What is on the board, or None before `create`."""
        row = self._run("SELECT items, points FROM boards WHERE board = ?", (self.name,)).fetchone()
        return Size(*row) if row else None

    def settings(self) -> Settings:
        row = self._run("SELECT locked, library FROM boards WHERE board = ?", (self.name,)).fetchone()
        return Settings(bool(row[0]), row[1]) if row else Settings()

    def set_settings(self, settings: Settings) -> None:
        self._run("UPDATE boards SET locked = ?, library = ? WHERE board = ?", (*settings, self.name))

    def items(self) -> list[Item]:
        """What is on the board, oldest first."""
        return sorted(map(Item._make, self._run(f"{_ITEM} WHERE board = ? AND state > 0", (self.name,))))

    def numbers(self) -> list[int]:
        """Those of `items`."""
        rows = self._run("SELECT item FROM items WHERE board = ? AND state IN (1, 2)", (self.name,))
        return sorted(item for (item,) in rows)

    def item(self, item: int) -> Item | None:
        """None unless it is on this board."""
        rows = self._run(f"{_ITEM} WHERE item = ? AND board = ? AND state > 0", (item, self.name))
        return next(map(Item._make, rows), None)

    def standings(self, items: Iterable[int] | None = None) -> list[Standing]:
        """Of those that are on the board: all, or among `items`."""
        query = "SELECT item, writer, state FROM items WHERE board = ? AND state > 0"
        if items is None:
            return sorted(map(Standing._make, self._run(query, (self.name,))))
        return [Standing(*row) for i in items for row in self._run(f"{query} AND item = ?", (self.name, i))]

    def meeting(self, box: Box) -> list[tuple[int, float, float, float, float]]:
        """The number and bounds of each item on the board whose bounds meet `box`."""
        query = f"SELECT item, x0, y0, x1, y1 FROM items INDEXED BY items_by_place WHERE {_MEETING}"
        return self._run(query, (self.name, *box)).fetchall()

    def clean_items(self, box: Box, count: int) -> list[CleanItem]:
        """The newest `count` symbols and wires whose bounds meet `box`, oldest first."""
        query = (
            "SELECT wire, CASE WHEN wire THEN lines ELSE pose END"
            " FROM items INDEXED BY clean_items_by_place CROSS JOIN shapes USING (item)"
            f" WHERE {_MEETING} AND (wire OR label NOT NULL) ORDER BY item DESC LIMIT ?6"
        )
        return list(map(CleanItem._make, self._run(query, (self.name, *box, count))))[::-1]

    def newest_of(self, writer: str, count: int) -> list[int]:
        """The writer's last `count` items on the board, oldest first."""
        query = (
            "SELECT item FROM items WHERE board = ? AND state = ? AND writer = ? ORDER BY item DESC LIMIT ?"
        )
        rows = (
            self._run(query, (self.name, state, writer, count)) for state in (State.PENDING, State.SETTLED)
        )
        return sorted(item for found in rows for (item,) in found)[-count:]

    def bounds(self, items: Sequence[int]) -> Box:
        marks = ",".join("?" * len(items))
        query = f"SELECT min(x0), min(y0), max(x1), max(y1) FROM items WHERE item IN ({marks})"
        box: Box = self._run(query, items).fetchone()
        return box

    def ink(self, items: Iterable[int]) -> list[Stroke]:
        """The `Shape.ink` of each."""
        rows = (self._run("SELECT ink FROM shapes WHERE item = ?", (item,)).fetchone() for item in items)
        return [np.frombuffer(ink, "<f8").reshape(-1, 3).astype(np.float64) for (ink,) in rows]

    def points(self, items: Iterable[int]) -> int:
        return sum(self._run("SELECT points FROM items WHERE item = ?", (i,)).fetchone()[0] for i in items)

    def size_of(self, writer: str) -> Size:
        """What one writer has on the board."""
        query = "SELECT count(*), total(points) FROM items WHERE board = ? AND state IN (1, 2) AND writer = ?"
        return Size(*map(int, self._run(query, (self.name, writer)).fetchone()))

    def pending_size(self, writer: str) -> Size:
        query = "SELECT count(*), total(points) FROM items WHERE board = ? AND state = 1 AND writer = ?"
        return Size(*map(int, self._run(query, (self.name, writer)).fetchone()))

    def pending_of(self, writer: str) -> dict[str, int]:
        """The writer's pending items, by the change that made them."""
        query = "SELECT change, item FROM items WHERE board = ? AND state = 1 AND writer = ?"
        return dict(self._run(query, (self.name, writer)).fetchall())

    def add(self, writer: str, change: str, shape: Shape, sources: Sequence[int] = ()) -> int:
        """A new item, off the board until it is moved. `sources` stay in the store as long as it does."""
        points = shape.ink[~np.isnan(shape.ink[:, 0]), :2]
        box = *points.min(axis=0).tolist(), *points.max(axis=0).tolist()
        row = self.name, writer, change, len(points), shape.label, shape.wire, *box
        item = self._run("INSERT INTO items VALUES (NULL, ?, ?, ?, 0, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
        ink = shape.ink.astype("<f8").tobytes()
        self._run("INSERT INTO shapes VALUES (?, ?, ?, ?)", (item, shape.pose, shape.lines, ink))
        self._run_many("INSERT INTO sources VALUES (?, ?)", [(item, stroke) for stroke in sources])
        return item or 0

    def sources(self, item: int) -> list[int]:
        """The strokes that a symbol or a wire replaced."""
        return [s for (s,) in self._run("SELECT item FROM sources WHERE symbol = ? ORDER BY item", (item,))]

    def capture(self, item: int) -> bytes | None:
        """The encoded `stroke` message that made an item."""
        return next((m for (m,) in self._run("SELECT message FROM captures WHERE item = ?", (item,))), None)

    def set_capture(self, item: int, message: bytes) -> None:
        self._run("INSERT INTO captures VALUES (?, ?)", (item, message))

    def move(self, moves: Sequence[Move]) -> None:
        self._run_many("UPDATE items SET state = ? WHERE item = ?", [(m.target, m.item) for m in moves])

    def desk(self, writer: str) -> bytes | None:
        row = self._run("SELECT desk FROM desks WHERE board = ? AND writer = ?", (self.name, writer))
        return next((desk for (desk,) in row), None)

    def set_desk(self, writer: str, desk: bytes) -> None:
        query = "INSERT INTO desks VALUES (?1, ?2, ?3) ON CONFLICT (board, writer) DO UPDATE SET desk = ?3"
        self._run(query, (self.name, writer, desk))

    def writers_with_pending_ink(self) -> list[str]:
        rows = self._run("SELECT DISTINCT writer FROM items WHERE board = ? AND state = 1", (self.name,))
        return [writer for (writer,) in rows]
