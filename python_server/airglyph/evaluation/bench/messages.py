"""Each message over the socket: on boards of three sizes, and with three amounts of its own ink."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice
from statistics import median
from typing import TypeVar, get_args

import numpy as np

from airglyph.evaluation.bench.classroom_members import on_board
from airglyph.evaluation.bench.corpus import Corpus
from airglyph.evaluation.bench.figure import Figure, timed
from airglyph.evaluation.bench.processes import resident_megabytes, serving
from airglyph.ink.geometry import into_box, spread
from airglyph.recognizers.recognizer import batches
from airglyph_protocol import messages
from airglyph_protocol.board_client import BoardClient
from airglyph_protocol.client import Client
from airglyph_protocol.drawing import Stroke

T = TypeVar("T")
Symbols = Iterator[Sequence[Stroke]]

BOARD_STROKES = (100, 1_000, 10_000)
STROKE_POINTS = (20, 200, 2_000)
WAITING_SYMBOLS = (1, 6, 60)
_ROUNDS = 9


class _Stopwatch:
    """Times calls by name, and gives each name's median."""

    def __init__(self) -> None:
        self._seconds: dict[str, list[float]] = defaultdict(list)

    def __call__(self, name: str, call: Callable[[], T]) -> T:
        seconds, outcome = timed(call)
        self._seconds[name].append(seconds)
        return outcome

    def change(self, board: BoardClient, kind: Callable[..., messages.Change], *fields: object) -> None:
        change = kind(board.new_id(), *fields)
        self(str(change.__struct_config__.tag), partial(board.apply, change))

    def figures(self, size: str) -> Iterator[Figure]:
        for name, seconds in self._seconds.items():
            yield Figure(f"{name}, {size}", 1000 * median(seconds), "ms")


def measure(corpus: Corpus) -> Iterator[Figure]:
    rng = np.random.default_rng(0)
    symbols = cycle([on_board(corpus.test[index], rng) for index in rng.permutation(len(corpus.test))[:500]])
    with serving() as server:
        for points in STROKE_POINTS:
            yield from _with_points(server.address, symbols, points).figures(f"{points:,} points")
        for count in WAITING_SYMBOLS:
            yield from _with_symbols(server.address, symbols, count).figures(f"{count} symbols")
        for strokes in BOARD_STROKES:
            size = f"board of {strokes:,} strokes"
            yield from _on_board(server.address, symbols, strokes).figures(size)
            yield Figure(f"The server afterwards, {size}", resident_megabytes(server.pid), "MB")


def _with_points(address: str, symbols: Symbols, points: int) -> _Stopwatch:
    watch = _Stopwatch()
    with Client(address) as client, BoardClient(address, board="points", pause_ms=0) as board:
        for symbol in islice(symbols, _ROUNDS):
            stroke = spread(symbol, points)
            watch("recognize", partial(client.recognize, [stroke]))
            lesson = watch("teach", partial(client.teach, "new", [stroke]))
            watch("lessons", client.lessons)
            watch("forget", partial(client.forget, lesson))
            watch.change(board, messages.AddStroke, stroke.tolist())
            watch.change(board, messages.Validate)
            watch.change(board, messages.Rub, stroke.tolist(), 0.01)
    return watch


def _with_symbols(address: str, symbols: Symbols, count: int) -> _Stopwatch:
    watch, size = _Stopwatch(), 1.2 / max(count, 4)
    with Client(address) as client, BoardClient(address, board="symbols", pause_ms=0) as board:
        for _ in range(3):
            places = (np.array([1.5 * size * (n + 0.5), 0.7]) for n in range(count))
            row = [into_box(next(symbols), place, size) for place in places]
            strokes = [stroke for symbol in row for stroke in symbol]
            watch("recognize_line", partial(client.recognize_line, symbols=row))
            board.draw(strokes)
            watch("validate, all ungrouped", board.validate)
            watch.change(board, messages.AcceptAll)
            board.apply(messages.Clear(board.new_id()))
    return watch


def _on_board(address: str, symbols: Symbols, strokes: int) -> _Stopwatch:
    watch, name = _Stopwatch(), f"{strokes} strokes"
    with BoardClient(address, board=name, pause_ms=0, grouping=False) as filler:
        for batch in batches(islice((stroke for symbol in symbols for stroke in symbol), strokes), 100):
            filler.draw(batch)
            filler.apply(messages.Keep(filler.new_id()))
    with Client(address, board=name) as client, BoardClient(address, board=name, pause_ms=0) as board:
        watch("hello, to the whole board", board.join)
        for symbol in islice(symbols, _ROUNDS):
            _one_symbol(watch, board, symbol)
            watch("boards", client.boards)
            watch("library", client.library)
        for ending in get_args(messages.ExportFormat):
            watch(f"export as {ending}", partial(client.export, name, ending))
        watch.change(board, messages.Clear)
        watch("undo of clear", partial(board.apply, messages.Undo(board.new_id())))
    return watch


def _one_symbol(watch: _Stopwatch, board: BoardClient, symbol: Sequence[Stroke]) -> None:
    """All that a writer may do with a symbol. The board is left as it was."""
    for stroke in symbol:
        watch.change(board, messages.AddStroke, stroke.tolist())
    for kind in (messages.Validate, messages.Merge, messages.More, messages.Keep, messages.Undo):
        watch.change(board, kind)
    watch.change(board, messages.Focus, board.validate().group)
    watch.change(board, messages.Step, 1)
    watch.change(board, messages.Choose, board.mirror.panel.offer, 0)
    watch.change(board, messages.Reopen, max(board.mirror.items))
    while board.mirror.panel.pending:
        watch.change(board, messages.Erase)
    watch.change(board, messages.Rub, symbol[0].tolist(), 0.01)
    if board.mirror.panel.can_undo:
        board.apply(messages.Undo(board.new_id()))
    for locked in (True, False):
        watch.change(board, messages.Lock, locked)
