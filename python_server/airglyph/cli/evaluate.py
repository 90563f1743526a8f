"""`airglyph evaluate`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from airglyph.cli.console import print_written, printable, showing_progress
from airglyph.cli.options import (
    CombineOption,
    DataArgument,
    DataDirOption,
    MembersOption,
    MethodOption,
    TurnOption,
    chosen_method,
)
from airglyph.progress import track
from airglyph_protocol.errors import InputError

if TYPE_CHECKING:
    from airglyph.evaluation.experiment import Experiment
    from airglyph_protocol.drawing import Drawing


def evaluate(
    data: DataArgument,
    folds: Annotated[int, typer.Option(min=2, metavar="N", help="How many folds.")] = 8,
    by_writer: Annotated[
        bool, typer.Option("--by-writer", help="Test only on writers that the model has not seen.")
    ] = False,
    per_label: Annotated[
        int | None, typer.Option(min=2, metavar="N", help="Use at most N drawings a label (the paper: 96).")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Deals the drawings another way.")] = 0,
    method: MethodOption = None,
    hidden: Annotated[
        list[str] | None,
        typer.Option(metavar="N,N", help="deep-elm: neurons in each hidden layer. Repeat it to compare."),
    ] = None,
    members: MembersOption = None,
    combine: CombineOption = None,
    turn: TurnOption = None,
    rotations: Annotated[
        bool | None,
        typer.Option(help="deep-elm: only with rotations (DB1), or only without. [default: both]"),
    ] = None,
    paper: Annotated[
        bool, typer.Option("--paper", help="Every size in the paper's Tables 1-3, with 10 members. Slow.")
    ] = False,
    bulls_eye: Annotated[
        bool, typer.Option("--bulls-eye", help="Test both methods of `similar`, in place of a recogniser.")
    ] = False,
    runs: Annotated[
        bool,
        typer.Option("--runs", help="Turn runs of symbols together, and read them alone and in context."),
    ] = False,
    early: Annotated[
        bool, typer.Option("--early", help="Test both methods of recognising unfinished ink, against t.")
    ] = False,
    plot: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.png", help="With --bulls-eye, --early, --runs or signatures: also draw the results."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of the tables.")] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a page with the confusions drawn.")
    ] = None,
    data_dir: DataDirOption = None,
) -> None:
    """Cross-validate a method on labelled drawings."""

    def read() -> "list[Drawing]":
        from airglyph.evaluation.splits import cap_per_label
        from airglyph_capture.drawings import read_drawings

        if plot is not None:
            from airglyph.libraries.sheets import picture_format

            picture_format(plot)  # a wrong name is refused before the work
        with showing_progress():
            drawings = list(track(read_drawings(data, data_dir), "Reading drawings"))
        return drawings if per_label is None else cap_per_label(drawings, per_label, seed)

    if early and any(
        (bulls_eye, runs, method, hidden, members, combine, turn, rotations is not None, paper, report)
    ):
        raise InputError("--early takes only --folds, --by-writer, --per-label, --seed, --json and --plot")
    if runs and any(
        (bulls_eye, method == "signature", hidden and len(hidden) > 1, rotations is not None, paper, report)
    ):
        raise InputError("--runs tests one method for symbols, and draws with --plot, not --report")
    if bulls_eye:
        if any((method, hidden, members, combine, turn, rotations is not None, paper, report, folds != 8)):
            raise InputError("--bulls-eye takes only --by-writer, --per-label, --seed, --json and --plot")
        from airglyph.cli.bulls_eye import evaluate_retrieval

        evaluate_retrieval(data, read(), by_writer, seed, as_json, plot)
        return
    if method == "signature":
        if any((hidden, members, combine, turn, rotations is not None, paper, report, by_writer, folds != 8)):
            raise InputError("--method signature takes only --per-label, --seed, --json and --plot")
        from airglyph.cli.evaluate_signatures import report_on_signatures

        report_on_signatures(data, read(), seed, as_json, plot)
        return
    if plot is not None and not (runs or early):
        raise InputError("--plot goes with --bulls-eye, --early, --runs or --method signature")
    if report is not None and report.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--report writes a web page, so its name must end in .html, unlike {report}")
    if paper and hidden:
        raise InputError("give --paper or --hidden, not both")

    from airglyph.evaluation import experiment, splits
    from airglyph.recognizers.methods import MethodName

    if paper or rotations is not None:
        method = method or MethodName.DEEP_ELM
        if method != MethodName.DEEP_ELM:
            raise InputError(f"--paper and --rotations are settings of deep-elm, not of {method}")
    if paper:
        hidden = [",".join(map(str, size)) for size in experiment.PAPER_SIZES]
        members = experiment.PAPER_MEMBERS if members is None else members
    sizes: list[str | None] = [*hidden] if hidden else [None]
    methods = [chosen_method(method, size, members, combine, turn) for size in sizes]
    drawings = read()
    split = (
        splits.writer_split(drawings, folds) if by_writer else splits.stratified_split(drawings, folds, seed)
    )
    if early:
        from airglyph.cli.early import evaluate_early

        evaluate_early(drawings, split, as_json, plot)
        return
    if runs:
        from airglyph.cli.turned_runs import evaluate_runs

        evaluate_runs(methods[0], drawings, split, seed, as_json, plot)
        return
    with showing_progress():
        results = experiment.run_settings(experiment.settings_for(methods, rotations), drawings, split)
    finished = experiment.Experiment(str(data), drawings, split, by_writer, results)
    if as_json:
        print(json.dumps(finished.as_json()))
    else:
        _print_tables(finished)
    if report is not None:
        from airglyph.evaluation.report import write_report

        write_report(finished, report)
        print_written(report)


def _print_tables(experiment: "Experiment") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from airglyph.evaluation.report_tables import notes, summary, tables

    # Wider than any table, so that a narrow terminal never cuts a figure short.
    console = Console(markup=False, highlight=False, emoji=False, width=200)
    print(f"{experiment.data}: {summary(experiment)}\n")
    for table in tables(experiment):
        columns = (Column(heading, justify="right") for heading in table.rows[0])
        grid = Table(*columns, title=table.title, title_justify="left", box=box.SIMPLE_HEAD, show_edge=False)
        for row in table.rows:
            grid.add_row(*map(printable, row.values()))
        console.print(grid, "")
    print(*notes(experiment), sep="\n")
