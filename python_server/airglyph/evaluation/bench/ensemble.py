"""The paper's best classifier at the paper's size: ten members of (600,10000)."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from airglyph.evaluation.bench.corpus import Corpus
from airglyph.evaluation.bench.figure import Figure, milliseconds_each
from airglyph.evaluation.bench.processes import run_command, serving
from airglyph_capture.jsonl import write_jsonl
from airglyph_protocol.client import Client

PAPER_OPTIONS = ("--method", "deep-elm", "--hidden", "600,10000", "--members", "10")


def measure(corpus: Corpus) -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        data, model = Path(folder, "drawings.jsonl"), Path(folder, "model")
        write_jsonl(corpus.train, data)
        seconds, megabytes = run_command("train", data, "-o", model, *PAPER_OPTIONS)
        yield Figure("Ten members of (600,10000), training", seconds, "s")
        yield Figure("Ten members of (600,10000), peak memory", megabytes, "MB", at_most=3000)
        paper = _median_milliseconds(corpus, "--model", model)
    yield Figure("Ten members of (600,10000), strokes, socket, median", paper, "ms")
    ours = _median_milliseconds(corpus)
    yield Figure("The default method and library, the same", ours, "ms")
    yield Figure("Its speed against the ten members", paper / ours, "x", at_least=10)


def _median_milliseconds(corpus: Corpus, *options: object) -> float:
    with serving(*options) as server, Client(server.address) as client:
        return median(milliseconds_each(client.recognize, corpus.test[:500]))
