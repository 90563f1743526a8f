"""Points as they come from a client, and polylines as they are sent and stored."""

from collections.abc import Sequence
from typing import Any

import msgpack
import numpy as np
from msgspec import Raw

from airglyph_protocol.drawing import Stroke, as_strokes
from airglyph_protocol.messages import Point

MAX_METRES = 1_000
"""A point farther from the board's corner is a tracking fault."""


def usable_points(points: Sequence[Point]) -> Stroke:
    """Rows of `x, y, t_ms`, less those that are lost or far away. An absent time is NaN."""
    (stroke,) = as_strokes([points])
    if stroke.shape[1] == 2:
        stroke = np.column_stack([stroke, np.full(len(stroke), np.nan)])
    usable: Stroke = stroke[(np.abs(stroke[:, :2]) <= MAX_METRES).all(axis=1)]
    return usable


def pack_lines(lines: Sequence[Stroke]) -> bytes:
    """MessagePack in float 32, which resolves a board to under a micrometre."""
    packed: bytes = msgpack.packb([line[:, :2].tolist() for line in lines], use_single_float=True)
    return packed


def spliced(packed: bytes) -> Any:
    """Stands in a message for the value that `packed` encodes, so that it is never built again."""
    return Raw(packed)
