"""Finding similar drawings among as many as the paper has: 30 labels of 96."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from airglyph.evaluation.bench.corpus import Corpus
from airglyph.evaluation.bench.figure import Figure, milliseconds_each, percentiles, timed
from airglyph.evaluation.bench.processes import run_command
from airglyph.recognizers.retrieval.methods import Retrieval
from airglyph_capture.jsonl import write_jsonl

DRAWINGS = 2880
_QUERIES = 10


def measure(corpus: Corpus) -> Iterator[Figure]:
    drawings = [*corpus.train, *corpus.test[:-_QUERIES]][:DRAWINGS]
    with TemporaryDirectory() as folder:
        data = Path(folder, "drawings.jsonl")
        write_jsonl(drawings, data)
        for method in Retrieval:
            seconds, retriever = timed(partial(method.build().fit, drawings))
            yield Figure(f"{method}: describing {len(drawings):,} drawings", seconds, "s")
            times = milliseconds_each(retriever.distances, corpus.test[-_QUERIES:])
            yield from percentiles(f"{method}: a query among them", times, median=1000)
            seconds, megabytes = run_command(
                "similar", data, 1, "--method", method, cache=Path(folder, "cache")
            )
            yield Figure(f"{method}: the whole command", seconds, "s")
            yield Figure(f"{method}: its peak memory", megabytes, "MB")
