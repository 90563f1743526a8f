"""Each estimator, fitted to few drawings, a usual number and ten times that, in a process of its own."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any, TypeAlias

from airglyph.evaluation.bench.commands_inputs import LEAST_DRAWINGS, stocked, varied
from airglyph.evaluation.bench.corpus import Corpus
from airglyph.evaluation.bench.figure import Cost, Figure, by_size, milliseconds_each, sizes_around, timed
from airglyph.evaluation.bench.processes import sampling_memory
from airglyph.recognizers.early.methods import EarlyMethod
from airglyph.recognizers.methods import Method, MethodName
from airglyph.recognizers.model_file import load_model, save_model
from airglyph.recognizers.retrieval.methods import Retrieval
from airglyph_protocol.drawing import Drawing

Drawings: TypeAlias = Sequence[Drawing]
Steps: TypeAlias = Iterator[tuple[str, float]]
"""What was done, and its seconds."""

SIZES = sizes_around(300, LEAST_DRAWINGS)
_ALONE, _TOGETHER = 30, 500


def _recognizer(name: MethodName, train: Drawings, queries: Drawings, file: Path) -> Steps:
    seconds, recognizer = timed(lambda: Method(name).build().fit(train))
    yield "fit", seconds
    yield "recognise one", _median_seconds(recognizer.recognize, queries)
    yield f"recognise {len(queries)}", timed(lambda: list(recognizer.recognize_all(queries)))[0]
    yield "save", timed(lambda: save_model(recognizer, file))[0]
    yield "load", timed(lambda: load_model(file))[0]


def _early(method: EarlyMethod, train: Drawings, queries: Drawings, file: Path) -> Steps:
    """It is saved inside a model, here a small one."""
    host = Method(MethodName.LEGENDRE_SOBOLEV).build().fit(train[:LEAST_DRAWINGS])
    seconds, early = timed(lambda: method.fit(train, host.symbols_))
    yield "fit", seconds
    yield "follow one", _median_seconds(early.decide, queries)
    host.early_ = early
    yield "save", timed(lambda: save_model(host, file))[0]
    yield "load", timed(lambda: load_model(file))[0]


def _retriever(method: Retrieval, train: Drawings, queries: Drawings, file: Path) -> Steps:
    seconds, retriever = timed(partial(method.build().fit, train))
    yield "fit", seconds
    yield "one query", _median_seconds(retriever.distances, queries)


ESTIMATORS: dict[str, Callable[[Drawings, Drawings, Path], Steps]] = {
    **{f"{name}": partial(_recognizer, name) for name in MethodName},
    **{f"early, {method}": partial(_early, method) for method in EarlyMethod},
    **{f"similar, {method}": partial(_retriever, method) for method in Retrieval},
}

_under_way: list[Steps] = []
"""In the estimator's process, which is asked for one step at a time so that each has its own peak memory."""


def measure(corpus: Corpus, sizes: Sequence[int] = SIZES) -> Iterator[Figure]:
    queries = varied(corpus, _TOGETHER, seed=1)
    with stocked(corpus) as stock:
        for name in ESTIMATORS:
            costs: dict[str, dict[int, Cost]] = defaultdict(dict)
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                pid = process.submit(os.getpid).result()
                for inputs in stock.of(sizes):
                    process.submit(_begin, name, inputs.drawings, queries, inputs.folder / "saved").result()
                    while True:
                        with sampling_memory(pid) as samples:
                            step = process.submit(_advance).result()
                        if step is None:
                            break
                        costs[step[0]][inputs.size] = Cost(step[1], max(samples))
            for step_name, cost in costs.items():
                yield from by_size(f"{name}: {step_name}", "examples", cost)


def _begin(name: str, *arguments: Any) -> None:
    _under_way[:] = [ESTIMATORS[name](*arguments)]


def _advance() -> tuple[str, float] | None:
    return next(_under_way[0], None)


def _median_seconds(answer: Callable[[Drawing], object], queries: Drawings) -> float:
    return median(milliseconds_each(answer, queries[:_ALONE])) / 1000
