"""Simulated ink that is no symbol: the wires, words and scribbles that share a board with symbols."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import gaussian_filter1d

from airglyph.ink.hand import Hand
from airglyph.ink.hand_plan import Template
from airglyph_protocol.drawing import Stroke


def doodles(count: int, rng: np.random.Generator) -> Iterator[tuple[Stroke, ...]]:
    """Wires, words and scribbles in turn, mostly at quarter turns."""
    for number in range(count):
        lines = (_wire, _word, _scribble)[number % 3](rng)
        angle = 90 * int(rng.integers(4)) if rng.random() < 0.6 else rng.uniform(0, 360)
        yield Hand.random(rng).draw(Template(lines), rng, angle)


def _wire(rng: np.random.Generator) -> list[Stroke]:
    """One to three straight runs at right angles."""
    runs = rng.uniform(0.25, 1, rng.integers(1, 4))
    steps = runs * rng.choice([1j, -1j], len(runs)).cumprod()
    corners = np.concatenate([[0], steps.cumsum()])
    return [np.column_stack([corners.real, corners.imag])]


def _word(rng: np.random.Generator) -> list[Stroke]:
    """Made-up letters in a row, some of them tall."""
    letters = [
        _squiggle(rng.integers(3, 6), rng) * [0.8, rng.choice([1, 1, 1.6])] + [place, 0]
        for place in range(rng.integers(3, 8))
    ]
    return letters if rng.random() < 0.8 else [np.concatenate(letters)]


def _scribble(rng: np.random.Generator) -> list[Stroke]:
    return [_squiggle(rng.integers(9, 28), rng) * [1, rng.uniform(0.5, 1)]]


def _squiggle(turns: int | np.integer, rng: np.random.Generator) -> Stroke:
    """A smooth line past `turns` random points, filling the unit square."""
    line: Stroke = gaussian_filter1d(rng.random((turns, 2)).repeat(6, axis=0), 2.2, axis=0)
    return np.asarray((line - line.min(axis=0)) / np.ptp(line, axis=0))
