"""Which of a library's symbols are taken for each other, judged on simulated drawings."""

from collections import defaultdict
from dataclasses import dataclass

from airglyph.libraries.fitting import FIT_SEED, simulate
from airglyph.libraries.library import Library
from airglyph.progress import track
from airglyph.recognizers.recognizer import Recognizer
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError

PER_SYMBOL = 64
CONFUSED_SHARE = 0.04
"""A pair is confused when this share of its drawings are taken for the other of the two."""


@dataclass(frozen=True)
class Pair:
    """`mistaken[0]` are the drawings of `labels[0]` that were taken for `labels[1]`, and the reverse."""

    labels: tuple[str, str]
    mistaken: tuple[list[Drawing], list[Drawing]]

    @property
    def share(self) -> float:
        return sum(map(len, self.mistaken)) / (2 * PER_SYMBOL)


@dataclass(frozen=True)
class Confusions:
    """`right` of `drawings` had their label first. The worst of `pairs` is first."""

    drawings: int
    right: int
    pairs: list[Pair]


def find_confusions(library: Library, recognizer: Recognizer) -> Confusions:
    """Try `recognizer` on simulated drawings other than those that `fit_library` learns from."""
    drawings = simulate(library, PER_SYMBOL, FIT_SEED + 1)
    taken: dict[tuple[str, str], list[Drawing]] = defaultdict(list)
    answers = recognizer.recognize_all(drawings)
    for drawing, answer in zip(track(drawings, "Recognising drawings"), answers, strict=True):
        if not isinstance(answer, InputError):
            taken[str(drawing.label), answer.candidates[0].label].append(drawing)
    mixed = sorted({(min(labels), max(labels)) for labels in taken if labels[0] != labels[1]})
    pairs = [Pair((a, b), (taken[a, b], taken[b, a])) for a, b in mixed]
    return Confusions(
        drawings=len(drawings),
        right=sum(len(taken[label, label]) for label in library.symbols),
        pairs=sorted((pair for pair in pairs if pair.share >= CONFUSED_SHARE), key=lambda pair: -pair.share),
    )
