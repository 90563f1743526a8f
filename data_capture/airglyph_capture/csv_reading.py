"""Turning the rows of a CSV file into drawings."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from unicodedata import normalize

import numpy as np

from airglyph_capture.csv_cells import CellError, Numbers, cell_scalar, cell_text
from airglyph_capture.csv_table import Header, column_name, read_header, rows_by_drawing
from airglyph_capture.names import as_name
from airglyph_capture.text_formats import quoted
from airglyph_protocol.drawing import Drawing, Stroke, as_strokes
from airglyph_protocol.errors import InputError

_OCCASION = re.compile(
    r"(session|block|trial|repetition|rep|attempt|take|file)(id|index|idx|number|no|name)?"
)


def read_csv(path: Path) -> Iterator[Drawing | InputError]:
    """Each drawing or its error. Raises `InputError` if the file is not a table of points."""
    header = read_header(path)
    numbers = Numbers(header.delimiter)
    for runs in rows_by_drawing(path, header):
        lines, cells = runs[0]
        edges = [0, *accumulate(len(run.lines) for run in runs)]
        for run in runs[1:]:
            lines += run.lines
            cells += run.cells
        table = [cells[column :: header.width] for column in range(header.width)]
        source = f"{path}, line {lines[0]}"
        try:
            yield _drawing(table, edges, header, numbers, source)
        except CellError as error:
            yield error.at(f"{path}, line {lines[error.index % len(lines)]}")
        except InputError as error:
            yield error.at(source)


def _drawing(
    table: list[list[str]], edges: list[int], header: Header, numbers: Numbers, source: str
) -> Drawing:
    """`table` is by column. `edges` bound the runs of rows that are neighbours in the file."""
    columns = {name: table[index] for name, index in header.columns.items()}
    extras = {key: set(table[index]) - {""} for key, index in header.extras.items()}
    for key, cells in extras.items():
        if len(cells) > 1 and _OCCASION.fullmatch(column_name(key)):
            _name(table[header.extras[key]], key)  # raises, since rows of several drawings would be joined
    return Drawing(
        label=_name(columns.get("label", ()), "label"),
        writer=_name(columns.get("writer", ()), "writer"),
        strokes=as_strokes(_strokes(columns, edges, numbers, header.milliseconds)),
        extra={key: cell_scalar(*cells) for key, cells in extras.items() if len(cells) == 1},
        source=source,
    )


def _name(cells: Sequence[str], column: str) -> str | None:
    """A value of the whole drawing. It may be left out of some rows, but no two rows may differ."""
    name = ""
    for cell in dict.fromkeys(cells):
        text = cell_text(cell)
        if name and text and normalize("NFC", text) != normalize("NFC", name):
            message = (
                f"the {column} is {quoted(text)} here but {quoted(name)} earlier in the same drawing; "
                "each drawing needs a value of its own in the 'drawing' column"
            )
            raise CellError(message, cells.index(cell))
        name = name or text
    return as_name(name, column)


def _strokes(
    columns: dict[str, list[str]], edges: list[int], numbers: Numbers, milliseconds: float
) -> list[Stroke]:
    x, y, t = columns["x"], columns["y"], columns.get("t", [])
    timed = any(t)
    points = numbers.read(x + y + t if timed else x + y).reshape(-1, len(x)).T
    if timed and milliseconds != 1:
        with np.errstate(over="ignore"):
            points[:, 2] *= milliseconds
    strokes = []
    named = any(columns.get("stroke", ()))
    for name, runs in _runs_by_stroke(columns.get("stroke", ("",) * len(x)), edges):
        rows = [index for run in runs for index in run] if runs[1:] else runs[0]
        if len(rows) == 1 and not (x[rows[0]] + y[rows[0]]).strip():
            if name:
                strokes.append(np.empty((0, 2)))
            continue
        if named and not name:
            raise CellError("the row does not say which stroke it belongs to", rows[0])
        width = 3 if timed and any(t[index] for index in rows) else 2
        order = _by_point(rows, columns["point"]) if "point" in columns else _by_time(rows, points)
        part = slice(order.start, order.stop) if isinstance(order, range) else list(order)
        strokes.append(points[part, :width].copy())
    return strokes


def _runs_by_stroke(names: Sequence[str], edges: list[int]) -> list[tuple[str, list[range]]]:
    """Strokes in the order of their numbers or, if they have other names, of their first rows."""
    strokes: dict[str, list[range]] = {}
    for start, end in pairwise(edges):
        for name, run in groupby(names[start:end]):
            rows = range(start, start + len(list(run)))
            strokes.setdefault(name.strip(), []).append(rows)
            start = rows.stop
    try:
        return sorted(strokes.items(), key=lambda stroke: float(stroke[0].replace(",", ".")))
    except ValueError:
        return list(strokes.items())


def _by_time(rows: Sequence[int], points: Stroke) -> Sequence[int]:
    """Neighbouring rows keep their order, unless their times only fall. Others go by their times."""
    times = points[list(rows), 2] if points.shape[1] == 3 else np.array([np.nan])
    if isinstance(rows, range):
        return list(rows[::-1]) if times[0] > times[-1] and (times[1:] <= times[:-1]).all() else rows
    if np.isnan(times).any():
        message = "this stroke's rows lie apart, and there is no 'point' or 't' to put them in order by"
        raise CellError(message, rows[0])
    return [rows[index] for index in np.argsort(times, kind="stable")]


@cache
def _counting(bits: int) -> list[str]:
    return [str(number) for number in range(1, 2**bits)]


def _by_point(rows: Sequence[int], numbering: list[str]) -> Sequence[int]:
    if (
        isinstance(rows, range)
        and numbering[rows.start : rows.stop] == _counting(len(rows).bit_length())[: len(rows)]
    ):
        return rows
    by_number: dict[float, int] = {}
    for index in rows:
        try:
            number = float(numbering[index].replace(",", "."))
        except ValueError:
            raise CellError(f"the point is {quoted(numbering[index])}, not a number", index) from None
        if by_number.setdefault(number, index) != index:
            raise CellError(f"point {number:g} comes twice in one stroke of one drawing", index)
    return [by_number[number] for number in sorted(by_number)]
