"""`train` and `recognize` at their defaults, from start to exit."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from airglyph.evaluation.bench.corpus import PER_LABEL, Corpus
from airglyph.evaluation.bench.figure import Figure
from airglyph.evaluation.bench.processes import run_command
from airglyph_capture.jsonl import write_jsonl


def measure(corpus: Corpus) -> Iterator[Figure]:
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
