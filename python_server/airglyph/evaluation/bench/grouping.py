"""Grouping, stroke by stroke, on boards composed from drawings of single symbols."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from airglyph.evaluation.bench.corpus import Corpus, real_set
from airglyph.evaluation.bench.figure import Figure, percentiles
from airglyph.evaluation.composed_boards import compose_boards
from airglyph.evaluation.grouping_score import reader, score_grouping
from airglyph.libraries.fitting import fit_library, simulate
from airglyph.libraries.library import Library, load_library
from airglyph.progress import track
from airglyph.recognizers.methods import Method
from airglyph_protocol.drawing import Drawing

SETS = (("mit_circuits", "electrical"), ("mit_circuits", "technical"), ("logic_gates", "logic"))
"""A folder under `AIRGLYPH_DATA`, and the library that reads it."""

LAYOUTS = 3
"""Each drawing is on this many boards."""

_SIMULATED = 240


def measure(corpus: Corpus) -> Iterator[Figure]:
    recognitions, milliseconds = [], []
    for folder, name in SETS:
        library = load_library(name)
        source, drawings = _drawings(folder, library)
        rng = np.random.default_rng(0)
        boards = [board for _ in range(LAYOUTS) for board in compose_boards(drawings, rng)]
        read = partial(reader, fit_library(library, Method()))
        score = score_grouping(track(boards, "Grouping"), read, wires=True)
        for title, right, among, target in [
            ("symbols with their own strokes", score.symbols, score.symbols, 90),
            ("wires found", score.wires, score.wires, None),
            ("sure symbols that are right", score.sure_symbols, score.sure_symbols, None),
            ("symbols sure and right", score.sure_symbols, score.symbols, None),
            ("sure wires that are right", score.sure_wires, score.sure_wires, None),
        ]:
            share = 100 * sum(right) / max(len(among), 1)
            yield Figure(f"{source}, {name}: {title}", share, "%", at_least=target)
        recognitions += score.recognitions
        milliseconds += score.milliseconds
    yield Figure("Recognitions for a new stroke, mean", float(np.mean(recognitions)), "")
    yield Figure("Recognitions for a new stroke, most", max(recognitions), "")
    yield from percentiles("A new stroke, with its recognitions", milliseconds)


def _drawings(folder: str, library: Library) -> tuple[str, list[Drawing]]:
    """Where they come from, and the set's test drawings; simulated ones if the set is not there."""
    if drawings := real_set(folder, "test"):
        return folder, drawings
    return "Simulated", simulate(library, _SIMULATED // len(library.symbols), seed=2)
