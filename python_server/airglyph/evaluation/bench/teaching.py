"""Teaching the default library one drawing at a time, and using a board."""

from collections.abc import Iterator
from dataclasses import replace

from airglyph.evaluation.bench.corpus import Corpus
from airglyph.evaluation.bench.figure import Figure, milliseconds_each, percentiles
from airglyph.evaluation.bench.processes import serving
from airglyph.ink.geometry import into_unit_square
from airglyph.libraries.fitting import fit_library
from airglyph.libraries.library import load_library
from airglyph.recognizers.methods import Method
from airglyph_protocol.board_client import BoardClient
from airglyph_protocol.client import Client
from airglyph_protocol.limits import MAX_SHARED_LESSONS

_TARGET_MS = 100


def measure(corpus: Corpus) -> Iterator[Figure]:
    lessons = [replace(d, label=f"new {d.label}") for d in corpus.train[::4][:MAX_SHARED_LESSONS]]
    recognizer = fit_library(load_library("technical"), Method())
    for name, taught in (("first", recognizer), (f"{len(lessons)}th", recognizer.taught(lessons[:-1]))):
        times = milliseconds_each(taught.taught, [[drawing] for drawing in lessons[:10]])
        yield from percentiles(f"The {name} lesson, in Python", times, median=_TARGET_MS)
    with serving() as server, Client(server.address) as client:
        with BoardClient(server.address, writer="bench", pause_ms=0) as board:
            times = []
            for drawing in corpus.test[:200]:
                board.draw(into_unit_square(drawing.strokes))
                times += milliseconds_each(BoardClient.validate, [board])
                board.choose()
            yield from percentiles("Pending ink to a panel of five symbols, socket", times)
        times = milliseconds_each(lambda drawing: client.teach(str(drawing.label), drawing), lessons[:50])
        yield from percentiles("A lesson, stored, socket", times, median=_TARGET_MS)
        yield from percentiles(
            "Strokes after 50 lessons, socket", milliseconds_each(client.recognize, corpus.test[:500])
        )
