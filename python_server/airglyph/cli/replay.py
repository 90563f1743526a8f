"""`airglyph replay`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from airglyph.cli import options
from airglyph.cli.console import showing_progress
from airglyph_protocol import DEFAULT_TIMEOUT
from airglyph_protocol.errors import InputError


class Pace(StrEnum):
    FAST = "fast"
    RECORDED = "recorded"


def replay(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A file from `serve --record`, or labelled DATA.")
    ],
    address: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="A running server to ask. [default: start one]"),
    ] = None,
    library: options.LibraryOption = None,
    model: options.ModelOption = None,
    method: options.MethodOption = None,
    hidden: options.HiddenOption = None,
    members: options.MembersOption = None,
    combine: options.CombineOption = None,
    turn: options.TurnOption = None,
    pace: Annotated[Pace, typer.Option(help="Flat out, or with the recorded pauses.")] = Pace.FAST,
    min_accuracy: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE",
            help="From 0 to 1; less is a regression. [default: 1 for a recording, 0.8 for labelled drawings]",
        ),
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a JUnit XML report.")] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long to wait for each reply.")
    ] = DEFAULT_TIMEOUT,
    data_dir: options.DataDirOption = None,
) -> None:
    """Play a recording or labelled drawings through a socket; exit with 1 on a regression.

    A recording is played against the library or model that served it, unless the options name another.
    """
    from airglyph.evaluation.replay_file import replay_file
    from airglyph.evaluation.replay_report import summarise, write_report

    if junit and junit.exists() and any(p and p.exists() and junit.samefile(p) for p in (file, model)):
        raise InputError(f"--junit would overwrite {junit}, which this replay reads")
    given = (method, hidden, members, combine, turn)
    with showing_progress():
        result = replay_file(
            file,
            address=address,
            model=model,
            library=library,
            method=options.chosen_method(*given) if any(option is not None for option in given) else None,
            paced=pace is Pace.RECORDED,
            min_accuracy=min_accuracy,
            timeout=timeout,
            data_dir=data_dir,
        )
    print(summarise(result))
    if junit:
        write_report(result, junit)
    raise typer.Exit(int(result.regressed))
