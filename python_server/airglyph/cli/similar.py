"""`airglyph similar`"""

import json
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from airglyph.cli import options
from airglyph.cli.console import print_written, showing_progress
from airglyph.cli.windows_paths import typed_path
from airglyph.picture_file import picture_format
from airglyph.plain_text import printable
from airglyph.progress import track
from airglyph.recognizers.methods import Turn
from airglyph.recognizers.retrieval.methods import Retrieval
from airglyph_protocol.errors import InputError

if TYPE_CHECKING:
    from airglyph_protocol.drawing import Drawing


def similar(
    data: options.DataArgument,
    query: Annotated[
        str,
        typer.Argument(
            metavar="QUERY", help="An image, a file of one drawing, or the number of a drawing in DATA."
        ),
    ],
    method: Annotated[Retrieval, typer.Option(help="How drawings are compared.")] = Retrieval.FEATURES,
    count: Annotated[int, typer.Option("-n", "--count", min=1, metavar="N", help="How many to find.")] = 10,
    turn: Annotated[
        Turn, typer.Option(help="features: a turned or mirrored match counts for less, fully, or not at all.")
    ] = Turn.AUTO,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON a drawing found.")] = False,
    sheet: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="SHEET", help="Also draw them, as .png, .svg or .pdf."),
    ] = None,
    data_dir: options.DataDirOption = None,
) -> None:
    """Find the drawings in DATA that are most like QUERY."""
    from airglyph.curation.descriptions import kept_descriptions
    from airglyph.ink.tracing import strokes_or_centre_line

    query_file = typed_path(query)
    if sheet is not None:
        from airglyph.curation.sheets import MAX_DRAWINGS, save_sheet

        picture_format(sheet)
        if count >= MAX_DRAWINGS:
            raise InputError(f"a sheet holds the query and at most {MAX_DRAWINGS - 1} drawings, not {count}")
        if sheet.exists() and any(path.exists() and sheet.samefile(path) for path in (data, query_file)):
            raise InputError(f"the sheet would overwrite {sheet}, which is being read")
    retriever = method.build(turn)
    with showing_progress():
        drawings = _read_numbered(data, data_dir)
    own = _number_in(drawings, query, data) if query.removeprefix("#").isdecimal() else None
    wanted = _read_one(query_file) if own is None else drawings[own]
    try:
        strokes_or_centre_line(wanted)  # a blank query is reported before the collection is described
    except InputError as error:
        raise error.at(wanted.source) from None
    with showing_progress():
        # Nothing of a stored dataset is kept where a withdrawal would not reach it.
        describe = partial(kept_descriptions, retriever) if data.exists() else retriever.describe
        descriptions = describe(list(drawings.values()))
    retriever.fit_described(descriptions[[number != own for number in drawings]])
    (distances,), (indices,) = retriever.kneighbors([wanted], count)
    numbers = [number for number in drawings if number != own]
    found = [(numbers[i], drawings[numbers[i]], d) for i, d in zip(indices, distances.tolist(), strict=True)]

    for number, drawing, distance in found:
        if as_json:
            about = {"label": drawing.label, "writer": drawing.writer, "source": drawing.source}
            print(json.dumps({"number": number, "distance": round(distance, 5), **about}))
        else:
            print(printable(f"{distance:.3f}  #{number:<6} {drawing.label or '':<16} {drawing.source}"))
    if sheet is not None:
        cards = [(drawing, f"#{number}  at {distance:.3f}") for number, drawing, distance in found]
        title = f"Most like {Path(wanted.source).name}, by {method}"
        save_sheet(title, [(wanted, "the query"), *cards], sheet)
        print_written(sheet)


def _read_numbered(data: Path, data_dir: Path | None) -> dict[int, "Drawing"]:
    """A stored dataset's drawings keep the numbers that `dataset show` gives. Others count from 1."""
    from airglyph_capture.datasets import has_dataset, open_dataset
    from airglyph_capture.drawings import read_drawings

    if not data.exists() and has_dataset(str(data), data_dir):
        with open_dataset(str(data), data_dir) as dataset:
            entries = track(dataset.entries(), "Reading drawings")
            if in_use := {entry.number: entry.curated() for entry in entries if entry.in_use}:
                return in_use
    return dict(enumerate(track(read_drawings(data, data_dir), "Reading drawings"), 1))


def _number_in(drawings: dict[int, "Drawing"], query: str, data: Path) -> int:
    by_name = {str(number): number for number in drawings}
    if (number := by_name.get(query.lstrip("#0"))) is None:
        raise InputError(
            f"{data} has no drawing {query} in use; its numbers run from {min(drawings)} to {max(drawings)}"
        )
    if len(drawings) == 1:
        raise InputError(f"{data} has no other drawing to compare it with")
    return number


def _read_one(query: Path) -> "Drawing":
    from airglyph_capture.drawings import read_drawings

    if not query.exists():
        raise InputError(f"QUERY must be a file or a drawing's number, and there is no file {query}")
    first, *more = islice(read_drawings(query), 2)
    if more:
        raise InputError(f"QUERY must hold one drawing, and {query} holds more")
    return first
