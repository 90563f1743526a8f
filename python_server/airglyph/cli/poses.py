"""`airglyph poses`"""

from pathlib import Path
from typing import Annotated

import typer

from airglyph.cli import options
from airglyph.loading import DEFAULT_LIBRARY
from airglyph_protocol.errors import InputError

_DISTANCES = (0.3, 0.6, 1.0, 1.5)
_NEAREST, _FURTHEST = 0.1, 5.0


def poses(
    labels: Annotated[list[str], typer.Argument(metavar="LABEL...", help="The symbols to draw, in order.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write to.")],
    library: options.LibraryOption = None,
    distance: Annotated[
        list[float] | None,
        typer.Option(
            metavar="METRES", help="From the controller to the board; may repeat. [default: 0.3, 0.6, 1, 1.5]"
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The same seed gives the same files.")] = 1,
) -> None:
    """Write simulated controller poses for the headless Unity rig: a file for each pen and distance."""
    from airglyph.evaluation.poses import simulated_session, write_poses
    from airglyph.ink.hand import Control, Hand
    from airglyph.libraries.library import load_library

    known = load_library(library or DEFAULT_LIBRARY)
    for label in labels:
        if label not in known.symbols:
            raise InputError(f"{known.name} has no symbol {label!r}; it has {', '.join(known.symbols)}")
    distances = distance or _DISTANCES
    if not all(_NEAREST <= metres <= _FURTHEST for metres in distances):
        raise InputError(f"--distance takes metres from {_NEAREST:g} to {_FURTHEST:g}")
    for control in Control:
        for metres in distances:
            path = output / f"{control.lower()}-{metres:g}m.jsonl.gz"
            hand = Hand(control, metres, size=0.22)
            write_poses(simulated_session((known.symbols[label] for label in labels), hand, seed), path)
            print(path)
