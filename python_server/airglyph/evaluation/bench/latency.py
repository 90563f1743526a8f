"""From ink to candidates with the default library, in Python and over the socket."""

from collections.abc import Iterator

import numpy as np

from airglyph.evaluation.bench.corpus import Corpus
from airglyph.evaluation.bench.figure import Figure, milliseconds_each, percentiles
from airglyph.evaluation.bench.processes import resident_megabytes, serving
from airglyph.ink.simulated_board import screenshot
from airglyph.libraries.fitting import fit_library
from airglyph.libraries.library import load_library
from airglyph.recognizers.methods import Method
from airglyph_protocol.client import Client
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.limits import MAX_POINTS


def measure(corpus: Corpus) -> Iterator[Figure]:
    rng = np.random.default_rng(0)
    strokes = corpus.test[:1000]
    screenshots = [Drawing(image=screenshot(drawing.strokes, rng)) for drawing in corpus.test[:100]]
    scribbles = [Drawing((rng.standard_normal((MAX_POINTS, 2)).cumsum(axis=0),)) for _ in range(5)]
    recognizer = fit_library(load_library("technical"), Method())
    yield from percentiles("Strokes, in Python", milliseconds_each(recognizer.recognize, strokes))
    with serving() as server, Client(server.address) as client:
        client.recognize(strokes[0])
        yield from percentiles(
            "Strokes, socket", milliseconds_each(client.recognize, strokes), median=2, slowest=5
        )
        yield from percentiles(
            "Simulated 1024x768 PNG, socket", milliseconds_each(client.recognize, screenshots), median=12
        )
        yield Figure("Serving process", resident_megabytes(server.pid), "MB", at_most=400)
        yield from percentiles(
            f"{MAX_POINTS:,} points, socket", milliseconds_each(client.recognize, scribbles)
        )
