"""How often early decisions are right and how soon they come, against t: the paper's Table II."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from airglyph.evaluation.splits import Split
from airglyph.picture_file import save_figure
from airglyph.progress import track
from airglyph.recognizers.clean_symbol import CleanSymbol
from airglyph.recognizers.early.estimator import AGREEING, EarlyRecognizer
from airglyph.recognizers.early.methods import EarlyMethod
from airglyph.recognizers.early.prefixes import strokes_of
from airglyph.recognizers.early.trail import Trail, schedule
from airglyph.recognizers.recognizer import labels_of
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError

LONGEST_RUN = 6

_NAMES = {EarlyMethod.STOPPING: "stopping (default)", EarlyMethod.SEGMENTS: "segments (the paper's)"}
_COLUMNS = ("True accepts", "False accepts", "Rejections", "Ink needed")

Decisions = list[tuple[bool, float]]
"""For t from 1 up, as far as a drawing was decided: whether rightly, and on what share of its ink."""


class Rates(NamedTuple):
    """Percentages of all drawings. `ink` is the mean share of a decided drawing's length, if there is one."""

    t: int
    true_accepts: float
    false_accepts: float
    rejections: float
    ink: float | None


def decisions(early: EarlyRecognizer, drawing: Drawing) -> Decisions:
    lengths = schedule(strokes_of(drawing), early.step)
    whole = Trail()
    for stroke in drawing.strokes:
        whole.extend(stroke, new_stroke=True)
    made: Decisions = []
    for points, guess in early.guesses(drawing):
        outcome = (guess.candidates[0].label == drawing.label, lengths[points] / whole.length)
        made += [outcome] * (min(guess.agreeing, LONGEST_RUN) - len(made))
        if len(made) == LONGEST_RUN:
            break
    return made


def rates(each: Iterable[Decisions]) -> list[Rates]:
    each, rows = list(each), []
    for t in range(1, LONGEST_RUN + 1):
        made = [decided[t - 1] for decided in each if len(decided) >= t]
        right = sum(correct for correct, _ in made)
        true, false, none = (100 * n / len(each) for n in (right, len(made) - right, len(each) - len(made)))
        rows.append(Rates(t, true, false, none, 100 * fmean(ink for _, ink in made) if made else None))
    return rows


def cross_validate(drawings: Sequence[Drawing], split: Split) -> dict[EarlyMethod, list[Rates]]:
    """Raises `InputError` if a drawing is an image."""
    for drawing in drawings:
        strokes_of(drawing)
    if not split.any():
        raise InputError("cross-validation needs at least two drawings")
    labels = labels_of(drawings)
    made: dict[EarlyMethod, list[Decisions]] = {method: [] for method in EarlyMethod}
    for fold in track(np.unique(split).tolist(), "Folds"):
        train, test = (list(compress(drawings, rows)) for rows in (split != fold, split == fold))
        symbols = [
            CleanSymbol.typical_of(label, [drawing for drawing in train if drawing.label == label])
            for label in np.unique(labels[split != fold]).tolist()
        ]
        for method in EarlyMethod:
            early = method.fit(train, symbols)
            made[method] += [decisions(early, drawing) for drawing in track(test, "Testing")]
    return {method: rates(each) for method, each in made.items()}


def table(results: Mapping[EarlyMethod, Sequence[Rates]]) -> str:
    lines = []
    for method, rows in results.items():
        lines += [_NAMES[method], "  t" + "".join(f"{column + ' %':>17}" for column in _COLUMNS)]
        for t, *values in rows:
            lines.append(f"{t:3}" + "".join(f"{'-' if v is None else format(v, '.1f'):>17}" for v in values))
        lines.append("")
    return "\n".join([*lines, f"A decision needs t agreeing answers in a row. Models use t = {AGREEING}."])


def save_plot(results: Mapping[EarlyMethod, Sequence[Rates]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 3.4), dpi=130, layout="constrained")
    for column, (axes, title) in enumerate(zip(figure.subplots(1, 4), _COLUMNS, strict=True), 1):
        for (method, rows), marker in zip(results.items(), "os", strict=False):
            values = np.array(rows, np.float64)
            axes.plot(values[:, 0], values[:, column], marker=marker, label=_NAMES[method], clip_on=False)
        axes.axvline(AGREEING, color="0.7", linestyle=":", label="t in use")
        axes.set(title=f"{title}, %", xlabel="t, agreeing answers", ylim=(0, 100))
        axes.set_xticks(range(1, LONGEST_RUN + 1))
        axes.grid(axis="y", color="0.92")
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    save_figure(figure, path)
