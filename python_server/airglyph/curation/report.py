"""The HTML report of a stored dataset. However large the set, the page stays within the limits below."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any, TypeAlias

from airglyph.curation.commands import Commands
from airglyph.curation.comparison import Condition, Figures, by_condition, grouped
from airglyph.curation.conditions import Conditions
from airglyph.curation.flags import Kind
from airglyph.curation.page import Thumbnail, write_page
from airglyph.curation.quality import Inspection, Sample, inspect_dataset
from airglyph_capture.datasets import Dataset, Entry, Role
from airglyph_capture.study_progress import stored_edition, study_progress
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError

MAX_LABELS = 120
MAX_WRITERS = 60
MAX_CONDITIONS = 40
MAX_SHEET_DRAWINGS = 1500
"""On all the contact sheets together."""
MAX_PICTURED = 48
"""Drawings with a picture, of each kind of flag and of change."""
MAX_LISTED = 1000
"""Drawings of each kind that are named at all."""

_Groups: TypeAlias = dict[str | None, list[Sample]]

_PER_LABEL = 24
_PER_CONDITION = 4
_SMALL, _LARGE = 96, 240  # pixels along an image's thumbnail


@dataclass(frozen=True)
class _Change:
    """An entry without its ink."""

    number: int
    writer: str | None
    label: str | None
    stored_label: str | None
    excluded: str | None


class _Pictures:
    """Thumbnails by number, read as the page asks for them. `upright` undoes the prompt's angle."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset

    def symbol(self, number: int, large: bool = False, upright: bool = True) -> Thumbnail:
        drawing = self._drawing(number)
        return Thumbnail.of(drawing, _LARGE if large else _SMALL, -Conditions.of(drawing).angle * upright)

    def word(self, number: int) -> Thumbnail:
        return Thumbnail.of_word(self._drawing(number), _LARGE)

    def _drawing(self, number: int) -> Drawing:
        try:
            return self._dataset.entry(number).drawing
        except InputError:  # its writer has withdrawn in the meantime
            return Drawing()


def write_report(dataset: Dataset, path: Path) -> Inspection:
    """Inspect the dataset, write the page, and return what was found. Raises `InputError`."""
    if path.suffix.lower() not in (".html", ".htm") or not path.absolute().parent.is_dir():
        raise InputError("a report needs a name that ends in .html, in a folder that exists").at(str(path))
    # These come first so that, while a study runs, they are of the same moment as the drawings.
    progress, counts = {one.participant: one for one in study_progress(dataset)}, dataset.counts()
    inspection = inspect_dataset(dataset)
    samples = inspection.samples
    flagged = {flag.number for flag in inspection.flags}
    edition = stored_edition(dataset)
    prompts = [*edition.models, *edition.study.words] if edition else []
    labels = _with_empty(prompts, grouped(samples, lambda sample: sample.label))
    writers = _with_empty(progress, grouped(samples, lambda sample: sample.writer))
    shown_labels, shown_writers = _largest(labels, MAX_LABELS), _largest(writers, MAX_WRITERS)
    per_label = min(_PER_LABEL, MAX_SHEET_DRAWINGS // max(len(shown_labels), 1))
    write_page(
        "airglyph.curation",
        "dataset.html.jinja",
        path,
        name=dataset.name,
        details=dataset.details,
        written=datetime.now(UTC),
        inspection=inspection,
        overall=Figures.of(samples),
        label_count=len(labels.keys() - {None}),
        roles={role.value: sum(c.drawings for c in counts if c.role == role) for role in Role},
        progress=progress,
        labels=labels,
        shown_labels=shown_labels,
        writers=writers,
        shown_writers={name: Figures.of(writers[name]) for name in shown_writers},
        coverage=Counter((sample.label, sample.writer) for sample in samples),
        flagged=flagged,
        flagged_by_writer=Counter(sample.writer for sample in samples if sample.number in flagged),
        flags={kind.value: [flag for flag in inspection.flags if flag.kind == kind] for kind in Kind},
        samples={sample.number: sample for sample in samples},
        sheets={label: _across_writers(labels[label], per_label) for label in shown_labels},
        pictures=_Pictures(dataset),
        commands=Commands.of(dataset),
        limits={"pictured": MAX_PICTURED, "listed": MAX_LISTED},
        **_comparison(by_condition(samples)),
        **_changes(dataset.entries(images=False) if any(c.excluded or c.relabelled for c in counts) else ()),
    )
    return inspection


def _with_empty(names: Iterable[str], groups: _Groups) -> _Groups:
    """A symbol that nobody drew, or a participant who drew nothing, must show as a gap."""
    empty: _Groups = {name: [] for name in names}
    return empty | groups


def _natural(name: str | None) -> tuple[bool, str, str | None]:
    """P2 before P10, and no name last."""
    return name is None, re.sub(r"\d+", lambda m: m[0].zfill(20), name or ""), name


def _largest(groups: _Groups, count: int) -> list[str | None]:
    return sorted(sorted(groups, key=lambda name: -len(groups[name]))[:count], key=_natural)


def _across_writers(samples: Sequence[Sample], count: int) -> list[Sample]:
    """One drawing of each writer before a second of any."""
    writers = grouped(samples, lambda sample: sample.writer)
    turns = zip_longest(*(writers[name] for name in sorted(writers, key=_natural)[:count]))
    return list(islice(filter(None, chain.from_iterable(turns)), count))


def _comparison(conditions: Sequence[Condition]) -> dict[str, Any]:
    if not conditions:
        return {"conditions": []}
    from matplotlib.ticker import MaxNLocator  # slow to import

    rows = [(condition, Figures.of(condition.samples)) for condition in conditions[:MAX_CONDITIONS]]
    lowest = min((figures.accuracy.low for _, figures in rows if figures.accuracy), default=0)
    longest = max((figures.seconds.high for _, figures in rows if figures.seconds), default=1)
    ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values
    divided = {condition.pen for condition, _ in rows if condition.distance}
    examples: dict[str, dict[str | None, list[Sample]]] = {}
    for condition, _ in rows:
        if condition.distance or condition.pen not in divided:
            chosen = _across_writers(condition.samples, _PER_CONDITION)
            examples.setdefault(condition.pen, {})[condition.distance] = chosen
    return {
        "conditions": rows,
        "conditions_left_out": len(conditions) - len(rows),
        "accuracy_ticks": list(ticks(min(lowest, 95), 100)),
        "seconds_ticks": list(ticks(0, longest)),
        "examples": examples,
    }


def _changes(entries: Iterable[Entry]) -> dict[str, list[_Change]]:
    changes = [
        _Change(entry.number, entry.drawing.writer, entry.label, entry.drawing.label, entry.excluded)
        for entry in entries
        if entry.excluded is not None or entry.label != entry.drawing.label
    ]
    return {
        "excluded": [change for change in changes if change.excluded is not None],
        "relabelled": [change for change in changes if change.label != change.stored_label],
    }
