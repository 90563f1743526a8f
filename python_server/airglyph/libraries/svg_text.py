"""The lettering in an SVG, such as a voltmeter's V, as outlines in a stand-in font."""

from functools import cache
from typing import Any

import numpy as np

from airglyph_protocol.drawing import Stroke
from airglyph_protocol.errors import InputError

MAX_LETTERS = 20
"""In one line of text. A longer one is a caption or a credit, which nobody draws."""

_EM = 100


def outlines(text: str, size: float, anchor: str) -> list[Stroke]:
    """Closed outlines of one line, whose baseline is y = 0 and whose `text-anchor` is at x = 0."""
    from matplotlib.textpath import TextPath

    font, letters = _font()
    if len(text) > MAX_LETTERS or not letters >= {*map(ord, text)}:
        raise InputError(f"its text {text[:40]!r} cannot be drawn; delete it, or turn it into paths")
    path = TextPath((0, 0), text.replace("$", r"\$"), size=_EM, prop=font)
    shift = path.get_extents().x1 * {"middle": 0.5, "end": 1}.get(anchor, 0)
    return [(np.asarray(line) - (shift, 0)) * (size / _EM, -size / _EM) for line in path.to_polygons()]


@cache
def _font() -> tuple[Any, set[int]]:
    """DejaVu Sans, which comes with Matplotlib and so is the same everywhere, and its code points."""
    from matplotlib import get_data_path
    from matplotlib.font_manager import FontProperties, get_font

    file = f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf"
    return FontProperties(fname=file), set(get_font(file).get_charmap())
