"""A trial's strokes and circumstances as a drawing. docs/study-files.md lists its keys."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from airglyph.classroom.polylines import usable_ink
from airglyph_capture.study import PEN_CODES
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.messages import AddStroke


def trial_drawing(
    strokes: Sequence[AddStroke],
    erased: Sequence[AddStroke],
    image: bytes,
    writer: str,
    facts: dict[str, Any],
) -> Drawing:
    """`facts` are the keys that the ink does not tell, and `pen` as it was asked for."""
    inks, kept = zip(*map(usable_ink, strokes), strict=True)

    def rows(key: str, columns: int) -> list[list[list[float | None]]]:
        """One list a stroke, in step with its points, and empty where the client sent none."""
        return [
            _listed(
                [row[:columns] for row, keep in zip(getattr(stroke, key) or [], mask, strict=False) if keep]
            )
            for stroke, mask in zip(strokes, kept, strict=True)
        ]

    head = rows("head", 7)
    depths = [abs(pose[2]) for poses in head for pose in poses if pose[2] is not None]
    times = np.concatenate([ink[:, 2] for ink in inks])
    # Time runs backward where the client was restarted in mid-trial.
    timed = np.isfinite(times).all() and (np.diff(times) >= 0).all()
    pen = strokes[-1].pen or facts["pen"]
    extra = facts | {
        "pen": pen,
        "distance": facts["distance"] if pen in (None, *PEN_CODES) else None,  # nobody stands back to click
        "measured_distance": float(np.median(depths)) if depths else None,
        "duration_ms": float(times[-1] - times[0]) if timed else None,
        "raw": rows("raw", 2),
        "controller": rows("controller", 7),
        "head": head,
        "tracking_lost": [index for index, stroke in enumerate(strokes) if stroke.lost],
        "erased": [_listed(usable_ink(stroke)[0].tolist()) for stroke in erased],
    }
    return Drawing(inks, image or None, facts["prompt"], writer, extra)


def _listed(rows: Sequence[Sequence[float | None]]) -> list[list[float | None]]:
    """With None for what is not finite, which JSON cannot hold."""
    table = np.array(rows, dtype=np.float64)
    listed: list[list[float | None]] = np.where(np.isfinite(table), table, np.array(None)).tolist()
    return listed
