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
        lines = (_wire, _word, _scribble, _word)[number % 4](rng)
        angle = 90 * int(rng.integers(4)) if rng.random() < 0.7 else rng.uniform(0, 360)
        yield Hand.random(rng).draw(Template(lines), rng, angle)


def _wire(rng: np.random.Generator) -> list[Stroke]:
    """One to three straight runs at right angles."""
    runs = rng.uniform(0.25, 1, rng.integers(1, 4))
    steps = runs * rng.choice([1j, -1j], len(runs)).cumprod()
    corners = np.concatenate([[0], steps.cumsum()])
    return [np.column_stack([corners.real, corners.imag])]


def _word(rng: np.random.Generator) -> list[Stroke]:
    """Made-up letters in a row."""
    spacing = rng.uniform(0.85, 1.25)
    return [
        line + np.array([spacing * place, 0]) for place in range(rng.integers(3, 7)) for line in _letter(rng)
    ]


def _letter(rng: np.random.Generator) -> list[Stroke]:
    """A bowl, an arch or a squiggle in the unit square, perhaps with a stem up or down either side."""
    if (kind := rng.random()) < 0.35:
        turn = np.linspace(0, rng.choice([1.6, 2]) * np.pi, 16) + 0.7
        body = 0.5 + np.column_stack([0.4 * np.cos(turn), 0.5 * np.sin(turn)])
    elif kind < 0.6:
        along = np.linspace(0, 1, 21)
        height = np.abs(np.sin(rng.choice([1, 1, 2]) * np.pi * along)) ** 0.4
        body = np.column_stack([0.1 + 0.8 * along, height if rng.random() < 0.3 else 1 - height])
    else:
        body = _squiggle(rng.integers(3, 6), rng) * [0.8, 1] + [0.1, 0]
    side, (top, bottom) = rng.choice([0.1, 0.9]), rng.choice([(-0.8, 1), (-0.8, 1), (0, 1), (0, 1.8)])
    stem = np.array([[side, top], [side, bottom]])
    return [[body], [body], [body, stem], [body, stem], [stem]][rng.integers(5)]


def _scribble(rng: np.random.Generator) -> list[Stroke]:
    """A jagged wander, or a smooth tangle."""
    if rng.random() < 0.35:
        return [rng.standard_normal((rng.integers(30, 100), 2)).cumsum(axis=0)]
    return [_squiggle(rng.integers(9, 28), rng) * [1, rng.uniform(0.5, 1)]]


def _squiggle(turns: int | np.integer, rng: np.random.Generator) -> Stroke:
    """A smooth line past `turns` random points, filling the unit square."""
    line: Stroke = gaussian_filter1d(rng.random((turns, 2)).repeat(6, axis=0), 2.2, axis=0)
    return np.asarray((line - line.min(axis=0)) / np.ptp(line, axis=0))
