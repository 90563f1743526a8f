"""Pictures of the demo's drawings on their way from ink to a clean symbol."""

import re
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont, ImageOps

from airglyph.evaluation.demo import Trial
from airglyph.ink import cloud
from airglyph.ink.centre_line import draw_strokes
from airglyph.ink.geometry import bounds
from airglyph.ink.pixels import stages
from airglyph.libraries.library import Library
from airglyph.progress import track
from airglyph.recognizers.kernel_elm.features import Sketch
from airglyph_capture.atomic import write_atomically
from airglyph_protocol.drawing import Drawing, Stroke

OVERVIEW = "stages.png"

_PLOT_SIDE = 384
_TILE, _GAP, _HEADER, _CANDIDATES_WIDTH = 128, 10, 60, 250
_TEXT, _FAINT, _FRAME, _BAR = "#1b1f24", "#57606a", "#d0d7de", "#b6d7f7"


def save_pictures(trials: Sequence[Trial], library: Library, folder: Path) -> None:
    """Write a folder for each drawing with a PNG for each stage, and `OVERVIEW` with all of them."""
    rows = []
    for number, trial in enumerate(track(trials, "Saving pictures"), 1):
        pictures = _pictures(trial, library)
        for step, (name, picture) in enumerate(pictures.items(), 1):
            _save(
                picture,
                folder / _file_name(number, str(trial.drawing.label)) / f"{_file_name(step, name)}.png",
            )
        rows.append(pictures)
    _save(_overview(trials, rows), folder / OVERVIEW)


def _file_name(number: int, words: str) -> str:
    return f"{number}-{re.sub(r'[^A-Za-z0-9_]+', '-', words)[:40]}".rstrip("-")


def _save(picture: Image.Image, path: Path) -> None:
    with write_atomically(path) as file:
        picture.save(file, "PNG")


def _pictures(trial: Trial, library: Library) -> dict[str, Image.Image]:
    chosen = library.symbols[trial.answers["screenshot"].candidates[0].label]
    image = Drawing(image=trial.drawing.image)
    arrays = {
        "strokes": _plot(trial.drawing.strokes),
        **stages(image),
        "encoder input": 255 - cloud.picture(cloud.framed(Sketch.of(image).points)),
        "clean symbol": _plot(chosen.forms[0]),
    }
    return {name: Image.fromarray(array) for name, array in arrays.items()}


def _plot(strokes: Sequence[Stroke]) -> NDArray[np.uint8]:
    low, high = bounds(strokes)
    scale = 0.85 * _PLOT_SIDE / (high - low).max()
    placed = [(stroke[:, :2] - (low + high) / 2) * scale + _PLOT_SIDE / 2 for stroke in strokes]
    canvas = np.full((_PLOT_SIDE, _PLOT_SIDE), 255, dtype=np.uint8)
    draw_strokes(canvas, placed, (0, 0, 0), 6, cv2.LINE_AA)
    return canvas


def _overview(trials: Sequence[Trial], rows: Sequence[dict[str, Image.Image]]) -> Image.Image:
    """A row for each drawing: its stages from left to right, then the screenshot's candidates."""
    step = _TILE + _GAP
    right = _GAP + step * len(rows[0])
    sheet = Image.new("RGB", (right + _CANDIDATES_WIDTH + _GAP, _HEADER + step * len(rows)), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    title = "Simulated drawings, from the screenshot to the server's candidates"
    pen.text((_GAP, _GAP), title, _TEXT, ImageFont.load_default(18))
    for column, name in enumerate([*rows[0], "candidates"]):
        pen.text((_GAP + column * step, _HEADER - 6), name, _FAINT, font, anchor="ls")
    for row, (trial, pictures) in enumerate(zip(trials, rows, strict=True)):
        top = _HEADER + row * step
        for column, picture in enumerate(pictures.values()):
            left = _GAP + column * step
            sheet.paste(_tile(picture), (left, top))
            pen.rectangle((left, top, left + _TILE, top + _TILE), outline=_FRAME)
        for rank, candidate in enumerate(trial.answers["screenshot"].candidates):
            y = top + 26 * rank
            pen.rectangle((right, y, right + _CANDIDATES_WIDTH * candidate.score, y + 22), _BAR)
            pen.text((right + 6, y + 3), candidate.label[:26], _TEXT, font)
            pen.text((right + _CANDIDATES_WIDTH - 4, y + 3), f"{candidate.score:.0%}", _FAINT, font, "ra")
    return sheet


def _tile(picture: Image.Image) -> Image.Image:
    """Fit a picture to the tile. An enlarged one keeps its square pixels."""
    method = Image.Resampling.NEAREST if max(picture.size) <= _TILE / 2 else Image.Resampling.LANCZOS
    return ImageOps.pad(picture.convert("RGB"), (_TILE, _TILE), method, "white")
