"""Flagging the drawings of a dataset that a person should look at. Nothing here changes a dataset."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from airglyph.curation import faults
from airglyph.curation.conditions import Conditions
from airglyph.curation.copies import Copy, Fingerprint, find_copies
from airglyph.curation.flags import Flag, Kind
from airglyph.curation.predictions import (
    LEAST_EXAMPLES,
    Descriptions,
    describe,
    folds_for,
    predict_held_out,
)
from airglyph.ink import centre_line, cloud
from airglyph.ink.cleaning import clean
from airglyph.ink.decoding import decode
from airglyph.ink.segmentation import find_ink
from airglyph.progress import track
from airglyph.recognizers.kernel_elm.features import Sketch
from airglyph.recognizers.recognizer import batches
from airglyph_capture.datasets import Dataset
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError

MISLABELLED_LEAD = 0.5
"""By how much another label's output must lead. Chosen on training splits with labels swapped."""

TURNED_LEAD = 0.2
"""The same where prompts were turned: a wrong symbol then lies at any angle, and matches its own less."""

CROPPED_SHARE = 0.2
"""If the ink of a larger share of the images touches their edges, they were cropped that way on purpose."""

_FEW_IMAGES = 3
_BATCH = 512


@dataclass(slots=True)
class Sample:
    """An inspected drawing, without its ink. `predicted` is None if its label could not be checked."""

    number: int
    label: str | None
    writer: str | None
    conditions: Conditions
    predicted: str | None = None


@dataclass
class Inspection:
    """`flags` are in the order of `Kind`, and then of number, but the surest mislabellings come first.

    `notes` say, in sentences, what could not be checked and why.
    """

    samples: list[Sample] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    by_writer: bool = False


def inspect_dataset(dataset: Dataset) -> Inspection:
    """Inspect what an export would hold: the drawings that are not excluded, under their present labels."""
    return inspect_drawings((entry.number, entry.curated()) for entry in dataset.entries() if entry.in_use)


def inspect_drawings(drawings: Iterable[tuple[int, Drawing]]) -> Inspection:
    """Inspect numbered drawings in one pass, keeping about 2 kB of each."""
    inspector = _Inspector()
    for batch in batches(inspector.sketches(track(drawings, "Inspecting drawings")), _BATCH):
        inspector.descriptions.append(describe(batch))
    return inspector.finish()


class _Inspector:
    def __init__(self) -> None:
        self.found = Inspection()
        self.inked: list[Sample] = []
        self.prints: list[Fingerprint] = []
        self.descriptions: list[Descriptions] = []
        self.dots: list[Sample] = []
        self.images = 0
        self.at_image_edge: list[Flag] = []

    def sketches(self, drawings: Iterable[tuple[int, Drawing]]) -> Iterator[Sketch]:
        """Check each drawing alone, and yield the upright ink of those whose label is to be checked."""
        for number, drawing in drawings:
            sample = Sample(number, drawing.label, drawing.writer, Conditions.of(drawing))
            self.found.samples.append(sample)
            try:
                sketch = self._check(number, drawing)
            except InputError as error:
                self.found.flags.append(Flag(number, Kind.EMPTY, str(error)))
                continue
            self.inked.append(sample)
            if sketch.starts is not None and faults.is_dot(drawing):
                self.dots.append(sample)
            if sample.label is not None:
                yield sketch.turned(-sample.conditions.angle)

    def finish(self) -> Inspection:
        if len(self.at_image_edge) <= max(CROPPED_SHARE * self.images, _FEW_IMAGES):
            self.found.flags += self.at_image_edge
        else:
            self.found.notes.append(
                f"Ink touches the edge in {len(self.at_image_edge):,} of {self.images:,} images, so they "
                "are taken to be cropped on purpose and none is flagged as cut off."
            )
        self._flag_dots()
        copies = find_copies(self.prints) if self.prints else {}
        for row, copy in copies.items():
            sample, original = self.inked[row], self.inked[copy.original]
            reason = f"{'an exact' if copy.exact else 'a near'} copy of drawing {original.number}"
            if original.label not in (sample.label, None):
                reason += f", which is labelled {original.label}"
            self.found.flags.append(Flag(sample.number, Kind.DUPLICATE, reason, original.number))
        self._check_labels(copies)
        self.found.flags.sort(
            key=lambda flag: (list(Kind).index(flag.kind), 0 if flag.likelier else flag.number)
        )
        return self.found

    def _flag_dots(self) -> None:
        """Unless most drawings of that label are dots, which makes it a symbol."""
        dots, drawn = (Counter(sample.label for sample in samples) for samples in (self.dots, self.inked))
        self.found.flags += [
            Flag(dot.number, Kind.EMPTY, "there is only a dot")
            for dot in self.dots
            if 2 * dots[dot.label] <= drawn[dot.label]
        ]

    def _check(self, number: int, drawing: Drawing) -> Sketch:
        """By its strokes if they have a point, else by its image. Raises `InputError` if it has no ink."""
        try:
            strokes = clean(drawing.strokes)
        except InputError:
            if not drawing.image:
                raise InputError("there is no ink") from None
            return self._check_image(number, drawing.image)
        for kind, check in (Kind.CUT_OFF, faults.outside_area), (Kind.TRACKING_LOSS, faults.tracking_loss):
            if reason := check(drawing):
                self.found.flags.append(Flag(number, kind, reason))
        self.prints.append(Fingerprint.of_strokes(drawing, strokes))
        return Sketch(*cloud.from_strokes(strokes))

    def _check_image(self, number: int, image: bytes) -> Sketch:
        ink = find_ink(decode(image))
        self.images += 1
        if reason := faults.at_image_edge(ink):
            self.at_image_edge.append(Flag(number, Kind.CUT_OFF, reason))
        self.prints.append(Fingerprint.of_image(image, ink))
        return Sketch(cloud.from_centre_line(centre_line.from_ink(ink)), None)

    def _check_labels(self, copies: dict[int, Copy]) -> None:
        rows = [row for row, sample in enumerate(self.inked) if sample.label is not None]
        samples = [self.inked[row] for row in rows]
        labels = [str(sample.label) for sample in samples]
        if len(set(labels)) < 2:
            if self.inked:
                have = "one label" if labels else "no labels"
                self.found.notes.append(f"The drawings have {have}, so none can be found mislabelled.")
            return
        writers = [sample.writer for sample in samples]
        originals = [copies[row].original if row in copies else row for row in rows]
        folds, self.found.by_writer = folds_for(labels, writers, originals)
        if self.found.by_writer and None in writers:
            self.found.notes.append(
                f"Drawings with no writer ({writers.count(None):,}) were each left out alone."
            )
        table = np.concatenate(self.descriptions)
        self.descriptions.clear()
        predictions = predict_held_out(table, labels, folds)
        enough = TURNED_LEAD if any(sample.conditions.angle for sample in samples) else MISLABELLED_LEAD
        doubts = []
        for sample, prediction in zip(samples, predictions, strict=True):
            if prediction:
                sample.predicted = prediction.label
                if prediction.lead > enough:
                    doubts.append((-prediction.lead, sample.number, prediction.label))
        self.found.flags += [
            Flag(number, Kind.MISLABELLED, f"looks like {label}", likelier=label)
            for _, number, label in sorted(doubts)
        ]
        self._note_unchecked(predictions.count(None), len(predictions))

    def _note_unchecked(self, unchecked: int, labelled: int) -> None:
        if unchecked < labelled and not self.found.by_writer:
            self.found.notes.append(
                "Too few labels are shared among known writers for folds by writer, so each drawing was left "
                "out alone. Accuracy on new writers will be lower."
            )
        if unchecked:
            others = "other writers" if self.found.by_writer else "others"
            self.found.notes.append(
                f"The labels of {unchecked:,} of {labelled:,} drawings were not checked. "
                f"That takes two labels, each with {LEAST_EXAMPLES} drawings by {others} to learn from."
            )
