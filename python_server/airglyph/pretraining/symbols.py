"""Made-up symbols, in families whose members differ by one small change.

Telling such siblings apart teaches the encoder that a bubble, a tick or a curved side matters, while
redrawing each one loosely teaches it that proportions do not.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from airglyph.ink.cloud import Cloud
from airglyph.ink.hand_plan import Template
from airglyph.pretraining.parts import CLOSED, COUNTED, OPEN, SHAPES

_KINDS = {"path": 40, "body": 19, "figure": 12, "enclosure": 9, "stack": 10, "counted": 8}
_PATHS = dict.fromkeys(OPEN, 1.0) | {"line": 12, "arc": 5, "bow": 4, "arch": 2, "zigzag": 1.5}
_BODIES = dict.fromkeys(CLOSED, 1.0) | {"circle": 4, "box": 2, "triangle": 2, "tick": 0, "dot": 0}
_MARKS = {
    "circle": 5,
    "line": 6,
    "tick": 3,
    "dot": 2,
    "blot": 3,
    "cross": 1,
    "arrow": 1.5,
    "bow": 2,
    "arc": 2,
}
_MARKS |= {"corner": 1.5, "triangle": 1, "box": 0.5, "bars": 0.7, "ellipse": 1.5, "wave": 0.5}


@dataclass(frozen=True)
class Part:
    """One of `SHAPES`, drawn from `start` to `end`. A `lead` is a wire, which may be of any length."""

    shape: str
    start: complex
    end: complex
    height: float = 0.5
    count: int = 1
    lead: bool = False


@dataclass(frozen=True)
class MadeUpSymbol:
    """Parts in the square from -1 - i to 1 + i, more or less."""

    parts: tuple[Part, ...]
    encloses: bool = False
    """Whether the first part is a frame round the others."""

    @classmethod
    def random(cls, rng: np.random.Generator) -> Self:
        kind = _pick(_KINDS, rng)
        parts = _beginning(kind, rng)
        if kind != "enclosure":
            if not parts or rng.random() < 0.22:
                parts += _path(_place(parts, rng), int(rng.integers(1, 4 if parts else 5)), rng)
            if rng.random() < 0.2 and len(parts) < 4:
                parts += _path(_place(parts, rng), int(rng.integers(1, 3)), rng)
            if rng.random() < 0.15 and len(parts) < 4:
                parts += [
                    replace(p, start=p.start.conjugate(), end=p.end.conjugate(), height=-p.height)
                    for p in parts
                ]
            for _ in range(rng.choice(3, p=[0.6, 0.3, 0.1])):
                parts.append(_mark(parts, rng))
        if rng.random() < (0.5 if kind == "enclosure" else 0.22) and not any(part.lead for part in parts):
            ends = sorted(_anchors(parts), key=lambda z: z.real - 0.3 * abs(z.imag) * np.sign(z.real))
            leads = [
                Part("line", ends[0], ends[0] - 0.5, lead=True),
                Part("line", ends[-1], ends[-1] + 0.5, lead=True),
            ]
            parts += leads[: rng.choice([1, 2, 2])]
        return cls(tuple(parts), kind == "enclosure")

    def sibling(self, rng: np.random.Generator) -> Self:
        """The symbol with one part added, removed, doubled, moved or of another shape."""
        parts, change = list(self.parts), rng.random()
        index = rng.choice([i for i, part in enumerate(parts) if not part.lead])
        part = parts[index]
        counted = [i for i, part in enumerate(parts) if part.shape in COUNTED]
        if self.encloses and rng.random() < 0.85:
            parts = [parts[0], *_emblem(rng), *(part for part in parts if part.lead)]
        elif counted and rng.random() < 0.6:
            part = parts[counted[0]]
            parts[counted[0]] = replace(part, count=min(max(part.count + int(rng.choice([-1, 1])), 1), 5))
        elif part.shape == "line" and len(parts) > 1 and rng.random() < 0.15:
            middle, half = (part.start + part.end) / 2, (part.end - part.start) / 2
            half *= 0.45 if abs(half) > 0.55 else 2.2
            parts[index] = replace(part, start=middle - half, end=middle + half)
        elif part.shape in ("line", "bow") and abs(part.end - part.start) > 1 and rng.random() < 0.3:
            bent = part.shape == "line" or rng.random() < 0.5
            parts[index] = replace(part, shape="bow" if bent else "line", height=-part.height)
        elif change < 0.35:
            parts.append(_mark(parts, rng))
        elif change < 0.45 and sum(not part.lead for part in parts) > 1:
            del parts[index]
        elif change < 0.55 and part.shape in ("line", "arc", "bow", "hook", "corner"):
            shift = rng.choice([1j, -1j]) * np.sign(part.end - part.start) * rng.uniform(0.25, 0.45)
            parts.append(replace(part, start=part.start + shift, end=part.end + shift))
        elif change < 0.65:
            parts += _path(_place(parts, rng), 1, rng)
        else:
            kinds = _PATHS if part.shape in OPEN else _BODIES if abs(part.end - part.start) > 1 else _MARKS
            other = _pick({name: share for name, share in kinds.items() if name != part.shape}, rng)
            parts[index] = replace(part, shape=other, height=part.height * rng.choice([1, -1]))
        return replace(self, parts=tuple(parts))

    def template(self, rng: np.random.Generator) -> Template:
        """The symbol as one writer thinks of it, with that writer's proportions."""
        looseness = rng.uniform(0.4, 1.5)
        bends = looseness * rng.normal(0, 0.1, (4, 2)) @ [1, 1j]
        waves, phases = rng.normal(0, 1.1, (4, 2)) @ [1, 1j], rng.uniform(0, 2 * np.pi, 4)
        ends = np.array([(part.start, part.end) for part in self.parts])
        ends = ends + np.sin((ends[..., np.newaxis] * waves).real + phases) @ bends
        lines: list[Cloud] = []
        for part, (start, end) in zip(self.parts, ends.tolist(), strict=True):
            if abs(part.end - part.start) < 0.9 and not part.lead:
                end = start + (end - start) * np.exp(looseness * complex(*rng.normal(0, [0.22, 0.12])))
            height = part.height * rng.lognormal(0, 0.17 * looseness)
            first, *rest = (start + (end - start) * z for z in SHAPES[part.shape](height, part.count, rng))
            if lines and not part.lead and abs(lines[-1][-1] - first[0]) < 1e-9 and rng.random() < 0.7:
                first = np.concatenate([lines.pop(), first[1:]])
            lines += [first, *rest]
        terminals = [(z.real, z.imag) for part, z in zip(self.parts, ends[:, 1], strict=True) if part.lead]
        return Template([np.column_stack([line.real, line.imag]) for line in lines], terminals)


def _pick(shares: Mapping[str, float], rng: np.random.Generator) -> str:
    totals = np.cumsum(list(shares.values()))
    return list(shares)[int(totals.searchsorted(rng.random() * totals[-1], side="right"))]


def _part(shapes: Mapping[str, float], start: complex, end: complex, rng: np.random.Generator) -> Part:
    height = rng.uniform(0.25, 0.65) * (1 if rng.random() < 0.5 else -1)
    return Part(_pick(shapes, rng), start, end, height, int(rng.integers(1, 5)))


def _grid_point(rng: np.random.Generator) -> complex:
    return complex(*(rng.integers(-1, 2, 2) if rng.random() < 0.7 else rng.uniform(-1, 1, 2)))


def _anchors(parts: list[Part]) -> list[complex]:
    return [z for part in parts for z in (part.start, part.end, (part.start + part.end) / 2)]


def _place(parts: list[Part], rng: np.random.Generator) -> complex:
    """Mostly a point of the parts so far."""
    anchors = _anchors(parts)
    return anchors[rng.integers(len(anchors))] if anchors and rng.random() < 0.8 else _grid_point(rng)


def _path(start: complex, length: int, rng: np.random.Generator) -> list[Part]:
    """Parts end to end, at times back to where they began."""
    stops = [start]
    while len(stops) <= length:
        if all(abs((stop := _grid_point(rng)) - earlier) > 0.7 for earlier in stops[-2:]):
            stops.append(stop)
    if length > 1 and rng.random() < 0.4 and abs(stops[-2] - start) > 0.7:
        stops[-1] = start
    return [_part(_PATHS, stops[i], stops[i + 1], rng) for i in range(length)]


def _beginning(kind: str, rng: np.random.Generator) -> list[Part]:
    match kind:
        case "body":
            return [_part(_BODIES, -1, 1, rng)]
        case "counted":
            return [_part(dict.fromkeys(COUNTED, 1), -1, 1, rng)]
        case "enclosure":
            frame = _pick({"circle": 4, "box": 2, "diamond": 2}, rng)
            return [Part(frame, -1, 1, rng.uniform(0.4, 0.55)), *_emblem(rng)]
        case "figure":
            return _figure(rng)
        case "stack":
            return _stack(rng)
    return []


def _emblem(rng: np.random.Generator) -> list[Part]:
    """Something small and simple, to go inside a frame."""
    along = rng.choice([1, 1j, -1, -1j])
    if (kind := rng.random()) < 0.45:
        parts = [_part(_MARKS | {"arrow": 4, "ess": 2, "corner": 3, "wave": 1, "dot": 0}, -along, along, rng)]
        parts += [_mark(parts, rng)] * (rng.random() < 0.3)
    elif kind < 0.7:
        pair = {"line": 2, "cross": 3, "tick": 2, "circle": 1, "dot": 1}
        parts = [_part(pair, side * 0.25 * along, side * 1.2 * along, rng) for side in (-1, 1)]
    else:
        parts = _path(_grid_point(rng), int(rng.integers(1, 4)), rng)
    size = rng.uniform(0.38, 0.58)
    return [replace(part, start=size * part.start, end=size * part.end, count=1) for part in parts]


def _figure(rng: np.random.Generator) -> list[Part]:
    """A closed figure of two to four sides, straight or curved."""
    outlines = (
        [-1 - 1j, -1 + 1j],
        [-1 - 1j, 1, -1 + 1j],
        [-1 - 1j, 1, -1 + 1j],
        [-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j],
    )
    corners = [complex(z.real, z.imag * 0.8) for z in outlines[rng.integers(len(outlines))]]
    sides = [_part({"line": 1, "bow": 1.3}, a, b, rng) for a, b in pairwise([*corners, corners[0]])]
    if len(sides) == 2:
        sides[0] = replace(sides[0], shape="arch", height=-rng.uniform(0.4, 0.85))
    return sides


def _stack(rng: np.random.Generator) -> list[Part]:
    """Parallel lines, long and short, with a line leading away from either side or both."""
    places = np.linspace(-1, 1, rng.integers(2, 6)) * rng.uniform(0.25, 0.8)
    bars = [
        Part("line", x - 1j * half, x + 1j * half)
        for x, half in zip(places, rng.choice([0.25, 0.5, 1, 1], len(places)), strict=True)
    ]
    return bars + [
        Part("line", x, x + 0.7 * np.sign(x), lead=True) for x in places[[0, -1]] if rng.random() < 0.6
    ]


def _mark(parts: list[Part], rng: np.random.Generator) -> Part:
    """A small part at a point of the others: pointing outward, or in one of eight directions."""
    start = _place(parts, rng)
    outward = abs(start) > 0.5 and rng.random() < 0.5
    direction = start / abs(start) if outward else np.exp(0.25j * np.pi * rng.integers(8))
    span = direction * rng.uniform(0.3, 0.85)
    start -= span / 2 * (abs(start) < 0.5)
    return _part(_MARKS, start, start + span, rng)
