"""The drawings that benchmarks run on: as many as the paper trains on."""

import os
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from airglyph.libraries.fitting import simulate
from airglyph.libraries.library import load_library
from airglyph_capture.drawings import read_drawings
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError

LABELS = 30
PER_LABEL = 84


@dataclass(frozen=True)
class Corpus:
    description: str
    train: list[Drawing]
    test: list[Drawing]
    largest: Path | None = None
    """The training file of the largest real set."""


def load_corpus() -> Corpus:
    """The smallest set under `AIRGLYPH_DATA` that is large enough, or else simulated drawings.

    A set is a folder that holds `train.jsonl.gz` and `test.jsonl.gz`.
    """
    folder = os.environ.get("AIRGLYPH_DATA")
    if not folder:
        library = load_library("technical")
        train = _paper_sized(simulate(library, PER_LABEL, seed=1))
        test = _with_labels_of(train, simulate(library, PER_LABEL // 2, seed=2))
        return Corpus("simulated drawings (set AIRGLYPH_DATA for real ones)", train, test)
    paths = sorted(Path(folder).rglob("train.jsonl.gz"), key=lambda path: path.stat().st_size)
    for path in paths:
        train = _paper_sized(list(read_drawings(path)))
        if len(train) == LABELS * PER_LABEL:
            test = _with_labels_of(train, list(read_drawings(path.with_name("test.jsonl.gz"))))
            return Corpus(f"real drawings ({path.parent.name})", train, test, paths[-1])
    raise InputError(
        f"AIRGLYPH_DATA ({folder}) has no train.jsonl.gz with {LABELS} labels of {PER_LABEL} drawings each"
    )


def real_set(name: str, split: str) -> list[Drawing]:
    """The `train` or `test` drawings of one set under `AIRGLYPH_DATA`, or none if it is not there."""
    folder = os.environ.get("AIRGLYPH_DATA")
    if folder and (path := Path(folder, name, f"{split}.jsonl.gz")).is_file():
        return list(read_drawings(path))
    return []


def _paper_sized(drawings: list[Drawing]) -> list[Drawing]:
    by_label = defaultdict(list)
    for drawing in drawings:
        by_label[drawing.label].append(drawing)
    full = [group[:PER_LABEL] for group in by_label.values() if len(group) >= PER_LABEL]
    return [drawing for group in full[:LABELS] for drawing in group]


def _with_labels_of(train: list[Drawing], drawings: list[Drawing]) -> list[Drawing]:
    labels = {drawing.label for drawing in train}
    return [drawing for drawing in drawings if drawing.label in labels]
