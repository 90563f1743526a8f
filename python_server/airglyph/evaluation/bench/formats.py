"""Writing and reading each format, as the drawings grow in number and as one grows in length."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

import msgpack
import numpy as np

from airglyph.curation.export import export
from airglyph.evaluation.bench.figure import Cost, Figure, by_size, sizes_around, timed
from airglyph.evaluation.bench.processes import sampling_memory
from airglyph_capture.drawings import read_drawings, write_drawings
from airglyph_capture.recording import Recorder, ServedBy, read_entries
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.limits import MAX_POINTS

if TYPE_CHECKING:  # it brings in scikit-learn, which would count in each process's memory
    from airglyph.evaluation.bench.corpus import Corpus

SIZES = {"drawings": sizes_around(2_520), "points": sizes_around(MAX_POINTS // 10)}
_SAMPLE, _SAMPLE_SIZE = "sample.jsonl", 100


def _record(drawings: Iterable[Drawing], path: Path) -> None:
    with Recorder(path, ServedBy()) as recorder:
        for number, drawing in enumerate(drawings, 1):
            request = {"type": "recognize", "id": number, "strokes": [s.tolist() for s in drawing.strokes]}
            recorder.received(number, b"client", [msgpack.packb(request)])


def _write_svg(drawings: Iterable[Drawing], path: Path) -> None:
    from airglyph.libraries.svg import as_svg

    (drawing,) = drawings
    path.write_bytes(as_svg([stroke[:, :2] for stroke in drawing.strokes]))


def _read_svg(path: Path) -> Iterable[object]:
    from airglyph.libraries.svg import read_strokes

    return read_strokes(path)


class Row(NamedTuple):
    """`export` draws the pictures of a `.mat` file or a folder. Any other `write` only makes the input."""

    name: str
    ending: str
    write: Callable[[Iterable[Drawing], Path], object] = export
    read: Callable[[Path], Iterable[object]] = read_drawings
    sizes: Mapping[str, Sequence[int]] = SIZES


ROWS = (
    Row("JSON Lines", ".jsonl"),
    Row("gzipped JSON Lines", ".jsonl.gz"),
    Row("InkML", ".inkml"),
    Row("CSV", ".csv"),
    Row("NPZ", ".npz"),
    Row("MATLAB", ".mat"),
    Row("a folder of images", ""),
    Row("a recording", ".recording", _record, read_entries),
    Row("SVG", ".svg", _write_svg, _read_svg, {"points": sizes_around(5_000)}),
)


def measure(corpus: "Corpus", rows: Iterable[Row] = ROWS) -> Iterator[Figure]:
    for row in rows:
        for unit in row.sizes:
            with TemporaryDirectory() as name:
                folder = Path(name)
                write_drawings(corpus.train[:: len(corpus.train) // _SAMPLE_SIZE or 1], folder / _SAMPLE)
                writing = _costs(_write, row, unit, folder)
                if row.write is export:
                    yield from by_size(f"Writing {row.name} by {unit}", unit, writing)
                yield from by_size(f"Reading {row.name} by {unit}", unit, _costs(_read, row, unit, folder))


def _costs(
    step: Callable[[Row, str, int, Path], float], row: Row, unit: str, folder: Path
) -> dict[int, Cost]:
    """In a new process and from the smallest up, after a size of 2 that pays for the imports."""
    costs = {}
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        pid = process.submit(os.getpid).result()
        for size in (2, *row.sizes[unit]):
            with sampling_memory(pid) as samples:
                seconds = process.submit(step, row, unit, size, folder / f"{size}{row.ending}").result()
            costs[size] = Cost(seconds, max(samples))
    return {size: costs[size] for size in row.sizes[unit]}


def _write(row: Row, unit: str, size: int, path: Path) -> float:
    drawings: Iterable[Drawing] = islice(cycle(list(read_drawings(path.with_name(_SAMPLE)))), size)
    if unit == "points":
        steps = np.random.default_rng(0).standard_normal((size, 2))
        drawings = [Drawing((np.c_[steps.cumsum(axis=0).round(2), np.arange(size) * 11],), label="scribble")]
    return timed(lambda: row.write(drawings, path))[0]


def _read(row: Row, unit: str, size: int, path: Path) -> float:
    return timed(lambda: sum(1 for _ in row.read(path)))[0]
