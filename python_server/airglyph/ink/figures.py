"""Simulated drawings of made-up figures: ink that is drawn with care, but is in nobody's library."""

from collections.abc import Iterator

import numpy as np

from airglyph.ink.hand import Hand
from airglyph.ink.hand_plan import Points, Template
from airglyph_protocol.drawing import Stroke

_ROSETTES = 0.3  # of the figures
_MIRRORED = 0.3  # of the other figures, which end with the mirror image of their last part


def figures(count: int, rng: np.random.Generator) -> Iterator[tuple[Stroke, ...]]:
    """Rosettes, and figures of a few plain parts, mostly at quarter turns."""
    for _ in range(count):
        lines = _rosette(rng) if rng.random() < _ROSETTES else _parts(rng)
        template = Template([np.column_stack([line.real, line.imag]) for line in lines])
        angle = 90 * int(rng.integers(4)) if rng.random() < 0.7 else rng.uniform(0, 360)
        yield Hand.random(rng).draw(template, rng, angle)


def _rosette(rng: np.random.Generator) -> list[Points]:
    """One bent line, repeated round a centre: a polygon, a star, a wheel or an asterisk."""
    repeats = rng.integers(3, 9)
    step = 2j * np.pi / repeats
    bends = rng.uniform(0.2, 1.1, 2) * np.exp(step * rng.uniform(0, 2.2, 2))
    end = rng.uniform(0, 0.6) if rng.random() < 0.3 else np.exp(step * rng.integers(1, 3))
    line = np.array([1, *bends[: rng.integers(3)], end], np.complex128)
    return [line * np.exp(step * repeat) for repeat in range(repeats)]


def _parts(rng: np.random.Generator) -> list[Points]:
    lines = [_part(rng) for _ in range(rng.integers(1, 4))]
    return [*lines, lines[-1].conj()] if rng.random() < _MIRRORED else lines


def _part(rng: np.random.Generator) -> Points:
    """A circle or half of one, a triangle or a square, or up to three straight runs."""
    stops: Points = np.dot(rng.integers(-2, 3, (rng.integers(2, 5), 2)), [0.5, 0.5j])
    if (kind := rng.random()) < 0.3:
        turns = rng.random() + np.linspace(0, rng.choice([0.5, 1, 1]), 20)
    elif kind < 0.5:
        turns = rng.integers(8) / 8 + np.linspace(0, 1, rng.integers(4, 6))
    else:
        return stops + rng.normal(0, 0.03, len(stops))
    return np.asarray(0.4 * stops[0] + rng.uniform(0.3, 1.1) * np.exp(2j * np.pi * turns))
