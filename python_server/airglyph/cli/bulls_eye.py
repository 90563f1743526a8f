"""`airglyph evaluate --bulls-eye`"""

import json
from dataclasses import asdict
from pathlib import Path

from airglyph.cli.console import print_written, showing_progress
from airglyph.evaluation import bulls_eye_report
from airglyph.evaluation.bulls_eye import bulls_eye
from airglyph.plain_text import printable
from airglyph.recognizers.retrieval.methods import Retrieval
from airglyph_protocol.drawing import Drawing


def evaluate_retrieval(
    data: Path, drawings: list[Drawing], by_writer: bool, seed: int, as_json: bool, plot: Path | None
) -> None:
    """Test each retrieval method with the same queries."""
    with showing_progress():
        results = {str(method): bulls_eye(method.build(), drawings, by_writer, seed) for method in Retrieval}
    among = f"{results[Retrieval.FEATURES].queries:,} queries among {len(drawings):,} drawings"
    if as_json:
        rows = [{"method": method, **asdict(result)} for method, result in results.items()]
        about = {"data": str(data), "drawings": len(drawings), "by_writer": by_writer}
        print(json.dumps({**about, "results": rows}))
    else:
        print(printable(f"{data}: {among}{', each among other writers' if by_writer else ''}"))
        print("", bulls_eye_report.table(results), sep="\n")
    if plot is not None:
        bulls_eye_report.save_curves({f"{data.name}: {among}": results}, plot)
        print_written(plot)
