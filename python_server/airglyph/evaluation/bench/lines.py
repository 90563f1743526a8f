"""Lines at a slant of up to a radian, composed from drawings of single letters and digits."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from airglyph.classroom.line_reading import read_line
from airglyph.evaluation.bench.corpus import Corpus, real_set
from airglyph.evaluation.bench.figure import Figure, milliseconds_each, percentiles, timed
from airglyph.evaluation.bench.processes import serving
from airglyph.evaluation.composed_lines import ComposedLine, compose_lines
from airglyph.libraries.fitting import fit_library, simulate
from airglyph.libraries.library import Library, load_library
from airglyph.progress import track
from airglyph.recognizers.methods import Method
from airglyph.recognizers.recognizer import Recognizer
from airglyph_protocol.client import Client
from airglyph_protocol.drawing import Drawing

SETS = (("air_symbols", "digits"), ("vr_letters", "letters"))
"""A folder under `AIRGLYPH_DATA`, and the library that reads it."""

LENGTHS = (3, 5, 7)
LINES = 100
"""Of each length."""

_SIMULATED = 8


def measure(corpus: Corpus) -> Iterator[Figure]:
    for folder, name in SETS:
        library = load_library(name)
        source, drawings = _drawings(folder, library)
        recognizer, rng = fit_library(library, Method()), np.random.default_rng(0)
        for length in LENGTHS:
            lines = list(compose_lines(drawings, length, LINES, rng))
            yield from score_lines(f"{source}, lines of {length}", recognizer, lines)
    with serving("--library", name) as server, Client(server.address) as client:
        slanted = [level.turned(angle).strokes for level, angle in lines]
        client.recognize_line(slanted[0])
        yield from percentiles(
            f"A line of {length} {name}, socket", milliseconds_each(client.recognize_line, slanted)
        )


def score_lines(
    title: str, recognizer: Recognizer, lines: Sequence[tuple[ComposedLine, float]]
) -> Iterator[Figure]:
    """Errors on level lines that are then turned by their angles. A symbol that is split wrongly is wrong."""
    wrong, misses, milliseconds = [], [], []
    for level, angle in track(lines, "Reading lines"):
        line = level.turned(angle)
        seconds, reading = timed(partial(read_line, recognizer, Drawing(line.strokes)))
        read = {tuple(symbol.strokes): symbol.candidates[0].label for symbol in reading.symbols}
        answers = [
            _each_alone(recognizer, level),
            _each_alone(recognizer, line),
            [*map(read.get, line.pieces)],
        ]
        wrong.append((np.array(answers) != np.array(line.labels)).mean(axis=1))
        misses.append(abs(reading.angle - angle))
        milliseconds.append(1000 * seconds)
    upright, alone, together = (100 * np.mean(wrong, axis=0)).tolist()
    yield Figure(f"{title}: error, each upright", upright, "%")
    yield Figure(f"{title}: error, each alone at a slant", alone, "%")
    yield Figure(f"{title}: error, split and read as a line", together, "%")
    yield Figure(f"{title}: the angle's mean error", float(np.mean(misses)), "degrees")
    yield Figure(f"{title}: a line in Python, median", float(np.median(milliseconds)), "ms")


def _each_alone(recognizer: Recognizer, line: ComposedLine) -> list[str]:
    return [recognizer.recognize(Drawing(symbol)).candidates[0].label for symbol in line.symbols]


def _drawings(folder: str, library: Library) -> tuple[str, list[Drawing]]:
    """Where they come from, and the set's test drawings of the library's symbols; or else simulated ones."""
    if drawings := real_set(folder, "test"):
        return folder, [drawing for drawing in drawings if drawing.label in library.symbols]
    return "Simulated", simulate(library, _SIMULATED, seed=2)
