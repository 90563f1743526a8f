"""The terminal: progress bars on standard error, and lines that are safe to print."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import length_hint
from pathlib import Path
from typing import Any

from airglyph.plain_text import printable
from airglyph.progress import tracked_by
from airglyph_protocol.errors import InputError


def print_refusal(error: InputError, as_json: bool, **more: Any) -> None:
    """The line that stands in place of a drawing's answer. `more` are further keys of its JSON."""
    refusal = {"candidates": [], "unknown": True, **more, "error": str(error)}
    print(json.dumps(refusal) if as_json else printable(str(error)))


def print_written(path: Path) -> None:
    """On standard error, so that JSON on standard output stays whole."""
    print(printable(f"Wrote {path}"), file=sys.stderr)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Draw a bar for each long step inside the block, if standard error is a terminal."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bars = Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )

    def tracker(steps: Iterable[Any], description: str) -> Iterator[Any]:
        task = bars.add_task(description, total=length_hint(steps) or None)
        try:
            for step in steps:
                yield step
                bars.advance(task)
        finally:
            bars.remove_task(task)

    with bars, tracked_by(tracker):
        yield
