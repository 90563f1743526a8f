"""The parts that made-up symbols are built from.

Each is drawn from 0 to 1 on the real axis, `height` to one side or both, and never twice the same.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from airglyph.ink.cloud import Cloud

Shape: TypeAlias = Callable[[float, int, np.random.Generator], list[Cloud]]

_ALONG = np.linspace(0, 1, 25)
_TURN = np.exp(2j * np.pi * _ALONG)


def _lines(*lines: list[complex]) -> list[Cloud]:
    return [np.array(line, dtype=np.complex128) for line in lines]


def _bezier(first: complex, second: complex) -> list[Cloud]:
    return [np.asarray(3 * _ALONG * (1 - _ALONG) * ((1 - _ALONG) * first + _ALONG * second) + _ALONG**3)]


def _arc(height: float, count: int, rng: np.random.Generator) -> list[Cloud]:
    angle = 4 * np.arctan(2 * height)
    return [(np.exp(-1j * angle * _ALONG) - 1) / (np.exp(-1j * angle) - 1)]


def _repeats(count: int, rng: np.random.Generator) -> int:
    """People count up to about three; past that they draw as many as fit."""
    return count if count < 3 else int(rng.integers(3, 7))


def _zigzag(height: float, count: int, rng: np.random.Generator) -> list[Cloud]:
    peaks = 2 * _repeats(count, rng) + (count > 2) * int(rng.integers(2))
    sides = (-1) ** (np.arange(peaks) + (count > 2) * rng.integers(2)) * rng.normal(1, 0.15, peaks)
    along = (np.arange(peaks) + rng.normal(0.5, 0.15, peaks) + sides * rng.normal(0, 0.2)) / peaks
    return [np.concatenate([[0], along + 0.6j * height * sides, [1]])]


def _periodic(curve: Callable[[Cloud], Any]) -> Shape:
    """A shape that repeats `curve`, a function of the phase, on its way from 0 to 1."""

    def shape(height: float, count: int, rng: np.random.Generator) -> list[Cloud]:
        periods = _repeats(count, rng)
        along = np.linspace(0, 1, 12 * periods + 1)
        offsets = curve(np.exp(2j * np.pi * periods * along))
        return [along + offsets.real / periods + 0.6j * height * offsets.imag]

    return shape


def _bars(lengths: Callable[[int, int], float]) -> Shape:
    def shape(height: float, count: int, rng: np.random.Generator) -> list[Cloud]:
        bars = 1 + (count if count < 3 else int(rng.integers(3, 5)))
        reach = [1j * height * lengths(bar, bars) * rng.lognormal(0, 0.12) for bar in range(bars)]
        return _lines(
            *([bar / (bars - 1) - reach[bar], bar / (bars - 1) + reach[bar]] for bar in range(bars))
        )

    return shape


def _comb(tooth: Callable[[float, np.random.Generator], Cloud]) -> Shape:
    """A stem with exactly `count` teeth along its far end, at any spacing."""

    def shape(height: float, count: int, rng: np.random.Generator) -> list[Cloud]:
        spacing, size = min(0.17 * rng.lognormal(0, 0.25), 0.85 / count), rng.lognormal(0, 0.2)
        roots = 1 - spacing * (np.arange(count) + rng.normal(0, 0.12, count) + rng.uniform(-0.1, 0.4))
        tilt = np.exp(1j * rng.normal(0, 0.2))
        teeth = [root + size * rng.lognormal(0, 0.12) * tilt * tooth(height, rng) for root in roots.tolist()]
        return [*_lines([0, 1]), *teeth]

    return shape


def _beads(height: float, count: int, rng: np.random.Generator) -> list[Cloud]:
    size = rng.uniform(0.3, 0.7) / max(count, 2)
    return [
        (bead + 0.5) / count + size * (0.5 * _TURN if height > 0 else _blot(0.5, 1, rng)[0] - 0.5)
        for bead in range(count)
    ]


def _blot(height: float, count: int, rng: np.random.Generator) -> list[Cloud]:
    """An ellipse, filled as people fill one: with a spiral or a scribble, and never completely."""
    along = np.linspace(0, 1, 70)
    phase = 2 * np.pi * (rng.uniform(2.2, 6) * along + rng.random())
    if rng.random() < 0.5:
        fill = (1 - 0.9 * along) * np.exp(1j * phase)
    else:
        fill = 2 * along - 1 + 2j * np.sqrt(along * (1 - along)) * np.sin(phase)
        fill = np.concatenate([_TURN[: 25 * rng.integers(2)], fill * np.exp(2j * np.pi * rng.random())])
    fill += rng.normal(0, 0.06, (len(fill), 2)) @ [1, 1j]
    return [0.5 + 0.5 * fill.real + 1j * height * fill.imag]


def _arrow(height: float, count: int, rng: np.random.Generator) -> list[Cloud]:
    barb = complex(*(rng.lognormal(0, 0.25, 2) * [-0.28, 0.2]))
    return _lines([0, 1], [1 + barb, 1, 1 + barb.conjugate()])


OPEN: dict[str, Shape] = {
    "line": lambda h, n, rng: _lines([0, 1]),
    "arc": _arc,
    "bow": lambda h, n, rng: _arc(0.35 * h, n, rng),
    "arch": lambda h, n, rng: _bezier(2j * h, 1 + 2j * h),
    "hook": lambda h, n, rng: _bezier(0.9, 1.5 + 1.2j * h),
    "ess": lambda h, n, rng: _bezier(0.1 + 2j * h, 0.9 - 2j * h),
    "loop": lambda h, n, rng: _bezier(1.8 + 2j * h, -0.8 + 2j * h),
    "point": lambda h, n, rng: [_bezier(0.5, 0.85 + 0.1j * h)[0] + 1j * h * (1 - _ALONG**3)],
    "corner": lambda h, n, rng: _lines([0, rng.normal(0.5, 0.05) + 1.4j * h, 1]),
    "bracket": lambda h, n, rng: _lines([0, 1.4j * h, 1 + 1.4j * h, 1]),
    "zigzag": _zigzag,
    "wave": _periodic(lambda turn: 1j * turn.imag),
    "humps": _periodic(lambda turn: 1j * np.abs(turn - 1) * 0.7),
    "coil": _periodic(lambda turn: 0.45 * turn.imag + 0.8j * (1 - turn.real)),
    "arrow": _arrow,
    "comb": _comb(lambda h, rng: np.array([0, 0.8j * h])),
    "feather": _comb(lambda h, rng: np.array([0, 0.7j * h - 0.2])),
    "flags": _comb(lambda h, rng: 0.8j * h * _ALONG - rng.uniform(0.1, 0.3) * _ALONG**2),
    "barbs": _comb(lambda h, rng: 0.8j * h * _ALONG - 0.15 * np.sin(3.3 * _ALONG)),
    "hatched": _comb(lambda h, rng: np.array([-0.4j * h, 0.4j * h])),
}
"""Shapes that lead from one place to another."""

CLOSED: dict[str, Shape] = {
    "circle": lambda h, n, rng: [0.5 + 0.5 * _TURN],
    "ellipse": lambda h, n, rng: [0.5 + 0.5 * _TURN.real + 0.7j * h * _TURN.imag],
    "box": lambda h, n, rng: _lines([1j * h, 1 + 1j * h, 1 - 1j * h, -1j * h, 1j * h]),
    "triangle": lambda h, n, rng: _lines([1j * h, 1, -1j * h, 1j * h]),
    "diamond": lambda h, n, rng: _lines([0, 0.5 + 1j * h, 1, 0.5 - 1j * h, 0]),
    "drop": lambda h, n, rng: [(_bezier(1.7 + 2.4j * h, 1.1 - 2.4j * h)[0] - _ALONG**3)],
    "blot": _blot,
    "beads": _beads,
    "bars": _bars(lambda bar, bars: 1),
    "tapering bars": _bars(lambda bar, bars: 1 - 0.85 * bar / bars),
    "uneven bars": _bars(lambda bar, bars: 1 - 0.5 * (bar % 2)),
    "cross": lambda h, n, rng: _lines([0, 1], [0.5 - 0.5j, 0.5 + 0.5j]),
    "tick": lambda h, n, rng: _lines([-0.6j, 0.6j]),
    "dot": lambda h, n, rng: _lines([1, 1 + complex(*rng.normal(0, 0.05, 2))]),
}
"""Shapes that stand by themselves."""

SHAPES = OPEN | CLOSED

COUNTED = ("comb", "feather", "flags", "barbs", "hatched", "beads")
"""Shapes for which one more repeat is another symbol."""
