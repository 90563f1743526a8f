"""Writing in a thread while the next piece is made."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def consume_in_background(consume: Callable[[T], None], pieces: Iterable[T]) -> None:
    """Call `consume` on each piece in order, at most one behind. It has ended when this returns or raises.

    That pays only if a piece is milliseconds of work that frees the interpreter, as zlib and files do.
    """
    running: Future[None] | None = None
    with ThreadPoolExecutor(1) as thread:
        for piece in pieces:
            if running:
                running.result()
            running = thread.submit(consume, piece)
    if running:
        running.result()
