"""`train` at its defaults on as much data as there is."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from airglyph.evaluation.bench.corpus import Corpus
from airglyph.evaluation.bench.figure import Figure
from airglyph.evaluation.bench.processes import run_command
from airglyph.libraries.fitting import simulate
from airglyph.libraries.library import load_library
from airglyph_capture.jsonl import write_jsonl

_SIMULATED_A_SYMBOL = 700


def measure(corpus: Corpus) -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        if data := corpus.largest:
            name = data.parent.name
        else:
            drawings = simulate(load_library("technical"), _SIMULATED_A_SYMBOL, seed=1)
            write_jsonl(drawings, data := Path(folder, "drawings.jsonl"))
            name = f"{len(drawings):,} simulated drawings"
        seconds, megabytes = run_command("train", data, "-o", Path(folder, "model"))
    yield Figure(f"train, {name}", seconds, "s", at_most=180)
    yield Figure("Its peak memory", megabytes, "MB", at_most=4000)
