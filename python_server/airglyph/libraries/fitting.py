"""A recogniser for a library, fitted to simulated drawings of its symbols."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from airglyph.ink.hand import Hand
from airglyph.ink.hand_plan import Template
from airglyph.ink.slips import with_slips
from airglyph.libraries.cache import cached_model
from airglyph.libraries.library import Library, Symbol
from airglyph.progress import track
from airglyph.recognizers.clean_symbol import CleanSymbol
from airglyph.recognizers.early import from_library as early
from airglyph.recognizers.kernel_elm.from_library import APPEARANCE
from airglyph.recognizers.methods import Method, MethodName, Turn
from airglyph.recognizers.recognizer import Recognizer
from airglyph_protocol.drawing import Drawing

FIT_SEED = 0
"""The seed of the drawings that a library's model learns from. Test it with any other."""

_QUARTER_TURN_DRAWINGS = 144  # of each symbol, for the methods that give no angles
_EXEMPLARS = 5400  # in all, for kernel-elm
_EXEMPLARS_A_FORM = (8, 100)
_CARELESSNESS = 1.2
_SMALLEST = 0.35  # of a hand's usual size. The smaller it draws, the more its tremor and hooks show
_DRAWINGS_PER_WRITER = 4
_PACKAGE = Path(__file__).parents[1]
_SHAPES_EVERY_MODEL = ("ink/*", "recognizers/*", "recognizers/early/*", "libraries/*")


def simulate(library: Library, per_symbol: int, seed: int) -> list[Drawing]:
    """`per_symbol` simulated drawings of each symbol, symbol by symbol, the same for the same `seed`.

    They go through the symbol's forms, then its quarter turns and mirror images where it allows them,
    beginning with the clean form upright. Each simulated writer draws every symbol four times.
    """
    rng = np.random.default_rng(seed)
    hands = [Hand.random(rng) for _ in range(0, per_symbol, _DRAWINGS_PER_WRITER)]
    drawings = []
    for symbol in track(library.symbols.values(), "Simulating drawings"):
        poses = _poses(symbol)
        for number in range(per_symbol):
            mirrored, angle, template = poses[number % len(poses)]
            writer = number // _DRAWINGS_PER_WRITER
            strokes = hands[writer].draw(template, rng, angle, mirrored)
            drawings.append(Drawing(strokes, label=symbol.label, writer=f"simulated-{seed}-{writer + 1}"))
    return drawings


def _poses(symbol: Symbol) -> list[tuple[bool, int, Template]]:
    mirrorings = (False, True) if symbol.mirror else (False,)
    angles = (0, 90, 180, 270) if symbol.turn else (0,)
    return list(product(mirrorings, angles, map(Template, symbol.forms, symbol.terminals)))


def fit_library(library: Library, method: Method) -> Recognizer:
    """`method` fitted to simulated drawings of `library`; from the cache after the first time."""
    if method.turn != Turn.AUTO:
        free = method.turn == Turn.ANY
        symbols = {label: replace(s, turn=free, mirror=free) for label, s in library.symbols.items()}
        library = replace(library, symbols=symbols)

    def fit() -> Recognizer:
        symbols = {label: _clean(symbol) for label, symbol in library.symbols.items()}
        if method.name.recipe.quarter_turns:
            return method.build().fit(simulate(library, _QUARTER_TURN_DRAWINGS, FIT_SEED), symbols=symbols)
        drawings = list(_at_every_angle(library))
        recognizer = method.build().fit(drawings, symbols=symbols)
        if method.name == MethodName.KERNEL_ELM:
            recognizer.early_ = early.fit(drawings, recognizer.symbols_)
        return recognizer

    return cached_model(cache_key(library, method), fit)


def _clean(symbol: Symbol) -> CleanSymbol:
    variants = tuple(symbol.forms[index] for index in symbol.variants)
    terminals = tuple(symbol.terminals[index] for index in (0, *symbol.variants))
    return CleanSymbol(
        symbol.label, symbol.title, symbol.forms[0], symbol.turn, symbol.mirror, True, variants, terminals
    )


def _at_every_angle(library: Library) -> Iterator[Drawing]:
    """Drawings of each form that say how they lie.

    Their angles are spread evenly through a quarter turn, since the kernel supplies the other three.
    """
    rng = np.random.default_rng(FIT_SEED)
    forms = sum(len(symbol.forms) for symbol in library.symbols.values())
    count = int(np.clip(_EXEMPLARS // forms, *_EXEMPLARS_A_FORM))
    for symbol in track(library.symbols.values(), "Simulating drawings"):
        for index, template in enumerate(map(Template, symbol.forms, symbol.terminals)):
            variant = symbol.variant_of(index)
            for number in range(count):
                angle = (number * 90 / count + 90 * rng.integers(4)) * symbol.turn
                mirrored = symbol.mirror and rng.random() < 0.5
                strokes = with_slips(_hasty_hand(rng).draw(template, rng, angle, mirrored), rng)
                yield Drawing(strokes, label=symbol.label, extra={APPEARANCE: (angle, mirrored, variant)})


def _hasty_hand(rng: np.random.Generator) -> Hand:
    hand = Hand.random(rng)
    size = hand.size * rng.uniform(_SMALLEST, 1)
    return replace(hand, carelessness=hand.carelessness * _CARELESSNESS, size=size, speed=1.2)


def cache_key(library: Library, method: Method) -> str:
    """A digest of all that shapes the model: the symbols, the method, and the code that joins them."""
    digest = hashlib.sha256(repr(method).encode())
    for symbol in library.symbols.values():
        forms = [[stroke.tolist() for stroke in form] for form in symbol.forms]
        digest.update(
            repr(
                (
                    symbol.label,
                    symbol.title,
                    symbol.turn,
                    symbol.mirror,
                    symbol.terminals,
                    symbol.variants,
                    symbol.like,
                    forms,
                )
            ).encode()
        )
    for pattern in (*_SHAPES_EVERY_MODEL, f"recognizers/{method.name.replace('-', '_')}/*"):
        for module in sorted(_PACKAGE.glob(pattern)):
            if module.suffix in (".py", ".onnx"):
                digest.update(module.read_bytes())
    return digest.hexdigest()[:32]
