"""How long work tells whoever started it how far it has come."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
Tracker: TypeAlias = Callable[[Iterable[Any], str], Iterable[Any]]

_tracker: ContextVar[Tracker | None] = ContextVar("tracker", default=None)


def track(steps: Iterable[T], description: str) -> Iterable[T]:
    """Pass `steps` through, showing progress if a caller asked for that with `tracked_by`."""
    tracker = _tracker.get()
    return tracker(steps, description) if tracker else steps


@contextmanager
def tracked_by(tracker: Tracker) -> Iterator[None]:
    """Hand every `track` call inside the block to `tracker`."""
    token = _tracker.set(tracker)
    try:
        yield
    finally:
        _tracker.reset(token)
