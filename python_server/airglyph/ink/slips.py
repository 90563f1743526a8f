"""What people add to a drawing besides its lines: the pen drags, blots, and goes over its own ink."""

import numpy as np

from airglyph.ink.hand import gone_over
from airglyph_protocol.drawing import Stroke

# The share of drawings that have each slip.
_DRAGGED = _BLOTTED = _DARKENED = 0.15
_GONE_OVER = 0.4

# Standard deviations, as shares of the drawing's size.
_BLOT = 0.07
_BESIDE = 0.02


def with_slips(strokes: tuple[Stroke, ...], rng: np.random.Generator) -> tuple[Stroke, ...]:
    """A hand's strokes of `x, y, t_ms`. About a third of drawings come back unchanged."""
    size = float(np.ptp(np.vstack(strokes)[:, :2], axis=0).max())
    if len(strokes) > 1 and rng.random() < _DRAGGED:
        strokes = _dragged(strokes, rng)
    if rng.random() < _BLOTTED:
        strokes += (_blot(np.vstack(strokes), size, rng),)
    for _ in range(rng.integers(2, 7) if rng.random() < _DARKENED else 0):
        strokes += (_beside(strokes[rng.integers(len(strokes))], size, rng),)
    for _ in range(rng.integers(1, 5) if rng.random() < _GONE_OVER else 0):
        strokes = gone_over(strokes, rng)
    return strokes


def _dragged(strokes: tuple[Stroke, ...], rng: np.random.Generator) -> tuple[Stroke, ...]:
    """The trigger stays down between two strokes."""
    first = rng.integers(len(strokes) - 1)
    return (*strokes[:first], np.vstack(strokes[first : first + 2]), *strokes[first + 2 :])


def _blot(ink: Stroke, size: float, rng: np.random.Generator) -> Stroke:
    """A small tangle on one of the points of `ink`."""
    return np.asarray(ink[rng.integers(len(ink))] + rng.normal(0, _BLOT * size, (rng.integers(2, 9), 3)))


def _beside(stroke: Stroke, size: float, rng: np.random.Generator) -> Stroke:
    """The whole stroke again, a little off and askew."""
    shift, skew = rng.normal(0, _BESIDE * size, (2, 3))
    return np.asarray(stroke + shift + np.linspace(-1, 1, len(stroke))[:, np.newaxis] * skew)
