"""Training data: the beginnings of whole drawings, as a follower would have seen them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import compress
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from airglyph.ink.cleaning import clean_in_place
from airglyph.ink.geometry import ink_length
from airglyph.progress import track
from airglyph.recognizers.early.glimpse import Box, Glimpse, describe
from airglyph.recognizers.early.trail import looks, schedule
from airglyph.recognizers.kernel_elm.encoder import BATCH, Encoder
from airglyph.recognizers.pipeline import pipelined
from airglyph.recognizers.recognizer import batches
from airglyph.recognizers.ridge import Matrix
from airglyph_protocol.drawing import Drawing, Stroke
from airglyph_protocol.errors import InputError

Choice = Callable[[int, NDArray[np.float64]], NDArray[np.bool_]]
"""From a drawing's number and the progress at each of its looks, to the looks that are kept."""


@dataclass(frozen=True, eq=False)
class Prefixes:
    """One row a look, in order. `progress` is the share of the drawing's ink that had been drawn.

    `wholes` is the finished drawing's box in units of the prefix's: the shift in x and y, and the size.
    """

    features: Matrix
    drawings: NDArray[np.intp]
    progress: Matrix
    wholes: Matrix
    straight: NDArray[np.bool_]

    @classmethod
    def of(cls, drawings: Sequence[Drawing], encoder: Encoder, moving: bool, choice: Choice) -> Self:
        """Raises `InputError` for an image or an empty drawing, and if there is nothing to look at."""
        facts: list[tuple[float, ...]] = []

        def glimpses() -> Iterator[Glimpse]:
            for number, drawing in enumerate(track(drawings, "Following drawings")):
                ink = _cleaned(drawing)
                whole, total = Box.around(ink), ink_length(ink) or 1.0
                due = schedule(drawing.strokes)
                progress = np.minimum(np.fromiter(due.values(), np.float64) / total, 1.0)
                for points, trail in looks(drawing.strokes, compress(due, choice(number, progress))):
                    glimpse, made = Glimpse.of(trail.strokes, moving), min(due[points] / total, 1.0)
                    size = glimpse.box.size or 1.0
                    shift = (complex(*whole.centre) - complex(*glimpse.box.centre)) / size
                    facts.append((number, made, shift.real, shift.imag, whole.size / size, glimpse.straight))
                    yield glimpse

        rows = list(pipelined(lambda batch: describe(batch, encoder), batches(glimpses(), BATCH)))
        if not rows:
            raise InputError("the drawings have too few points to be recognised before they end")
        table = np.array(facts, np.float32)
        return cls(
            np.concatenate(rows), table[:, 0].astype(np.intp), table[:, 1], table[:, 2:5], table[:, 5] > 0
        )

    def sample(self, count: int, rng: np.random.Generator) -> NDArray[np.intp]:
        """At most `count` rows. Longer prefixes are likelier."""
        odds = self.progress.astype(np.float64) + 0.05
        return rng.choice(len(odds), min(count, len(odds)), replace=False, p=odds / odds.sum())

    def __len__(self) -> int:
        return len(self.features)

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


def strokes_of(drawing: Drawing) -> Sequence[Stroke]:
    """Raises `InputError`, naming the drawing, if it is an image or has no ink."""
    _cleaned(drawing)
    return drawing.strokes


def _cleaned(drawing: Drawing) -> list[Stroke]:
    try:
        if drawing.image is not None and not drawing.strokes:
            raise InputError("early recognition follows the pen, so it needs strokes, not an image")
        return clean_in_place(drawing.strokes)
    except InputError as error:
        raise error.at(drawing.source) from None


def looks_at(progress: NDArray[np.float64], stages: NDArray[np.float64]) -> NDArray[np.bool_]:
    """True for the last look that comes no later than each of `stages`."""
    ended = progress.searchsorted(stages, "right")
    return np.bincount(ended, minlength=len(progress) + 1)[1:] > 0
