"""`airglyph demo`."""

from pathlib import Path
from typing import Annotated

import typer

from airglyph.cli.console import showing_progress
from airglyph.cli.options import (
    CombineOption,
    HiddenOption,
    LibraryOption,
    MembersOption,
    MethodOption,
    TurnOption,
    chosen_method,
)
from airglyph.loading import DEFAULT_LIBRARY


def demo(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the pictures.")
    ] = Path("airglyph-demo"),
    library: LibraryOption = None,
    method: MethodOption = None,
    hidden: HiddenOption = None,
    members: MembersOption = None,
    combine: CombineOption = None,
    turn: TurnOption = None,
) -> None:
    """Send simulated drawings to a real server, print its candidates and save a picture of each stage."""
    from airglyph.evaluation.demo import ask, describe, simulated_drawings, summarise
    from airglyph.evaluation.demo_pictures import OVERVIEW, save_pictures
    from airglyph.libraries.fitting import fit_library
    from airglyph.libraries.library import load_library
    from airglyph.server.running import running_server
    from airglyph_protocol.client import Client
    from airglyph_protocol.errors import InputError

    settings = chosen_method(method, hidden, members, combine, turn)
    symbols = load_library(library or DEFAULT_LIBRARY)
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {output}: {error.strerror}; give another with -o") from None
    with showing_progress():
        recognizer = fit_library(symbols, settings)
    with running_server(recognizer) as address, Client(address) as client:
        print(f"Serving {symbols.name} ({len(symbols.symbols)} symbols, {settings.name}) on {address}.")
        print("Each drawing is simulated, and is sent as strokes and then as a 1024x768 screenshot.\n")
        trials = [ask(client, drawing) for drawing in simulated_drawings(symbols)]
    print(*map(describe, trials), "", summarise(trials), sep="\n", flush=True)
    with showing_progress():
        save_pictures(trials, symbols, output)
    print(f"Pictures of each stage are in {output}; begin with {output / OVERVIEW}.")
