"""How the pen moved: what a picture cannot show. Only strokes have it."""

import numpy as np
from numpy.typing import NDArray

from airglyph.ink.cloud import Cloud
from airglyph.recognizers.ridge import Matrix

_GRID = np.linspace(-0.8, 0.8, 5, dtype=np.float32)[:, np.newaxis]
_HEADINGS = np.exp(-2j * np.pi * np.arange(8) / 8).astype(np.complex64)[:, np.newaxis]
_STOPS = np.linspace(0, 1, 17)
_SHARES = (0.3, 0.5, 0.1, 0.1)

SIZE = (len(_HEADINGS) + 2) * len(_GRID) ** 2 + 4 * len(_STOPS) - 2


def motion_features(cloud: Cloud, starts: NDArray[np.intp]) -> Matrix:
    """A unit vector of `SIZE` numbers, for a framed cloud whose strokes begin at `starts`.

    It joins soft maps of eight directions, maps of where strokes begin and end, and the pen's whole
    path, lifts included, as places and as headings.
    """
    points = cloud.astype(np.complex64)
    moves = np.zeros_like(points)
    np.subtract(points[1:], points[:-1], out=moves[1:])
    lengths = np.abs(moves)
    along = lengths.cumsum(dtype=np.float64)
    moves[starts] = 0
    across, down = (np.exp(-6.25 * np.square(axis - _GRID)) for axis in (points.real, points.imag))
    places = (down[:, np.newaxis] * across).reshape(-1, len(points))
    headings = np.maximum((_HEADINGS * moves).real - 0.6 * lengths, 0)
    path = np.interp(along[-1] * _STOPS, along, cloud)
    steps = path[1:] - path[:-1]
    blocks = (
        np.sqrt(headings @ places.T).ravel(),
        np.sqrt(places[:, [starts, starts - 1]].sum(axis=2)).ravel(),
        path.view(np.float64),
        (steps / (np.abs(steps) + 1e-9)).view(np.float64),
    )
    scaled = [b * (share / (b @ b + 1e-12)) ** 0.5 for b, share in zip(blocks, _SHARES, strict=True)]
    return np.concatenate(scaled, dtype=np.float32)
