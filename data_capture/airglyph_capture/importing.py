"""Importing files into a stored dataset: all of them or none, and nothing twice."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from airglyph_capture.database import storage_errors
from airglyph_capture.dataset_rows import Row
from airglyph_capture.datasets import Dataset, Role, check_name, open_dataset_file
from airglyph_capture.names import as_name
from airglyph_capture.pseudonyms import Pseudonyms
from airglyph_protocol.drawing import Drawing

_STAGE = """
PRAGMA journal_mode = OFF;
CREATE TABLE staged (file, digest, label, writer, strokes, extra, image);
CREATE INDEX staged_by_file ON staged (file);
BEGIN
"""


class Imported(NamedTuple):
    """A file's drawings: those added, those that were there already, and those of withdrawn writers."""

    added: int
    known: int
    withdrawn: int


def import_drawings(
    files: Iterable[Iterable[Drawing]],
    name: str,
    data_dir: str | Path | None = None,
    writer_prefix: str = "",
) -> list[Imported]:
    """Add each file's drawings, in order, to the dataset `name`, which is made if need be.

    Everything is first read into a temporary database, so a bad file changes nothing, and a running study
    waits only for the copying. If anything is raised, the dataset is as it was.

    `writer_prefix` goes before each writer's name. Raises `InputError` if two participants would share one.
    """
    check_name(name)
    pseudonyms = Pseudonyms()
    with storage_errors(), closing(sqlite3.connect("", isolation_level=None)) as stage:
        stage.executescript(_STAGE)
        count = 0
        for count, drawings in enumerate(files, 1):
            named = pseudonyms.noting(_prefixed(drawings, writer_prefix) if writer_prefix else drawings)
            rows = ((count, row.digest(), *row) for row in map(Row.of, named))
            stage.executemany("INSERT INTO staged VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        with open_dataset_file(name, data_dir) as dataset, dataset.transaction():
            dataset.create()
            pseudonyms.check_against(dataset)
            return [_merge(stage, file, dataset) for file in range(1, count + 1)]


def _prefixed(drawings: Iterable[Drawing], prefix: str) -> Iterator[Drawing]:
    for drawing in drawings:
        yield replace(drawing, writer=drawing.writer and as_name(prefix + drawing.writer, "writer"))


def _merge(stage: sqlite3.Connection, file: int, dataset: Dataset) -> Imported:
    run = dataset.connection.execute
    digests: Counter[bytes] = Counter()
    withdrawn = 0

    @cache
    def admitted(writer: str | None) -> bool:
        if writer is not None and dataset.is_withdrawn(writer):
            return False
        run("INSERT OR IGNORE INTO writers SELECT ?1 WHERE ?1 IS NOT NULL", (writer,))
        return True

    for digest, writer in stage.execute("SELECT digest, writer FROM staged WHERE file = ?", (file,)):
        if admitted(writer):
            digests[digest] += 1
        else:
            withdrawn += 1
    copies = _copies(digests, dataset.connection)
    known = copies.total()

    def new_rows() -> Iterator[tuple[Any, ...]]:
        query = (
            "SELECT digest, label, writer, strokes, extra, image FROM staged WHERE file = ? ORDER BY rowid"
        )
        for digest, label, writer, *ink in stage.execute(query, (file,)):
            if copies.get(digest):
                copies[digest] -= 1
            elif admitted(writer):
                yield Role.DRAWING.value, batch, digest, label, writer, *ink

    (batch,) = run("SELECT coalesce(max(number), 0) + 1 FROM drawings").fetchone()
    dataset.connection.executemany("INSERT INTO drawings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", new_rows())
    return Imported(digests.total() - known, known, withdrawn)


def _copies(digests: Counter[bytes], connection: sqlite3.Connection) -> Counter[bytes]:
    """How many of a file's drawings with each digest are copies of stored ones.

    An equal drawing is a copy when such drawings are most of this file, or most of the earlier import that
    added it: the file was renamed, has grown or was edited. Otherwise two files happen to hold, say, the
    same dot.
    """
    query = "SELECT digest, batch, count(*) FROM drawings WHERE digest = ? GROUP BY batch"
    matches = [match for digest in digests for match in connection.execute(query, (digest,))]
    stored: Counter[bytes] = Counter()
    by_batch: Counter[int] = Counter()
    for digest, batch, count in matches:
        stored[digest] += count
        by_batch[batch] += min(count, digests[digest])
    if matches and 2 * (stored & digests).total() <= digests.total():
        sizes = dict(connection.execute("SELECT batch, count(*) FROM drawings GROUP BY batch"))
        for digest, batch, count in matches:
            if 2 * by_batch[batch] <= sizes[batch]:
                stored[digest] -= count
    return stored & digests
