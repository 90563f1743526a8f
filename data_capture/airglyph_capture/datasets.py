"""Stored datasets: one SQLite file each, which several processes may use at once. See `dataset.sql`."""

import hashlib
import re
import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from enum import StrEnum
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from airglyph_capture.database import (
    StorageError,
    default_data_dir,
    open_database,
    scrub,
    storage_errors,
    transaction,
)
from airglyph_capture.dataset_rows import Row
from airglyph_capture.device_names import is_device_name
from airglyph_capture.json_text import decode_json, encode_json
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_LABEL_LENGTH

FORMAT_VERSION = 1
ENDING = ".sqlite"
NO_REASON = "no reason given"

_NAME = re.compile(r"\w[\w.-]{0,63}(?<!\.)", re.ASCII)
_CURATED = "drawings d LEFT JOIN exclusions e USING (number) LEFT JOIN relabellings r USING (number)"
_IN_USE = "role = 'drawing' AND reason IS NULL"


class Role(StrEnum):
    """Only a `DRAWING` is exported or trained on by default."""

    DRAWING = "drawing"
    PRACTICE = "practice"
    REPLACED = "replaced"


@dataclass(frozen=True)
class Entry:
    """`drawing` is exactly as stored, `label` is after relabelling, and `excluded` is the reason, if any."""

    number: int
    drawing: Drawing
    label: str | None
    excluded: str | None
    role: Role

    @property
    def in_use(self) -> bool:
        return self.role == Role.DRAWING and self.excluded is None

    def curated(self) -> Drawing:
        """The drawing under its present label."""
        return self.drawing if self.label == self.drawing.label else replace(self.drawing, label=self.label)

    def annotated(self) -> Drawing:
        """The drawing as stored, with `role`, `excluded` and `relabelled` in `extra` where they apply."""
        notes = {
            "role": None if self.role == Role.DRAWING else self.role.value,
            "excluded": self.excluded,
            "relabelled": None if self.label == self.drawing.label else self.label,
        }
        given = {key: note for key, note in notes.items() if note is not None}
        return replace(self.drawing, extra={**self.drawing.extra, **given})


class Count(NamedTuple):
    """How many drawings share a present label, a writer, a role, and being excluded or relabelled."""

    label: str | None
    writer: str | None
    role: str
    excluded: bool
    relabelled: bool
    drawings: int

    @property
    def in_use(self) -> bool:
        return self.role == Role.DRAWING and not self.excluded


class Curation(NamedTuple):
    excluded: bool
    relabelled: bool


class Dataset:
    """Each change joins the transaction that is open, or else is one of its own."""

    def __init__(self, name: str, path: Path, connection: sqlite3.Connection) -> None:
        self.name = name
        self.path = path
        self.connection = connection
        self._run = connection.execute

    def transaction(self) -> AbstractContextManager[None]:
        """All of the block is on disk when it ends, or none of it. Raises `StorageError`."""
        return nullcontext() if self.connection.in_transaction else transaction(self.connection, "IMMEDIATE")

    def exists(self) -> bool:
        return bool(self._rows("SELECT 1 FROM dataset"))

    def create(self) -> None:
        """Harmless if it exists."""
        with self.transaction():
            self._run("INSERT OR IGNORE INTO dataset VALUES (1, ?, ?)", (secrets.token_bytes(16), b"{}"))

    @property
    def details(self) -> dict[str, Any]:
        """What the dataset's card says: title, description, licence, credit and so on."""
        return dict(decode_json(self._rows("SELECT details FROM dataset")[0][0]))

    def set_details(self, details: Mapping[str, Any]) -> None:
        """Set these keys and keep the others."""
        with self.transaction():
            self._run("UPDATE dataset SET details = ?", (encode_json({**self.details, **details}),))

    def add(self, drawing: Drawing, role: Role = Role.DRAWING) -> int:
        """Store a drawing and give its number, which no other drawing of this dataset will ever have."""
        row = Row.of(drawing)
        with self.transaction():
            if drawing.writer is not None:
                if self.is_withdrawn(drawing.writer):
                    raise InputError(f"{drawing.writer!r} has withdrawn from {self.name}")
                self._run("INSERT OR IGNORE INTO writers VALUES (?)", (drawing.writer,))
            query = "INSERT INTO drawings VALUES (NULL, ?, 0, ?, ?, ?, ?, ?, ?)"
            return self._run(query, (role.value, row.digest(), *row)).lastrowid or 0

    def set_role(self, number: int, role: Role) -> None:
        self._change([number], "UPDATE drawings SET role = ?2 WHERE number = ?1", role.value)

    def entries(self, images: bool = True) -> Iterator[Entry]:
        """Stream every entry, oldest first."""
        return self._entries("1", images)

    def entry(self, number: int) -> Entry:
        self._require(number)
        (found,) = self._entries(f"number = {number:d}", images=True)
        return found

    def drawings(self, images: bool = True) -> Iterator[Drawing]:
        """Stream the drawings in use, oldest first, under their present labels."""
        return (entry.curated() for entry in self._entries(_IN_USE, images))

    def counts(self) -> list[Count]:
        """Reads no ink."""
        groups = "coalesce(r.label, d.label), writer, role, reason IS NOT NULL, r.label IS NOT NULL"
        query = f"SELECT {groups}, count(*) FROM {_CURATED} GROUP BY 1, 2, 3, 4, 5"
        return [Count(*row) for row in self._rows(query)]

    def curations(self) -> dict[int, Curation]:
        """By number, oldest first, for each entry whose role is `DRAWING`. Reads no ink."""
        query = f"SELECT number, reason IS NOT NULL, r.label IS NOT NULL FROM {_CURATED} WHERE role = ?"
        rows = sorted(self._rows(query, Role.DRAWING.value))
        return {number: Curation(bool(excluded), bool(relabelled)) for number, excluded, relabelled in rows}

    def newest(self, count: int) -> list[int]:
        """Numbers of drawings in use, newest first."""
        query = f"SELECT number FROM {_CURATED} WHERE {_IN_USE} ORDER BY 1 DESC LIMIT ?"
        return [number for (number,) in self._rows(query, count)]

    def revision(self) -> bytes:
        """Differs whenever `drawings` would give anything else. Reads no ink."""
        query = f"SELECT number, r.label, digest FROM {_CURATED} WHERE {_IN_USE} ORDER BY 1"
        return hashlib.sha256(repr(self._rows(query)).encode()).digest()

    def exclusions(self) -> dict[str, int]:
        """How many drawings are excluded for each reason."""
        return dict(self._rows("SELECT reason, count(*) FROM exclusions GROUP BY reason"))

    def writers(self) -> list[str]:
        """A participant is among them from consent on, with or without drawings."""
        return [writer for (writer,) in self._rows("SELECT writer FROM writers ORDER BY writer")]

    def exclude(self, numbers: Iterable[int], reason: str) -> None:
        """Like `include` and `relabel`, raises `InputError` and changes nothing if a number is unknown."""
        self._change(numbers, "INSERT OR REPLACE INTO exclusions VALUES (?, ?)", reason)

    def include(self, numbers: Iterable[int]) -> None:
        self._change(numbers, "DELETE FROM exclusions WHERE number = ?")

    def relabel(self, numbers: Iterable[int], label: str | None) -> None:
        """None brings back the label that was stored."""
        if label is None:
            self._change(numbers, "DELETE FROM relabellings WHERE number = ?")
        elif 0 < len(label) <= MAX_LABEL_LENGTH:
            self._change(numbers, "INSERT OR REPLACE INTO relabellings VALUES (?, ?)", label)
        else:
            raise InputError(f"a label has 1 to {MAX_LABEL_LENGTH} characters")

    def withdraw(self, writer: str) -> int:
        """Erase a writer and all that refers to them, leaving no byte of it. Gives the number of drawings.

        Not for use inside a transaction. Raises `InputError` for a writer who was never here. After a
        `StorageError` or a crash, calling it again finishes the work.
        """
        with self.transaction():
            (count,) = self._run("SELECT count(*) FROM drawings WHERE writer = ?", (writer,)).fetchone()
            if self._run("DELETE FROM writers WHERE writer = ?", (writer,)).rowcount:
                self._run("INSERT OR IGNORE INTO withdrawn VALUES (?)", (self._concealed(writer),))
            elif not self.is_withdrawn(writer):
                raise InputError(f"{self.name} has no writer {writer!r}", "no_participant")
        try:
            scrub(self.connection)
        except StorageError as error:
            raise StorageError(
                f"{writer!r} is out of {self.name}, but traces may remain in its file ({error}). "
                "Withdraw them again to finish"
            ) from error
        return int(count)

    def is_withdrawn(self, writer: str) -> bool:
        return bool(self._rows("SELECT 1 FROM withdrawn WHERE digest = ?", self._concealed(writer)))

    def _concealed(self, writer: str) -> bytes:
        ((salt,),) = self._rows("SELECT salt FROM dataset")
        return hashlib.blake2b(writer.encode(), key=salt, digest_size=16).digest()

    def _rows(self, query: str, *values: Any) -> list[Any]:
        with storage_errors():
            return self._run(query, values).fetchall()

    def _entries(self, condition: str, images: bool) -> Iterator[Entry]:
        stored = f"d.label, writer, strokes, extra, {'image' if images else 'NULL'}"
        query = f"SELECT number, r.label, reason, role, {stored} FROM {_CURATED} WHERE {condition} ORDER BY 1"
        with storage_errors():
            for number, label, reason, role, *row in self._run(query):
                drawing = Row(*row).drawing(f"{self.name}, drawing {number}")
                yield Entry(number, drawing, label or drawing.label, reason, Role(role))

    def _require(self, number: int) -> None:
        if not (0 < number < 2**63 and self._rows("SELECT 1 FROM drawings WHERE number = ?", number)):
            raise InputError(f"{self.name} has no drawing {number}")

    def _change(self, numbers: Iterable[int], statement: str, *values: str) -> None:
        with self.transaction():
            for number in map(int, numbers):
                self._require(number)
                self._run(statement, (number, *values))


def check_name(name: str) -> None:
    """Raise `InputError` unless `name` is safe as a file's name on every system."""
    if not _is_safe(name):
        raise InputError(
            f"{name!r} cannot name a dataset. Use up to 64 of A-Z, a-z, 0-9, '_', '-' and '.', with no '-' "
            "or '.' first, no '.' last, and no name that Windows reserves, such as CON"
        )


def datasets_dir(data_dir: str | Path | None = None) -> Path:
    return Path(data_dir or default_data_dir()) / "datasets"


def dataset_names(data_dir: str | Path | None = None) -> list[str]:
    """Sorted. One that cannot be opened is among them, so that opening it can say why."""
    return [name for name in _file_names(data_dir) if has_dataset(name, data_dir)]


def has_dataset(name: str, data_dir: str | Path | None = None) -> bool:
    if name not in _file_names(data_dir):
        return False
    try:
        with open_dataset_file(name, data_dir) as dataset:
            return dataset.exists()
    except (InputError, StorageError):
        return True


@contextmanager
def open_dataset(name: str, data_dir: str | Path | None = None, create: bool = False) -> Iterator[Dataset]:
    """Raises `InputError` if it is damaged, of a newer format or, without `create`, missing."""
    check_name(name)
    if not create and not has_dataset(name, data_dir):
        others = ", ".join(dataset_names(data_dir)) or "none"
        message = f"there is no dataset {name!r} in {datasets_dir(data_dir)}, which has {others}"
        raise InputError(message, "no_dataset")
    with open_dataset_file(name, data_dir) as dataset:
        if not dataset.exists():
            dataset.create()
        yield dataset


@contextmanager
def open_dataset_file(name: str, data_dir: str | Path | None) -> Iterator[Dataset]:
    """Open or make the file. A new one holds no dataset until `Dataset.create` is committed."""
    check_name(name)
    names = _file_names(data_dir)
    if name not in names and (twins := [other for other in names if other.lower() == name.lower()]):
        raise InputError(f"{name!r} and the dataset {twins[0]!r} would be one file on Windows and macOS")
    path = datasets_dir(data_dir) / f"{name}{ENDING}"
    parts = (files("airglyph_capture").joinpath(part) for part in ("dataset.sql", "study.sql"))
    schema = "\n".join(f"{part.read_text('utf-8')}\n" for part in parts)
    with open_database(path, schema, FORMAT_VERSION, shared=True) as connection:
        yield Dataset(name, path, connection)


def _is_safe(name: str) -> bool:
    return _NAME.fullmatch(name) is not None and not is_device_name(name)


def _file_names(data_dir: str | Path | None) -> list[str]:
    names = (path.stem for path in datasets_dir(data_dir).glob(f"*{ENDING}") if path.is_file())
    return sorted(filter(_is_safe, names))
