"""Clients come, go and stall for 30 minutes, or as many seconds as AIRGLYPH_BENCH_SECONDS says.

One server is plain and one has `--lan`, and each has headsets and browsers. Teachers clear the boards, so
the work is steady and growth means a leak. What a server holds is counted while it has no client.
"""

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import replace
from itertools import cycle
from time import perf_counter
from typing import NamedTuple, TypeAlias
from urllib.parse import urlsplit
from uuid import uuid4

import aiohttp
import numpy as np
import psutil

from airglyph.evaluation.bench.classroom_links import Receiver
from airglyph.evaluation.bench.classroom_members import on_board
from airglyph.evaluation.bench.corpus import Corpus
from airglyph.evaluation.bench.figure import Figure, bench_seconds
from airglyph.evaluation.bench.soak_links import Line, browser, headset
from airglyph.evaluation.bench.soak_server import Observed, Usage, observed
from airglyph.evaluation.bench.soak_visit import Crowd, Visit
from airglyph.progress import track
from airglyph.server.binding import LOOPBACK
from airglyph.server.loop import WORKERS
from airglyph_protocol.fields import Role

Way: TypeAlias = Callable[[Observed, Receiver], AbstractAsyncContextManager[Line]]

_SECONDS, _LONGEST_S = 1800, 7 * 24 * 3600
_WARM_SHARE = 0.2
_FLAT_MB = 10
_SETTLING_S = 3
_BOARDS = ("main", "physics", "plans")
_WRITING_SEATS = 3
_REGULARS = 24
_WAYS: Sequence[Way] = (headset, browser)
_WORK = (*[Visit.write] * 6, Visit.recognize, Visit.teach)
_ENDINGS = (Visit.leave_cleanly, Visit.leave_abruptly, Visit.leave_in_mid_stroke, Visit.leave_in_mid_message)
_DONE = {
    "connection": "connections made",
    "stalls": "clients that stalled",
    "stroke": "strokes stored",
    "choose": "symbols chosen",
    "undo": "changes undone",
    "clear": "boards cleared",
    "recognize": "drawings recognised",
    "forget": "lessons taught and forgotten",
}


class _Stretch(NamedTuple):
    """A server's memory at each of `times`, in seconds, and its usage once the clients had gone."""

    times: list[float]
    megabytes: list[float]
    idle: Usage


def measure(corpus: Corpus) -> Iterator[Figure]:
    seconds, rng = bench_seconds(_SECONDS, most=_LONGEST_S), np.random.default_rng(0)
    symbols = [on_board(corpus.test[index], rng) for index in rng.permutation(len(corpus.test))[:1000]]
    with observed() as plain, observed(lan=True) as secure:
        yield from soak({"Plain": Crowd(plain, symbols), "TLS": Crowd(secure, symbols)}, seconds)


def soak(crowds: Mapping[str, Crowd], seconds: float) -> Iterator[Figure]:
    """The crowds visit their servers at the same time. Their names lead their figures."""
    processes = [psutil.Process(), *(crowd.server.process for crowd in crowds.values())]
    for process in processes:
        process.cpu_percent()
    warm = asyncio.run(_stretch([*crowds.values()], seconds * _WARM_SHARE, "Warming up"))
    rest = asyncio.run(_stretch([*crowds.values()], seconds * (1 - _WARM_SHARE), "Soaking"))
    for (name, crowd), first, last in zip(crowds.items(), warm, rest, strict=True):
        for figure in (*_growth(first.idle, last, seconds), *_work(crowd)):
            yield replace(figure, name=f"{name}: {figure.name}")
    cores = sum(process.cpu_percent() for process in processes) / 100
    yield Figure(f"Processor for {seconds:g} s, servers and clients", cores, "cores")


def _growth(first: Usage, last: _Stretch, seconds: float) -> Iterator[Figure]:
    # Workers start when they are first needed. The store keeps each writer's undo history and habits.
    kinds = (
        ("memory", "MB", _FLAT_MB),
        ("descriptors", "", 0),
        ("threads", "", WORKERS),
        ("store", "MB", None),
    )
    for (name, unit, most), before, after in zip(kinds, first, last.idle, strict=True):
        yield Figure(f"{name} after warming up", before, unit)
        yield Figure(f"{name}, growth from then to the end", after - before, unit, at_most=most)
    late = np.array(last.times) >= last.times[-1] - seconds / 2
    if late.sum() > 2:
        slope = np.polyfit(np.array(last.times)[late], np.array(last.megabytes)[late], 1)[0]
        yield Figure("memory, slope over the second half", 3600 * float(slope), "MB/hour")


def _work(crowd: Crowd) -> Iterator[Figure]:
    for kind, name in _DONE.items():
        yield Figure(name, crowd.done[kind], "")
    yield Figure("errors in the server's log", len(crowd.server.faults()), "", at_most=0)
    yield Figure("wrong answers and losses", crowd.faults.total(), "", at_most=0)
    for fault, times in (+crowd.faults).items():
        yield Figure(fault, times, "times", at_most=0)


async def _stretch(crowds: Sequence[Crowd], seconds: float, description: str) -> list[_Stretch]:
    for crowd in crowds:
        for board in _BOARDS:
            await _visit(crowd, headset, "teacher", board, [Visit.clear])
    times, samples, steps = [], [], math.ceil(seconds)
    async with asyncio.TaskGroup() as group:
        seats = (*[_writers] * _WRITING_SEATS, _stallers, _passers_by)
        tasks = [group.create_task(seat(crowd)) for crowd in crowds for seat in seats]
        for _ in track(range(steps), description):
            await asyncio.sleep(seconds / steps)
            times.append(perf_counter())
            samples.append([crowd.server.usage().megabytes for crowd in crowds])
        for task in tasks:
            task.cancel()
    with suppress(TimeoutError):
        async with asyncio.timeout(_SETTLING_S):
            while any(crowd.server.has_clients() for crowd in crowds):
                await asyncio.sleep(0.05)
    return [_Stretch(times, [row[n] for row in samples], c.server.usage()) for n, c in enumerate(crowds)]


async def _writers(crowd: Crowd) -> None:
    random = crowd.random
    while True:
        role: Role = "teacher" if random.random() < 0.15 else "student"
        work = random.choices(_WORK, k=random.randint(1, 3)) + [Visit.clear] * (role == "teacher")
        await _visit(
            crowd, random.choice(_WAYS), role, random.choice(_BOARDS), [*work, random.choice(_ENDINGS)]
        )
        await crowd.pause(0.5)


async def _stallers(crowd: Crowd) -> None:
    for way in cycle(_WAYS):
        await _visit(crowd, way, "student", crowd.random.choice(_BOARDS), [Visit.stall])


async def _passers_by(crowd: Crowd) -> None:
    """Those who only ask for candidates, and those who connect and say nothing."""
    for way, port in cycle(zip(_WAYS, (crowd.server.port, urlsplit(crowd.server.page).port), strict=True)):
        _, silent = await asyncio.open_connection(LOOPBACK, port)
        try:
            crowd.done["connection"] += 1
            await _visit(crowd, way, "student", None, [Visit.recognize, crowd.random.choice(_ENDINGS)])
            await crowd.pause(1)
        finally:
            silent.close()


async def _visit(
    crowd: Crowd,
    way: Way,
    role: Role,
    board: str | None,
    steps: Sequence[Callable[[Visit], Awaitable[object]]],
) -> None:
    """Of a newcomer, one time in four, or else of a regular."""
    key = uuid4().hex if crowd.random.random() < 0.25 else f"{role} {crowd.random.randrange(_REGULARS)}"
    visit = Visit(crowd, key, role)
    async with _counting_losses(crowd), way(crowd.server, visit.receive) as visit.line:
        crowd.done["connection"] += 1
        await visit.sign_in()
        if board:
            await visit.join(board)
        for step in steps:
            await step(visit)


@asynccontextmanager
async def _counting_losses(crowd: Crowd) -> AsyncIterator[None]:
    try:
        yield
    except TimeoutError:
        crowd.faults["requests with no answer"] += 1
    except (OSError, aiohttp.ClientError):
        crowd.faults["connections lost"] += 1
        if crowd.server.process.status() == psutil.STATUS_ZOMBIE:
            raise ChildProcessError("airglyph serve has ended") from None
