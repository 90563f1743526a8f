"""All that is looked at, on small input, usual input and ten times that: pictures, reports and the page."""

import warnings
from collections.abc import Iterator
from importlib.util import find_spec

from airglyph.evaluation.bench.commands import FEW, SOME, STORED, STROKES, SYMBOLS, Command, run_commands
from airglyph.evaluation.bench.commands_inputs import LEAST_DRAWINGS, stocked
from airglyph.evaluation.bench.corpus import Corpus
from airglyph.evaluation.bench.figure import Figure, sizes_around

PICTURES = (
    Command("demo", "--library {0.library} -o {0.folder}/demo", "symbols", (3,)),
    Command("library show", "{0.library} -o {0.folder}/library.png", *SYMBOLS),
    Command("board save", "main {0.folder}/board.png --data-dir {0.board}", *STROKES, " as PNG"),
    Command("board save", "main {0.folder}/board.svg --data-dir {0.board}", *STROKES, " as SVG"),
    Command("dataset show", f"{STORED} --sheet {{0.folder}}/sheet.png", *SOME, " --sheet"),
    Command("study check", "{0.study} --sheet {0.folder}/prompts.png", note=" --sheet"),
    Command("study report", f"{STORED} -o {{0.folder}}/dataset.html", *SOME),
    Command("evaluate", "{0.data} --folds 2 --report {0.folder}/folds.html", *FEW, " --report"),
    Command(
        "evaluate --bulls-eye",
        "{0.data} --plot {0.folder}/curves.png",
        "drawings",
        sizes_around(LEAST_DRAWINGS)[1:],
        " --plot",
    ),
)


def measure(corpus: Corpus) -> Iterator[Figure]:
    with stocked(corpus) as stock:
        yield from run_commands(PICTURES, stock)
        if find_spec("playwright") is None:
            warnings.warn("playwright is not installed, so the page is left out", stacklevel=1)
            return
        from airglyph.evaluation.bench.views_page import visit_all

        yield from visit_all(stock)
