"""The strokes that an SVG file draws."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from airglyph.ink.geometry import bounds
from airglyph.libraries.files import read_limited
from airglyph.libraries.svg_document import parse
from airglyph.libraries.svg_marks import BLACK, Colour, Mark, Page
from airglyph_protocol.drawing import Stroke
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_POINTS, MAX_STROKES

_WHITE: Colour = (1, 1, 1, 1)
_FAINTEST = 0.06
"""A colour that is nearer than this to the paper's is the paper's."""

_log = logging.getLogger(__name__)


def read_strokes(path: Path) -> tuple[Stroke, ...]:
    """The lines that a viewer shows, in document order and in the units of the `viewBox`.

    A stroked subpath is one stroke. A thin fill gives its centre line, and a solid one its outline.
    Raises `InputError`, naming the file.
    """
    try:
        page = _read_page(path)
        strokes = _lines(page)
        if not strokes or np.ptp(np.concatenate(strokes), axis=0).max() < 1e-9:
            raise InputError("it has nothing to draw; text and bitmaps must be turned into paths first")
        if len(strokes) > MAX_STROKES or sum(map(len, strokes)) > MAX_POINTS:
            raise InputError("it is too detailed for a symbol", "too_large")
    except InputError as error:
        raise error.at(str(path)) from None
    if page.bitmaps:
        _log.warning("%s: a bitmap in it is left out; trace it into paths if it is part of the symbol", path)
    return tuple(strokes)


def as_svg(strokes: Sequence[Stroke]) -> bytes:
    """A file from which `read_strokes` gets `strokes` back."""
    low, high = bounds(strokes)
    pen = float((high - low).max()) / 40
    box = " ".join(f"{value:g}" for value in (*(low - 4 * pen), *(high - low + 8 * pen)))
    numbers = (" ".join(f"{value:.10g}" for value in stroke.ravel()) for stroke in strokes)
    paths = "".join(f'  <path d="M{line}"/>\n' for line in numbers)
    paint = f'fill="none" stroke="#000" stroke-width="{pen:g}" stroke-linecap="round"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" {paint}>\n{paths}</svg>\n'.encode()


def _read_page(path: Path) -> Page:
    try:
        return Page(parse(read_limited(path)))
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        raise InputError("a shape or transform in it is malformed") from error


def _lines(page: Page) -> list[Stroke]:
    marks = [mark for mark in page.marks if mark.subpaths and (mark.stroke or mark.fill)]
    papers = [_WHITE, BLACK]
    if page.box:
        corner, size = np.array(page.box[:2]), np.array(page.box[2:])
        marks = [mark for mark in marks if _meets(mark, corner, corner + size)] or marks
        if marks and _is_background(marks[0], corner, size) and not all(m.lettering for m in marks[1:]):
            papers.insert(0, marks.pop(0).fill or _WHITE)
    # White artwork with nothing behind it was made for a dark page. A white rectangle is a blank page.
    if all(mark.lettering or (mark.stroke is None and _is_rectangle(mark)) for mark in marks):
        papers.pop()
    for paper in papers:
        tones = [(_tone(mark.stroke, paper), _tone(mark.fill, paper)) for mark in marks]
        if not any(any(tone) and not mark.lettering for mark, tone in zip(marks, tones, strict=True)):
            continue
        if all(tone[0] and not (mark.fill or mark.clips) for mark, tone in zip(marks, tones, strict=True)):
            return [line for mark in marks for line in mark.subpaths]
        from airglyph.libraries.svg_fills import visible_lines

        return visible_lines(marks, tones)
    return []


def _meets(mark: Mark, low: Stroke, high: Stroke) -> bool:
    least, greatest = bounds(mark.subpaths)
    return bool((least <= high).all() and (greatest >= low).all())


def _is_background(mark: Mark, corner: Stroke, size: Stroke) -> bool:
    low, high = bounds(mark.subpaths)
    fills_page = (low <= corner + 0.02 * size).all() and (high >= corner + 0.98 * size).all()
    return bool(fills_page) and mark.stroke is None and not mark.clips and _is_rectangle(mark)


def _is_rectangle(mark: Mark) -> bool:
    low, high = bounds(mark.subpaths)
    points = np.concatenate(mark.subpaths)
    return bool((np.isclose(points, low) | np.isclose(points, high)).all())


def _tone(colour: Colour | None, paper: Colour) -> float:
    """How far a colour stands out from the paper, from 0 to 1."""
    tone = sum(abs(colour[i] - paper[i]) for i in range(3)) / 3 * colour[3] if colour else 0
    return tone if tone > _FAINTEST else 0
