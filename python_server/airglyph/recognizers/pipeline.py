"""Arithmetic on other cores, while this thread runs the Python before and after it."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import chain, islice
from threading import Lock
from typing import TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")
R = TypeVar("R")

# The caller takes one core, and its Python keeps no more than a few workers busy.
_WORKERS = min(max((os.cpu_count() or 1) - 1, 1), 4)
_controller = cache(ThreadpoolController)
_limiting = Lock()


def pipelined(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map(work, items)`, with `work` on other threads, a few items ahead. One item needs no thread."""
    remaining = iter(items)
    first = list(islice(remaining, 2))
    if len(first) < 2:
        yield from map(work, first)
        return
    with blas_on_one_thread(), ThreadPoolExecutor(_WORKERS) as workers:
        started: deque[Future[R]] = deque()
        for item in chain(first, remaining):
            started.append(workers.submit(work, item))
            if len(started) > _WORKERS + 1:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()


@contextmanager
def blas_on_one_thread() -> Iterator[None]:
    """For small products, between which BLAS's other threads would only spin on cores that have work.

    The limit is the whole process's, so only the first of several callers at once sets it.
    """
    if not _limiting.acquire(blocking=False):
        yield
        return
    try:
        with _controller().limit(limits=1, user_api="blas"):
            yield
    finally:
        _limiting.release()
