"""An SQLite file with a format version, and commits that survive a power cut."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from platformdirs import user_data_path

from airglyph_capture.format_version import newer_format
from airglyph_protocol.errors import InputError

SHARED_WAIT_S = 30.0
"""How long a process waits for another to finish with a file that they share."""

_STATE = "SELECT user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version"


class StorageError(OSError):
    """A transaction failed, as on a full disk, and changed nothing."""


def default_data_dir() -> Path:
    """`AIRGLYPH_DATA_DIR`, or else the user's data folder."""
    return Path(os.environ.get("AIRGLYPH_DATA_DIR") or user_data_path("airglyph", appauthor=False))


@contextmanager
def open_database(
    path: Path | None, schema: str, version: int, shared: bool = False
) -> Iterator[sqlite3.Connection]:
    """Open `path`, or memory for None. One thread at a time may use it.

    A new file gets all of `schema` or none of it, and is marked as format `version`. Raises `InputError`
    if the file is damaged or of a newer format, or (`in_use`) if another process owns it. A `shared` file has
    no owner.
    """
    if path is not None:
        _refuse_untouched(path, version)
    with ExitStack() as stack:
        try:
            if path is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
            if path is not None and not shared:
                # A lock of its own leaves the file open to readers. The system frees it after a kill.
                lock = stack.enter_context(closing(_connect(path.with_suffix(".lock"), wait_s=0.5)))
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            connection = stack.enter_context(
                closing(_connect(path or ":memory:", SHARED_WAIT_S if shared else 1))
            )
            _prepare(connection, schema, version)
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY and not shared:
                cause = "another server is using it; stop that one, or choose another folder with --data-dir"
                raise InputError(cause, "in_use").at(str(path)) from None
            raise InputError(f"it cannot be opened: {error}").at(str(path)) from None
        except InputError as error:
            raise error.at(str(path)) from None
        yield connection


@contextmanager
def read_database(path: Path, version: int) -> Iterator[sqlite3.Connection]:
    """One moment's view of an existing file, which another process may be changing. Raises `InputError`."""
    _refuse_untouched(path, version)
    try:
        with closing(_connect(path, SHARED_WAIT_S)) as connection:
            connection.executescript("PRAGMA query_only = ON; BEGIN")
            _checked_version(connection, version)
            yield connection
    except sqlite3.Error as error:
        raise InputError(f"it cannot be read: {error}").at(str(path)) from None


@contextmanager
def transaction(
    connection: sqlite3.Connection, mode: Literal["DEFERRED", "IMMEDIATE"] = "DEFERRED"
) -> Iterator[None]:
    """All of the block is on disk when it ends, or none of it. SQLite's errors become `StorageError`."""
    with storage_errors(), connection:
        connection.execute(f"BEGIN {mode}")
        yield


@contextmanager
def storage_errors() -> Iterator[None]:
    """Raise SQLite's errors as `StorageError`."""
    try:
        yield
    except sqlite3.Error as error:
        raise StorageError(str(error)) from error


def scrub(connection: sqlite3.Connection) -> None:
    """Leave no byte of deleted rows in the file or its log. Raises `StorageError` if some may be left.

    The file is rebuilt, because even `secure_delete` leaves the copies made when pages were rebalanced.
    """
    with storage_errors():
        connection.execute("VACUUM")
        (wait_ms,) = connection.execute("PRAGMA busy_timeout").fetchone()
        deadline = time.monotonic() + wait_ms / 1000
        connection.execute("PRAGMA busy_timeout = 0")  # a checkpoint that waits for readers holds writers up
        try:
            while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                if time.monotonic() > deadline:
                    raise StorageError("another program is still reading it")
                time.sleep(0.05)
        finally:
            connection.execute(f"PRAGMA busy_timeout = {wait_ms}")


def _connect(path: Path | str, wait_s: float) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=wait_s, isolation_level=None, check_same_thread=False)


def _refuse_untouched(path: Path, version: int) -> None:
    """Raise `InputError` for a newer or foreign file, before a lock is made or its log is written back."""
    # Closing a writable connection writes a log back, while a read-only one leaves its own empty log behind.
    mode = "ro" if Path(f"{path}-wal").exists() else "rw"
    address = f"file:{quote(os.fsencode(path), safe='')}?mode={mode}"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, timeout=1, uri=True)) as connection:
        try:
            _checked_version(connection, version)
        except InputError as error:
            raise error.at(str(path)) from None


def _use_wal(connection: sqlite3.Connection) -> None:
    """When two processes switch a new file at once, SQLite turns one away without waiting."""
    for tries_left in reversed(range(5)):
        try:
            connection.execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not tries_left:
                raise
            time.sleep(0.02)


def _checked_version(connection: sqlite3.Connection, version: int) -> int:
    """The file's format, or 0 for an empty file."""
    found, tables = connection.execute(_STATE).fetchone()
    if found > version:
        raise InputError(newer_format(found, version))
    if not found and tables:
        raise InputError("it is another program's database")
    return int(found)


def _prepare(connection: sqlite3.Connection, schema: str, version: int) -> None:
    found = _checked_version(connection, version)
    _use_wal(connection)
    for setting in ("synchronous = FULL", "fullfsync = ON", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {setting}").fetchall()
    if not found:
        try:
            connection.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {version}; COMMIT")
        except sqlite3.OperationalError:
            connection.rollback()
            if connection.execute(_STATE).fetchone()[0] != version:  # or else another process was first
                raise
