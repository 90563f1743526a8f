"""From a drawing to what the kernel compares."""

import math
import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from airglyph.ink import cloud
from airglyph.ink.cloud import Cloud
from airglyph.ink.tracing import strokes_or_centre_line
from airglyph.recognizers.kernel_elm import motion
from airglyph.recognizers.kernel_elm.encoder import Encoder
from airglyph.recognizers.kernel_elm.parities import Parities
from airglyph.recognizers.recognizer import batches
from airglyph.recognizers.ridge import Matrix
from airglyph_protocol.drawing import Drawing

_BATCH = 16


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


@dataclass(frozen=True, eq=False)
class Features:
    """One row a drawing. `motions` has no columns unless asked for; the first is the log stroke count."""

    shapes: Matrix
    motions: Matrix

    @classmethod
    def of(cls, sketches: Iterable[Sketch], encoder: Encoder, moving: bool) -> Self:
        """An image's motion is NaN. The encoder runs on other threads while ink is drawn on this one."""
        motions: list[Matrix] = []

        def pictures(batch: Sequence[Sketch]) -> NDArray[np.uint8]:
            clouds = [cloud.framed(sketch.points) for sketch in batch]
            rows = np.full((len(batch), (1 + motion.SIZE) * moving), np.nan, np.float32)
            for row, framed, (_, starts) in zip(rows, clouds, batch, strict=True):
                if moving and starts is not None:
                    row[0], row[1:] = math.log(len(starts) + 1), motion.motion_features(framed, starts)
            motions.append(rows)
            return np.array([cloud.picture(framed) for framed in clouds])

        if isinstance(sketches, Sequence) and len(sketches) <= _BATCH:
            return cls(encoder(pictures(sketches)), motions[0])
        with ThreadPoolExecutor(os.cpu_count()) as workers:
            shapes = list(workers.map(encoder, map(pictures, batches(sketches, _BATCH))))
        return cls(np.concatenate(shapes), np.concatenate(motions))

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
