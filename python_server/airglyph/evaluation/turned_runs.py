"""The in-context experiment: runs of symbols are turned together, then read alone and together."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from sklearn.base import clone

from airglyph.evaluation.cross_validation import check_labels
from airglyph.evaluation.splits import Split
from airglyph.ink.cleaning import clean_in_place
from airglyph.ink.geometry import rotate
from airglyph.picture_file import save_figure
from airglyph.progress import track
from airglyph.recognizers.legendre_sobolev.estimator import LegendreSobolevRecognizer
from airglyph.recognizers.recognizer import Recognizer, batches, described, labels_of
from airglyph_protocol.drawing import Drawing

LENGTHS = (3, 5, 7)
MOST_RADIANS = 1.0

UPRIGHT = "Alone, taken as upright"
INVARIANTS = "Alone, by I0 and I1"
SEARCHED = "Alone, at its own best angle"
UNTURNED = "Never turned"


def run_name(length: int) -> str:
    return f"In runs of {length}"


def turned_run_errors(
    recognizer: Recognizer, drawings: Sequence[Drawing], split: Split, seed: int = 0
) -> dict[str, float]:
    """The percentage of symbols misread in each way of reading. Models learn from unturned drawings.

    A run is one writer's drawings in random order, so each writer's last run may be short.
    """
    check_labels(labels_of(drawings))
    ink = list(described(lambda drawing: tuple(clean_in_place(drawing.strokes)), drawings))
    rng, wrong = np.random.default_rng(seed), Counter[str]()
    for fold in track(np.unique(split).tolist(), "Folds"):
        model = clone(recognizer).fit([drawings[row] for row in np.flatnonzero(split != fold).tolist()])
        by_writer = defaultdict(list)
        for row in rng.permutation(np.flatnonzero(split == fold)):
            by_writer[drawings[row].writer].append(Drawing(ink[row], label=drawings[row].label))
        for written in by_writer.values():
            for name, labels in _readings(model, written, rng):
                wrong[name] += sum(str(label) != d.label for label, d in zip(labels, written, strict=True))
    return {name: 100 * count / len(drawings) for name, count in wrong.items()}


def _readings(
    model: Recognizer, written: list[Drawing], rng: np.random.Generator
) -> Iterator[tuple[str, list[str]]]:
    def runs(length: int) -> Iterator[list[Drawing]]:
        for run in batches(written, length):
            degrees = float(np.degrees(rng.uniform(-MOST_RADIANS, MOST_RADIANS)))
            yield [Drawing(tuple(rotate(drawing.strokes, degrees))) for drawing in run]

    def together(length: int) -> list[str]:
        return [
            each.candidates[0].label for run in runs(length) for each in model.recognize_run(run).recognitions
        ]

    alone = [drawing for (drawing,) in runs(1)]
    yield UPRIGHT, model.predict(alone).tolist()
    if isinstance(model, LegendreSobolevRecognizer):
        yield INVARIANTS, model.predict_by_invariants(alone).tolist()
    yield SEARCHED, together(1)
    for length in LENGTHS:
        yield run_name(length), together(length)
    yield UNTURNED, model.predict(written).tolist()


def save_errors(panels: Mapping[str, Mapping[str, float]], path: Path) -> None:
    """A bar chart for each title. The format is by the ending of `path`."""
    from matplotlib.figure import Figure

    figure = Figure((2.2 + 3.8 * len(panels), 3.2), dpi=100, layout="constrained")
    row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    runs = set(map(run_name, LENGTHS))
    for axes, (title, errors) in zip(row, panels.items(), strict=True):
        colours = ["tab:blue" if name in runs else "silver" for name in errors]
        axes.bar_label(axes.barh(list(errors), list(errors.values()), color=colours), fmt="%.1f", padding=3)
        axes.set_title(title, parse_math=False)
        axes.set(
            xlabel=f"Error (%), turned by up to {MOST_RADIANS:g} radian",
            xlim=(0, 1.15 * max(1, *errors.values())),
        )
        axes.spines[["top", "right"]].set_visible(False)
    row[0].invert_yaxis()
    save_figure(figure, path)
