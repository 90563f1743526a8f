"""One measured number, and ways to take it."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from airglyph_protocol.errors import InputError

T = TypeVar("T")

_MOST_GROWTH = 15  # for ten times the input, with room for a sort and for noise


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    @property
    def target(self) -> str:
        if self.at_most is not None:
            return f"at most {self.at_most:g}"
        return "" if self.at_least is None else f"at least {self.at_least:g}"

    @property
    def missed(self) -> bool:
        too_high = self.at_most is not None and self.value > self.at_most
        return too_high or (self.at_least is not None and self.value < self.at_least)


class Cost(NamedTuple):
    """`megabytes` is the peak resident memory of the whole process that did the work."""

    seconds: float
    megabytes: float


def sizes_around(usual: int, least: int = 1) -> tuple[int, int, int]:
    """Small input, usual input and ten times that."""
    return max(least, usual // 10), usual, 10 * usual


def by_size(name: str, unit: str, costs: Mapping[int, Cost]) -> Iterator[Figure]:
    """Time and memory for each number of `unit`, and how much longer the largest took than the usual."""
    for size, (seconds, megabytes) in costs.items():
        case = f"{name}, {size:,} {unit}" if unit else name
        yield Figure(case, 1000 * seconds, "ms")
        yield Figure(f"{case}, peak memory", megabytes, "MB")
    if len(costs) > 1:
        *_, usual, largest = costs.values()
        yield Figure(f"{name}, growth", largest.seconds / usual.seconds, "x", at_most=_MOST_GROWTH)


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """The seconds that `work` took, and what it returned."""
    started = time.perf_counter()
    outcome = work()
    return time.perf_counter() - started, outcome


def milliseconds_each(call: Callable[[T], object], inputs: Iterable[T]) -> list[float]:
    times = []
    for item in inputs:
        started = time.perf_counter()
        call(item)
        times.append(1000 * (time.perf_counter() - started))
    return times


def percentiles(
    name: str, milliseconds: Sequence[float], median: float | None = None, slowest: float | None = None
) -> Iterator[Figure]:
    """The median and, from 100 samples up, the 99th percentile; `median` and `slowest` are their targets."""
    yield Figure(f"{name}, median", float(np.median(milliseconds)), "ms", at_most=median)
    if len(milliseconds) >= 100:
        yield Figure(
            f"{name}, 99th percentile", float(np.percentile(milliseconds, 99)), "ms", at_most=slowest
        )


def bench_seconds(usual: float, most: float) -> float:
    """How long a long benchmark runs: as AIRGLYPH_BENCH_SECONDS says, or else the `usual` time."""
    given = os.environ.get("AIRGLYPH_BENCH_SECONDS") or str(usual)
    with suppress(ValueError):
        if 2 <= float(given) <= most:
            return float(given)
    raise InputError(f"AIRGLYPH_BENCH_SECONDS must be a number from 2 to {most:g}, not {given[:20]!r}")
