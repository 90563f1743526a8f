"""A recogniser's answer about a line of symbols, which may be written at a slant."""

from msgspec import Struct

from airglyph_protocol.candidates import CANDIDATE_COUNT, Candidate
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_LINE_STROKES


class LineSymbol(Struct, frozen=True):
    """One symbol of a line: the indices of its strokes, and its candidates, best first."""

    strokes: list[int]
    candidates: list[Candidate]
    unknown: bool


class LineRecognition(Struct, frozen=True):
    """Symbols in reading order. They are upright ones turned clockwise by `angle` degrees (-180 to 180)."""

    angle: float
    symbols: list[LineSymbol]

    @property
    def text(self) -> str:
        """The best labels, with spaces between them if any is longer than a character."""
        return self.readings(1)[0].label

    def readings(self, count: int = CANDIDATE_COUNT) -> list[Candidate]:
        """The likeliest texts, best first. Each scores the product of its symbols' scores."""
        best: list[tuple[float, list[str]]] = [(1.0, [])]
        for symbol in self.symbols:
            longer = [(p * c.score, [*labels, c.label]) for p, labels in best for c in symbol.candidates]
            best = sorted(longer, key=lambda reading: -reading[0])[:count]
        return [
            Candidate((" " if any(len(label) > 1 for label in labels) else "").join(labels), score)
            for score, labels in best
        ]


def check_line_size(strokes: int) -> None:
    if strokes > MAX_LINE_STROKES:
        raise InputError(f"{strokes:,} strokes are over a line's limit of {MAX_LINE_STROKES:,}", "too_large")


def check_has_strokes(drawing: Drawing) -> None:
    if drawing.image and not drawing.strokes:
        raise InputError("a line is read from strokes, and this drawing is an image", "bad_drawing")
