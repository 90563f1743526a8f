"""`airglyph train`"""

import time
from pathlib import Path
from typing import Annotated

import typer

from airglyph.cli import options
from airglyph.cli.console import showing_progress
from airglyph.progress import track
from airglyph.recognizers.early.methods import EarlyMethod
from airglyph_protocol.errors import InputError


def train(
    data: options.DataArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    method: options.MethodOption = None,
    hidden: options.HiddenOption = None,
    members: options.MembersOption = None,
    combine: options.CombineOption = None,
    turn: options.TurnOption = None,
    early: Annotated[bool, typer.Option("--early", help="Also learn to recognise unfinished ink.")] = False,
    early_method: Annotated[
        EarlyMethod | None, typer.Option(help="Implies --early. The paper's is segments. [default: stopping]")
    ] = None,
    data_dir: options.DataDirOption = None,
) -> None:
    """Fit a model to labelled drawings."""
    from airglyph.recognizers.model_file import check_replaceable, save_model
    from airglyph_capture.drawings import read_drawings

    started = time.perf_counter()
    chosen = options.chosen_method(method, hidden, members, combine, turn)
    early_method = early_method or (EarlyMethod.STOPPING if early else None)
    recognizer = chosen.build()
    if early_method and recognizer.biometric:
        raise InputError("--early is for symbols: it would keep a person's ink after they are removed")
    check_replaceable(output)
    with showing_progress():
        drawings = list(track(read_drawings(data, data_dir), "Reading drawings"))
        recognizer.fit(drawings)
        if early_method:
            recognizer.early_ = early_method.fit(drawings, recognizer.symbols_)
    save_model(recognizer, output)
    typer.echo(
        f"Fitted {chosen.name} in {time.perf_counter() - started:.1f} s "
        f"(drawings: {len(drawings):,}, labels: {len(recognizer.classes_):,}) and wrote {output}"
    )
