"""Classes of 32, each on one board, against a server whose store is on disk.

The hardest lesson, in which one more client stalls and another floods, lasts 300 seconds, or as many as
AIRGLYPH_BENCH_SECONDS says. The clients share the server's machine, so every time includes their own delay.
"""

import asyncio
import gc
import math
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from time import perf_counter
from typing import TypeAlias

import numpy as np
import psutil

from airglyph.evaluation.bench.classroom_links import Connect, dealer, web_socket
from airglyph.evaluation.bench.classroom_members import (
    POINTS_A_SECOND,
    POINTS_A_SYMBOL,
    Tally,
    Writer,
    flood,
    hello,
    on_board,
    stall,
)
from airglyph.evaluation.bench.corpus import Corpus
from airglyph.evaluation.bench.figure import Figure, bench_seconds, percentiles, timed
from airglyph.evaluation.bench.processes import Served, resident_megabytes, serving
from airglyph.recognizers.recognizer import batches
from airglyph_protocol.board_client import BoardClient
from airglyph_protocol.drawing import Stroke
from airglyph_protocol.messages import Keep

Symbols: TypeAlias = Sequence[Sequence[Stroke]]
Nuisance: TypeAlias = Callable[[], Coroutine[None, None, None]]

MEMBERS = 32
_TIMING_MEMBERS = 4
_SECONDS, _LONGEST_S = 300, 1000  # a longer lesson would fill the board
_BRIEF_SHARE = 0.05  # of that time, for each lesson that nobody disturbs
_WARM_SHARE = 0.1  # after which the server's memory counts as its first
_TARGET_MS = 20
_LEAST_HINTS = 2  # a second: fewer would not look live
_FLAT_MB = 10
_PATIENCE_S = 10
_JOINED_STROKES = 5_000


def measure(corpus: Corpus) -> Iterator[Figure]:
    seconds, rng = bench_seconds(_SECONDS, most=_LONGEST_S), np.random.default_rng(0)
    symbols = [on_board(corpus.test[index], rng) for index in rng.permutation(len(corpus.test))[:1000]]
    brief = max(2, seconds * _BRIEF_SHARE)
    with serving() as server:
        yield from lesson("ZeroMQ", server, partial(dealer, server.address), symbols, brief)
    with serving() as server:
        nuisances = [partial(stall, server.address), partial(flood, server.address, symbols[0])]
        connect = partial(dealer, server.address)
        yield from lesson("One stalls, one floods", server, connect, symbols, seconds, nuisances)
    with serving() as server:
        yield from lesson("WebSocket", server, partial(web_socket, server.page), symbols, brief)
    for classes in (2, 3):
        with serving() as server:
            connect = partial(dealer, server.address)
            yield from lesson(f"{classes} classes", server, connect, symbols, brief, classes=classes)
    with serving() as server:
        yield _joining(server, symbols)


def lesson(
    name: str,
    server: Served,
    connect: Connect,
    symbols: Symbols,
    seconds: float,
    nuisances: Sequence[Nuisance] = (),
    members: int = MEMBERS,
    classes: int = 1,
) -> Iterator[Figure]:
    tally, everyone = Tally(), members * classes
    boards = [None, *(f"class {n}" for n in range(1, classes))]
    timing = [n % math.ceil(members / _TIMING_MEMBERS) == 0 for n in range(members)]
    writers = [
        Writer(f"w{n}", symbols[n::everyone], tally, timing[n // classes], boards[n % classes])
        for n in range(everyone)
    ]
    gc.disable()  # a collection in this process would be counted against the server
    try:
        load = asyncio.run(_run(server, connect, writers, seconds, nuisances))
    finally:
        gc.enable()
    sent = {board: sum(w.points_sent for w in writers if w.board == board) for board in boards}
    points_lost = sum(abs(sent[w.board] - w.points_sent - w.points_seen) for w in writers)
    items_lost = sum(len(tally.stored[w.board] - w.changes_seen) + len(w.unanswered) for w in writers)
    figures = [
        *percentiles("a point to another member", tally.ink_ms, slowest=_TARGET_MS),
        *percentiles("validate to the panel", tally.panel_ms, slowest=_TARGET_MS),
        Figure("hints to each member", len(tally.hint_ms) / everyone / seconds, "Hz", at_least=_LEAST_HINTS),
        *percentiles("the wait for a member's next hint", tally.hint_ms or [math.inf]),
        Figure("symbols chosen", tally.chosen, ""),
        Figure("points lost or doubled", points_lost, "", at_most=0),
        Figure("changes lost or unanswered", items_lost, "", at_most=0),
        *(Figure(fault, times, "times", at_most=0) for fault, times in (+tally.faults).items()),
        *load,
    ]
    for figure in figures:
        yield replace(figure, name=f"{name}: {figure.name}")


async def _run(
    server: Served, connect: Connect, writers: Sequence[Writer], seconds: float, nuisances: Sequence[Nuisance]
) -> list[Figure]:
    async with AsyncExitStack() as stack:
        for writer in writers:
            writer.link = await stack.enter_async_context(connect(writer.receive))
            await writer.link.send(hello(writer.name, board=writer.board))
            await asyncio.wait_for(writer.joined.wait(), _PATIENCE_S)
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(nuisance()) for nuisance in nuisances]
            load = await _write(server, writers, seconds)
            await _drain(writers)
            for task in tasks:
                task.cancel()
    return load


async def _write(server: Served, writers: Sequence[Writer], seconds: float) -> list[Figure]:
    """Each member writes for `seconds`. Their frames, and their symbols, begin at evenly spread times."""
    frames, members = round(seconds * POINTS_A_SECOND), len(writers)
    processes = {"the server": psutil.Process(server.pid), "the clients": psutil.Process()}
    for process in processes.values():
        process.cpu_percent()
    started, first_mb = perf_counter(), 0.0
    for frame in range(frames + POINTS_A_SYMBOL):
        for number, writer in enumerate(writers):
            wait = started + (frame + number / members) / POINTS_A_SECOND - perf_counter()
            if wait > 0 or number == 0:
                await asyncio.sleep(max(wait, 0))
            if 0 <= frame - number * POINTS_A_SYMBOL // members < frames:
                await writer.write()
        if frame == POINTS_A_SYMBOL + int(frames * _WARM_SHARE):
            first_mb = resident_megabytes(server.pid)
    rate = (frames + POINTS_A_SYMBOL) / (perf_counter() - started)
    last_mb = resident_megabytes(server.pid)
    return [
        Figure(f"each of {members} members for {seconds:g} s", rate, "Hz", at_least=POINTS_A_SECOND - 1),
        Figure("the server after a tenth of the time", first_mb, "MB"),
        Figure("the server's growth from then on", last_mb - first_mb, "MB", at_most=_FLAT_MB),
        *(
            Figure(f"processor, {who}", process.cpu_percent() / 100, "cores")
            for who, process in processes.items()
        ),
    ]


async def _drain(writers: Sequence[Writer]) -> None:
    """Wait for what is under way. Anything later counts as lost."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_PATIENCE_S):
            while any(writer.unanswered for writer in writers):
                for writer in writers:
                    await writer.finish()
                await asyncio.sleep(0.01)
    await asyncio.sleep(0.5)


def _joining(server: Served, symbols: Symbols) -> Figure:
    strokes = islice(cycle(stroke for symbol in symbols for stroke in symbol), _JOINED_STROKES)
    with BoardClient(server.address, writer="early", pause_ms=0, grouping=False) as early:
        for batch in batches(strokes, 100):
            early.draw(batch)
            early.apply(Keep(early.new_id()))
    with BoardClient(server.address, writer="late") as late:
        seconds, mirror = timed(late.join)
    points = sum(len(line) for put in mirror.items.values() for line in put.lines)
    return Figure(
        f"Joining a board of {len(mirror.items):,} strokes ({points:,} points)", seconds, "s", at_most=1
    )
