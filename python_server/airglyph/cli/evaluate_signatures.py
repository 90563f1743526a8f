"""`airglyph evaluate --method signature`"""

import json
from dataclasses import asdict
from pathlib import Path

from airglyph.cli.console import print_written, showing_progress
from airglyph.evaluation.signatures import evaluate_signatures
from airglyph.evaluation.signatures_report import save_cip_curves, summary
from airglyph.plain_text import printable
from airglyph_protocol.drawing import Drawing


def report_on_signatures(
    data: Path, drawings: list[Drawing], seed: int, as_json: bool, plot: Path | None
) -> None:
    with showing_progress():
        experiment = evaluate_signatures(drawings, seed)
    if as_json:
        print(json.dumps({"data": str(data), **asdict(experiment)}))
    else:
        print(printable(f"{data}: {experiment.signatures:,} signatures of {experiment.people:,} people"))
        print("", summary(experiment), sep="\n")
    if plot is not None:
        save_cip_curves(experiment, plot)
        print_written(plot)
