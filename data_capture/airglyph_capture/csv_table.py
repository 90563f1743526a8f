"""The header of a CSV file of points, and its rows gathered by drawing."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TextIO

import msgspec

from airglyph_capture.csv_cells import cell_text
from airglyph_capture.text_formats import EXTRA_PREFIX, MILLISECONDS, quoted, scratch_database
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_POINTS, MAX_STROKES

if TYPE_CHECKING:
    from _csv import Reader

MAX_TITLE_LINES = 100
"""Lines above the header."""

MAX_LINE_LENGTH = 2**20
"""Characters in one line."""

COLUMNS = {
    "drawing": ("drawing", "sample", "sketch", "gesture", "instance", "trial", "key", "id"),
    "label": ("label", "class", "symbol", "truth", "category", "character", "word"),
    "writer": ("writer", "participant", "subject", "user", "author"),
    "stroke": ("stroke", "trace"),
    "point": ("point",),
    "x": ("x", "posx", "xpos", "positionx", "xposition", "xcoord", "xcoordinate"),
    "y": ("y", "posy", "ypos", "positiony", "yposition", "ycoord", "ycoordinate"),
    "t": ("t", "time", "timestamp"),
}
"""Each column's spellings. Where a file has several, the first wins and the others are extra columns."""

_SUFFIXES = ("", "id", "index", "idx", "number", "no", "name")
_PEN_STATES = {"pen", "penup", "pendown", "penstate", "penstatus", "down", "button", "eos", "endofstroke"}
_MAX_LEFT_OFF = 32
_BATCH = 64
_MAX_ROWS = MAX_POINTS + MAX_STROKES


class Run(NamedTuple):
    """Neighbouring rows of one drawing: their line numbers, and the header's width of cells for each."""

    lines: list[int]
    cells: list[str]


@dataclass(frozen=True)
class Header:
    """`columns` and `extras` give positions by name. `lines` counts the header and all above it."""

    delimiter: str
    lines: int
    width: int
    columns: dict[str, int]
    extras: dict[str, int]
    milliseconds: float


class _RowError(InputError):
    """A row that leaves the whole table in doubt."""


def column_name(cell: str) -> str:
    """A heading without its letter case, punctuation, or unit in brackets."""
    return re.sub(r"[\W_]", "", re.split(r"[(\[]", cell.lower())[0])


def read_header(path: Path) -> Header:
    """The first line that names x and y, whichever separator it uses. Raises `InputError`."""
    with _open(path) as file:
        delimiters = ",;\t|"
        for number, line in enumerate(islice(_lines(file, path), MAX_TITLE_LINES + 1), 1):
            if declared := re.fullmatch(r'"?sep=([^"\r\n])"?\s*', line, re.IGNORECASE):
                delimiters = declared[1]
            for delimiter in delimiters:
                try:
                    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                    if header := _header(cells, delimiter, number):
                        return header
                except csv.Error:
                    continue
                except InputError as error:
                    raise error.at(f"{path}, line {number}") from None
    message = f"no header names the columns x and y; the first line should be like {','.join(COLUMNS)}"
    raise InputError(message).at(str(path))


def rows_by_drawing(path: Path, header: Header) -> Iterator[list[Run]]:
    """Each drawing's runs of neighbouring rows, in the order of its first row. Sorts on disk if it must."""
    if _are_adjacent(path, header):
        yield from ([rows] for _, rows in _runs(path, header))
        return
    with scratch_database(path) as scratch:
        ranks: dict[str, int] = {}
        scratch.execute("CREATE TABLE rows (rank, body)")
        ranked = (
            (ranks.setdefault(name, len(ranks)), msgspec.msgpack.encode(rows))
            for name, rows in _runs(path, header)
        )
        scratch.executemany("INSERT INTO rows VALUES (?, ?)", ranked)
        decode = msgspec.msgpack.Decoder(Run).decode
        for _, bodies in groupby(scratch.execute("SELECT * FROM rows ORDER BY rank, rowid"), itemgetter(0)):
            runs, rows = [], 0
            for _, body in bodies:
                runs.append(decode(body))
                rows += len(runs[-1].lines)
                if rows > _MAX_ROWS:
                    raise _too_many_rows().at(f"{path}, line {runs[0].lines[0]}")
            yield runs


def _header(cells: list[str], delimiter: str, lines: int) -> Header | None:
    names = [column_name(cell) for cell in cells]
    present = set(names)
    if present.isdisjoint(COLUMNS["x"]) or present.isdisjoint(COLUMNS["y"]):
        return None
    columns, unit = {}, "ms"
    for column, spellings in COLUMNS.items():
        suffixes = ("", *MILLISECONDS) if column == "t" else _SUFFIXES
        spelt = ((stem + suffix, suffix) for stem in spellings for suffix in suffixes)
        name, suffix = next((pair for pair in spelt if pair[0] in present), ("", ""))
        if not name:
            continue
        if names.count(name) > 1:
            raise InputError(f"the header has the column {name!r} twice")
        columns[column] = names.index(name)
        if column == "t":
            bracketed = re.search(r"[(\[]\s*(\w+)", cells[columns["t"]].lower())
            unit = suffix or (bracketed[1] if bracketed else unit)
    if unit not in MILLISECONDS:
        raise InputError(f"the time is in {quoted(unit)}; use s or ms")
    if "stroke" not in columns and (states := present & _PEN_STATES):
        raise InputError(f"there is a column {min(states)!r} but none that numbers the strokes; add 'stroke'")
    extras = {
        _extra_key(cell_text(cell)): index
        for index, cell in enumerate(cells)
        if cell.strip() and index not in columns.values()
    }
    return Header(delimiter, lines, len(cells), columns, extras, MILLISECONDS[unit])


def _extra_key(heading: str) -> str:
    """Letter case counts only after the prefix."""
    return heading[len(EXTRA_PREFIX) :] if heading.lower().startswith(EXTRA_PREFIX) else heading.lower()


def _open(path: Path) -> TextIO:
    return path.open(encoding="utf-8-sig", newline="")


def _lines(file: TextIO, path: Path) -> Iterator[str]:
    return chain.from_iterable(_batches(file, path))


def _batches(file: TextIO, path: Path) -> Iterator[list[str]]:
    """Lines are checked many at a time, because a file has millions."""
    lines = iter(partial(file.readline, MAX_LINE_LENGTH), "")
    for first in count(1, _BATCH):
        batch: list[str] = []
        try:
            batch += islice(lines, _BATCH)
        except UnicodeDecodeError as error:
            number = first + len(batch) + error.object.count(b"\n", 0, error.start)
            message = 'the text is not UTF-8; in a spreadsheet, save it as "CSV UTF-8"'
            raise InputError(message).at(f"{path}, line {number}") from None
        if not batch:
            return
        if len(longest := max(batch, key=len)) == MAX_LINE_LENGTH:
            message = f"the line is over the limit of {MAX_LINE_LENGTH:,} characters"
            raise InputError(message, "too_large").at(f"{path}, line {first + batch.index(longest)}")
        yield batch


def _reader(file: TextIO, path: Path, header: Header) -> "Reader":
    lines = islice(_lines(file, path), header.lines, None)
    return csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)


def _are_adjacent(path: Path, header: Header) -> bool:
    """Whether each drawing's rows are sure to lie together. What is wrong with a row is left to `_runs`."""
    if "drawing" not in header.columns:
        return True
    with _open(path) as file:
        cells = map(itemgetter(header.columns["drawing"]), filter(None, _reader(file, path, header)))
        seen = set()
        try:
            for name, _ in groupby(filter(None, map(str.strip, cells))):
                if name in seen:
                    return False
                seen.add(name)
        except (csv.Error, IndexError):
            return False
    return True


def _runs(path: Path, header: Header) -> Iterator[tuple[str, Run]]:
    """Neighbouring rows of one drawing, with its name. Blank rows are passed over."""
    width, column = header.width, header.columns.get("drawing")
    cell, name = None, ""
    lines: list[int] = []
    run: list[str] = []
    with _open(path) as file:
        reader = _reader(file, path, header)
        line = header.lines
        try:
            for cells in reader:
                if len(cells) != width or column is None or cells[column] != cell:
                    if not "".join(cells).strip():
                        line = header.lines + reader.line_num
                        continue
                    cells = _fitted(cells, header)
                    if column is not None:
                        cell = cells[column]
                        if not cell.strip():
                            raise _RowError("the row does not say which drawing it belongs to")
                        if run and cell.strip() != name:
                            yield name, Run(lines, run)
                            lines, run = [], []
                        name = cell.strip()
                lines.append(line + 1)
                run += cells
                if len(lines) > _MAX_ROWS:
                    raise _too_many_rows()
                line = header.lines + reader.line_num
        except csv.Error as error:
            message = f"not valid CSV ({error}); look for a stray quotation mark"
            raise InputError(message).at(f"{path}, line {line + 1}") from None
        except _RowError as error:
            raise error.at(f"{path}, line {line + 1}") from None
    if run:
        yield name, Run(lines, run)


def _fitted(cells: list[str], header: Header) -> list[str]:
    """Only empty cells may follow the last column, and only the time and extra cells may be left off."""
    if len(cells) == header.width:
        return cells
    needed = 1 + max(index for column, index in header.columns.items() if column != "t")
    if len(cells) < max(needed, header.width - _MAX_LEFT_OFF) or "".join(cells[header.width :]).strip():
        raise _RowError(f"the row has {len(cells)} cells, but the header has {header.width}")
    return (cells + [""] * header.width)[: header.width]


def _too_many_rows() -> InputError:
    message = f"a drawing is over the limit of {MAX_POINTS:,} points; is a 'drawing' column missing?"
    return _RowError(message, "too_large")
