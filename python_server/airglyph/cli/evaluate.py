"""`airglyph evaluate`."""

import json
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from airglyph.cli.console import print_written, showing_progress
from airglyph.cli.options import (
    CombineOption,
    DataArgument,
    DataDirOption,
    MembersOption,
    MethodOption,
    TurnOption,
    chosen_method,
)
from airglyph.picture_file import picture_format
from airglyph.progress import track
from airglyph_protocol.errors import InputError

if TYPE_CHECKING:
    from airglyph_protocol.drawing import Drawing

_FOLDS = "--folds --by-writer"
_METHOD = "--method --hidden --members --combine --turn"
_MODES = {
    "--early": f"{_FOLDS} --plot",
    "--runs": f"{_FOLDS} {_METHOD} --plot",
    "--bulls-eye": "--by-writer --plot",
    "--method signature": "--plot",
    "cross-validation": f"{_FOLDS} {_METHOD} --rotations --paper --report",
}
"""Each experiment's own options. The first experiment that is asked for is the one meant."""


def evaluate(
    context: typer.Context,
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
            picture_format(plot)  # a wrong name is refused before the work
        with showing_progress():
            drawings = list(track(read_drawings(data, data_dir), "Reading drawings"))
        return drawings if per_label is None else cap_per_label(drawings, per_label, seed)

    _check_options(context, next(compress(_MODES, (early, runs, bulls_eye, method == "signature", True))))
    if runs and (method == "signature" or len(hidden or ()) > 1):
        raise InputError("--runs tests one method for symbols, at one size")
    if bulls_eye:
        from airglyph.cli.bulls_eye import evaluate_retrieval

        evaluate_retrieval(data, read(), by_writer, seed, as_json, plot)
        return
    if method == "signature":
        from airglyph.cli.evaluate_signatures import report_on_signatures

        report_on_signatures(data, read(), seed, as_json, plot)
        return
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
        from airglyph.evaluation.report_terminal import print_tables

        print_tables(finished)
    if report is not None:
        from airglyph.evaluation.report import write_report

        write_report(finished, report)
        print_written(report)


def _check_options(context: typer.Context, mode: str) -> None:
    """Refuse an option that was typed and that `mode` would pass over."""
    takes = [*_MODES[mode].split(), "--per-label", "--seed", "--json", "--data-dir"]
    for parameter in context.command.params:
        option, source = parameter.opts[0], context.get_parameter_source(parameter.name or "")
        typed = option.startswith("--") and source is not None and source.name == "COMMANDLINE"
        if typed and option not in (mode.split()[0], *takes):
            if others := " or ".join(other for other in _MODES if option in _MODES[other].split()):
                others = f"; {option} goes with {others}"
            raise InputError(f"{mode} takes only {', '.join(takes[:-1])} and {takes[-1]}{others}")
