"""Simulated screenshots of a whiteboard, for the demo, the benchmarks and the tests."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from airglyph.ink.centre_line import draw_strokes
from airglyph.ink.cleaning import clean
from airglyph.ink.geometry import bounds
from airglyph_protocol.drawing import Stroke

WIDTH, HEIGHT = 1024, 768
MARGIN = 24
MARKERS = ((30, 30, 30), (150, 60, 20), (40, 40, 180), (50, 110, 20))
"""Black, blue, red and green, as blue, green, red."""


def screenshot(strokes: Sequence[Stroke], rng: np.random.Generator) -> bytes:
    """A 1024x768 PNG of the cleaned strokes. Light, place, size, pen width and colour come from `rng`."""
    ink = clean(strokes)
    size = rng.uniform(160, 640)
    corner = rng.uniform(MARGIN, np.array([WIDTH, HEIGHT]) - MARGIN - size * bounds(ink)[1])
    board = np.full((HEIGHT, WIDTH, 3), 255, dtype=np.uint8)
    marker, pen = MARKERS[rng.integers(len(MARKERS))], int(rng.integers(2, 13))
    draw_strokes(board, [stroke * size + corner for stroke in ink], marker, pen, cv2.LINE_AA)
    lit = cv2.multiply(board, cv2.cvtColor(_lighting(rng), cv2.COLOR_GRAY2BGR), scale=1 / 255)
    return cv2.imencode(".png", lit)[1].tobytes()


def _lighting(rng: np.random.Generator) -> NDArray[np.uint8]:
    """Ambient light and one lamp in front of the board, which falls off as the cube of the cosine."""
    lamp_x, lamp_y, distance = rng.uniform((0, 0, 350), (WIDTH, HEIGHT, 900)).tolist()
    across = (np.arange(WIDTH, dtype=np.float32) - lamp_x) / distance
    down = (np.arange(HEIGHT, dtype=np.float32)[:, None] - lamp_y) / distance
    ambient = rng.uniform(120, 215)
    light: NDArray[np.float32] = ambient + (252 - ambient) * (1 + across**2 + down**2) ** -1.5
    return light.astype(np.uint8)
