"""Pictures of a library: a contact sheet of its symbols, and the pairs that are confused."""

import math
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from airglyph.ink.geometry import into_box
from airglyph.libraries.library import Library, Symbol, freedoms
from airglyph.picture_file import picture_format, save_figure
from airglyph_protocol.drawing import Stroke

if TYPE_CHECKING:
    from airglyph.libraries.confusions import Pair

CLEAN_COLOUR, _OTHER, _MISTAKEN, _CARD = "#111111", "#858b94", "#c2410c", "#f3f4f6"
_ROW, _GAP, _HEADING = 1.42, 0.1, 0.5
"""Inches. A shape takes a square of one inch."""
_MAX_PIXELS = 25_000_000
_EXAMPLES = 4


class Card(NamedTuple):
    caption: str
    note: str
    shapes: Sequence[tuple[Sequence[Stroke], str]]


def save_contact_sheet(library: Library, path: Path) -> None:
    """Each clean symbol in black, followed by its other forms in grey."""

    def card(symbol: Symbol) -> Card:
        shapes = [(form, _OTHER if number else CLEAN_COLOUR) for number, form in enumerate(symbol.forms)]
        return Card(symbol.label, freedoms(symbol.turn, symbol.mirror), shapes)

    save_cards(library.title, [card(symbol) for symbol in library.symbols.values()], path)


def save_pairs(library: Library, pairs: Sequence["Pair"], path: Path) -> None:
    """Each symbol of each pair, followed by simulated drawings of it that were taken for the other."""
    cards = [
        Card(
            label,
            f"taken for {other} {len(mistaken)} times",
            [(library.symbols[label].forms[0], CLEAN_COLOUR)]
            + [(drawing.strokes, _MISTAKEN) for drawing in mistaken[:_EXAMPLES]]
            + [((), _MISTAKEN)] * (_EXAMPLES - len(mistaken)),
        )
        for pair in pairs
        for label, other, mistaken in zip(pair.labels, pair.labels[::-1], pair.mistaken, strict=True)
    ]
    heading = (
        "simulated drawings that were mistaken" if pairs else "no pair is confused in simulated drawings"
    )
    save_cards(f"{library.title}: {heading}", cards, path, 2 * (1 + _EXAMPLES + _GAP))


def save_cards(title: str, cards: Sequence[Card], path: Path, width: float | None = None) -> None:
    picture_format(path)  # a wrong name is refused before the work
    spans = [max(len(card.shapes), 1.3) + _GAP for card in cards]
    width = width or max(6, 1.5 * math.sqrt(sum(spans)), *spans)
    x, y, corners = 0.0, _HEADING, []
    for span in spans:
        if x + span > width + 1e-6:
            x, y = 0, y + _ROW + _GAP
        corners.append((x + _GAP, y))
        x += span
    size = width + _GAP, y + _ROW + _GAP
    figure = Figure(size, dpi=min(100, math.sqrt(_MAX_PIXELS / math.prod(size))))
    FigureCanvasAgg(figure)  # or each text that is measured keeps a renderer of the whole sheet
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, size[0]), ylim=(size[1], 0))
    axes.set_axis_off()
    families, missing = _fonts_for(title + "".join(card.caption + card.note for card in cards))

    def write(text: str, x: float, y: float, room: float, points: float, colour: str) -> None:
        """Text too long for `room` inches shrinks. A letter that no font has is written as its code."""
        text = "".join(f"[U+{ord(letter):04X}]" if letter in missing else letter for letter in text)
        text = textwrap.wrap(text, 120)[0] if text.strip() else ""
        drawn = axes.text(x, y, text, size=points, color=colour, family=families, parse_math=False)
        drawn.set_fontsize(points * min(1, room * figure.dpi / max(drawn.get_window_extent().width, 1)))

    write(title, _GAP, 0.34, width - _GAP, 14, CLEAN_COLOUR)
    for card, span, (x, y) in zip(cards, spans, corners, strict=True):
        axes.add_patch(Rectangle((x, y), span - _GAP, _ROW, facecolor=_CARD))
        first = x + (span - _GAP - len(card.shapes)) / 2
        for number, (strokes, colour) in enumerate(card.shapes):
            if len(strokes):
                lines = into_box(strokes, np.array([first + number + 0.5, y + 0.52]), 0.8)
                lines = [
                    line if np.ptp(line, axis=0).any() else line[0] + [[0, 0], [0.01, 0]] for line in lines
                ]
                pen = LineCollection(
                    lines, colors=colour, linewidths=1.4, capstyle="round", joinstyle="round"
                )
                axes.add_collection(pen, autolim=False)
        write(card.caption, x + 0.08, y + 1.16, span - 0.3, 10, CLEAN_COLOUR)
        write(card.note, x + 0.08, y + 1.33, span - 0.26, 8, "#5b616b")
    save_figure(figure, path)


def _fonts_for(text: str) -> tuple[list[str], set[str]]:
    """Installed font families that between them cover `text`, and the letters that none has."""
    families: list[str] = []
    missing = set(text)
    regular = {f.name for f in font_manager.fontManager.ttflist if (f.weight, f.style) == (400, "normal")}
    for family in ("DejaVu Sans", *sorted(regular, key=lambda name: ("Sans" not in name, name))):
        if missing and not family.replace(" ", "").startswith(("LastResort", ".")):
            with suppress(OSError, RuntimeError, ValueError):
                file = font_manager.findfont(font_manager.FontProperties(family=[family]))
                font = font_manager.get_font(file)
                if font.scalable and (has := {c for c in missing if font.get_char_index(ord(c))}):
                    families.append(family)
                    missing -= has
    return families, missing
