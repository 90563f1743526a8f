"""From a drawing to what the kernel compares."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from airglyph.ink import cloud
from airglyph.ink.cloud import Cloud
from airglyph.ink.tracing import strokes_or_centre_line
from airglyph.recognizers.kernel_elm import motion
from airglyph.recognizers.kernel_elm.encoder import BATCH, Encoder
from airglyph.recognizers.kernel_elm.parities import Parities
from airglyph.recognizers.pipeline import pipelined
from airglyph.recognizers.recognizer import batches
from airglyph.recognizers.ridge import Matrix
from airglyph_protocol.drawing import Drawing


class Sketch(NamedTuple):
    """A drawing's ink, about a unit across. `starts` index its strokes, and is None for an image."""

    points: Cloud
    starts: NDArray[np.intp] | None

    @classmethod
    def of(cls, drawing: Drawing) -> Self:
        """Raises `InputError` for a drawing with no ink."""
        ink = strokes_or_centre_line(drawing)
        return (
            cls(*cloud.from_strokes(ink)) if isinstance(ink, list) else cls(cloud.from_centre_line(ink), None)
        )

    def turned(self, degrees: float) -> Self:
        return self._replace(points=self.points * np.exp(1j * math.radians(degrees)))


class Pictures(NamedTuple):
    """A few sketches, ready for the encoder. `motions` are as in `Features`."""

    sketches: Sequence[Sketch]
    pixels: NDArray[np.uint8]
    motions: Matrix

    @classmethod
    def in_batches(cls, sketches: Iterable[Sketch], moving: bool) -> Iterator[Self]:
        for batch in batches(sketches, BATCH):
            pixels = np.empty((len(batch), cloud.SIDE, cloud.SIDE), np.uint8)
            motions = np.full((len(batch), (1 + motion.SIZE) * moving), np.nan, np.float32)
            for row, (points, starts) in enumerate(batch):
                framed = cloud.framed(points)
                pixels[row] = cloud.picture(framed)
                if moving and starts is not None:
                    motions[row, 0] = math.log(len(starts) + 1)
                    motions[row, 1:] = motion.motion_features(framed, starts)
            yield cls(batch, pixels, motions)

    def encoded(self, encoder: Encoder) -> "Features":
        return Features(encoder(self.pixels), self.motions)


@dataclass(frozen=True, eq=False)
class Features:
    """One row a drawing.

    `motions` has no columns unless asked for. The first is the log stroke count, and an image has NaN.
    """

    shapes: Matrix
    motions: Matrix

    @staticmethod
    def of(sketches: Iterable[Sketch], encoder: Encoder, moving: bool) -> "Features":
        """The encoder runs on other threads while ink is drawn on this one."""
        parts = list(pipelined(lambda batch: batch.encoded(encoder), Pictures.in_batches(sketches, moving)))
        return Features(np.concatenate([p.shapes for p in parts]), np.concatenate([p.motions for p in parts]))

    @classmethod
    def of_shapes(cls, shapes: Matrix) -> Self:
        return cls(shapes, shapes[:, :0])

    @cached_property
    def parities(self) -> Parities:
        return Parities(self.shapes)

    @property
    def moving(self) -> bool:
        return bool(self.motions.shape[1])

    def still(self) -> "Features":
        """The same drawings, as if they were images."""
        return self.of_shapes(self.shapes)

    def __len__(self) -> int:
        return len(self.shapes)

    def __getitem__(self, rows: Any) -> "Features":
        return Features(self.shapes[rows], self.motions[rows])
