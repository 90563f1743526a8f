"""`airglyph board`. It only reads the store, so a server may be running."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from airglyph.cli.options import DataDirOption, existing_data_dir
from airglyph.plain_text import printable
from airglyph_protocol.errors import InputError

if TYPE_CHECKING:
    from airglyph_capture.boards import BoardStore

board = typer.Typer(help="List boards, and save one as a figure.", no_args_is_help=True)


@board.command("list")
def list_boards(data_dir: DataDirOption = None) -> None:
    """List the boards in the data folder."""
    with _store(data_dir) as store:
        summaries = store.summaries()
    for name, items, locked in summaries:
        print(printable(f"{name:24}  {items:6,} item{'s' * (items != 1)}{'  locked' * locked}"))
    if not summaries:
        print("No boards.")


@board.command()
def save(
    name: Annotated[str, typer.Argument(metavar="BOARD", help="As `list` shows it, such as main.")],
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Each ends in .svg, .png or .json.")],
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False,
    data_dir: DataDirOption = None,
) -> None:
    """Save a board as pictures, or as its symbols and what joins them."""
    from airglyph.classroom.board_figure import figure_of
    from airglyph.classroom.figure import FORMATS
    from airglyph_capture.atomic import write_atomically

    formats = {file: file.suffix.lower().removeprefix(".") for file in files}
    for file, format in formats.items():
        if format not in FORMATS:
            raise InputError(f"{file}: its name must end in one of .{', .'.join(FORMATS)}")
        if file.exists() and not force:
            raise InputError(f"{file} already exists; choose another name, or add --force")
    with _store(data_dir) as store:
        if name not in (known for known, _, _ in store.summaries()):
            raise InputError(f"there is no board {name!r}; see `airglyph board list`")
        figure = figure_of(store.board(name))
    for file, format in formats.items():
        with write_atomically(file) as output:
            output.write(figure.export(format))
        print(printable(f"Saved {file}"))


@contextmanager
def _store(data_dir: Path | None) -> Iterator["BoardStore"]:
    from airglyph_capture.boards import FILE_NAME, FORMAT_VERSION, BoardStore, open_boards
    from airglyph_capture.database import read_database

    if (path := existing_data_dir(data_dir) / FILE_NAME).exists():
        with read_database(path, FORMAT_VERSION) as connection:
            yield BoardStore(connection)
    else:
        with open_boards(None) as empty:
            yield empty
