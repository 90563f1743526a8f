"""Going through a dataset's flagged drawings a page at a time, and acting on them."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from airglyph.curation.flags import Flag, Kind
from airglyph.curation.pictures import framed, picture_of, unit_lines
from airglyph_capture.database import transaction
from airglyph_capture.datasets import NO_REASON, Curation, Dataset
from airglyph_capture.study_progress import stored_edition
from airglyph_protocol.drawing import Drawing, as_strokes
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_FLAGGED
from airglyph_protocol.messages import Curate, Doubt, Flagged, FlaggedDrawing, FlaggedList, KindCount, Model

if TYPE_CHECKING:
    from airglyph.curation.quality import Inspection

_KINDS = (*(kind.value for kind in Kind), "excluded", "relabelled")


@dataclass(frozen=True)
class Findings:
    """The flags of each drawing, by number, as they were at a `revision` of the dataset. Holds no ink."""

    revision: bytes
    flags: dict[int, list[Flag]]
    notes: list[str]

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        revision = dataset.revision()  # first, so that a change made meanwhile calls for another check
        inspection, flags = inspect_dataset(dataset), defaultdict(list)
        for flag in inspection.flags:
            flags[flag.number].append(flag)
        return cls(revision, dict(flags), inspection.notes)


def inspect_dataset(dataset: Dataset) -> "Inspection":
    """Loads the default method on first use: a study's server needs it for nothing else."""
    from airglyph.curation import quality

    return quality.inspect_dataset(dataset)


def page(dataset: Dataset, findings: Findings, request: Flagged) -> FlaggedList:
    """Drawings as they are now, so none that was withdrawn or drawn again since `findings` is shown."""
    with transaction(dataset.connection):
        curations = dataset.curations()
        kinds = {
            number: found
            for number, curation in curations.items()
            if (found := _kinds(findings.flags.get(number, []), curation))
        }
        numbers = [
            number
            for number, found in kinds.items()
            if number > (request.after or 0) and request.kind in (None, *found)
        ]
        drawings = []
        for entry in map(dataset.entry, numbers[:MAX_FLAGGED]):
            doubts = [
                Doubt(
                    flag.kind.value,
                    flag.reason,
                    picture_of(dataset.entry(flag.original)) if flag.original in curations else None,
                    flag.likelier,
                )
                for flag in findings.flags.get(entry.number, [])
            ]
            drawings.append(FlaggedDrawing(picture_of(entry), doubts, entry.drawing.label, entry.excluded))
        models = _models(dataset, drawings)
    totals = Counter(kind for found in kinds.values() for kind in found)
    counts = [KindCount(kind, totals[kind]) for kind in _KINDS if totals[kind]]
    return FlaggedList(request.id, drawings, len(numbers) > MAX_FLAGGED, counts, models, findings.notes)


def curate(dataset: Dataset, request: Curate) -> None:
    """Raises `InputError` or `StorageError`, and then changes nothing."""
    if request.action == "exclude":
        dataset.exclude(request.numbers, request.reason or NO_REASON)
    elif request.action == "include":
        dataset.include(request.numbers)
    elif request.label is not None and not request.label.strip():
        raise InputError("a label cannot be blank", "bad_label")
    else:
        dataset.relabel(request.numbers, request.label)


def _kinds(flags: list[Flag], curation: Curation) -> set[str]:
    changes = {"excluded": curation.excluded, "relabelled": curation.relabelled}
    return {flag.kind.value for flag in flags} | {kind for kind, made in changes.items() if made}


def _models(dataset: Dataset, drawings: list[FlaggedDrawing]) -> list[Model]:
    edition = stored_edition(dataset)
    named = {
        label
        for drawing in drawings
        for label in (drawing.picture.label, drawing.stored_label, *(flag.likelier for flag in drawing.flags))
    }
    return [
        Model(label, unit_lines(framed(Drawing(as_strokes(lines)))))
        for label, lines in (edition.models.items() if edition else ())
        if label in named
    ]
