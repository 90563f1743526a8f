"""The pictures that the encoder learns from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from airglyph.ink import cloud
from airglyph.ink.cleaning import clean
from airglyph.ink.cloud import Cloud
from airglyph.ink.hand import Hand, gone_over
from airglyph.pretraining.symbols import MadeUpSymbol
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError

SIBLINGS = 4
VIEWS = 4
FAMILIES = 9
CHARACTERS = 4
"""A batch holds `FAMILIES` of made-up symbols and this many real characters, `VIEWS` drawings of each."""

_FRESH_FAMILIES = 2  # making a picture costs half as much as learning from it, so each is used a few times
_REMEMBERED_FAMILIES = 5000
_INK = (3.0, 6.5)  # the length of all lines, in units of the symbol's size


def batches(characters: Iterable[Drawing], rng: np.random.Generator) -> Iterator[NDArray[np.uint8]]:
    """Endless batches of shape (symbols, VIEWS, SIDE, SIDE)."""
    by_label = defaultdict(list)
    for drawing in characters:
        by_label[drawing.label].append(cloud.from_strokes(clean(drawing.strokes))[0])
    real = [clouds for clouds in by_label.values() if len(clouds) >= VIEWS]
    if len(real) < CHARACTERS:
        raise InputError(f"the encoder needs {CHARACTERS} labels or more with {VIEWS} drawings each")
    families = [family(rng) for _ in range(FAMILIES)]
    while True:
        families = families[-_REMEMBERED_FAMILIES:] + [family(rng) for _ in range(_FRESH_FAMILIES)]
        made_up = [families[index] for index in rng.choice(len(families), FAMILIES, replace=False)]
        written = [_character(real[index], rng) for index in rng.choice(len(real), CHARACTERS, replace=False)]
        yield np.concatenate([*made_up, written])


def family(rng: np.random.Generator) -> NDArray[np.uint8]:
    """Pictures of one family of made-up symbols, of shape (SIBLINGS, VIEWS, SIDE, SIDE)."""
    symbols = [_uncluttered(rng)]
    while len(symbols) < SIBLINGS:
        if (sibling := symbols[rng.integers(len(symbols))].sibling(rng)) not in symbols:
            symbols.append(sibling)
    turn, mirrored = _pose(rng)
    hands = [replace(Hand.random(rng), speed=1.2) for _ in range(VIEWS)]
    return np.array([[_view(_drawn(s, hand, rng), turn, mirrored, rng) for hand in hands] for s in symbols])


def _uncluttered(rng: np.random.Generator) -> MadeUpSymbol:
    """People choose symbols that are quick to draw, so those with much ink are mostly passed over."""
    most_ink = rng.uniform(*_INK)
    while True:
        symbol = MadeUpSymbol.random(rng)
        if symbol.encloses or sum(line.end - line.start for line in symbol.template(rng).lines) < most_ink:
            return symbol


def _drawn(symbol: MadeUpSymbol, hand: Hand, rng: np.random.Generator) -> Cloud:
    strokes = hand.draw(symbol.template(rng), rng)
    if rng.random() < 0.1:
        strokes = gone_over(strokes, rng)
    return cloud.from_strokes(clean(strokes))[0]


def _character(clouds: list[Cloud], rng: np.random.Generator) -> NDArray[np.uint8]:
    turn, mirrored = _pose(rng)
    chosen = rng.choice(len(clouds), VIEWS, replace=False)
    return np.array([_view(cloud.distorted(clouds[index], rng), turn, mirrored, rng) for index in chosen])


def _pose(rng: np.random.Generator) -> tuple[complex, bool]:
    quarters = rng.integers(4) if rng.random() < 0.6 else rng.uniform(0, 4)
    return complex(1j**quarters), rng.random() < 0.5


def _view(points: Cloud, turn: complex, mirrored: bool, rng: np.random.Generator) -> NDArray[np.uint8]:
    tilt, stretch = np.exp(1j * rng.normal(0, 0.11)), complex(*rng.normal(0, 0.05, 2))
    points = (points + stretch * points.conj()) * tilt
    return cloud.picture(cloud.framed((points.conj() if mirrored else points) * turn))
