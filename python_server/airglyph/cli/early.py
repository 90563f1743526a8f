"""`--early` on `recognize` and `evaluate`."""

import json
from collections.abc import Iterable, Sequence
from itertools import tee
from pathlib import Path

import msgspec

from airglyph.cli.console import print_refusal, print_written, showing_progress
from airglyph.evaluation.splits import Split
from airglyph.plain_text import printable
from airglyph.recognizers.early.estimator import Decision, EarlyRecognizer
from airglyph.recognizers.recognizer import Recognizer
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError


def print_decisions(recognizer: Recognizer, items: Iterable[Drawing | InputError], as_json: bool) -> None:
    """Print each drawing's first decision beside the answer for all of it, or its error."""
    if (early := recognizer.early_) is None:
        raise InputError("this model cannot recognise unfinished ink; `train --early` makes one that can")
    drawings, originals = tee(items)
    for drawing, answer in zip(originals, recognizer.recognize_all(drawings), strict=True):
        try:
            decision = _decide(early, drawing)
            if isinstance(answer, InputError):
                raise answer
        except InputError as error:
            print_refusal(error, as_json, early=None)
            continue
        if as_json:
            print(json.dumps(msgspec.to_builtins(answer) | {"early": decision and decision._asdict()}))
        elif isinstance(drawing, Drawing):
            total = sum(map(len, drawing.strokes))
            said = f"{decision.label} after {decision.points} of {total} points" if decision else "never sure"
            finished = "unknown" if answer.unknown else answer.candidates[0].label
            print(printable(f"{drawing.source}: {said}; when finished, {finished}"))


def _decide(early: EarlyRecognizer, drawing: Drawing | InputError) -> Decision | None:
    if isinstance(drawing, InputError):
        raise drawing
    return early.decide(drawing)


def evaluate_early(drawings: Sequence[Drawing], split: Split, as_json: bool, plot: Path | None) -> None:
    from airglyph.evaluation import earliness

    with showing_progress():
        results = earliness.cross_validate(drawings, split)
    if as_json:
        print(json.dumps({name: [row._asdict() for row in rows] for name, rows in results.items()}))
    else:
        print(earliness.table(results))
    if plot is not None:
        earliness.save_plot(results, plot)
        print_written(plot)
