"""`airglyph recognize`"""

import json
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from itertools import chain, tee
from typing import TYPE_CHECKING, Annotated

import typer

from airglyph.cli import options
from airglyph.cli.console import print_refusal, showing_progress
from airglyph.plain_text import printable
from airglyph.progress import track
from airglyph_protocol.errors import InputError

if TYPE_CHECKING:
    from airglyph.recognizers.recognizer import Recognizer
    from airglyph_protocol.drawing import Drawing


def recognize(
    data: options.DataArgument,
    model: options.ModelOption = None,
    library: options.LibraryOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON a drawing.")] = False,
    line: Annotated[
        bool, typer.Option("--line", help="Each drawing is a line of symbols, perhaps at a slant.")
    ] = False,
    early: Annotated[
        bool, typer.Option("--early", help="Feed the points one by one, and print the first decision.")
    ] = False,
    method: options.MethodOption = None,
    hidden: options.HiddenOption = None,
    members: options.MembersOption = None,
    combine: options.CombineOption = None,
    turn: options.TurnOption = None,
    data_dir: options.DataDirOption = None,
) -> None:
    """Print five candidates for each drawing."""
    from airglyph_capture.drawings import read_each

    if early and line:
        raise InputError("give --early or --line, not both")
    chosen = options.chosen_method(method, hidden, members, combine, turn)
    items = read_each(data, data_dir)
    first = next(items)  # a broken file is reported before any model is fitted
    recognizer = options.chosen_recognizer(model, library, chosen)
    # On a terminal the answers themselves show progress. A pipe's reader may be printing there too.
    with showing_progress() if _writing_to_a_file() else nullcontext():
        drawings = track(chain([first], items), "Recognising")
        if early:
            from airglyph.cli.early import print_decisions

            print_decisions(recognizer, drawings, as_json)
        elif line:
            from airglyph.cli.recognize_lines import print_lines

            print_lines(recognizer, drawings, as_json)
        else:
            _print_answers(recognizer, drawings, as_json)


def _writing_to_a_file() -> bool:
    return sys.stdout.seekable() and not sys.stdout.isatty()


def _print_answers(recognizer: "Recognizer", items: "Iterable[Drawing | InputError]", as_json: bool) -> None:
    import msgspec

    drawings, originals = tee(items)
    for drawing, answer in zip(originals, recognizer.recognize_all(drawings), strict=True):
        if isinstance(answer, InputError):
            print_refusal(answer, as_json)
        elif as_json:
            print(json.dumps(msgspec.to_builtins(answer)))
        elif not isinstance(drawing, InputError):
            ranking = ", ".join(f"{c.label} {c.score:.2f}" for c in answer.candidates)
            print(
                printable(f"{drawing.source}: {'unknown; nearest are ' if answer.unknown else ''}{ranking}")
            )
