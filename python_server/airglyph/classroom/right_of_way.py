"""Which reading goes first. Workers share one interpreter, so two at once each take twice as long."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Condition
from typing import TypeAlias

GiveWay: TypeAlias = Callable[[int], None]
"""Called with the number of recognitions that a reading is about to make. It may wait, or raise."""

SHORT_STEPS = 10
"""Recognitions after which a reading counts as long. One symbol seldom needs more."""

_LONGEST_WAIT_S = 0.02  # for each step, so that no reading starves


class RightOfWay:
    """A short reading that somebody awaits goes before all others. Any thread may use it."""

    def __init__(self) -> None:
        self._urgent: set[object] = set()
        self._changed = Condition()

    @contextmanager
    def reading(self, awaited: Callable[[], bool]) -> Iterator[GiveWay]:
        token, steps = object(), 0

        def give_way(recognitions: int) -> None:
            nonlocal steps
            steps += recognitions
            with self._changed:
                if steps <= SHORT_STEPS and awaited():
                    self._urgent.add(token)
                else:
                    self._release(token)
                    self._changed.wait_for(lambda: not self._urgent, _LONGEST_WAIT_S)

        try:
            give_way(0)
            yield give_way
        finally:
            with self._changed:
                self._release(token)

    def _release(self, token: object) -> None:
        if token in self._urgent:
            self._urgent.remove(token)
            self._changed.notify_all()
