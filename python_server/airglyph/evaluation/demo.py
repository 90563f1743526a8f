"""The demo's simulated drawings, and what a server makes of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median
from time import perf_counter

import numpy as np

from airglyph.ink.simulated_board import screenshot
from airglyph.libraries.fitting import FIT_SEED, simulate
from airglyph.libraries.library import Library
from airglyph_protocol.candidates import Candidate
from airglyph_protocol.client import Client
from airglyph_protocol.drawing import Drawing

DRAWINGS = 6


@dataclass(frozen=True)
class Answer:
    candidates: list[Candidate]
    milliseconds: float


@dataclass(frozen=True)
class Trial:
    """A drawing, and the server's answers to its `strokes` and to its `screenshot`."""

    drawing: Drawing
    answers: Mapping[str, Answer]


def simulated_drawings(library: Library) -> list[Drawing]:
    """Symbols spread evenly over the library, with screenshots, each by a writer whom the fit never saw."""
    labels = list(library.symbols)
    places = np.linspace(0, len(labels), min(DRAWINGS, len(labels)), endpoint=False, dtype=int)
    drawings = []
    for seed, label in enumerate((labels[place] for place in places), FIT_SEED + 1):
        (drawing,) = simulate(replace(library, symbols={label: library.symbols[label]}), 1, seed)
        drawings.append(replace(drawing, image=screenshot(drawing.strokes, np.random.default_rng(seed))))
    return drawings


def ask(client: Client, drawing: Drawing) -> Trial:
    """Send the strokes alone, then the screenshot alone, timing each round trip."""
    answers = {}
    for way, sent in (("strokes", Drawing(drawing.strokes)), ("screenshot", Drawing(image=drawing.image))):
        started = perf_counter()
        answers[way] = Answer(client.recognize(sent).candidates, 1000 * (perf_counter() - started))
    return Trial(drawing, answers)


def describe(trial: Trial) -> str:
    """The symbol that was drawn, then a line of candidates for each way it was sent."""
    lines = [f"Drawn: {trial.drawing.label}"]
    for way, answer in trial.answers.items():
        candidates = ", ".join(f"{c.label} {c.score:.0%}" for c in answer.candidates)
        lines.append(f"  {way:<10}  {candidates}")
    return "\n".join(lines)


def summarise(trials: Sequence[Trial]) -> str:
    """For each way of sending: how often the first candidate was right, and the median round trip."""
    lines = []
    for way in trials[0].answers:
        right = sum(trial.answers[way].candidates[0].label == trial.drawing.label for trial in trials)
        took = median(trial.answers[way].milliseconds for trial in trials)
        lines.append(
            f"From the {way}: first candidate right for {right} of {len(trials)} simulated drawings, "
            f"median round trip {took:.1f} ms."
        )
    return "\n".join(lines)
