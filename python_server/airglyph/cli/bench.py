"""`airglyph bench`"""

import json
import os
import platform
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from airglyph.cli.console import showing_progress
from airglyph.evaluation.bench import BENCHMARKS, run_benchmark
from airglyph.picture_file import picture_format
from airglyph_protocol.errors import InputError


def bench(
    name: Annotated[
        str | None, typer.Argument(help=f"One of {', '.join(BENCHMARKS)}. [default: all but soak]")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON a figure.")] = False,
    plot: Annotated[
        Path | None, typer.Option("--plot", metavar="FILE", help="peers: draw error against latency.")
    ] = None,
) -> None:
    """Measure speed and memory on this machine.

    Real drawings are read from the folder that AIRGLYPH_DATA names. Without it they are simulated.
    """
    if name is not None and name not in BENCHMARKS:
        raise InputError(f"there is no benchmark {name!r}; choose from {', '.join(BENCHMARKS)}")
    if plot:
        if name not in (None, "peers"):
            raise InputError(f"--plot goes with the peers benchmark, not with {name}")
        picture_format(plot)
    from airglyph.evaluation.bench.corpus import load_corpus

    corpus = load_corpus()
    typer.echo(f"{os.cpu_count()} cores, {platform.machine()}, {corpus.description}", err=as_json)
    for benchmark in [name] if name else [each for each in BENCHMARKS if each != "soak"]:
        typer.secho(f"\n{benchmark}", bold=True, err=as_json)
        options = {"plot": plot} if benchmark == "peers" else {}
        figures = run_benchmark(benchmark, corpus, **options)
        if benchmark == "soak":  # in any other, drawing the bars would be timed too
            with showing_progress():
                figures = iter(list(figures))
        for figure in figures:
            if as_json:
                context = {"benchmark": benchmark, "drawings": corpus.description}
                typer.echo(json.dumps(context | asdict(figure) | {"missed": figure.missed}))
            else:
                row = f"  {figure.name:<62}{figure.value:>10,.2f} {figure.unit:<7}{figure.target}"
                typer.secho(
                    f"{row}  MISSED" if figure.missed else row.rstrip(), fg="red" if figure.missed else None
                )
