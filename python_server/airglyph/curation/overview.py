"""How much the stored datasets hold, and how far their studies are. Quick enough to ask every second."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from airglyph.curation.pictures import picture_of
from airglyph_capture.database import transaction
from airglyph_capture.datasets import Count, Dataset, dataset_names, open_dataset
from airglyph_capture.study_progress import stored_study, study_progress
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_LABEL_LENGTH, MAX_ROWS
from airglyph_protocol.messages import DatasetSummary, LabelCount, ParticipantRow, Progress, ProgressList

LATEST = 12


def summaries(data_dir: Path, running: str | None) -> list[DatasetSummary]:
    """One that cannot be opened says why, and hides no other."""
    found = []
    for name in dataset_names(data_dir)[:MAX_ROWS]:
        try:
            with open_dataset(name, data_dir) as dataset:
                found.append(_summary(dataset, dataset.counts(), running))
        except (InputError, OSError) as error:
            found.append(DatasetSummary(name, 0, 0, 0, 0, error=str(error)))
    return found


def progress(dataset: Dataset, request: Progress, running: str | None) -> ProgressList:
    with transaction(dataset.connection):
        counts, study = dataset.counts(), stored_study(dataset)
        labels = Counter(dict.fromkeys((*study.symbols, *study.words) if study else (), 0))
        for count in counts:
            if count.in_use and count.label is not None:
                labels[count.label] += count.drawings
        rows = [
            ParticipantRow(
                *(row.participant, row.done, row.skipped, row.total, row.repeated, row.hand),
                "finished" if row.finished else "seated" if row.seated else "left",
            )
            for row in study_progress(dataset)[-MAX_ROWS:]
        ]
        rarest = sorted(labels, key=lambda label: (labels[label], label))[:MAX_ROWS]
        return ProgressList(
            request.id,
            _summary(dataset, counts, running),
            rows,
            [LabelCount(label, labels[label]) for label in rarest],
            [picture_of(dataset.entry(number)) for number in dataset.newest(LATEST)],
        )


def _summary(dataset: Dataset, counts: Sequence[Count], running: str | None) -> DatasetSummary:
    used, title = [count for count in counts if count.in_use], dataset.details.get("title")
    return DatasetSummary(
        dataset.name,
        drawings=sum(count.drawings for count in used),
        excluded=sum(count.drawings for count in counts if count.excluded),
        writers=len({count.writer for count in used} - {None}),
        labels=len({count.label for count in used} - {None}),
        title=str(title)[:MAX_LABEL_LENGTH] if title else None,
        study=stored_study(dataset) is not None,
        running=dataset.name == running,
    )
