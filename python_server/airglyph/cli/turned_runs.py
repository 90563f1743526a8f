"""`airglyph evaluate --runs`"""

import json
from collections.abc import Sequence
from pathlib import Path

from airglyph.cli.console import print_written, showing_progress
from airglyph.evaluation.splits import Split
from airglyph.evaluation.turned_runs import MOST_RADIANS, save_errors, turned_run_errors
from airglyph.recognizers.methods import Method
from airglyph_protocol.drawing import Drawing


def evaluate_runs(
    method: Method, drawings: Sequence[Drawing], split: Split, seed: int, as_json: bool, plot: Path | None
) -> None:
    with showing_progress():
        errors = turned_run_errors(method.build(), drawings, split, seed)
    if as_json:
        print(json.dumps({"method": method.name, "drawings": len(drawings), "errors": errors}))
    else:
        print(f"{method.name} on {len(drawings):,} drawings, turned by up to {MOST_RADIANS:g} radian\n")
        print(f"{'Read':<30}{'Error %':>8}")
        print(*(f"{name:<30}{error:>8.2f}" for name, error in errors.items()), sep="\n")
    if plot is not None:
        save_errors({method.name: errors}, plot)
        print_written(plot)
