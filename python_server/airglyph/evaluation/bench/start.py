"""How long a newcomer waits."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from airglyph.evaluation.bench.corpus import Corpus
from airglyph.evaluation.bench.figure import Figure
from airglyph.evaluation.bench.processes import run_command, serving


def measure(corpus: Corpus) -> Iterator[Figure]:
    yield Figure("airglyph --help", median(run_command("--help")[0] for _ in range(5)), "s", at_most=0.3)
    with TemporaryDirectory() as cache:
        first, *later = (_seconds_to_ready(Path(cache)) for _ in range(4))
    yield Figure("First start of the server", first, "s", at_most=20)
    yield Figure("Later starts", median(later), "s", at_most=2)


def _seconds_to_ready(cache: Path) -> float:
    with serving(cache=cache) as server:
        return server.seconds_to_ready
