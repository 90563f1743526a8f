"""The HTML report of an experiment: one file, with no script and nothing to fetch."""

import base64
from collections import Counter
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path, PurePath

import cv2
import jinja2
import numpy as np

from airglyph.evaluation import report_tables
from airglyph.evaluation.experiment import Experiment
from airglyph.evaluation.metrics import Answers
from airglyph.ink.cleaning import clean
from airglyph.ink.decoding import decode
from airglyph.ink.geometry import bounds
from airglyph_capture.atomic import write_atomically
from airglyph_protocol.drawing import Drawing

MATRIX_LABELS = 120
"""The most labels that the confusion matrix can show legibly."""

_MISTAKES = 48
_PAIRS = 12
_THUMBNAIL_SIDE = 280


@dataclass(frozen=True)
class _Cell:
    row: int
    column: int
    count: int
    total: int


@dataclass(frozen=True)
class _Mistake:
    """`outline` is SVG path data in a square of side 100; without strokes, `jpeg` is a Base64 picture."""

    label: str
    candidates: list[tuple[str, float]]
    source: str
    outline: str
    jpeg: str


def write_report(experiment: Experiment, path: Path) -> None:
    """Write the tables, and the confusions and worst mistakes of the setting that did best."""
    setting, result = experiment.best()
    answers = result.answers
    confusions = answers.confusions()
    totals = Counter(answers.truth.tolist())
    hardest = sorted(totals, key=lambda label: (confusions[label, label] / totals[label], label))
    labels = sorted(hardest[:MATRIX_LABELS])
    place = {label: index for index, label in enumerate(labels)}
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    template = files("airglyph.evaluation").joinpath("report.html.jinja").read_text(encoding="utf-8")
    page = environment.from_string(template).render(
        data=PurePath(*PurePath(experiment.data).parts[-2:]),
        summary=report_tables.summary(experiment),
        tables=report_tables.tables(experiment),
        notes=report_tables.notes(experiment),
        best=report_tables.setting_name(setting, result),
        accuracy=result.accuracy,
        wrong=int((~answers.right).sum()),
        labels=labels,
        label_count=len(totals),
        totals=totals,
        cells=[
            _Cell(place[label], place[answer], count, totals[label])
            for (label, answer), count in confusions.items()
            if label in place and answer in place
        ],
        pairs=[(*pair, count) for pair, count in confusions.most_common() if pair[0] != pair[1]][:_PAIRS],
        mistakes=[
            _mistake(experiment.drawings[row], answers, row) for row in answers.worst_mistakes(_MISTAKES)
        ],
    )
    with write_atomically(path) as file:
        file.write(page.encode(errors="replace"))


def _mistake(drawing: Drawing, answers: Answers, row: int) -> _Mistake:
    ranked = zip(answers.candidates[row].tolist(), answers.scores[row].tolist(), strict=True)
    has_ink = any(np.isfinite(stroke[:, :2]).all(axis=1).any() for stroke in drawing.strokes)
    return _Mistake(
        label=str(answers.truth[row]),
        candidates=[(label, score) for label, score in ranked if label],
        source=PurePath(drawing.source).name,
        outline=_outline(drawing) if has_ink else "",
        jpeg=_thumbnail(drawing.image) if drawing.image and not has_ink else "",
    )


def _outline(drawing: Drawing) -> str:
    """Each stroke ends in a step of no length, so that a lone point shows as a dot."""
    strokes = clean(drawing.strokes)
    centring = (1 - bounds(strokes)[1]) / 2
    return "".join(
        "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in (100 * (stroke + centring)).tolist()) + "h0"
        for stroke in strokes
    )


def _thumbnail(image: bytes) -> str:
    pixels = decode(image)
    scale = min(1, _THUMBNAIL_SIDE / max(pixels.shape[:2]))
    size = [max(1, round(side * scale)) for side in pixels.shape[1::-1]]
    _, jpeg = cv2.imencode(".jpg", cv2.resize(pixels, size, interpolation=cv2.INTER_AREA))
    return base64.b64encode(jpeg.tobytes()).decode()
