"""The Unity package's core under the headless rig, on .NET rather than Unity's Mono or IL2CPP."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from airglyph.evaluation.bench.corpus import Corpus
from airglyph.evaluation.bench.figure import Figure, percentiles
from airglyph.evaluation.bench.processes import serving
from airglyph.evaluation.poses import BOARD, Step, Wand, centred, paced, place
from airglyph.evaluation.poses_rig import Rig, why_no_rig
from airglyph.ink.geometry import bounds
from airglyph.ink.hand import Control, Hand
from airglyph.progress import track
from airglyph_protocol.board_client import BoardClient
from airglyph_protocol.drawing import Drawing, Stroke
from airglyph_protocol.messages import Keep

_STROKES = 2_000
_CORE_MS = 0.2
_PACED_SYMBOLS, _QUICK_SYMBOLS = 7, 200
_PHASES = {
    "drawing": "drawing",
    "pen_down": "pen-down",
    "pen_up": "pen-up",
    "change": "stored stroke, candidates, choice, undo",
}


def measure(corpus: Corpus) -> Iterator[Figure]:
    if reason := why_no_rig():
        print(f"  Not run: {reason}.", file=sys.stderr)
        return
    drawings = corpus.test[:: max(1, len(corpus.test) // _QUICK_SYMBOLS)][:_QUICK_SYMBOLS]
    with TemporaryDirectory() as folder, serving() as server:
        rig = Rig.build(Path(folder))
        _fill_board(server.address, corpus.train)
        at_90_hz = rig.play(_session(drawings[:_PACED_SYMBOLS]), server.address, "--paced", "--timings")
        flat_out = rig.play(_session(drawings), server.address)

    every_frame, warm = at_90_hz["timings"][0]["frames"], at_90_hz["mark"][0]["frame"]
    first_use, frames = every_frame[:warm], every_frame[warm:]
    steady = [frame for frame in frames if frame["phase"] == "drawing"]
    yield Figure(f"Allocated in {len(steady):,} drawing frames", sum(f["bytes"] for f in steady), "bytes", 0)
    times = [frame["ms"] for frame in frames]
    yield from percentiles(f"Core, {_STROKES:,} strokes, a frame at 90 Hz", times, _CORE_MS, _CORE_MS)
    for phase, name in _PHASES.items():
        yield Figure(f"Worst frame: {name}", max(f["ms"] for f in frames if f["phase"] == phase), "ms")
    joining = [frame["ms"] for frame in first_use if frame["phase"] == "joining"]
    compiling = [frame["ms"] for frame in first_use if frame["phase"] != "joining"]
    yield Figure("Worst frame with JIT compilation: joining", max(joining), "ms")
    yield Figure("Worst frame with JIT compilation: the first symbol", max(compiling), "ms")
    waits = [line["ms"] for line in flat_out["candidates"] if line["ms"] is not None]
    yield from percentiles("Button to candidates, all ink still unsent", waits)
    waits = [line["ms"] for line in at_90_hz["candidates"] if line["ms"] is not None]
    yield from percentiles("Pen-up and button to candidates shown at 90 Hz", waits)


def _on_board(drawing: Drawing, centre: Stroke) -> list[Stroke]:
    low, high = bounds(drawing.strokes)
    scale = Hand.size / ((high - low).max() or 1)
    return paced(centred([stroke[:, :2] * scale for stroke in drawing.strokes], centre))


def _fill_board(address: str, drawings: list[Drawing]) -> None:
    rng, left = np.random.default_rng(0), _STROKES
    with BoardClient(address, writer="neighbour", pause_ms=0) as client:
        for number in track(rng.permutation(len(drawings))[:_STROKES], "Filling a board"):
            strokes = _on_board(drawings[number], rng.uniform(Hand.size, BOARD - Hand.size))[:left]
            if strokes:
                client.draw(strokes)
                client.apply(Keep(client.new_id()))
                left -= len(strokes)


def _session(drawings: list[Drawing]) -> Iterator[Step]:
    """Each symbol is drawn, recognised and chosen. The first and the last are then undone, with a stroke.

    A mark follows the first, by when the runtime has compiled the code.
    """
    wand = Wand(Control.RAY, 1.0)
    yield from wand.begin()
    for number, drawing in enumerate(drawings):
        yield from wand.write(_on_board(drawing, place(number)))
        if number in (0, len(drawings) - 1):
            yield from wand.undo()
            yield from wand.undo()
            yield {"wait": "stored"}
            yield {"mark": "undone"}
