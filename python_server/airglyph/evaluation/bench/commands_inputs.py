"""What commands, estimators and views are timed on: drawings, files and stores of any size."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from airglyph.evaluation.bench.corpus import Corpus
from airglyph.evaluation.bench.processes import Served, serving
from airglyph.ink.geometry import into_box, into_unit_square
from airglyph.recognizers.methods import Method, MethodName
from airglyph.recognizers.model_file import save_model
from airglyph.recognizers.recognizer import batches
from airglyph_capture.importing import import_drawings
from airglyph_capture.jsonl import write_jsonl
from airglyph_protocol.board_client import BoardClient
from airglyph_protocol.client import Client
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.messages import Keep
from airglyph_protocol.study_client import StudyClient

LEAST_DRAWINGS = 60
"""Two of each label."""

_FRAME_MS = 11
_TRIALS = 4
_STUDY = """
format = 1
title = "Benchmark"
consent = "Nobody takes part."
library = "logic"
symbols = ["and", "or", "not", "xor"]
orientations = {orientations}
practice = 0
"""


def varied(corpus: Corpus, count: int, seed: int = 0) -> list[Drawing]:
    """Test drawings, the labels in turn, each sheared and timed at random: no method has seen one before."""
    rng = np.random.default_rng(seed)
    by_label: dict[str | None, list[Drawing]] = {}
    for row in rng.permutation(len(corpus.test)):
        by_label.setdefault(corpus.test[row].label, []).append(corpus.test[row])
    drawings = []
    for drawing in map(next, islice(cycle(map(cycle, by_label.values())), count)):
        shear, ink = rng.normal(np.eye(2), 0.08), into_unit_square(drawing.strokes)
        times = rng.uniform(0.8 * _FRAME_MS, 1.2 * _FRAME_MS, sum(map(len, ink))).cumsum()
        points = np.column_stack([np.concatenate(ink) @ shear, times]).round(4)
        strokes = np.split(points, np.cumsum([len(stroke) for stroke in ink[:-1]], dtype=int))
        drawings.append(Drawing(tuple(strokes), label=drawing.label, writer=drawing.writer))
    return drawings


@dataclass
class Inputs:
    """Each input has `size` of its things, and is made in `folder` when it is first asked for."""

    corpus: Corpus
    size: int
    folder: Path

    @cached_property
    def drawings(self) -> list[Drawing]:
        return varied(self.corpus, self.size)

    @cached_property
    def data(self) -> Path:
        write_jsonl(self.drawings, path := self.folder / "drawings.jsonl")
        return path

    @cached_property
    def store(self) -> Path:
        """A data folder with the dataset `bench`."""
        import_drawings([self.drawings], "bench", self.folder)
        return self.folder

    @property
    def writer(self) -> str:
        return str(self.drawings[0].writer)

    @cached_property
    def model(self) -> Path:
        """The same for every size: the default method, fitted to a fifth of the training drawings."""
        if not (path := self.folder.parent / "model").exists():
            save_model(Method().build().fit(self.corpus.train[::5]), path)
        return path

    @cached_property
    def people(self) -> Path:
        """A signature model in which a person is one writer's way of drawing one label."""
        signatures = [replace(d, label=f"{d.writer} {d.label}") for d in self.drawings]
        save_model(Method(MethodName.SIGNATURE).build().fit(signatures), path := self.folder / "people")
        return path

    @property
    def person(self) -> str:
        return f"{self.writer} {self.drawings[0].label}"

    @cached_property
    def library(self) -> Path:
        (folder := self.folder / "symbols").mkdir()
        for number, drawing in enumerate(self.drawings):
            lines = (" ".join(f"{x:.1f},{y:.1f}" for x, y in 100 * s[:, :2]) for s in drawing.strokes)
            body = "".join(f'<polyline points="{line}" fill="none" stroke="black"/>' for line in lines)
            (folder / f"s{number}.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg">{body}</svg>')
        return folder

    @cached_property
    def board(self) -> Path:
        """A data folder whose board `main` has strokes of ink all over it."""
        rng = np.random.default_rng(0)
        placed = (into_box(d.strokes, rng.uniform(0.1, (1.9, 1.4)), 0.1) for d in self.drawings)
        with (
            self.served(self.folder) as server,
            BoardClient(server.address, pause_ms=0, grouping=False) as pen,
        ):
            for batch in batches(islice((stroke for ink in placed for stroke in ink), self.size), 100):
                pen.draw(batch)
                pen.apply(Keep(pen.new_id()))
        return self.folder

    @cached_property
    def lessons(self) -> Path:
        """A data folder with lessons."""
        with self.served(self.folder) as server, Client(server.address) as client:
            for drawing in self.drawings:
                client.teach(str(drawing.label), drawing)
        return self.folder

    @cached_property
    def study(self) -> Path:
        """A study of four symbols, at one orientation for every ten of `size`."""
        (path := self.folder / "pilot.toml").write_text(_STUDY.format(orientations=max(1, self.size // 10)))
        return path

    @cached_property
    def participants(self) -> Path:
        """A data folder in which each participant has drawn a few trials of `study`."""
        ink = cycle(into_box(d.strokes, np.array([1, 0.75]), 0.2) for d in self.drawings)
        with serving(self.study, "--data-dir", self.folder, command="study run") as server:
            for number in range(self.size):
                with StudyClient(server.address, writer=f"seat {number}") as seat:
                    seat.consent()
                    for strokes in islice(ink, _TRIALS):
                        seat.draw(strokes)
                        seat.submit()
        return self.folder

    @contextmanager
    def served(self, data_dir: Path) -> Iterator[Served]:
        with serving("--model", self.model, "--data-dir", data_dir) as server:
            yield server


class Stock:
    """The `Inputs` of each size."""

    def __init__(self, corpus: Corpus, folder: Path) -> None:
        self._corpus, self._folder = corpus, folder
        self._made: dict[int, Inputs] = {}

    def of(self, sizes: Sequence[int]) -> Iterator[Inputs]:
        for size in sizes:
            if size not in self._made:
                (folder := self._folder / str(size)).mkdir()
                self._made[size] = Inputs(self._corpus, size, folder)
            yield self._made[size]


@contextmanager
def stocked(corpus: Corpus) -> Iterator[Stock]:
    with TemporaryDirectory() as folder:
        yield Stock(corpus, Path(folder))
