"""`train` and `recognize` at their defaults; the commands from start to exit."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from airglyph.evaluation.bench.corpus import PER_LABEL, Corpus
from airglyph.evaluation.bench.figure import Figure, timed
from airglyph.evaluation.bench.processes import run_command
from airglyph.recognizers.methods import Method
from airglyph_capture.jsonl import write_jsonl


def measure(corpus: Corpus) -> Iterator[Figure]:
    seconds = median(timed(lambda: Method().build().fit(corpus.train))[0] for _ in range(3))
    yield Figure(f"Fitting {len(corpus.train):,} drawings, in Python", seconds, "s", at_most=3)
    with TemporaryDirectory() as folder:
        data, model = Path(folder, "drawings.jsonl"), Path(folder, "model")
        for drawings in (corpus.train[::PER_LABEL], corpus.train):
            write_jsonl(drawings, data)
            yield Figure(
                f"train, {len(drawings):,} drawings", run_command("train", data, "-o", model)[0], "s"
            )
        for drawings in (corpus.test[:10], (corpus.test * 20)[:10_000]):
            write_jsonl(drawings, data)
            seconds, _ = run_command("recognize", data, "--model", model, "--json")
            yield Figure(f"recognize, {len(drawings):,} drawings", seconds, "s")
