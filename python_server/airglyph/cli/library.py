"""`airglyph library`: see, make and check symbol libraries."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from airglyph.cli.console import showing_progress
from airglyph.loading import DEFAULT_LIBRARY
from airglyph.picture_file import picture_format
from airglyph.plain_text import counted, printable
from airglyph.recognizers.methods import Method

library = typer.Typer(help="See, make and check symbol libraries.", no_args_is_help=True)

_NAMES = "A shipped library or a folder of SVG files, or several joined by commas."
_Library = Annotated[str, typer.Argument(metavar="LIBRARY", help=_NAMES)]


@library.command("list")
def list_(name: Annotated[str | None, typer.Argument(metavar="LIBRARY", help=_NAMES)] = None) -> None:
    """List the shipped libraries, or the symbols of one library."""
    from airglyph.libraries.library import freedoms, load_library, shipped_libraries

    rows: list[tuple[str, ...]]
    if name is None:
        shipped = map(load_library, shipped_libraries())
        rows = [(each.name, counted(len(each.symbols), "symbol"), each.title) for each in shipped]
    else:
        rows = [
            (
                symbol.label,
                counted(len(symbol.forms), "form"),
                freedoms(symbol.turn, symbol.mirror),
                symbol.title,
            )
            for symbol in load_library(name).symbols.values()
        ]
    _print_table(rows)


@library.command()
def show(
    name: _Library = DEFAULT_LIBRARY,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .png, .svg or .pdf. [default: LIBRARY.png]"),
    ] = None,
) -> None:
    """Draw a contact sheet of a library's symbols."""
    from airglyph.libraries.library import load_library
    from airglyph.libraries.sheets import save_contact_sheet

    with showing_progress():
        symbols = load_library(name)
    path = output or _unused(symbols.name)
    save_contact_sheet(symbols, path)
    print(f"Drew {counted(len(symbols.symbols), 'symbol')} in {path}.")


@library.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="SVG files already in it are listed.")],
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The library's name for people.")] = None,
    include: Annotated[
        str | None, typer.Option(metavar="LIBRARY", help="Libraries to build on, joined by commas.")
    ] = None,
) -> None:
    """Make a folder with a commented manifest."""
    from airglyph.libraries.editing import new_library

    with showing_progress():
        path = new_library(folder, title, include)
    print(f"Wrote {path}. Add symbols with `airglyph library add FOLDER FILE.svg`.")


@library.command()
def add(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="Your library.")],
    files: Annotated[
        list[Path], typer.Argument(metavar="SVG", help="The files to copy in, or folders of them.")
    ],
    label: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="A label in use gains a form. [default: the file's name]"),
    ] = None,
    turn: Annotated[bool | None, typer.Option(help="Whether it is the same symbol when turned.")] = None,
    mirror: Annotated[bool | None, typer.Option(help="Whether it is the same symbol when mirrored.")] = None,
) -> None:
    """Copy SVG files into a library, as new symbols or as further forms."""
    from airglyph.libraries.editing import add_forms
    from airglyph.libraries.library import freedoms, svg_files

    svgs = [svg for path in files for svg in (path.is_dir() and svg_files(path)) or [path]]
    for added in add_forms(folder, svgs, label, turn, mirror):
        print(
            f"{added.file.name} is form {added.form} of {added.label} ({freedoms(added.turn, added.mirror)})."
        )


@library.command()
def check(
    name: _Library = DEFAULT_LIBRARY,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Draw the pairs in a .png, .svg or .pdf."),
    ] = None,
) -> None:
    """Name the pairs that are confused in simulated drawings."""
    from airglyph.libraries.confusions import CONFUSED_SHARE, PER_SYMBOL, find_confusions
    from airglyph.libraries.fitting import fit_library
    from airglyph.libraries.library import load_library
    from airglyph.libraries.sheets import save_pairs

    if output is not None:
        picture_format(output)
    with showing_progress():
        symbols = load_library(name)
        if len(symbols.symbols) == 1:
            print(f"{symbols.name} has one symbol, so there is no pair to confuse.")
            return
        found = find_confusions(symbols, fit_library(symbols, Method()))
    print(
        f"{symbols.name}: {found.right / found.drawings:.1%} of {found.drawings:,} simulated drawings were "
        f"recognised ({PER_SYMBOL} a symbol). Expect more errors on real ones."
    )
    if found.pairs:
        print("\nThese pairs will be confused:")
        _print_table(
            [
                (
                    f"  {' and '.join(pair.labels)}",
                    f"{pair.share:.0%} of their drawings were taken for the other",
                )
                for pair in found.pairs
            ]
        )
        print("\nMake them differ more, stop one turning or mirroring, or make them forms of one symbol.")
    else:
        print(f"No pair was confused in {CONFUSED_SHARE:.0%} or more of its drawings.")
    if output is not None:
        save_pairs(symbols, found.pairs, output)
        print(f"Drew the pairs in {output}.")


def _unused(stem: str) -> Path:
    """`stem.png`, or `stem-2.png` and so on, so that a name nobody chose replaces no file."""
    path, number = Path(f"{stem}.png"), 1
    while path.exists():
        number += 1
        path = Path(f"{stem}-{number}.png")
    return path


def _print_table(rows: Sequence[tuple[str, ...]]) -> None:
    from rich.cells import cell_len, set_cell_size

    plain = [[*map(printable, row)] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*plain, strict=True)]
    for row in plain:
        print("  ".join(map(set_cell_size, row, widths)).rstrip())
