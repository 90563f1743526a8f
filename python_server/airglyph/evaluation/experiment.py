"""Several settings of a method, cross-validated on the same folds."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from airglyph.evaluation.cross_validation import Result, cross_validate
from airglyph.evaluation.splits import Split
from airglyph.progress import track
from airglyph.recognizers.methods import Method, MethodName
from airglyph_protocol.drawing import Drawing

PAPER_MEMBERS = 10
PAPER_SIZES: tuple[tuple[int, ...], ...] = (
    *((size,) for size in (100, 500, 1000, 5000, 10000)),
    *((first, second) for first in (400, 600, 800) for second in (6000, 8000, 10000)),
)
"""The hidden layers of Tables 1 to 3."""


@dataclass(frozen=True)
class Setting:
    """A row of a table. `rotations` is false for DB0, true for DB1, and None if the method has no choice."""

    method: Method
    rotations: bool | None = None

    def description(self) -> dict[str, Any]:
        if self.method.name is not MethodName.DEEP_ELM:
            return {"method": self.method.name}
        method = self.method
        extras = {"hidden": method.hidden, "members": method.members, "combine": method.combine}
        return {"method": method.name, **extras, "rotations": self.rotations}


@dataclass(frozen=True)
class Experiment:
    """The results of every setting, in the order in which they were asked for."""

    data: str
    drawings: Sequence[Drawing]
    split: Split
    by_writer: bool
    results: dict[Setting, Result]

    @property
    def folds(self) -> int:
        return int(self.split.max()) + 1

    @property
    def labels(self) -> list[str]:
        return sorted({str(drawing.label) for drawing in self.drawings})

    def unlearnable(self) -> int:
        """How many drawings have a label that occurs in no other fold, so that they must be wrong."""
        folds_of: dict[str | None, set[int]] = {}
        for drawing, fold in zip(self.drawings, self.split.tolist(), strict=True):
            folds_of.setdefault(drawing.label, set()).add(fold)
        return sum(len(folds_of[drawing.label]) == 1 for drawing in self.drawings)

    def best(self) -> tuple[Setting, Result]:
        return max(self.results.items(), key=lambda item: item[1].accuracy.top1)

    def as_json(self) -> dict[str, Any]:
        return {
            "data": self.data,
            "drawings": len(self.drawings),
            "labels": len(self.labels),
            "folds": self.folds,
            "by_writer": self.by_writer,
            "unlearnable": self.unlearnable(),
            "results": [self._row(setting, result) for setting, result in self.results.items()],
        }

    def _row(self, setting: Setting, result: Result) -> dict[str, Any]:
        by_fold = 100 * np.bincount(self.split, result.answers.right) / np.bincount(self.split)
        return {
            **setting.description(),
            **asdict(result.accuracy),
            "top1_by_fold": by_fold.tolist(),
            "train_seconds": result.train_seconds,
            "test_seconds": result.test_seconds,
            "ensemble": {name: asdict(accuracy) for name, accuracy in result.ensemble.items()},
        }


def settings_for(methods: Sequence[Method], rotations: bool | None) -> list[Setting]:
    """Each method once; `deep-elm` without and with rotations, unless `rotations` picks one."""
    choices = [False, True] if rotations is None else [rotations]
    return [
        Setting(method, choice)
        for method in dict.fromkeys(methods)
        for choice in (choices if method.name is MethodName.DEEP_ELM else [None])
    ]


def run_settings(
    settings: Sequence[Setting], drawings: Sequence[Drawing], split: Split
) -> dict[Setting, Result]:
    results = {}
    for setting in track(settings, "Settings"):
        recognizer = setting.method.build()
        if setting.rotations is not None:
            recognizer.set_params(rotations=setting.rotations)
        results[setting] = cross_validate(recognizer, drawings, split)
    return results
