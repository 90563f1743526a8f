"""Boards in SQLite: items, undo history, offers and answered changes. `boards.sql` has the tables.

Nothing is held in memory, so a transaction that fails leaves no second copy to disagree with the disk.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from enum import IntEnum
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from airglyph_capture.atomic import write_atomically
from airglyph_capture.database import StorageError, open_database, transaction
from airglyph_protocol.drawing import Stroke
from airglyph_protocol.errors import InputError

FILE_NAME = "boards.sqlite"
FORMAT_VERSION = 1
"""Recordings hold rows of these tables, so a change to them changes that format too."""

_SCHEMA_FILES = ("boards.sql", "lessons.sql")
_ADDRESS_FILE = "server.address"
_ITEM = "SELECT item, writer, change, state, label, lines FROM items JOIN shapes USING (item)"
_EXCERPT = {  # parents first
    "boards": "board = ?",
    "items": "board = ?",
    "shapes": "item IN (SELECT item FROM items WHERE board = ?)",
    "edits": "board = ?",
    "moves": "edit IN (SELECT edit FROM edits WHERE board = ?)",
    "lesson_edits": "edit IN (SELECT edit FROM edits WHERE board = ?)",
    "offers": "board = ?",
    "changes": "board = ?",
}


class State(IntEnum):
    OFF = 0
    PENDING = 1
    SETTLED = 2


class Item(NamedTuple):
    """A stroke or, with a `label`, a clean symbol. `lines` is MessagePack, as on the wire."""

    item: int
    writer: str
    change: str
    state: int
    label: str | None
    lines: bytes


class Move(NamedTuple):
    """An item's change of `State`."""

    item: int
    source: int
    target: int


class Size(NamedTuple):
    items: int
    points: int


class BoardStore:
    """Every board. Use it, and its `StoredBoard`s, inside `transaction`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self.connection)

    def board(self, name: str) -> "StoredBoard":
        return StoredBoard(self.connection, name)

    def count(self) -> int:
        return int(self.connection.execute("SELECT count(*) FROM boards").fetchone()[0])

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
                    if table not in (*_EXCERPT, "lessons", "sqlite_sequence"):
                        raise StorageError(f"there is no table {table[:40]!r}")
                    self.connection.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", row)
        except (StorageError, OverflowError) as error:
            raise InputError(f"a stored board is damaged: {error}").at(source) from None


@contextmanager
def open_boards(data_dir: Path | None) -> Iterator[BoardStore]:
    """The store in `data_dir`, or for None an empty one in memory. Raises as `open_database` does."""
    schema = ";".join((files("airglyph_capture") / name).read_text("utf-8") for name in _SCHEMA_FILES)
    with open_database(data_dir and data_dir / FILE_NAME, schema, FORMAT_VERSION) as connection:
        if data_dir:
            (data_dir / _ADDRESS_FILE).unlink(missing_ok=True)
        yield BoardStore(connection)


def note_serving_address(data_dir: Path, address: str) -> None:
    """Say where the server that has just opened this store listens."""
    with write_atomically(data_dir / _ADDRESS_FILE) as file:
        file.write(address.encode())


def serving_address(data_dir: Path) -> str | None:
    """Where the store's owner listens, if it is a server. It means nothing unless the store is in use."""
    path = data_dir / _ADDRESS_FILE
    return path.read_text(encoding="utf-8") if path.exists() else None


class StoredBoard:
    """The rows of one board."""

    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self.name = name
        self._run = connection.execute
        self._run_many = connection.executemany

    def create(self) -> None:
        self._run("INSERT INTO boards (board) VALUES (?)", (self.name,))

    def size(self) -> Size | None:
        """What is on the board, or None before `create`."""
        row = self._run("SELECT items, points FROM boards WHERE board = ?", (self.name,)).fetchone()
        return Size(*row) if row else None

    def items(self) -> list[Item]:
        """What is on the board, oldest first."""
        return sorted(map(Item._make, self._run(f"{_ITEM} WHERE board = ? AND state > 0", (self.name,))))

    def item(self, item: int) -> Item:
        return Item(*self._run(f"{_ITEM} WHERE item = ?", (item,)).fetchone())

    def pending(self, writer: str) -> list[int]:
        return [item for (item,) in self._of_pending("item", writer, "ORDER BY item")]

    def pending_size(self, writer: str) -> Size:
        return Size(*self._of_pending("count(*), coalesce(sum(points), 0)", writer).fetchone())

    def pending_ink(self, writer: str) -> tuple[Stroke, ...]:
        rows = self._of_pending(
            "(SELECT ink FROM shapes WHERE shapes.item = items.item)", writer, "ORDER BY item"
        )
        return tuple(np.frombuffer(ink, "<f8").reshape(-1, 3).astype(np.float64) for (ink,) in rows)

    def add_stroke(self, writer: str, change: str, lines: bytes, ink: Stroke, message: bytes) -> int:
        """A new item, off the board until it is moved. `ink` has rows of `x, y, t_ms`."""
        item = self._add(writer, change, len(ink), None, lines, ink.astype("<f8").tobytes())
        self._run("INSERT INTO captures VALUES (?, ?)", (item, message))
        return item

    def add_symbol(
        self, writer: str, change: str, lines: bytes, points: int, label: str, strokes: Sequence[int]
    ) -> int:
        """A new item, off the board until it is moved. `strokes` stay in the store as long as it does."""
        item = self._add(writer, change, points, label, lines, None)
        self._run_many("INSERT INTO sources VALUES (?, ?)", [(item, stroke) for stroke in strokes])
        return item

    def capture(self, item: int) -> bytes:
        """The encoded `stroke` message that made an item."""
        return bytes(self._run("SELECT message FROM captures WHERE item = ?", (item,)).fetchone()[0])

    def move(self, moves: Sequence[Move]) -> None:
        self._run_many("UPDATE items SET state = ? WHERE item = ?", [(m.target, m.item) for m in moves])

    def add_edit(self, writer: str, moves: Sequence[Move], limit: int) -> int:
        """Note moves for undo. Forgets the writer's undone edits, and all but the last `limit` others."""
        own = "FROM edits WHERE board = ?1 AND writer = ?2"
        edit = self._run("INSERT INTO edits (board, writer) VALUES (?, ?)", (self.name, writer)).lastrowid
        self._run_many("INSERT INTO moves VALUES (?, ?, ?, ?)", [(edit, *move) for move in moves])
        self._run(f"DELETE {own} AND undone = 1", (self.name, writer))
        self._run(
            f"DELETE FROM edits WHERE edit IN (SELECT edit {own} AND undone = 0"
            " ORDER BY edit DESC LIMIT -1 OFFSET ?3)",
            (self.name, writer, limit),
        )
        return edit or 0

    def next_edit(self, writer: str, undone: bool) -> int | None:
        """The edit that a redo (if `undone`) or an undo would take."""
        edit: int | None = self._run(
            f"SELECT {'min' if undone else 'max'}(edit) FROM edits"
            " WHERE board = ? AND writer = ? AND undone = ?",
            (self.name, writer, undone),
        ).fetchone()[0]
        return edit

    def flip_edit(self, edit: int) -> list[Move]:
        """Mark an edit as undone, or as done again, and return its moves."""
        self._run("UPDATE edits SET undone = NOT undone WHERE edit = ?", (edit,))
        rows = self._run("SELECT item, source, target FROM moves WHERE edit = ? ORDER BY item", (edit,))
        return list(map(Move._make, rows))

    def forget_rivals(self, writer: str, edit: int) -> set[str]:
        """Forget the history of other writers who have an item of `edit` in it, and name them."""
        rows = self._run(
            "SELECT DISTINCT writer FROM moves JOIN edits USING (edit)"
            " WHERE item IN (SELECT item FROM moves WHERE edit = ?) AND writer != ?",
            (edit, writer),
        )
        rivals = {rival for (rival,) in rows}
        self._run_many("DELETE FROM edits WHERE board = ? AND writer = ?", [(self.name, r) for r in rivals])
        return rivals

    def offer(self, writer: str) -> bytes | None:
        row = self._run("SELECT offer FROM offers WHERE board = ? AND writer = ?", (self.name, writer))
        return next((offer for (offer,) in row), None)

    def set_offer(self, writer: str, offer: bytes) -> None:
        self._run("REPLACE INTO offers VALUES (?, ?, ?)", (self.name, writer, offer))

    def answered(self, writer: str, change: str) -> bool:
        """Whether the change was applied before, on any board. Raises its `InputError` if it was refused."""
        query = "SELECT message, code FROM changes WHERE writer = ? AND change = ?"
        row = self._run(query, (writer, change)).fetchone()
        if row and row[1]:
            raise InputError(*row)
        return row is not None

    def note_answer(self, writer: str, change: str, refusal: InputError | None = None) -> None:
        error = (refusal.code, str(refusal)) if refusal else (None, None)
        self._run("INSERT OR IGNORE INTO changes VALUES (?, ?, ?, ?, ?)", (writer, change, self.name, *error))

    def _of_pending(self, columns: str, writer: str, order: str = "") -> sqlite3.Cursor:
        query = f"SELECT {columns} FROM items WHERE board = ? AND state = 1 AND writer = ? {order}"
        return self._run(query, (self.name, writer))

    def _add(
        self, writer: str, change: str, points: int, label: str | None, lines: bytes, ink: bytes | None
    ) -> int:
        row = self.name, writer, change, points, label
        item = self._run("INSERT INTO items VALUES (NULL, ?, ?, ?, 0, ?, ?)", row).lastrowid or 0
        self._run("INSERT INTO shapes VALUES (?, ?, ?)", (item, lines, ink))
        return item
