"""An experiment's tables on a terminal."""

from rich import box
from rich.console import Console
from rich.table import Column, Table

from airglyph.evaluation.experiment import Experiment
from airglyph.evaluation.report_tables import notes, summary, tables
from airglyph.plain_text import printable


def print_tables(experiment: Experiment) -> None:
    # Wider than any table, so that a narrow terminal never cuts a figure short.
    console = Console(markup=False, highlight=False, emoji=False, width=200)
    print(printable(f"{experiment.data}: {summary(experiment)}"), end="\n\n")
    for table in tables(experiment):
        columns = (Column(heading, justify="right") for heading in table.rows[0])
        grid = Table(*columns, title=table.title, title_justify="left", box=box.SIMPLE_HEAD, show_edge=False)
        for row in table.rows:
            grid.add_row(*map(printable, row.values()))
        console.print(grid, "")
    print(*notes(experiment), sep="\n")
