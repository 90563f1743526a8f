"""Commands from start to exit, on small input, usual input and ten times that.

Those that draw are in `views`, `serve` is in `start`, and `dataset import` and `export` are in `datasets`.
"""

from collections.abc import Iterable, Iterator
from statistics import median
from typing import NamedTuple

from airglyph.evaluation.bench.commands_inputs import LEAST_DRAWINGS, Stock, stocked
from airglyph.evaluation.bench.corpus import Corpus
from airglyph.evaluation.bench.figure import Figure, by_size, sizes_around, timed
from airglyph.evaluation.bench.processes import run_command
from airglyph.recognizers.methods import Method


class Command(NamedTuple):
    """In `rest`, `{0.data}` stands for that attribute of the `Inputs`. With no `unit`, it has no input."""

    name: str
    rest: str = ""
    unit: str = ""
    sizes: tuple[int, ...] = (1,)
    note: str = ""


FEW = "drawings", sizes_around(LEAST_DRAWINGS * 2, LEAST_DRAWINGS)
SOME = "drawings", sizes_around(300, LEAST_DRAWINGS)
MANY = "drawings", sizes_around(1000)
SYMBOLS = "symbols", sizes_around(30)
STROKES = "strokes", sizes_around(500)
PARTICIPANTS = "participants", sizes_around(10)
STORED = "bench --data-dir {0.store}"

COMMANDS = (
    Command("codes", "--data-dir {0.folder}"),
    Command("poses", "diode -o {0.folder}/poses"),
    Command("train", "{0.data} -o {0.folder}/trained", *SOME),
    Command("recognize", "{0.data} --model {0.model} --json", *MANY),
    Command("recognize --line", "{0.data} --model {0.model}", *FEW),
    Command("replay", "{0.data} --model {0.model} --min-accuracy 0", *SOME),
    Command("similar", "{0.data} 1", *SOME),
    Command("similar", "{0.data} 2", *SOME, " again"),
    Command("similar --method inner-distance", "{0.data} 1", *SOME),
    Command("similar --method inner-distance", "{0.data} 2", *SOME, " again"),
    Command("evaluate", "{0.data}", *FEW),
    Command("evaluate --method signature", "{0.data}", *SOME),
    Command("evaluate --method legendre-sobolev --runs", "{0.data} --folds 2", *FEW),
    Command("people list", "{0.people}", *SOME),
    Command("people enrol", "{0.people} {0.data}", *SOME),
    Command("people remove", "{0.people} {0.person}", *SOME),
    Command("library list", "{0.library}", *SYMBOLS),
    Command("library new", "{0.folder}/library", *SYMBOLS),
    Command("library add", "{0.folder}/library {0.library}", *SYMBOLS),
    Command("library check", "{0.library}", "symbols", sizes_around(3, 2)),
    Command("board list", "--data-dir {0.board}", *STROKES),
    Command("lessons list", "--data-dir {0.lessons}", "lessons", sizes_around(10)),
    Command("lessons forget", "1 --data-dir {0.lessons}", "lessons", sizes_around(10)),
    Command("study new", "{0.folder}/new.toml"),
    Command("study check", "{0.study}"),
    Command("study status", "pilot --data-dir {0.participants}", *PARTICIPANTS),
    Command("study withdraw", "pilot P01 --yes --data-dir {0.participants}", *PARTICIPANTS),
    Command("dataset list", "--data-dir {0.store}", *MANY),
    Command("dataset show --drawings", STORED, *MANY),
    Command("dataset describe", f"{STORED} --title Bench", *MANY),
    Command("dataset exclude", f"{STORED} 1", *MANY),
    Command("dataset include", f"{STORED} 1", *MANY),
    Command("dataset relabel", f"{STORED} 1 --label other", *MANY),
    Command("dataset withdraw", f"{STORED} {{0.writer}} --yes", *MANY),
)


def measure(corpus: Corpus) -> Iterator[Figure]:
    seconds = median(timed(lambda: Method().build().fit(corpus.train))[0] for _ in range(3))
    yield Figure(f"Fitting {len(corpus.train):,} drawings, in Python", seconds, "s", at_most=3)
    with stocked(corpus) as stock:
        yield from run_commands(COMMANDS, stock)


def run_commands(commands: Iterable[Command], stock: Stock) -> Iterator[Figure]:
    """In order, so a command finds what the earlier ones left, in the files and in the cache."""
    for name, rest, unit, sizes, note in commands:
        costs = {}
        for inputs in stock.of(sizes):
            words = [word.format(inputs) for word in f"{name} {rest}".split()]
            costs[inputs.size] = run_command(*words, cache=inputs.folder / "cache")
        yield from by_size(name + note, unit, costs)
