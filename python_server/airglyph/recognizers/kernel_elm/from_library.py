"""Fitting to a library's simulated drawings.

They cover the angles that the manifest allows, and say how they appear. Their motion is made up, so only
shape is used. Doodles and made-up figures join them as examples of no label: without those, a shape
far from every symbol would go to the least distant one.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from airglyph.ink.doodles import doodles
from airglyph.ink.figures import figures
from airglyph.recognizers.clean_symbol import CleanSymbol
from airglyph.recognizers.kernel_elm import kernel
from airglyph.recognizers.kernel_elm.calibration import Calibration
from airglyph.recognizers.kernel_elm.encoder import Encoder
from airglyph.recognizers.kernel_elm.features import Features, Sketch
from airglyph.recognizers.kernel_elm.poses import POSES, pose_orientations
from airglyph.recognizers.kernel_elm.readout import Readout, one_hot
from airglyph.recognizers.recognizer import described
from airglyph.recognizers.ridge import Matrix
from airglyph_protocol.drawing import Drawing, Stroke

APPEARANCE = "simulated_appearance"
"""The key of `Drawing.extra` that holds a simulated drawing's angle, mirroring and variant."""

CALIBRATION = Calibration(sharpness=11.0, threshold=-0.06)
"""Simulated drawings say nothing of how real ones score, so this was set on real training data."""


class _NoSymbol(NamedTuple):
    """A kind of ink for which every output should be `target`.

    One with a cosine of `alike` to `many` exemplars is one of the symbols after all, and is left out.
    """

    draw: Callable[[int, np.random.Generator], Iterator[tuple[Stroke, ...]]]
    drawings: int
    target: float
    alike: float
    many: int

    def shapes(self, exemplars: Features, allowed: NDArray[np.bool_], encoder: Encoder) -> Matrix:
        """`allowed` is by pose and exemplar."""
        inks = self.draw(self.drawings, np.random.default_rng(0))
        drawn = Features.of((Sketch.of(Drawing(strokes)) for strokes in inks), encoder, moving=False)
        matches = [
            ((kernel.cosines(drawn[rows], exemplars, POSES) > self.alike) & allowed).any(axis=1).sum(axis=1)
            for rows in np.array_split(np.arange(len(drawn)), 32)
        ]
        return drawn.shapes[np.concatenate(matches) < self.many]


# A wire stays ink unless it plainly is a symbol, as a 1 is. A figure may be a symbol drawn with a part
# missing, so it gives way sooner and counts for less.
_NO_SYMBOLS = (
    _NoSymbol(doodles, 720, target=-0.5, alike=0.9, many=12),
    _NoSymbol(figures, 540, target=-0.25, alike=0.8, many=1),
)


def allowed_poses(symbols: Sequence[CleanSymbol]) -> NDArray[np.bool_]:
    """By pose and symbol, whether the manifest lets it lie that way."""
    poses = pose_orientations()
    may_turn, may_mirror = np.array([(symbol.turn, symbol.mirror) for symbol in symbols]).T
    return np.asarray((may_turn | (poses.angle == 0)) & (may_mirror | ~poses.mirrored))


def fit(
    drawings: Sequence[Drawing], labels: NDArray[np.intp], symbols: Sequence[CleanSymbol], encoder: Encoder
) -> Readout:
    order = np.argsort(labels, kind="stable")
    features, labels = (
        Features.of(described(Sketch.of, drawings), encoder, moving=False)[order],
        labels[order],
    )
    appearances = np.array([drawings[row].extra[APPEARANCE] for row in order], np.float32)
    allowed = allowed_poses(symbols)

    others = [kind.shapes(features, allowed[:, labels], encoder) for kind in _NO_SYMBOLS]
    targets = [
        np.full((len(shapes), len(symbols)), kind.target, np.float32)
        for kind, shapes in zip(_NO_SYMBOLS, others, strict=True)
    ]
    before = (sum(map(len, others)), 0)
    return Readout.fitted(
        np.concatenate([*others, features.shapes]),
        np.pad(labels, before, constant_values=-1),
        np.pad(appearances, [before, (0, 0)]),
        allowed.astype(np.float32),
        np.concatenate([*targets, one_hot(labels, len(symbols))]),
    )
