"""`airglyph bench`: the product's speed and memory, through each interface that users call."""

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from airglyph.evaluation.bench.corpus import Corpus
    from airglyph.evaluation.bench.figure import Figure

BENCHMARKS = (
    "start",
    "latency",
    "teaching",
    "classroom",
    "grouping",
    "early",
    "series",
    "lines",
    "signatures",
    "commands",
    "estimators",
    "messages",
    "views",
    "datasets",
    "formats",
    "similar",
    "scale",
    "solver",
    "ensemble",
    "peers",
    "unity",
    "bombs",
    "soak",
)
"""Each is a module of this package with a function `measure(corpus)` that yields figures."""


def run_benchmark(name: str, corpus: "Corpus", **options: object) -> Iterator["Figure"]:
    yield from import_module(f"{__name__}.{name}").measure(corpus, **options)
